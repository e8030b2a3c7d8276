"""Looking words up. The table is made by ``plugins/editor/distil_word_vectors.py``."""

from collections.abc import Sequence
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
_UNSPACED = r"^[\p{Han}\p{Katakana}\p{Thai}]"


@dataclass(frozen=True, eq=False)
class WordTable:
    words: pl.Series
    """Lower-case and sorted."""
    codes: Ints
    """Words × parts: which centroid stands for each part of a word's vector."""
    centroids: Floats
    """Parts × centroids × dimensions."""
    anchors: Ints
    """Words × a few: the nearest among the `ANCHORS` commonest words, numbered by frequency."""
    closeness: Ints
    """How near each of those is, from 0 to 255."""

    def find(self, words: pl.Series) -> Ints:
        """Each word's row, or else that of the word without its ending, or else -1."""
        rows, waiting = np.full(len(words), -1), np.arange(len(words))
        for _ in range(_LONGEST_ENDING + 1):
            if words.is_empty():
                break
            places = self.words.search_sorted(words).clip(upper_bound=len(self.words) - 1)
            is_found = self.words.gather(places) == words
            rows[waiting[is_found.to_numpy()]] = places.filter(is_found).to_numpy()
            is_long = (words.str.len_chars() > _SHORTEST_STEM) | words.str.contains(_UNSPACED)
            goes_on = ~is_found & is_long
            words, waiting = words.filter(goes_on).str.head(-1), waiting[goes_on.to_numpy()]
        return rows

    def vectors(self, rows: Ints) -> Floats:
        """Of length 1, so that products are cosines. A row of -1 gets zeros."""
        parts, count, size = self.centroids.shape
        cells = self.codes[rows] + np.arange(parts) * count
        vectors: Floats = (
            self.centroids.reshape(-1, size).take(cells, axis=0).reshape(-1, parts * size)
        )
        lengths = np.sqrt(np.einsum("wd,wd->w", vectors, vectors))
        vectors *= ((rows >= 0) / lengths)[:, None]
        return vectors

    def features(self, rows: Ints) -> Sparse:
        """Words × anchors. What is learned of an anchor carries over to its translations."""
        weights = self.closeness[rows] * (rows >= 0)[:, None] / np.float32(255)
        edges = np.arange(len(rows) + 1) * self.anchors.shape[1]
        cells = (weights.ravel(), self.anchors[rows].ravel().astype(np.int32), edges)
        return sparse.csr_array(cells, (len(rows), ANCHORS))

    def cosines(self, rows: Ints, words: Sequence[str]) -> Floats:
        """Rows × these English words, which stand for their meaning in every language."""
        cosines: Floats = self.vectors(rows) @ _vectors_of(tuple(words)).T
        return cosines


@cache
def word_table() -> WordTable:
    table = pl.read_parquet(WORDS).rechunk()
    code, anchors, closeness = (table[name].to_numpy() for name in ("code", "anchors", "closeness"))
    return WordTable(table["word"], code, np.load(CENTROIDS).astype(np.float32), anchors, closeness)


@cache
def _vectors_of(words: tuple[str, ...]) -> Floats:
    return word_table().vectors(word_table().find(pl.Series(words, dtype=pl.String)))
