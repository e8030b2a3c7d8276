"""Giving each text to the episode whose key terms it has.

To the sampler a text is a bag of words, so it costs a text nothing to lack the one word that the
rest of its table share: "Amtrak cuts service" sits with "BBC cuts service". Here an episode is its
chance of using each key term at all, a Bernoulli model in which absence counts too.
"""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy import sparse

from mbsum import (
    BACKGROUND,
    Floats,
    Ints,
    Sparse,
    compiled,
    in_threads,
    membership,
    row_sums,
    sum_by,
)
from mbsum_timeline_sumy.crp.observations import Texts

_ROUNDS, _AT_ONCE = 2, 50_000
_LEAST_EXCESS = 0.02
"""A key term is in this much more of an episode's texts than of the stream's."""
_LEAST_FOCUS = 0.03
_RAREST = 0.001
"""Added to a term's usual share, so that one rare word cannot decide."""
_TIME_FLOOR = 0.1
_LEAST_BACKGROUND = 0.02


@dataclass(frozen=True, eq=False)
class KeyTerms:
    """Log odds against the stream as a whole. Column 0 is the background, and episodes follow."""

    without_terms: Floats
    """Bins × columns: before a text's key terms are counted."""
    gains: Sparse
    """Terms × columns: what having the term adds. Never negative."""

    @classmethod
    def of(cls, texts: Texts, labels: Ints) -> Self:
        members = membership(labels - BACKGROUND, labels.max() - BACKGROUND + 1)
        sizes, cells = members.sum(axis=1), row_sums(members, texts.presence).tocoo()
        usual = texts.presence.sum(axis=0)[cells.col] / len(labels)
        # Less a standard error, so that a few texts cannot make a key term by chance.
        excess = (cells.data - np.sqrt(cells.data)) / (sizes[cells.row] + 1) - usual - _LEAST_EXCESS
        # Chatter gets none, since assigning by a chance term would make that term its subject.
        has_subject = sum_by(cells.row, np.maximum(excess, 0) ** 2, len(sizes)) >= _LEAST_FOCUS
        is_key = (excess > 0) & (cells.row > 0) & has_subject[cells.row]
        column, term, usual, excess = (
            values[is_key] for values in (cells.row, cells.col, usual, excess)
        )
        absent = np.log1p(-excess / (1 - usual))
        gains = np.log1p(excess / (usual + _RAREST)) - absent

        histograms = texts.histograms(members)
        shares = histograms / np.maximum(sizes, 1)[:, None]
        volume = np.maximum(histograms.sum(axis=0) / len(labels), 1e-12)
        timing = _TIME_FLOOR + (1 - _TIME_FLOOR) * shares / volume
        timing[0], timing[:, -1] = 1, 1
        priors = sizes / len(labels)
        priors[0] += _LEAST_BACKGROUND
        with np.errstate(divide="ignore"):
            without_terms = np.log(timing.T * priors) + sum_by(column, absent, len(sizes))
        shape = (texts.presence.shape[1], len(sizes))
        return cls(without_terms, sparse.csr_array((gains, (term, column)), shape))

    def assign(self, texts: Texts) -> Ints:
        """Each text's likeliest among the background and the episodes that it has a key term of.

        Were all episodes open to it, the vaguest would collect the whole stream's chatter.
        """
        likeliest = partial(
            _likeliest,
            texts.presence.indptr.astype(np.int64),
            texts.presence.indices.astype(np.int32, copy=False),
            texts.bins.astype(np.int32),
            np.ascontiguousarray(self.without_terms, np.float32),
            self.gains.indptr.astype(np.int64),
            self.gains.indices.astype(np.uint32),
            self.gains.data.astype(np.float32),
        )
        parts = np.array_split(np.arange(len(texts.bins)), 1 + len(texts.bins) // _AT_ONCE)
        return np.concatenate(in_threads(likeliest, parts)) + BACKGROUND


def refine(texts: Texts, labels: Ints) -> Ints:
    """The labels after a few rounds of finding the key terms and assigning the texts by them."""
    for _ in range(_ROUNDS):
        labels = KeyTerms.of(texts, labels).assign(texts)
    return labels


@compiled
def _likeliest(
    indptr: Ints,
    terms: Ints,
    bins: Ints,
    without_terms: Floats,
    gains_indptr: Ints,
    gains_columns: Ints,
    gains: Floats,
    texts: Ints,
) -> Ints:
    """Odds only rise as terms are added, so the best so far can be kept on the way."""
    chosen, odds = np.empty(len(texts), np.int64), np.empty(without_terms.shape[1], np.float32)
    for number, text in enumerate(texts):
        for column in range(len(odds)):
            odds[column] = without_terms[bins[text], column]
        best, most = 0, odds[0]
        for term in terms[indptr[text] : indptr[text + 1]]:
            for place in range(gains_indptr[term], gains_indptr[term + 1]):
                column = gains_columns[place]
                odds[column] += gains[place]
                if odds[column] > most:
                    best, most = column, odds[column]
        chosen[number] = best
    return chosen
