"""No model is ever scored on a topic that it saw."""

import shutil

import pytest

import mbsum
from judged import write_town

pytestmark = pytest.mark.usefixtures("shallow_judge")

LEARNER = "slices+learner+top"


def only(comparison):
    return list(comparison.outcomes_of(comparison.systems[0].name).values())


def test_each_topic_is_ranked_by_a_model_of_the_others(spy, towns):
    comparison = mbsum.compare(towns, LEARNER)
    assert spy.ranked == [
        ("Ash", ["Birch", "Cedar"]),
        ("Birch", ["Ash", "Cedar"]),
        ("Cedar", ["Ash", "Birch"]),
    ]
    first = only(comparison)[0]
    assert (first.model, first.trained_on) == ("retrained", ("Birch", "Cedar"))


def test_shared_work_is_done_once(spy, towns):
    spelt_out = {"detector": {"name": "slices", "episodes": 1}, "ranker": "learner"}
    mbsum.compare(towns, [LEARNER, spelt_out, "slices+early"])
    assert len(spy.detected) == len(spy.trained) == len(spy.ranked) == 3


def test_more_training_data_is_used_but_not_scored(spy, towns):
    comparison = mbsum.compare(towns / "Ash", LEARNER, train_on=towns)
    assert list(comparison.outcomes) == ["Ash"]
    assert spy.ranked == [("Ash", ["Birch", "Cedar"])]


def test_a_copy_a_part_and_a_namesake_are_left_out_too(spy, towns, tmp_path):
    more = tmp_path / "more"
    shutil.copytree(towns / "Ash", more / "copy")
    part = shutil.copytree(towns / "Ash", more / "part") / "posts.jsonl"
    part.write_text("\n".join(part.read_text().splitlines()[:2]))
    write_town(more, "Elm").rename(more / "Ash")
    write_town(more, "Fir")
    mbsum.compare(towns / "Ash", LEARNER, train_on=more)
    assert spy.ranked == [("Ash", ["Fir"])]


def test_a_lone_topic_gets_the_shipped_model_and_the_report_says_so(spy, towns):
    comparison = mbsum.compare(towns / "Ash", LEARNER)
    assert spy.ranked == [("Ash", "shipped")]
    assert "Shipped: the model that comes with the ranker" in str(comparison)


@pytest.mark.parametrize("known_by", ["fingerprint", "name"])
@pytest.mark.parametrize("why_shipped", ["alone", "asked", "nothing to learn"])
def test_a_shipped_model_that_saw_the_topic_is_refused(spy, towns, known_by, why_shipped):
    fingerprint = mbsum.read_topics(towns)[0].corpus.posts.fingerprint
    spy.shipped_saw = {fingerprint: "other"} if known_by == "fingerprint" else {"0": "Ash"}
    spy.can_learn = why_shipped != "nothing to learn"
    dataset = towns / "Ash" if why_shipped == "alone" else towns
    comparison = mbsum.compare(dataset, LEARNER, retrain=why_shipped != "asked")
    [(_, topic, error)] = comparison.failures
    assert topic == "Ash"
    assert "shipped learner model was trained on" in error
    assert "Ash" not in dict(spy.ranked)


def test_falling_back_on_the_shipped_model_is_announced(spy, towns):
    spy.can_learn = False
    assert "retraining failed: There are no labels" in mbsum.compare(towns, LEARNER).render(
        "markdown"
    )


@pytest.mark.parametrize("is_part_of_blend", [False, True])
def test_a_given_model_is_kept_and_checked(spy, towns, tmp_path, is_part_of_blend):
    mbsum.train(towns / "Birch", ranker="learner", detector="none").save(tmp_path / "model.json")
    ranker = {"name": "learner", "model": str(tmp_path / "model.json")}
    if is_part_of_blend:
        ranker = {"name": "blend", "weights": {"learner": 1}, "parts": {"learner": ranker}}
    comparison = mbsum.compare(towns, [{"detector": "none", "ranker": ranker}])
    assert spy.ranked == [("Ash", ["Birch"]), ("Cedar", ["Birch"])]
    assert [outcome.model for outcome in only(comparison)] == ["given", None, "given"]
    assert [topic for _, topic, _ in comparison.failures] == ["Birch"]


@pytest.mark.parametrize(("part", "model"), [("learner", "retrained"), ("early", None)])
def test_a_blend_is_retrained_if_a_part_learns(spy, towns, part, model):
    blend = {"detector": "none", "ranker": {"name": "blend", "weights": {part: 1}}}
    assert [outcome.model for outcome in only(mbsum.compare(towns, [blend]))] == [model] * 3
    assert all(town not in teachers != "shipped" for town, teachers in spy.ranked)


def test_episodes_alone_need_no_training_and_may_be_given_their_number(spy, towns):
    pipeline = {"detector": {"name": "slices", "episodes": "known"}, "ranker": "learner"}
    comparison = mbsum.compare(towns, {"told": pipeline}, metrics="episodes")
    assert spy.detected == [("Ash", 3), ("Birch", 3), ("Cedar", 3)]
    assert comparison.mean("told", "macro-f1").mean == 1
    assert not spy.trained
