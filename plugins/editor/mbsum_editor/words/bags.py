"""Bags of words as the input of a linear model."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from mbsum import Floats, Ints, Sparse, TokenKind, Tokens
from mbsum_editor.words.table import ANCHORS, word_table

_BLOCK = 20_000


def compacted(tokens: Tokens, texts: Ints) -> tuple[Tokens, Ints]:
    """These texts with a vocabulary of only what they use, and where that stood in the whole."""
    taken = tokens.take(texts)
    used, ids = np.unique(taken.ids, return_inverse=True)
    vocabulary = tokens.vocabulary.gather(used)
    return replace(
        taken, vocabulary=vocabulary, kinds=tokens.kinds[used], ids=ids.astype(np.int32)
    ), used


def table_rows(tokens: Tokens) -> Ints:
    """For each vocabulary entry that is a word, its row in the word table. Else -1."""
    words = np.flatnonzero(tokens.are(TokenKind.WORD, TokenKind.STOP_WORD))
    rows = np.full(len(tokens.vocabulary), -1)
    rows[words] = word_table().find(tokens.vocabulary.gather(words))
    return rows


@dataclass(frozen=True, eq=False)
class Bags:
    """A bag's features are the weighted sums of its words' anchors and vectors."""

    weights: Sparse
    """Bags × vocabulary entries."""
    rows: Ints
    """From `table_rows`."""

    def anchors(self) -> Sparse:
        return sparse.csr_array(self.weights @ word_table().features(self.rows))

    def features(self) -> Sparse:
        """For training. `times` gives the same products without making this matrix."""
        known = np.flatnonzero(self.rows >= 0)
        dense = self.weights[:, known] @ word_table().vectors(self.rows[known])
        return sparse.csr_array(sparse.hstack([self.anchors(), sparse.csr_array(dense)]))

    def times(self, weights: Floats) -> Floats:
        table, known = word_table(), np.flatnonzero(self.rows >= 0)
        per_word = np.zeros((len(self.rows), weights.shape[1]), np.float32)
        for block in np.array_split(known, 1 + len(known) // _BLOCK):
            rows = self.rows[block]
            per_word[block] = table.features(rows) @ weights[:ANCHORS]
            per_word[block] += table.vectors(rows) @ weights[ANCHORS:]
        products: Floats = self.weights @ per_word
        return products


@dataclass(frozen=True, eq=False)
class Design:
    """All that a linear model sees of some items: bags of their words, and some numbers."""

    bags: tuple[Bags, ...]
    numbers: Floats
    """Items × numbers."""

    def matrix(self) -> Sparse:
        blocks = [*(bags.features() for bags in self.bags), sparse.csr_array(self.numbers)]
        return sparse.csr_array(sparse.hstack(blocks))

    def times(self, weights: Floats) -> Floats:
        """``weights`` has a row for each column of `matrix`, and then one of intercepts."""
        split = len(weights) - 1 - self.numbers.shape[1]
        total: Floats = self.numbers @ weights[split:-1] + weights[-1]
        for bags, own in zip(self.bags, np.split(weights[:split], len(self.bags)), strict=True):
            total += bags.times(own)
        return total
