import math

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from mbsum.core.budget import word_counts

PARTS = [
    " ",
    "\n",
    "\x1c",
    "\x85",
    "\u3000",
    "\u200b",
    "a",
    "http://",
    "HTTPS://",
    "東",
    "ก" * 5,
    "ก",
]


@given(st.lists(st.lists(st.sampled_from(PARTS)).map("".join)))
def test_words_are_counted_token_by_token(texts):
    def naive(text):
        tokens = [t for t in text.split() if not t.lower().startswith(("http://", "https://"))]
        return sum(max(1, math.ceil(t.count("東") / 2 + t.count("ก") / 5)) for t in tokens)

    assert word_counts(pl.Series(texts, dtype=pl.String)).tolist() == list(map(naive, texts))
