"""Doing once the work that pipelines have in common, and timing it."""

import json
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

from mbsum.core.corpus import Corpus
from mbsum.core.episodes import Episodes
from mbsum.core.errors import MbsumError
from mbsum.evaluation.comparison.judge import reference_lines
from mbsum.evaluation.comparison.systems import with_option
from mbsum.evaluation.topics import Topic
from mbsum.pipeline.config import Config
from mbsum.pipeline.stages import Stages

KNOWN = "known"
"""As a detector's ``episodes``, this stands for each topic's true number."""

_Result = TypeVar("_Result")


class Memo(Generic[_Result]):
    """Keeps each result with the seconds that it took, and each failure too."""

    def __init__(self) -> None:
        self._done: dict[Hashable, tuple[_Result, float] | MbsumError] = {}

    def get(self, key: Hashable, work: Callable[[], _Result]) -> tuple[_Result, float]:
        if key not in self._done:
            try:
                self._done[key] = timed(work)
            except MbsumError as error:
                self._done[key] = error
        if isinstance(done := self._done[key], MbsumError):
            raise done
        return done


def timed(work: Callable[[], _Result]) -> tuple[_Result, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def key_of(config: Config, *slots: str) -> str:
    """The same for any two pipelines whose work in these slots is the same."""
    settings = config.to_dict()
    return json.dumps([config.seed, *(settings[slot] for slot in slots)], sort_keys=True)


def checked(config: Config) -> Config:
    """With every default filled in, so that two spellings of a stage share their work."""
    full = Stages(_with_count(config, 1)).config
    if not _wants_count(config):
        return full
    return replace(full, detector=with_option(full.detector, "episodes", KNOWN))


class Detections:
    """Each detector's episodes in each topic, for scoring and for every fold's training."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self._topics = {topic.corpus: topic for topic in topics}
        self.memos: dict[Topic, Memo[Episodes]] = {topic: Memo() for topic in topics}

    def of(self, config: Config, corpus: Corpus) -> tuple[Episodes, float]:
        topic = self._topics[corpus]
        config = _with_count(config, _true_count(topic))
        # Every stage shares these views, so the first to run should not pay for them.
        _ = corpus.tfidf, corpus.clock, corpus.accounts
        key = key_of(config, "describer", "judge", "detector")
        return self.memos[topic].get(key, lambda: Stages(config).detect(corpus))


class SharingStages(Stages):
    def __init__(self, config: Config, detections: Detections) -> None:
        super().__init__(_with_count(config, 1))
        self._asked, self._detections = config, detections

    def detect(self, corpus: Corpus) -> Episodes:
        return self._detections.of(self._asked, corpus)[0]


def lacks_count(config: Config, topic: Topic) -> bool:
    return _wants_count(config) and _true_count(topic) is None


def _wants_count(config: Config) -> bool:
    return bool(config.detector.options.get("episodes") == KNOWN)


def _with_count(config: Config, count: int | None) -> Config:
    if not _wants_count(config):
        return config
    options: dict[str, Any] = {k: v for k, v in config.detector.options.items() if k != "episodes"}
    options |= {"episodes": count} if count else {}
    return replace(config, detector=replace(config.detector, options=options))


def _true_count(topic: Topic) -> int | None:
    """The true classes, the background being one; or else a reference's lines, one an episode."""
    if topic.episodes:
        return len(set(topic.episodes) - {None})
    return reference_lines(topic) if topic.references else None
