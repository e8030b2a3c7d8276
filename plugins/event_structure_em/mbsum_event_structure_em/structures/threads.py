"""How far each text belongs to the stream's story, judged by the thread that it is in.

Replies repeat the words of the post that they answer, so any thread can pass for a structure. Only
what other threads report is evidence that it belongs.
"""

import numpy as np
from scipy import sparse

from mbsum import Corpus, Floats, Ints, PostKind, Sparse, membership, rank_within, sum_by

_CONNECTED = 0.7  # Of the median report's support. More earns nothing.
_LEAST_CONNECTED = 0.5
_STEEPNESS = 10


def stray_discount(corpus: Corpus, texts: Ints) -> Floats:
    """1 for most texts, and near 0 where neither a text nor its thread has the story's terms.

    A lone post may be news in words of its own, so the discount grows with the size of the thread.
    It spreads to the texts that share their rare terms with such a thread.
    """
    terms = corpus.presence[texts].astype(np.float64)
    roots = corpus.threads[corpus.leads[texts]]
    _, thread, sizes = np.unique(roots, return_inverse=True, return_counts=True)
    is_report = corpus.kinds.probabilities[texts].argmax(axis=1) == PostKind.REPORT
    if len(sizes) == len(texts) or not is_report.any():
        return np.ones(len(texts))

    pooling = membership(thread, len(sizes))
    is_no_reply = ~corpus.is_reply[corpus.leads[texts]]
    others = np.maximum((pooling[:, is_no_reply] @ terms[is_no_reply]).sign().sum(axis=0) - 1, 0)
    pooled = pooling @ terms
    per_term = _support(pooled, others) / np.maximum(pooled.sum(axis=1), 1)
    supports = np.array([_support(terms, others), per_term[thread]])
    enough = _CONNECTED * np.median(supports[:, is_report], axis=1, keepdims=True)
    shares = np.divide(supports, enough, out=np.ones_like(supports), where=enough > 0).max(axis=0)

    certainty = 1 - 1 / np.sqrt(sizes[thread])
    doubt = -_STEEPNESS * certainty * np.log(np.clip(shares, _LEAST_CONNECTED, 1))
    factors: Floats = np.exp(-np.maximum(doubt, _among_neighbours(doubt, terms)))
    return factors


def _support(uses: Sparse, others: Floats) -> Floats:
    """How many other threads report each row's terms, in all.

    The best is left out: a stream that was collected by a keyword has it in every stray post.
    """
    cells = sparse.coo_array(uses)
    values = cells.data * others[cells.col]
    return sum_by(cells.row, values * (rank_within(cells.row, values) > 0), uses.shape[0])


def _among_neighbours(values: Floats, terms: Sparse) -> Floats:
    """The mean over the other texts that share a term with each text, rare terms counting most."""
    others = terms.sum(axis=0) - 1
    weights = (others > 0) / np.maximum(others, 1) ** 2
    totals = terms @ (weights * (values @ terms)) - values * (terms @ weights)
    means: Floats = totals / np.maximum(terms @ (weights * others), 1e-9)
    return means
