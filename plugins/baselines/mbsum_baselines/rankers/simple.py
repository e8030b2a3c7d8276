"""The rankers of a few lines: ``random``, ``user``, ``popularity`` and ``centroid``."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from mbsum import BACKGROUND, Corpus, Episodes, Floats, Scores, centroid_cosines, max_by

_TIE_BREAK = 1e-5  # Too small to show in a printed score.


@dataclass(frozen=True)
class RandomRanker:
    """Every distinct text has the same chance, however often it was posted."""

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        return Scores(rng.random(len(corpus.leads))[corpus.text_of])


@dataclass(frozen=True)
class RepetitionRanker:
    """Harabagiu & Hickl's user baseline: how many times the whole post appears."""

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        notes = () if corpus.copies.max() > 1 else ("No post is repeated, so the order is random.",)
        return Scores(_with_ties_broken(corpus, corpus.copies.astype(np.float64), rng), notes=notes)


@dataclass(frozen=True)
class PopularityRanker:
    """A text's reposts: the highest count reported for it, or its copies here if they are more."""

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        reported = corpus.posts.numbers("reposts")
        # Every repost reports its original's count, so a sum would count each many times.
        reposts = np.fmax(corpus.copies - 1, max_by(corpus.text_of, reported))
        notes = ("The posts have no repost counts, so their copies were counted instead.",)
        return Scores(
            _with_ties_broken(corpus, reposts, rng), notes=notes if np.isnan(reported).all() else ()
        )


@dataclass(frozen=True)
class CentroidRanker:
    """The cosine between a text and the mean TF-IDF vector of its episode's distinct texts."""

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        groups = episodes.labels[corpus.leads] - BACKGROUND
        return Scores(centroid_cosines(corpus.tfidf, groups)[corpus.text_of])


def _with_ties_broken(corpus: Corpus, counts: Floats, rng: Generator) -> Floats:
    """Most counts tie, and a composer would settle ties by taking only the stream's opening."""
    return (counts + _TIE_BREAK * rng.random(len(counts)))[corpus.text_of]
