"""A config says how topics are read, as it does for a run."""

import pytest

import mbsum

EARLY = {"detector": "slices", "ranker": "early"}


def test_a_filter_of_one_pipeline_holds_for_all_and_the_report_says_so(spy, towns):
    comparison = mbsum.compare(towns, {"a": EARLY, "b": EARLY | {"exclude": "bridge"}})
    assert [len(judge.topic.corpus) for judge in comparison.topics] == [3, 3, 3]
    assert "bridge" not in comparison.outcomes["Ash"]["a"].lines[0].text
    assert 'read with exclude = ["bridge"]' in str(comparison)


def test_pipelines_cannot_read_differently(spy, towns):
    with pytest.raises(mbsum.OptionError, match="differ in lang"):
        mbsum.compare(towns, {"a": EARLY | {"lang": "en"}, "b": EARLY | {"lang": "es"}})


def test_training_reads_by_its_config(spy, towns):
    (towns / "Ash" / "posts.jsonl").unlink()
    rows = "id,Beitrag,date\np0,Second post,01/02/2024\np1,First post,02/01/2024\n"
    (towns / "Ash" / "posts.csv").write_text(rows)
    config = {"columns": {"text": "Beitrag"}, "detector": "none", "ranker": "learner"}
    for order in ("dmy", "mdy"):
        mbsum.train(towns / "Ash", config=config | {"date_order": order})
    assert spy.trained == [["First"], ["Second"]]


def test_a_topic_that_a_filter_empties_is_named(spy, towns):
    with pytest.raises(mbsum.InputError, match=r"Birch: .* no posts"):
        mbsum.compare(towns, [EARLY | {"query": "Ash"}])
