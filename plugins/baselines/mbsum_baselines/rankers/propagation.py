"""The topic model behind ``tpm``. A text has one topic: private, common or bursty.

A private topic is its author's habit. A common one is propagated: its words in one period are the
prior for its words in the next. A bursty one starts afresh in each period.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import softmax

from mbsum import Floats, Ints, Sparse
from mbsum_baselines.rankers.groups import split_terms

_PRIOR_WORDS = 200
"""How many words of evidence a topic's prior is worth."""
_SEED_SHARE = 0.1
_FORGETTING = 0.1
_STEPS = 8
MOST_FITTED = 2000


@dataclass(frozen=True, eq=False)
class Period:
    texts: Ints
    terms: Ints
    """The terms that these texts use."""
    posterior: Floats
    """Texts × topics, common ones first. What a row lacks of 1 is its chance of being private."""
    words: Floats
    """Terms × topics: the chance of each term."""


def propagate(
    presence: Sparse, periods: Ints, authors: Ints, common: int, bursty: int, rng: Generator
) -> Iterator[Period]:
    """Fit each period in turn by EM, under the priors that the one before leaves."""
    usual = presence.sum(axis=0).astype(np.float64) / max(presence.nnz, 1)
    private = private_log_likelihood(presence, authors, usual)
    inherited = np.tile(usual[:, None], common)
    shares = np.full(common + bursty + 1, 1 / (common + bursty + 1))
    is_new = np.ones(common + bursty, bool)
    for period in np.unique(periods):
        texts = np.flatnonzero(periods == period)
        words, _, terms = split_terms(presence[texts], np.zeros(len(texts), np.int64))
        prior = np.hstack([inherited[terms], np.tile(usual[terms, None], bursty)])
        fitted = rng.permutation(len(texts))[:MOST_FITTED]
        sample = words[fitted]

        topics = prior.copy()
        seeds = sample[rng.integers(len(fitted), size=is_new.sum())].toarray().T
        topics[:, is_new] += _SEED_SHARE * seeds / np.maximum(seeds.sum(axis=0), 1)
        share_prior = len(shares) * shares + 1
        for _ in range(_STEPS):
            posterior = _posterior(sample, private[texts[fitted]], topics, shares)
            counts = sample.T @ posterior[:, :-1]
            totals = counts.sum(axis=0) + _PRIOR_WORDS
            topics = (counts + _PRIOR_WORDS * prior) / totals
            shares = (posterior.sum(axis=0) + share_prior) / (len(fitted) + share_prior.sum())
        yield Period(
            texts, terms, _posterior(words, private[texts], topics, shares)[:, :-1], topics
        )

        is_new[:common] = False
        inherited *= _PRIOR_WORDS / totals[:common]
        inherited[terms] = topics[:, :common]
        # Without some of the usual words, a topic could never take up a term that it has lost.
        inherited += _FORGETTING * (usual[:, None] - inherited)


def private_log_likelihood(presence: Sparse, authors: Ints, usual: Floats) -> Floats:
    """Each text under its author's other texts, smoothed towards the usual words."""
    own, _, term = split_terms(presence, authors)
    lengths = np.diff(presence.indptr)
    log_counts = np.log(own.sum(axis=0) - 1 + _PRIOR_WORDS * usual[term])
    others = np.bincount(authors, lengths)[authors] - lengths
    likelihood: Floats = own @ log_counts - lengths * np.log(others + _PRIOR_WORDS)
    return likelihood


def _posterior(words: Sparse, private: Floats, topics: Floats, shares: Floats) -> Floats:
    """Texts × topics, the private one last."""
    joint = np.column_stack([words @ np.log(topics), private]) + np.log(shares)
    posterior: Floats = softmax(joint, axis=1)
    return posterior
