"""Looking words up. The table is made by ``plugins/editor/distil_word_vectors.py``."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from mbsum import Floats, Ints, Sparse

WORDS = Path(__file__).with_name("words.parquet")
CENTROIDS = Path(__file__).with_name("centroids.npy")
ANCHORS = 6000
_LONGEST_ENDING, _SHORTEST_STEM = 3, 5
_UNSPACED = re.compile("[\u0e00-\u0e7f\u30a1-\u30fa\u3400-\u9fff\U00020000-\U0003ffff]")
"""Thai, katakana and Chinese characters, in which even a short word may have an ending."""


@dataclass(frozen=True, eq=False)
class WordTable:
    rows: dict[str, int]
    """By lower-case word."""
    codes: Ints
    """Words × parts: which centroid stands for each part of a word's vector."""
    centroids: Floats
    """Parts × centroids × dimensions."""
    anchors: Ints
    """Words × a few: the nearest among the `ANCHORS` commonest words, numbered by frequency."""
    closeness: Ints
    """How near each of those is, from 0 to 255."""

    def find(self, words: Iterable[str]) -> Ints:
        """Each word's row, or else that of the word without its ending, or else -1."""
        rows = self.rows
        return np.array([rows[w] if w in rows else self._of_stem(w) for w in words], np.int64)

    def _of_stem(self, word: str) -> int:
        shortest = 1 if _UNSPACED.match(word) else _SHORTEST_STEM
        for size in range(len(word) - 1, max(len(word) - _LONGEST_ENDING, shortest) - 1, -1):
            if (stem := word[:size]) in self.rows:
                return self.rows[stem]
        return -1

    def vectors(self, rows: Ints) -> Floats:
        """Of length 1, so that products are cosines. A row of -1 gets zeros."""
        parts, count, size = self.centroids.shape
        cells = self.codes.take(rows, axis=0) + np.arange(parts) * count
        vectors: Floats = (
            self.centroids.reshape(-1, size).take(cells, axis=0).reshape(-1, parts * size)
        )
        lengths = np.sqrt(np.einsum("wd,wd->w", vectors, vectors))
        vectors *= ((rows >= 0) / lengths)[:, None]
        return vectors

    def features(self, rows: Ints) -> Sparse:
        """Words × anchors. What is learned of an anchor carries over to its translations."""
        edges = np.arange(len(rows) + 1) * self.anchors.shape[1]
        cells = (self._weights(rows).ravel(), self.anchors[rows].ravel().astype(np.int32), edges)
        return sparse.csr_array(cells, (len(rows), ANCHORS))

    def anchor_products(self, rows: Ints, weights: Floats) -> Floats:
        """``features(rows) @ weights``, without making that matrix."""
        of_anchors = weights.take(self.anchors[rows], axis=0)
        products: Floats = np.einsum("wa,wao->wo", self._weights(rows), of_anchors)
        return products

    def _weights(self, rows: Ints) -> Floats:
        weights: Floats = self.closeness[rows] * (rows >= 0)[:, None] / np.float32(255)
        return weights


@cache
def word_table() -> WordTable:
    table = pl.read_parquet(WORDS).rechunk()
    code, anchors, closeness = (table[name].to_numpy() for name in ("code", "anchors", "closeness"))
    rows = dict(zip(table["word"].to_list(), range(len(table)), strict=True))
    return WordTable(rows, code, np.load(CENTROIDS).astype(np.float32), anchors, closeness)
