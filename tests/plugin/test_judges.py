"""The judge stage, as a plugin's author meets it."""

import numpy as np
import pytest

import mbsum
from chatter import amid_chatter
from mbsum.plugin.registry import Registered, installed
from mbsum.testing import check_stage
from scripted import Scripted, register

NEWS = [(10, 6, "Dam: it has burst", "Dam: wall gave way"), (20, 4, "Dam: burst denied by police")]


def run(**options):
    return mbsum.run(amid_chatter(*NEWS, chatter=40), judge="scripted", **options)


def test_a_judge_is_built_once_skims_once_and_is_asked_nothing_twice(monkeypatch):
    class Skimming(Scripted):
        def skim(self, corpus):
            self.asked["skim"] += 1
            return mbsum.load_judge().skim(corpus)

    register(monkeypatch, Skimming)
    summary = run()
    assert [entry.heading for entry in summary.entries] == ["Dam:", "Dam:"]
    assert {"built", "skim"} < set(Scripted.asked)
    assert {kind for kind, *_ in Scripted.asked} >= {"read", "relate"}
    assert set(Scripted.asked.values()) == {1}


def test_texts_are_strings_that_know_their_time_and_author(monkeypatch):
    class Stamping:
        def head(self, texts):
            return [f"{text.author} {text.time:%Y}" for text in texts]

    register(monkeypatch, Stamping)
    entries = run().entries
    assert [e.heading for e in entries] == [f"{e.author} {e.time:%Y}" for e in entries] != []


def test_the_default_judge_answers_what_another_leaves_out(monkeypatch):
    register(monkeypatch, type("Silent", (), {}))
    assert run().entries == mbsum.run(amid_chatter(*NEWS, chatter=40)).entries


@pytest.mark.parametrize(
    ("method", "answer"),
    [
        ("relate", lambda self, pairs: [[1, 1, 0, 0]] * len(pairs)),
        ("relate", lambda self, pairs: np.full((len(pairs), 4), np.nan)),
        ("relate", lambda self, pairs: [[0, 0, 1]] * len(pairs)),
        ("read", lambda self, texts: mbsum.Reading.from_kinds([0] * len(texts), [3] * len(texts))),
        ("read", lambda self, texts: None),
        ("head", lambda self, texts: [7] * len(texts)),
        ("head", lambda self, texts: []),
        ("skim", lambda self, corpus: mbsum.Kinds(np.zeros((1, 7)), np.zeros(1))),
    ],
)
def test_a_wrong_answer_is_blamed_on_the_judge(monkeypatch, method, answer):
    register(monkeypatch, type("Wrong", (), {method: answer}))
    with pytest.raises(mbsum.PluginError, match=f"judge 'scripted'.* from {method} "):
        run()


def test_a_heading_that_is_blank_or_no_shorter_than_its_post_is_none(monkeypatch):
    register(monkeypatch, type("Echo", (), {"head": lambda self, texts: [" ", *texts[1:]]}))
    assert mbsum.load_judge("scripted").head(["Dam burst", "Road shut"]) == [None, None]


def test_without_a_judge_the_composer_has_its_own_rule_and_the_check_for_near_copies():
    texts = ["Ardle dam has burst", "Ardle dam has not burst", "Dam wall gives way", "ugh mondays"]
    corpus = mbsum.Corpus(mbsum.read([{"id": n, "text": text} for n, text in enumerate(texts)]))
    pipeline = mbsum.Pipeline(mbsum.Config.load("harabagiu-hickl"))
    scores = mbsum.Scores(-np.arange(4.0))
    entries = pipeline.compose(corpus, pipeline.detect(corpus), scores).entries
    assert [entry.text for entry in entries] == [texts[0], *texts[2:]]
    assert {(e.heading, e.superseded_by, e.support.posts) for e in entries} == {(None, None, 1)}


def test_the_presets_and_baselines_are_compared_without_a_judge():
    from mbsum.evaluation.comparison.systems import pipeline_config, usual_pipelines

    first, *others = (pipeline_config(each).judge.name for each in usual_pipelines())
    assert (first, set(others)) == ("editor", {"none"})


@pytest.mark.parametrize("pairs", [["one", "two"], [("one",)], [("one", None)]])
def test_what_is_no_pair_of_texts_is_refused(pairs):
    with pytest.raises(mbsum.InputError, match="pairs of texts"):
        mbsum.load_judge().relate(pairs)


def test_a_describer_that_still_traces_is_told_what_to_do(monkeypatch, caplog):
    old = Registered("describer", mbsum.Stage("old", "", type("Old", (), {"trace": None})), "tests")
    monkeypatch.setattr(installed(), "stages", [*installed().stages, old])
    mbsum.Pipeline(mbsum.Config.load({"describer": "old"}))
    assert "has trace, which mbsum no longer calls" in caplog.text


def test_the_contract_check_knows_a_judge():
    class Fickle:
        def head(self, texts):
            return [str(np.random.default_rng().integers(10**9)) for _ in texts]

    with pytest.raises(AssertionError, match=r"judge 'Fickle'(?s:.*)The result changed"):
        check_stage(Fickle)
