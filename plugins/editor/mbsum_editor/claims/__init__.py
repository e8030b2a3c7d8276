"""What texts claim: the same news in any wording, figures that change, and reversals.

`comparing` measures pairs of texts, `figures` reads their numbers and `series` follows those in
time. `reversals` finds what takes a text back. `grouping` makes claims of all that, and `tracing`
follows a chosen post through the corpus.
"""
