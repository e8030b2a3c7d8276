"""The tokens of some texts, and what the word table knows of them."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np

from mbsum import Bools, Corpus, Floats, Ints, Tokens
from mbsum_editor.words.bags import compacted, table_rows
from mbsum_editor.words.table import vectors_of, word_table

_SAME_MEANING = 0.78


@dataclass(frozen=True, eq=False)
class Wording:
    """Its vocabulary has only what these texts use, and is sorted."""

    tokens: Tokens
    entries: Ints
    """Where each vocabulary entry stands in the corpus's."""
    spellings: list[str]
    rows: Ints
    """From `table_rows`."""

    @classmethod
    def of(cls, corpus: Corpus, texts: Ints) -> Self:
        tokens, entries = compacted(corpus.tokens, texts)
        return cls(tokens, entries, tokens.vocabulary.to_list(), table_rows(corpus)[entries])

    @cached_property
    def _vectors(self) -> Floats:
        return word_table().vectors(self.rows[self.rows >= 0])

    def like(self, *words: str, least: float) -> tuple[Ints, Ints, Floats]:
        """Each entry and one of these English words whose cosine is above ``least``, and that."""
        cosines = self._vectors @ vectors_of(*words).T
        entries, near = np.divmod(np.flatnonzero(cosines > least), len(words))
        return np.flatnonzero(self.rows >= 0)[entries], near, cosines[entries, near]

    def meaning(self, *groups: str) -> Bools:
        """Entries × groups of words.

        A word with ``~`` also stands for what the table puts near it, which covers its
        translations. One with ``*`` takes any ending.
        """
        ranges, wide, wide_groups = _parsed(groups)
        means = np.zeros((len(self.rows), len(groups)), bool)
        entries, near, _ = self.like(*wide, least=_SAME_MEANING)
        means[entries, wide_groups[near]] = True
        for group, first, last in ranges:
            start = bisect_left(self.spellings, first)
            if start < len(means) and self.spellings[start] <= last:
                means[start : bisect_right(self.spellings, last, start), group] = True
        return means


@cache
def _parsed(groups: tuple[str, ...]) -> tuple[list[tuple[int, str, str]], list[str], Ints]:
    """Each word's group, with its first and last spelling. Then those with ``~``, and theirs."""
    words = [(number, word) for number, group in enumerate(groups) for word in group.split()]
    ranges = [(n, w.strip("~*"), w.lstrip("~").replace("*", chr(0x10FFFF))) for n, w in words]
    numbers, wide = zip(*((n, word[1:]) for n, word in words if word[0] == "~"), strict=True)
    return ranges, list(wide), np.array(numbers)
