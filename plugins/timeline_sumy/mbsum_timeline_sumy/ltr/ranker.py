"""The ranker ``ltr``."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.random import Generator

from mbsum import (
    Corpus,
    Episodes,
    Example,
    Floats,
    Ints,
    Model,
    Scores,
    option,
    rank_within,
)
from mbsum_timeline_sumy.ltr import features, lexicon
from mbsum_timeline_sumy.ltr.trees import Trees

SHIPPED_MODEL = Path(__file__).with_name("model.json")
_NAME, _FORMAT = "ltr", 1


@dataclass(frozen=True)
class _Parameters:
    lexicon: dict[str, float]
    trees: str
    digest: str
    """Of the trees, because compiled code may crash on damaged ones."""


@dataclass(frozen=True)
class LtrRanker:
    model: str | Model | None = option(
        None, "A file from mbsum train; the shipped model if not given"
    )
    max_texts: int = option(30_000, "Score at most this many texts with the trees", at_least=100)
    trees: int = option(250, "In training, how many trees to grow", at_least=1)

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        words, trees = self._open()
        central = features.centrality(corpus, episodes)
        texts = _shortlist(corpus, episodes, central, self.max_texts)
        table = features.describe(corpus, episodes, texts, central)
        table = table.with_columns(wording=lexicon.score(corpus, texts, words))
        predicted = trees.predict(table)

        values = central + predicted.min() - 2
        values[texts] = predicted
        notes = []
        if len(texts) < len(values):
            notes.append(
                f"The ranker scored the {len(texts):,} texts most central to their episodes; "
                "the rest rank below them."
            )
        return Scores(values[corpus.text_of], notes=tuple(notes))

    def train(self, examples: Sequence[Example], rng: Generator) -> Model:
        from mbsum_timeline_sumy.ltr import training  # LightGBM is slow to import.

        words, trees = training.train(examples, self.trees, rng)
        return Model(_NAME, _FORMAT, asdict(_Parameters(words, trees, _digest(trees))))

    def load(self) -> Model:
        return Model.load(self.model or SHIPPED_MODEL, ranker=_NAME, format=_FORMAT)

    def _open(self) -> tuple[dict[str, float], Trees]:
        with Model.checking(self.model, KeyError):
            parameters = msgspec.convert(self.load().parameters, _Parameters)
            return parameters.lexicon, _trees(parameters.trees, parameters.digest)


@lru_cache(2)  # Every group of a run asks for the same.
def _trees(text: str, digest: str) -> Trees:
    if digest != _digest(text):
        raise ValueError("its trees have changed")
    return Trees.parse(text)


def _digest(trees: str) -> str:
    return hashlib.sha256(trees.encode()).hexdigest()


def _shortlist(corpus: Corpus, episodes: Episodes, central: Floats, most: int) -> Ints:
    """The texts that could win: the most typical and most copied of each moment and episode."""
    if len(central) <= most:
        return np.arange(len(central))
    moments = episodes.moments
    in_moment = moments.of_text >= 0
    groups = np.where(in_moment, len(episodes) + moments.of_text, episodes.labels[corpus.leads]) + 1
    promise = np.where(in_moment, moments.fit, central) * corpus.copies**0.25
    depth = rank_within(groups, promise) / np.sqrt(np.bincount(groups))[groups] / (1 + in_moment)
    near = np.flatnonzero(depth <= np.partition(depth, most)[most])
    return np.sort(near[np.argsort(depth[near], kind="stable")[:most]])
