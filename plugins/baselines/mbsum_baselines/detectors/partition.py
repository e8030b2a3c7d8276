"""What the detectors share: the number of episodes, the sample to fit on, and the vocabulary."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from mbsum import BACKGROUND, Corpus, Episodes, Ints, option

_MOST_GUESSED = 60
_TEXTS_PER_CHUNK = 20_000


@dataclass(frozen=True, eq=False)
class Task:
    corpus: Corpus
    count: int
    """How many episodes to find: at least 2, and no more than there are texts in the sample."""
    sample: Ints
    """The texts to fit on. Each has at least one of the terms."""
    terms: Ints
    """The terms that two or more texts of the sample use."""
    chunks: Sequence[Ints]
    """Every text that has one of the terms, in parts small enough to score densely."""


@dataclass(frozen=True)
class Partitioner(ABC):
    """A detector with no background of its own: only texts that share no term end up there."""

    episodes: int | None = option(
        None, "K: how many to find; √(texts / 2), up to 60, if not given", at_least=1, at_most=1000
    )
    max_texts: int = option(
        20_000, "Fit on at most this many texts, and assign the rest", at_least=100
    )

    @abstractmethod
    def partition(self, task: Task, rng: Generator) -> list[Ints]:
        """The labels of each chunk."""

    def detect(self, corpus: Corpus, rng: Generator) -> Episodes:
        presence = corpus.presence
        total = presence.shape[0]
        drawn = np.sort(rng.permutation(total)[: self.max_texts])
        is_shared = presence[drawn].sum(axis=0) > 1
        is_placeable = presence @ is_shared > 0
        placeable, sample = np.flatnonzero(is_placeable), drawn[is_placeable[drawn]]
        guess = int(np.clip(round((total / 2) ** 0.5), 1, _MOST_GUESSED))
        count = min(self.episodes or guess, len(sample))

        labels = np.where(is_placeable, 0, BACKGROUND)
        if count > 1:
            chunks = np.array_split(placeable, 1 + len(placeable) // _TEXTS_PER_CHUNK)
            task = Task(corpus, count, sample, np.flatnonzero(is_shared), chunks)
            labels[placeable] = np.concatenate(self.partition(task, rng))

        notes = []
        if self.episodes is None and count > 1:
            notes.append(
                f"This detector cannot learn the number of episodes, so it looked for {count}. "
                "Choose another with --set detector.episodes=N."
            )
        if len(drawn) < total:
            notes.append(
                f"Episodes were fitted on a random {len(drawn):,} of {total:,} distinct texts; "
                "the rest went to their likeliest episode."
            )
        return Episodes.from_labels(corpus, labels[corpus.text_of], tuple(notes))
