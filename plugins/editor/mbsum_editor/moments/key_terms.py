"""The terms that name an episode."""

import numpy as np

from mbsum import Corpus, Floats, Ints, rank_within, row_sums, sum_by
from mbsum_editor.moments.weights import tally

_KEY_TERMS, _LEAST_EXCESS = 5, 0.005


def key_terms(corpus: Corpus, labels: Ints, weights: Floats) -> list[Ints]:
    """The terms that each episode uses much more than the other posts do, rare ones first."""
    members = tally(corpus, labels, weights, labels.max() + 1)
    cells, total = row_sums(members, corpus.presence).tocoo(), weights.sum()
    sizes = sum_by(labels + 1, weights)[1:]
    is_common = cells.data > (_LEAST_EXCESS * sizes).astype(np.float32)[cells.row]
    episodes, terms, uses = (part[is_common] for part in (cells.row, cells.col, cells.data))
    everywhere = (sum_by(corpus.text_of, weights).astype(np.float32) @ corpus.presence)[terms]
    excess = uses / sizes[episodes] - (everywhere - uses) / np.maximum(total - sizes[episodes], 1)
    marked = np.flatnonzero(excess > _LEAST_EXCESS)
    merit = excess[marked] * np.log1p(total / everywhere[marked])
    places = rank_within(episodes[marked], merit.round(9))
    best = marked[np.lexsort((places, episodes[marked]))]
    edges = np.searchsorted(episodes[best], np.arange(1, members.shape[0] + 1))
    return [own[:_KEY_TERMS] for own in np.split(terms[best], edges)[:-1]]
