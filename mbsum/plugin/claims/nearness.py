"""Quick measures of how near texts are, by which pairs are proposed to the judge."""

import numpy as np
from scipy.special import expit

from mbsum.core.arrays import Bools, Floats, Ints
from mbsum.core.corpus import Corpus
from mbsum.core.products import products_between, sum_of_rows

_LEAST_COSINE, _DAY = 0.1, 86_400
SOME_NEWS = 0.1
"""Below this chance of being news, a text is compared with others by its words alone."""
LIKENESS = (2.97, 11.95, -0.59, -3.48)
"""The weights of the vectors' cosine, the words' cosine and the log of the bins apart, and the
intercept. The judge's training fits them."""


def near_in_words(corpus: Corpus, text: int, days: float) -> tuple[Ints, Floats]:
    """The other texts within so many days that share telling words with it, and their cosines."""
    cells = slice(*corpus.tfidf.indptr[text : text + 2])
    cosines = sum_of_rows(corpus.postings, corpus.tfidf.indices[cells], corpus.tfidf.data[cells])
    cosines[text] = 0
    near = np.flatnonzero(cosines > _LEAST_COSINE)
    near = near[is_within(corpus, near, text, days)]
    return near, cosines[near]


def is_within(corpus: Corpus, texts: Ints, text: int, days: float) -> Bools:
    """An undated text may be from any time."""
    seconds, leads = corpus.posts.seconds, corpus.leads
    is_apart: Bools = np.abs(seconds[leads[texts]] - seconds[leads[text]]) > days * _DAY
    return ~is_apart


def likeness(corpus: Corpus, these: Ints, those: Ints) -> Floats:
    """These × those: the chance that two texts are on one development. The judge reads them all."""
    vectors, words, apart = signs_of_likeness(corpus, these, those)
    by_vectors, by_words, by_time, intercept = LIKENESS
    odds = by_vectors * vectors + by_words * words + by_time * apart + intercept
    chances: Floats = words.clip(0, 1) if corpus.judge.is_none else expit(odds)
    chances[these[:, None] == those] = 1
    return chances


def signs_of_likeness(corpus: Corpus, these: Ints, those: Ints) -> tuple[Floats, Floats, Floats]:
    left, right = (_news_vectors(corpus, texts) for texts in (these, those))
    words = products_between(corpus.tfidf, these, those)
    first, second = (corpus.clock.bins[corpus.leads[texts]] for texts in (these, those))
    is_dated = np.maximum.outer(first, second) < corpus.clock.size
    return left @ right.T, words, np.log1p(np.abs(first[:, None] - second) * is_dated)


def _news_vectors(corpus: Corpus, texts: Ints) -> Floats:
    """Shrunk for chatter, all of which looks alike to a judge of news."""
    reading = corpus.answers.read(texts)
    assert reading.vectors is not None
    vectors: Floats = reading.vectors * np.minimum(reading.news / SOME_NEWS, 1)[:, None]
    return vectors


def nearest(texts: Ints, merit: Floats, most: int) -> Ints:
    """The best first, of those whose merit is above 0. Rounding keeps last bits out of ties."""
    return texts[np.argsort(-merit.round(5), kind="stable")[: min(most, (merit > 0).sum())]]
