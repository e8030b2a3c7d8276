"""The files in ``plugins/editor/labels``, joined to the posts that they are about."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl

import mbsum
from mbsum import Corpus, Ints, Topic

FOLDER = Path(__file__).parents[1] / "labels"
MAIN_DEVELOPMENTS, TOP_DEVELOPMENTS = 15, 5


@dataclass(eq=False)
class Labels:
    """A topic is named by its path within the data, such as ``crisis/parisAttacks2015``."""

    data: Path
    _corpora: dict[str, Corpus] = field(default_factory=dict)

    @cached_property
    def uses(self) -> dict[str, str]:
        """Whether a topic is to ``train`` the models, to ``tune`` the composer or to ``test``."""
        return dict(pl.read_csv(FOLDER / "topics.csv").iter_rows())

    def topics(self, *uses: str, within: str = "") -> list[str]:
        return [t for t, use in self.uses.items() if use in uses and t.startswith(within)]

    def by_topic(self, name: str, *uses: str) -> Iterator[tuple[str, pl.DataFrame]]:
        wanted = _table(name).filter(pl.col("topic").is_in(self.topics(*uses)))
        for (topic,), rows in wanted.group_by("topic", maintain_order=True):
            yield str(topic), rows

    def corpus(self, topic: str) -> Corpus:
        if topic not in self._corpora:
            place = self.data / topic
            self._corpora[topic] = Corpus(mbsum.read(sorted(place.glob("posts.*")) or place))
        return self._corpora[topic]

    def judged(self, topic: str) -> Topic:
        return mbsum.read_topics(self.data / topic)[0]

    def rows(self, topic: str, ids: pl.Series) -> Ints:
        known = self.corpus(topic).posts["id"]
        return ids.replace_strict(known, np.arange(len(known)), return_dtype=pl.Int64).to_numpy()

    def texts(self, topic: str, ids: pl.Series) -> Ints:
        return self.corpus(topic).text_of[self.rows(topic, ids)]

    def wordings(self, topic: str, ids: pl.Series) -> list[str]:
        return self.corpus(topic).posts["text"].gather(self.rows(topic, ids)).to_list()

    def lists(self, topic: str) -> list[Ints]:
        """For each editor who read the topic: each text's rank among their developments, or 0."""
        found = []
        for name in ("claims", "developments"):
            if len(rows := _table(name).filter(topic=topic)):
                found.append(ranks := np.zeros(len(self.corpus(topic).leads), np.int64))
                ranks[self.texts(topic, rows["id"])] = rows["rank"].cast(int)
        return found


def share_told(ranks: Ints, texts: Ints) -> float:
    """Of one editor's main developments, by a summary with these texts."""
    main = set(ranks[(ranks > 0) & (ranks <= MAIN_DEVELOPMENTS)].tolist())
    return len(main.intersection(ranks[texts].tolist())) / len(main)


def share_leading(ranks: Ints, texts: Ints) -> float:
    """Of the first three texts, how many are on one of the editor's top developments."""
    return float(np.mean((ranks[texts[:3]] > 0) & (ranks[texts[:3]] <= TOP_DEVELOPMENTS)))


@cache
def _table(name: str) -> pl.DataFrame:
    return pl.read_csv(FOLDER / f"{name}.csv", infer_schema=False)
