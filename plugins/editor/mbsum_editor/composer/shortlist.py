"""Which texts deserve the judge's reading, by signs that are cheap enough for millions."""

import numpy as np
from scipy.special import logit

from mbsum import Bools, Corpus, Floats, Ints, Moments, Scores, percentiles, rank_within

_CHANCE_SALIENCE = 10.0
"""About what the strongest moment of a stream reaches when nothing happens."""
_EVENT_PROMISE, _CROWDING = 8.0, 2.0
"""Enough to lift a notable moment's best few texts above any that are merely well worded."""
_RECENT, _FORERUNNERS, _ALIKE = 300, 20, 0.25
_TOP_TEXTS = 10
"""A ranker is not trusted to tell its best few texts apart."""


def promise(corpus: Corpus, moments: Moments, ranked: Floats) -> Floats:
    """For each text. A moment's lesser texts give way to other moments'."""
    own: Floats = log_odds(corpus.kinds.news) + np.log(corpus.copies) + ranked / 2
    inside = np.flatnonzero(moments.of_text >= 0)
    of_text, fit = moments.of_text[inside], moments.fit[inside]
    lifted = own[inside] + _EVENT_PROMISE * size_of(moments.salience)[of_text] * fit
    lifted -= _CROWDING * np.log1p(rank_within(of_text, lifted))
    own[inside] = np.maximum(lifted, own[inside])
    return own


def with_forerunners(corpus: Corpus, texts: Ints, is_new: Bools) -> Ints:
    """And the recent texts that are most like them, since reports may come one at a time."""
    recent = np.flatnonzero(~is_new)[-_RECENT:]
    if not len(texts) or not len(recent):
        return texts
    cosines = (corpus.tfidf[recent] @ corpus.tfidf[texts].T).max(axis=1).toarray().round(5)
    nearest = np.argsort(-cosines, kind="stable")[:_FORERUNNERS]
    return np.concatenate([texts, recent[nearest[cosines[nearest] > _ALIKE]]])


def standing(corpus: Corpus, scores: Scores) -> Floats:
    """0 for the ranker's worst text, and 1 more for each e-fold step towards its best."""
    shares = percentiles(scores.values[corpus.leads])
    found: Floats = -np.log1p(-shares * len(shares) / (len(shares) + _TOP_TEXTS))
    return found


def size_of(salience: Floats) -> Floats:
    size: Floats = np.log1p(salience / _CHANCE_SALIENCE)
    return size


def log_odds(chances: Floats) -> Floats:
    odds: Floats = logit(np.clip(chances, 1e-3, 1 - 1e-3))
    return odds
