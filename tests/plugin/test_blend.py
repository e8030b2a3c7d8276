import json
from dataclasses import dataclass

import numpy as np
import pytest

import mbsum
from mbsum.core.budget import count_words
from mbsum.plugin.registry import installed
from streams import corpus_of

pytestmark = pytest.mark.usefixtures("shallow_judge")

POSTS = ("Bridge closed", "Ferry late", "Trams running", "Tunnel flooded")


@dataclass(frozen=True)
class Fixed:
    values: tuple[float, ...] = (1, 2, 3, 4)
    groups: tuple[int, ...] | None = None

    def rank(self, corpus, episodes, rng):
        return mbsum.Scores(self.values, self.groups, {"first": self.values[0]}, ("Made up.",))


class Broken:
    def rank(self, corpus, episodes, rng):
        raise KeyError("oops")


class Plugin:
    @mbsum.hookimpl
    def mbsum_rankers(self):
        return [mbsum.Stage("fixed", "", lambda: Fixed), mbsum.Stage("broken", "", lambda: Broken)]


@pytest.fixture(autouse=True)
def third_party(monkeypatch):
    monkeypatch.setattr(installed(), "stages", list(installed().stages))
    installed().add(Plugin(), "acme")


def blend(weights, parts=None, **options):
    return {"name": "blend", "weights": weights, "parts": parts or {}, **options}


def run(ranker, corpus=None):
    return mbsum.run(corpus or corpus_of(*POSTS), detector="none", ranker=ranker, composer="top")


def scores_of(ranker, corpus):
    pipeline = mbsum.Pipeline(mbsum.Config.load({"detector": "none", "ranker": ranker}))
    return pipeline.rank(corpus, pipeline.detect(corpus))


def build(ranker):
    return (
        installed().find("ranker", "blend").build({k: v for k, v in ranker.items() if k != "name"})
    )


@pytest.mark.parametrize("other", [(9, 5, 5, 0), (1e30, 1e-3, 1e-3, -7)])
def test_scores_are_a_weighted_mean_of_percentiles_whatever_the_scale(other):
    ranker = blend({"fixed": 3, "other": 1}, {"other": {"name": "fixed", "values": other}})
    expected = (3 * np.array([1, 3, 5, 7]) / 8 + np.array([7, 4, 4, 1]) / 8) / 4
    assert run(ranker).scores.values == pytest.approx(expected)


def test_copies_do_not_stretch_the_percentiles():
    corpus = corpus_of(*POSTS, *[POSTS[1]] * 20)
    ranker = blend({"fixed": 1}, {"fixed": {"values": (1, 2, 3, 4, *[2] * 20)}})
    assert run(ranker, corpus).scores.values[:5] == pytest.approx(np.array([1, 3, 5, 7, 3]) / 8)


def test_a_part_draws_the_same_luck_as_it_would_alone(sample):
    twice = blend({"again": 1, "random": 5}, {"again": {"name": "random"}})
    alone, blended = (run(ranker, sample.corpus) for ranker in ("random", twice))
    assert [entry.id for entry in blended.entries] == [entry.id for entry in alone.entries]


def test_groups_details_and_notes_are_kept():
    parts = {
        "light": {"name": "fixed", "groups": (0, 0, 0, 0)},
        "middle": {"name": "fixed", "groups": (0, 1, 1, -1), "values": (7, 0, 0, 0)},
    }
    summary = run(blend({"light": 1, "middle": 2, "fixed": 3}, parts))
    assert summary.scores.groups.tolist() == [0, 1, 1, -1]
    assert summary.scores.details["groups_from"] == "middle"
    assert summary.scores.details["parts"]["middle"] == {"first": 7}
    assert summary.notes == ("fixed: Made up.", "light: Made up.", "middle: Made up.")


def test_a_weight_of_zero_switches_a_part_off():
    assert list(run(blend({"fixed": 1, "broken": 0})).scores.details["parts"]) == ["fixed"]


@pytest.mark.parametrize(
    ("ranker", "message"),
    [
        (blend({"fixed": 1, "broken": 1}), r"'broken' \(plugin acme\) failed: KeyError"),
        (blend({"fixed": 1}, {"fixed": {"values": [1]}}), r"'fixed' \(plugin acme\) must return"),
    ],
)
def test_the_plugin_at_fault_is_named(ranker, message):
    with pytest.raises(mbsum.PluginError, match=message):
        run(ranker)


