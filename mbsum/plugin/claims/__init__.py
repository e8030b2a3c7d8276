"""What follows from the judge's answers: who gives the same news, and what has overtaken it.

Words and vectors only propose the pairs. Nothing is counted or linked unless the judge has read it.
"""
