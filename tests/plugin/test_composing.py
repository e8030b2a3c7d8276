"""Edits, reasons, describers and unsaved models, as a plugin's author meets them."""

from dataclasses import replace

import pytest

import mbsum
from mbsum.plugin.registry import installed
from streams import records

pytestmark = pytest.mark.usefixtures("shallow_judge")

PLUGIN = """
import numpy as np
import mbsum

class Bare:
    def compose(self, corpus, episodes, scores, budget):
        return list(np.argsort(-scores.values, kind="stable")[: budget.limit])

class Told:
    def compose(self, corpus, episodes, scores, budget, edits):
        return [mbsum.Pick(5, f"It saw {edits.pins} {edits.drops} {edits.earlier}."), mbsum.Pick(4)]

class Flat:
    def describe(self, corpus, labels):
        found = mbsum.Corpus(corpus.posts).describer.describe(corpus, labels)
        return mbsum.Description(found.salience * 0 + 7, found.in_burst, found.terms, found.moments)

@mbsum.hookimpl
def mbsum_composers():
    return [mbsum.Stage("bare", "", Bare), mbsum.Stage("told", "", Told)]

@mbsum.hookimpl
def mbsum_describers():
    return [mbsum.Stage("flat", "", Flat)]
"""
NEWS = ["Bridge shut", "Ferry late", "School closed", "Power cut", "Road flooded", "Dam holds"]


@pytest.fixture(autouse=True)
def plugin(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    mbsum.load_plugin(tmp_path / "mine.py")
    yield
    installed.cache_clear()


def edited(composer, budget="3posts", **ids):
    posts = records(*({"id": f"p{n}", "text": text} for n, text in enumerate(NEWS)))
    corpus = mbsum.Corpus(mbsum.read(posts))
    settings = {"detector": "none", "composer": composer, "budget": budget}
    pipeline = mbsum.Pipeline(mbsum.Config.load(settings))
    scores = mbsum.Scores(-corpus.text_of * 1.0)
    edits = mbsum.Edits.of(corpus.posts, **ids)
    return pipeline.compose(corpus, pipeline.detect(corpus), scores, edits).entries


def test_the_host_applies_edits_around_a_composer_that_knows_none():
    assert [entry.id for entry in edited("bare")] == ["p0", "p1", "p2"]
    entries = edited("bare", pins=["p5"], drops=["p0"], earlier=["p0", "p2"])
    marks = [(entry.id, entry.pinned, entry.new) for entry in entries]
    assert marks == [("p1", False, True), ("p2", False, False), ("p5", True, True)]


def test_a_composer_may_take_edits_and_give_reasons():
    pinned, second, first = edited("told", pins=["p1"], drops=["p2"])
    assert first.why.startswith("It saw (1,) (2,) ().")
    assert pinned.why.startswith("It was pinned.")
    assert first.importance < second.importance


def test_the_budget_holds_with_the_pins():
    with pytest.raises(mbsum.PluginError, match="at most 2posts, not 3"):
        edited("told", "2posts", pins=["p1"])
    with pytest.raises(mbsum.OptionError, match="Raise the budget"):
        edited("bare", "1posts", pins=["p1", "p2"])


@pytest.mark.parametrize("ids", [{"pins": ["p9"]}, {"pins": ["p1"], "drops": ["p1"]}])
def test_impossible_edits_are_refused(ids):
    with pytest.raises(mbsum.OptionError, match=r"'p\d'"):
        edited("bare", **ids)


def test_another_describer_takes_the_place_of_ours_for_that_run_only(sample):
    assert set(mbsum.run(sample.corpus, describer="flat").episodes.salience) == {7}
    assert len(set(mbsum.run(sample.corpus).episodes.salience)) > 1


def test_a_model_needs_no_file(sample, tmp_path):
    corpus = mbsum.Corpus(replace(sample.corpus.posts, frame=sample.corpus.posts.frame[::5]))
    model = mbsum.train(mbsum.SAMPLE, ranker={"trees": 5}, detector="none")
    model.save(tmp_path / "model.json")
    held, saved = (mbsum.run(corpus, ranker={"model": m}) for m in (model, tmp_path / "model.json"))
    assert held.entries == saved.entries == mbsum.run(corpus, config=held.config).entries
    assert "unsaved ltr model" in held.render("json")
