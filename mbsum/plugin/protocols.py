"""What each kind of stage does. A stage is a dataclass whose fields are its options.

Draw all randomness from ``rng``: the same posts and seed must give the same result.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import polars as pl
from numpy.random import Generator

from mbsum.core.arrays import Ints
from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.episodes import Episodes
from mbsum.core.model import Model
from mbsum.core.picks import Pick
from mbsum.core.pyramid import Pyramid
from mbsum.core.scores import Scores
from mbsum.plugin.source import Source


class Detector(Protocol):
    def detect(self, corpus: Corpus, rng: Generator) -> Episodes:
        """Give every post an episode or the background, usually by `Episodes.from_labels`."""


class Ranker(Protocol):
    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        """Score every post, in all episodes at once."""


class Composer(Protocol):
    def compose(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget
    ) -> Sequence[int | Pick]:
        """The rows of the chosen posts in any order, or `Pick`s with the most important first.

        A composer with a further parameter, ``edits``, is given the user's `Edits`.
        """


class Reader(Protocol):
    def recognises(self, source: Source) -> bool:
        """Whether the content is in this reader's format."""

    def read(self, source: Source) -> Iterable[pl.DataFrame]:
        """Batches of records, in columns named as in `Posts`. Only ``text`` is required.

        Values may be left as text: the host parses times and counts. To account for a record that
        is not a post, give it a reason in a ``skipped`` column.
        """


class JudgedTopic(Protocol):
    """What a ranker may learn from. See docs/reference/datasets.md."""

    @property
    def name(self) -> str: ...

    @property
    def corpus(self) -> Corpus: ...

    @property
    def references(self) -> tuple[str, ...]: ...

    @property
    def relevance(self) -> Ints | None:
        """Per post: 2 vital, 1 ok, 0 irrelevant, -1 unjudged."""

    @property
    def pyramid(self) -> Pyramid | None: ...


@dataclass(frozen=True, eq=False)
class Example:
    """A judged topic, with the episodes that the pipeline's detector found in it."""

    topic: JudgedTopic
    episodes: Episodes


@runtime_checkable
class Trainable(Ranker, Protocol):
    """A ranker that learns. Its ``model`` option names a saved model to use."""

    def train(self, examples: Sequence[Example], rng: Generator) -> Model:
        """Learn from these topics and no others."""

    def load(self) -> Model:
        """The model that `rank` uses."""
