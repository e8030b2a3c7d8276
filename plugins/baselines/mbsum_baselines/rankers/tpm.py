"""The ranker ``tpm``: after the Tweet Propagation Model of Ren et al., SIGIR 2013."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import sparse

from mbsum import Corpus, Episodes, Floats, Ints, Scores, Sparse, option, rank_within
from mbsum_baselines.periods import periods_of_texts
from mbsum_baselines.rankers.propagation import MOST_FITTED, Period, propagate

_MOST_PERIODS = 100
_CANDIDATES, _PICKS = 5000, 500
_SAMPLED = f"Each period's topics were fitted on at most {MOST_FITTED:,} of its texts, at random."


@dataclass(frozen=True)
class TpmRanker:
    """Picks texts one by one for coverage, novelty and diversity. Episodes play no part."""

    common_topics: int = option(5, "Topics that last through the stream", at_least=1, at_most=100)
    bursty_topics: int = option(5, "Topics of one period alone", at_least=0, at_most=100)
    novelty: float = option(
        0.5, "The share of its worth that a term loses once a pick uses it", at_least=0, at_most=1
    )

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        periods = propagate(
            corpus.presence,
            periods_of_texts(corpus, _MOST_PERIODS),
            corpus.accounts[corpus.leads],
            self.common_topics,
            self.bursty_topics,
            rng,
        )
        themes = np.zeros(len(corpus.leads), np.int64)
        parts, texts = [], []
        for number, period in enumerate(periods):
            topic = period.posterior.argmax(axis=1)
            themes[period.texts] = number * period.posterior.shape[1] + topic
            parts.append(_coverage(corpus, period, topic))
            texts.append(period.texts)
        worth = sparse.vstack(parts, format="csr")[np.argsort(np.concatenate(texts))]
        values = pick_greedily(worth, themes, self.novelty)
        notes = (_SAMPLED,) if max(map(len, texts)) > MOST_FITTED else ()
        return Scores(values[corpus.text_of], groups=themes[corpus.text_of], notes=notes)


def _coverage(corpus: Corpus, period: Period, topic: Ints) -> Sparse:
    """Texts × terms: a term's chance in the text's topic, times the posts that the topic has."""
    worth = corpus.presence[period.texts].astype(np.float64)
    row = np.repeat(np.arange(len(topic)), np.diff(worth.indptr))
    posts = (corpus.copies[period.texts, None] * period.posterior).sum(axis=0)
    weight = posts[topic] * period.posterior.max(axis=1)
    worth.data = (
        weight[row] * period.words[np.searchsorted(period.terms, worth.indices), topic[row]]
    )
    return worth


def pick_greedily(worth: Sparse, themes: Ints, novelty: float) -> Floats:
    """Each text's gain when it was picked, or what is left of it after the last pick.

    A gain is the worth of a text's terms, less for those already used (novelty), shared with the
    earlier picks of its theme (diversity). Gains only fall, so their order is that of the picks.
    """
    alone = worth.sum(axis=1)
    promise = alone / (1 + rank_within(themes, alone))
    pool = np.argsort(-promise, kind="stable")[:_CANDIDATES]
    candidates = worth[pool]
    unsaid, sharers = np.ones(worth.shape[1]), np.ones(themes.max() + 1)
    picked = np.full(len(pool), np.nan)
    for _ in range(min(_PICKS, len(pool))):
        gains = np.where(np.isnan(picked), candidates @ unsaid / sharers[themes[pool]], -1)
        best = gains.argmax()
        picked[best] = least = gains[best]
        start, stop = candidates.indptr[best : best + 2]
        unsaid[candidates.indices[start:stop]] *= 1 - novelty
        sharers[themes[pool[best]]] += 1
    values: Floats = np.minimum(worth @ unsaid / sharers[themes], np.nextafter(least, 0))
    values[pool] = np.where(np.isnan(picked), values[pool], picked)
    return values