@pytest.mark.parametrize(
    ("ranker", "message"),
    [
        (blend({"fixd": 1}), "Did you mean 'fixed'"),
        (blend({"fixed": 1}, {"fixed": {"valus": [1]}}), "Did you mean 'values'"),
        (blend({"fixed": 1}, {"broken": {}}), "each needs a weight"),
        (blend({"fixed": 0}), "no weight above 0"),
        (blend({"fixed": "heavy"}), "weight of 'fixed'"),
        *((blend({"fixed": bad}), "0 or more") for bad in (-1, float("nan"), float("inf"))),
        (blend({"fixed": 1}, model="absent.json"), "Cannot read the model"),
    ],
)
def test_mistakes_show_before_the_input_is_read(ranker, message):
    with pytest.raises(mbsum.MbsumError, match=message):
        mbsum.run("no-such-file.csv", ranker=ranker)


def test_file_and_flags_merge_and_the_saved_config_repeats_the_run(command, tmp_path):
    (tmp_path / "mix.toml").write_text(
        'detector = "none"\ncomposer = "top"\n'
        '[ranker]\nname = "blend"\nweights = { topic = 2, random = 1 }\n'
    )
    flags = ("--set", "ranker.weights.user=0.5", "--set", "ranker.parts.topic.cutoff=3")
    command("run", mbsum.SAMPLE, "--config", "mix.toml", *flags, "-o", "first.json")
    first = json.loads((tmp_path / "first.json").read_text(encoding="utf-8"))
    assert first["config"]["ranker"]["weights"] == {"random": 1, "topic": 2, "user": 0.5}
    assert first["config"]["ranker"]["parts"]["topic"] == {"name": "topic", "cutoff": 3}
    again = json.loads(mbsum.run(config=tmp_path / "first.json").render("json"))
    assert (again["entries"], again["config"]) == (first["entries"], first["config"])


@pytest.mark.parametrize("nested", [False, True])
def test_a_trained_blend_uses_its_own_models_and_admits_what_they_saw(sample, tmp_path, nested):
    weights, own, whole = {"sleeping-experts": 1, "user": 1}, tmp_path / "a", tmp_path / "b"
    ranker = blend({"inner": 1}, {"inner": blend(weights)}) if nested else blend(weights)
    mbsum.train(sample.folder, detector="none", ranker="sleeping-experts").save(own)
    mbsum.train(sample.folder, detector="none", ranker=ranker).save(whole)

    trained = ranker | {"model": whole}
    by_part = blend(weights, {"sleeping-experts": {"model": own}})
    orders = [
        scores_of(choice, sample.corpus).values.argsort(kind="stable").tolist()
        for choice in (trained, by_part, ranker)
    ]
    assert orders[0] == orders[1] != orders[2]
    seen = {sample.corpus.posts.fingerprint: sample.name}
    assert build(trained).load().trained_on == build(by_part).load().trained_on == seen
    assert len(build(ranker).load().trained_on) > 1


def test_a_part_that_resumes_keeps_its_history(sample):
    ranker = blend({"sleeping-experts": 1}, {"sleeping-experts": {"resume": True}})
    model = mbsum.train(sample.folder, detector="none", ranker=ranker)
    assert model.trained_on.keys() > build(ranker).load().trained_on.keys() != set()


def test_a_model_that_lacks_a_learning_part_is_refused(tmp_path):
    empty = build(blend({"fixed": 1})).load()
    assert (empty.parameters, empty.trained_on) == ({}, {})
    empty.save(tmp_path / "model.json")
    with pytest.raises(mbsum.InputError, match="no model for the part 'sleeping-experts'"):
        run(blend({"sleeping-experts": 1}, model=tmp_path / "model.json"))


@pytest.mark.parametrize(
    ("preset", "ranker"), [("harabagiu-hickl", "event-em"), ("event-user", "blend")]
)
def test_the_presets_follow_the_paper(sample, preset, ranker):
    summary = mbsum.run(sample.corpus, config=preset)
    config = summary.config
    assert (config.ranker.name, config.composer.name, len(summary.episodes)) == (ranker, "top", 1)
    assert 200 < sum(map(count_words, (entry.text for entry in summary.entries))) <= 250
