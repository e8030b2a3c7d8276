"""Bags of words as the input of a linear model."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from mbsum import Corpus, Floats, Ints, Sparse, TokenKind, Tokens
from mbsum_editor.caching import once_per_corpus
from mbsum_editor.skim.table import ANCHORS, word_table

_BLOCK = 4000


def compacted(tokens: Tokens, texts: Ints) -> tuple[Tokens, Ints]:
    """These texts with a vocabulary of only what they use, and where that stood in the whole."""
    taken = tokens.take(texts)
    used, ids = renumbered(taken.ids, len(tokens.vocabulary))
    vocabulary = tokens.vocabulary[used]
    return replace(taken, vocabulary=vocabulary, kinds=tokens.kinds[used], ids=ids), used


def renumbered(numbers: Ints, count: int) -> tuple[Ints, Ints]:
    """``np.unique`` with the inverse, for numbers below ``count``. It need not sort."""
    is_used, places = np.zeros(count, bool), np.empty(count, np.int32)
    is_used[numbers] = True
    used = np.flatnonzero(is_used)
    places[used] = np.arange(len(used))
    return used, places.take(numbers)


@once_per_corpus
def table_rows(corpus: Corpus) -> Ints:
    """For each vocabulary entry that is a word, its row in the word table. Else -1."""
    tokens = corpus.tokens
    words = np.flatnonzero(tokens.are(TokenKind.WORD, TokenKind.STOP_WORD))
    rows = np.full(len(tokens.vocabulary), -1)
    rows[words] = word_table().find(tokens.vocabulary[words].to_list())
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
        """For training. `Design.times` gives the same products without making this matrix."""
        known = np.flatnonzero(self.rows >= 0)
        dense = self.weights[:, known] @ word_table().vectors(self.rows[known])
        return sparse.csr_array(sparse.hstack([self.anchors(), sparse.csr_array(dense)]))


@dataclass(frozen=True, eq=False)
class Design:
    """All that a linear model sees of some items: bags of their words, and some numbers."""

    bags: tuple[Bags, ...]
    """All over one vocabulary."""
    numbers: Floats
    """Items × numbers."""

    def matrix(self) -> Sparse:
        blocks = [*(bags.features() for bags in self.bags), sparse.csr_array(self.numbers)]
        return sparse.csr_array(sparse.hstack(blocks))

    def times(self, weights: Floats) -> Floats:
        """``weights`` has a row for each column of `matrix`, and then one of intercepts."""
        split = len(weights) - 1 - self.numbers.shape[1]
        total: Floats = self.numbers @ weights[split:-1] + weights[-1]
        table, rows = word_table(), self.bags[0].rows
        by_bag = weights[:split].reshape(len(self.bags), -1, weights.shape[1])
        per_word = np.zeros((len(self.bags), len(rows), weights.shape[1]), np.float32)
        known = np.flatnonzero(rows >= 0)
        for start in range(0, len(known), _BLOCK):
            words = known[start : start + _BLOCK]
            vectors = table.vectors(rows[words])
            for into, own in zip(per_word, by_bag, strict=True):
                into[words] = table.anchor_products(rows[words], own) + vectors @ own[ANCHORS:]
        for bags, own in zip(self.bags, per_word, strict=True):
            total += bags.weights @ own
        return total
