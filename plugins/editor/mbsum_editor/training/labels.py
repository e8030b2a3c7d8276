"""The labels in ``plugins/editor/labels``, joined to the posts that they are about."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

import mbsum
from mbsum import Corpus, Ints, Topic


@dataclass(eq=False)
class Labels:
    """A topic is named by its path within the data, such as ``crisis/parisAttacks2015``."""

    folder: Path
    data: Path
    _corpora: dict[str, Corpus] = field(default_factory=dict)

    @cached_property
    def folds(self) -> dict[str, int]:
        """Topics about one event share a fold."""
        return dict(pl.read_csv(self.folder / "folds.csv").iter_rows())

    def corpus(self, topic: str) -> Corpus:
        if topic not in self._corpora:
            place = self.data / topic
            posts = mbsum.read(sorted(place.glob("posts.*")) or place)
            self._corpora[topic] = Corpus(posts, topic=place.name)
        return self._corpora[topic]

    def judged(self, topic: str) -> Topic:
        return mbsum.read_topics(self.data / topic)[0]

    def by_topic(self, name: str) -> Iterator[tuple[str, pl.DataFrame]]:
        table = pl.read_csv(self.folder / f"{name}.csv", infer_schema=False)
        for (topic,), rows in table.group_by("topic", maintain_order=True):
            yield str(topic), rows

    def topics_in(self, *sets: str) -> list[str]:
        return [topic for topic in self.folds if topic.partition("/")[0] in sets]

    def texts(self, topic: str, ids: pl.Series) -> Ints:
        corpus = self.corpus(topic)
        rows = ids.replace_strict(corpus.posts["id"], np.arange(len(corpus)))
        texts: Ints = corpus.text_of[rows.to_numpy()]
        return texts
