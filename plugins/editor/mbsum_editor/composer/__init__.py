"""The default composer. It tells the notable `events` first, and then further `developments`.

`worth` is the learned value of each candidate, on which both build.
"""
