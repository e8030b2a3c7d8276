"""Stages that record what they are asked to do."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest

import mbsum
from judged import write_town
from mbsum.plugin.registry import installed


def town_of(corpus):
    return corpus.posts["text"][0].split()[0]


@pytest.fixture
def towns(tmp_path):
    for town in ("Ash", "Birch", "Cedar"):
        write_town(tmp_path / "towns", town)
    return tmp_path / "towns"


@pytest.fixture
def spy(monkeypatch):
    log = SimpleNamespace(detected=[], ranked=[], trained=[], shipped_saw={}, can_learn=True)

    @dataclass(frozen=True)
    class Slices:
        episodes: int = 1

        def detect(self, corpus, rng):
            log.detected.append((town_of(corpus), self.episodes))
            labels = np.minimum(np.arange(len(corpus)), self.episodes - 1)
            return mbsum.Episodes.from_labels(corpus, labels)

    @dataclass(frozen=True)
    class Early:
        sign: int = 1
        fails_on: str = ""

        def rank(self, corpus, episodes, rng):
            if town_of(corpus) == self.fails_on:
                raise ZeroDivisionError("no luck")
            return mbsum.Scores(-self.sign * np.arange(len(corpus), dtype=float))

    @dataclass(frozen=True)
    class Learner:
        model: str | None = None

        def rank(self, corpus, episodes, rng):
            log.ranked.append((town_of(corpus), self.load().parameters["towns"]))
            return Early().rank(corpus, episodes, rng)

        def train(self, examples, rng):
            if not log.can_learn:
                raise mbsum.InputError("There are no labels.")
            log.trained.append([town_of(example.topic.corpus) for example in examples])
            return mbsum.Model("learner", 1, {"towns": log.trained[-1]})

        def load(self):
            if self.model:
                return mbsum.Model.load(self.model, ranker="learner", format=1)
            return mbsum.Model("learner", 1, {"towns": "shipped"}, log.shipped_saw)

    class Plugin:
        @mbsum.hookimpl
        def mbsum_detectors(self):
            return [mbsum.Stage("slices", "", lambda: Slices)]

        @mbsum.hookimpl
        def mbsum_rankers(self):
            return [
                mbsum.Stage("early", "", lambda: Early),
                mbsum.Stage("learner", "", lambda: Learner),
            ]

    monkeypatch.setattr(installed(), "stages", list(installed().stages))
    installed().add(Plugin(), "spy")
    return log
