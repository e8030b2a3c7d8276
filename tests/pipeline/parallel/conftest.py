"""A plugin whose ranker tells where it ran, and can be made to hang or die."""

import json
from functools import partial

import pytest

import mbsum
from judged import write_town
from mbsum.plugin.registry import installed
from streams import records

PROBE = """
import json, os, signal, time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import mbsum

@dataclass(frozen=True)
class Probe:
    model: str | None = None
    marks: str = ""
    does: str = "rank"

    def rank(self, corpus, episodes, rng):
        if self.marks:
            Path(self.marks, str(os.getpid())).write_text(str(pl.thread_pool_size()))
        is_chosen = corpus.posts["text"][0].startswith("Hill")
        if self.does == "hang":
            sum(range(10**13))  # Native code that keeps the interpreter's lock.
        while self.does == "wait":
            time.sleep(0.01)
        if self.does == "fail" and is_chosen:
            raise ZeroDivisionError("no luck")
        if self.does.startswith("die") and is_chosen:
            if self.does == "die always" or not Path(self.marks, "died").exists():
                Path(self.marks, "died").touch()
                os.kill(os.getpid(), signal.SIGKILL)
        sign = json.loads(Path(self.model).read_text()) if self.model else 1
        return mbsum.Scores(sign * np.arange(len(corpus)) + rng.random(len(corpus)))

@dataclass(frozen=True)
class Learner:
    model: str | None = None

    def rank(self, corpus, episodes, rng):
        return mbsum.Scores(rng.random(len(corpus)) * self.load().parameters["vital"])

    def train(self, examples, rng):
        return mbsum.Model("learner", 1, {"vital": sum(len(e.topic.references) for e in examples)})

    def load(self):
        return mbsum.Model.load(self.model, ranker="learner", format=1)

@mbsum.hookimpl
def mbsum_rankers():
    return [mbsum.Stage("probe", "", Probe), mbsum.Stage("learner", "", Learner)]
"""


@pytest.fixture
def wards(tmp_path, monkeypatch):
    """Runs the probe on four groups. ``probe.py`` and ``wards.jsonl`` are in the test's folder."""
    posts = records(
        *(
            {"text": f"{ward} {news}", "ward": ward}
            for ward in ("Hill", "Quay", "Moor", "Dock")
            for news in ("bridge shut", "ferry late", "power cut")
        )
    )
    (tmp_path / "wards.jsonl").write_text("\n".join(json.dumps(p, default=str) for p in posts))
    (tmp_path / "probe.py").write_text(PROBE)
    (tmp_path / "marks").mkdir()
    monkeypatch.setattr(installed(), "stages", list(installed().stages))
    mbsum.load_plugin(tmp_path / "probe.py")

    def run(jobs=None, dask=None, **options):
        ranker = {"name": "probe", "marks": str(tmp_path / "marks"), **options}
        stages = {"detector": "none", "ranker": ranker, "composer": "top", "budget": "1post"}
        return mbsum.run(posts, group_by="ward", jobs=jobs, dask=dask, judge="none", **stages)

    return run


@pytest.fixture
def towns(tmp_path, wards):
    """Compares on three topics, and gives the report without its timings."""
    for town in ("Ash", "Birch", "Hill"):
        write_town(tmp_path / "towns", town)
    (tmp_path / "towns/Ash/known-events.csv").write_text("date,pattern\n2024-01-01,bridge\n")
    learning = {"detector": "none", "ranker": "learner", "composer": "top", "judge": "none"}
    failing = {"detector": "none", "judge": "none", "ranker": {"name": "probe", "does": "fail"}}
    compare = partial(mbsum.compare, tmp_path / "towns", [learning, failing])

    def untimed(fields):
        return {key: value for key, value in fields.items() if not key.endswith("seconds")}

    return lambda **where: json.loads(compare(**where).render("json"), object_hook=untimed)
