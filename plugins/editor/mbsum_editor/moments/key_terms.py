"""The terms that name an episode."""

import numpy as np

from mbsum import Corpus, Floats, Ints, rank_within, row_sums, sum_by
from mbsum_editor.moments.weights import tally

_KEY_TERMS, _LEAST_EXCESS = 5, 0.005


def key_terms(corpus: Corpus, labels: Ints, weights: Floats) -> list[Ints]:
    """The terms that each episode uses much more than the other posts do, rare ones first."""
    members = tally(corpus, labels, weights, labels.max() + 1)
    cells = row_sums(members, corpus.presence).tocoo()
    sizes, total = sum_by(labels + 1, weights)[1:][cells.row], weights.sum()
    everywhere = (sum_by(corpus.text_of, weights).astype(np.float32) @ corpus.presence)[cells.col]
    excess = cells.data / sizes - (everywhere - cells.data) / np.maximum(total - sizes, 1)
    marked = np.flatnonzero(excess > _LEAST_EXCESS)
    merit = excess[marked] * np.log1p(total / everywhere[marked])
    places = rank_within(cells.row[marked], merit.round(9))
    best = marked[np.lexsort((places, cells.row[marked]))]
    edges = np.searchsorted(cells.row[best], np.arange(1, members.shape[0] + 1))
    return [terms[:_KEY_TERMS] for terms in np.split(cells.col[best], edges)[:-1]]
