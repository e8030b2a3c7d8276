"""The hard limit on a summary's length."""

import re
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import polars as pl

from mbsum.core.arrays import Ints
from mbsum.core.errors import OptionError
from mbsum.core.posts import Posts
from mbsum.core.text.links import LINK_PATTERN

# What a character counts, in tenths of a word: Chinese and Japanese; Thai, Lao, Burmese and Khmer.
_TENTHS = {
    "[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]": 5,
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]": 2,
}
_SEPARATORS = r"[\x1c-\x1f]"  # White space to Python, and so in every output, but not to Polars.


def word_counts(texts: pl.Series) -> Ints:
    """A word is a white-space separated token that is not a link.

    A link is free whatever it holds. Any other token in a script without spaces counts as the
    words that it holds, and never as fewer than one.
    """
    texts = texts.str.replace_all(_SEPARATORS, " ").str.replace_all(rf"(?:^|\s){LINK_PATTERN}", "")
    counts = texts.str.count_matches(r"\S+").cast(pl.Int64)
    if len(unspaced := texts.str.contains("|".join(_TENTHS)).arg_true()):
        tenths = sum(pl.element().str.count_matches(script) * n for script, n in _TENTHS.items())
        tokens = texts.gather(unspaced).str.extract_all(r"\S+")
        counts.scatter(
            unspaced, tokens.list.eval(pl.max_horizontal((tenths + 9) // 10, 1)).list.sum()
        )
    return counts.to_numpy(writable=True)


def count_words(text: str) -> int:
    return int(word_counts(pl.Series([text]))[0])


@dataclass(frozen=True)
class Budget:
    limit: int
    unit: Literal["words", "posts"]

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r"\s*(\d{1,9})\s*(word|post)s?\s*", text.lower())
        if not match or not int(match[1]):
            raise OptionError(f"Cannot read the budget {text!r}. Write it as 250words or 30posts.")
        return cls(int(match[1]), "words" if match[2] == "word" else "posts")

    @classmethod
    def unlimited(cls) -> Self:
        return cls(10**9, "posts")

    def costs(self, posts: Posts, rows: Ints) -> Ints:
        """What each of these posts would use up."""
        if self.unit == "posts":
            return np.ones(len(rows), np.int64)
        return word_counts(posts["text"].gather(rows))

    def __str__(self) -> str:
        return f"{self.limit}{self.unit}"
