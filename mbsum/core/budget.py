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
    "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff": 5,
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff": 2,
}
_UNSPACED, _LINK = f"[{''.join(_TENTHS)}]", re.compile(LINK_PATTERN)


def count_words(text: str) -> int:
    """A word is a white-space separated token that is not a link.

    A link is free whatever it holds. Any other token in a script without spaces counts as the
    words that it holds, and never as fewer than one.
    """
    tokens = [token for token in text.split() if "://" not in token or not _LINK.match(token)]
    if text.isascii() or not re.search(_UNSPACED, text):
        return len(tokens)
    tenths = (
        sum(len(re.findall(f"[{script}]", token)) * n for script, n in _TENTHS.items())
        for token in tokens
    )
    return sum(max((each + 9) // 10, 1) for each in tenths)


def word_counts(texts: pl.Series) -> Ints:
    return np.fromiter(map(count_words, texts), np.int64, len(texts))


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
        return word_counts(posts["text"][rows])

    def __str__(self) -> str:
        return f"{self.limit}{self.unit}"
