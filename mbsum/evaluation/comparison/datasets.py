"""Judged topics, read as a config says, and which of them overlap."""

import os
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
import polars as pl
from scipy import sparse

from mbsum.core.errors import OptionError
from mbsum.core.progress import LOGGER
from mbsum.evaluation.topics import Topic, read_topics
from mbsum.pipeline.config import Config

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
_MOST_SHARED = 0.5


def topics_in(datasets: Paths, config: Config) -> list[Topic]:
    return [Topic(topic.folder, config) for topic in read_topics(datasets)]


def shared_reading(configs: Sequence[Config]) -> Config:
    """Scores on different posts could not be compared, so a reading option holds for all."""
    reading = {key: value for config in configs for key, value in config.reading().items()}
    for config in configs:
        if clashes := [key for key, value in config.reading().items() if value != reading[key]]:
            raise OptionError(
                f"The pipelines differ in {clashes[0]}, but all must read the same posts. "
                "Make them agree, or compare them in separate runs."
            )
    for key in ("group_by", "pseudonymise"):
        if any(getattr(config, key) for config in configs):
            LOGGER.warning(f"The setting {key} is only for mbsum run, and is not used here.")
    return Config().updated(reading)


def load(topic: Topic) -> None:
    """Read all its files now, for a worker that cannot."""
    _ = topic.corpus, topic.references, topic.relevance, topic.episodes, topic.pyramid


def overlaps(topics: Sequence[Topic]) -> dict[Topic, set[Topic]]:
    """Those that count as each topic: by name, or by texts, which catches a copy or a part."""
    distinct = [topic.corpus.posts["text"].unique() for topic in topics]
    sizes = np.array(list(map(len, distinct)))
    columns = pl.concat(distinct).rank("dense").to_numpy()
    rows = np.repeat(np.arange(len(topics)), sizes)
    has_text = sparse.csr_array((np.ones(len(rows), np.int64), (rows, columns)))
    shared = (has_text @ has_text.T).tocoo()
    is_same = shared.data > _MOST_SHARED * np.minimum(sizes[shared.row], sizes[shared.col])

    namesakes: dict[str, set[Topic]] = {}
    for topic in topics:
        namesakes.setdefault(topic.name, set()).add(topic)
    same = {topic: set(namesakes[topic.name]) for topic in topics}
    for one, other in zip(shared.row[is_same], shared.col[is_same], strict=True):
        same[topics[one]].add(topics[other])
    return same
