import gzip

import pytest

import mbsum
import scripted

PAIRS = """First;Second;Label
Toll: 3 dead;Toll: 3 people dead;same
Toll: 3 dead;Toll: 5 dead;Same
Toll: 3 dead;Ferry: aground;other
Toll: 3 dead;Toll: denied;other
Toll: 3 dead;Toll: 3 hurt;other
"""


def test_a_judge_is_scored_on_the_relations_that_the_labels_use(tmp_path, monkeypatch, command):
    scripted.register(monkeypatch)
    (tmp_path / "pairs.csv.gz").write_bytes(gzip.compress(PAIRS.encode()))
    scores = mbsum.score_judges(tmp_path / "pairs.csv.gz", "scripted")
    assert scores.select("relation", "pairs", "precision", "recall", "accuracy").rows() == [
        ("same", 2, 1 / 2, 1 / 2, 3 / 5),
        ("other", 3, 2 / 3, 2 / 3, 3 / 5),
    ]
    report = command(
        "score-judges", "pairs.csv.gz", "--judge", "scripted", "--judge", "none"
    ).stdout
    assert "Accuracy 0.600, with a 95% interval of 0.231 to 0.882." in report
    assert "The judge none" in report


def test_an_unknown_label_is_named(tmp_path):
    (tmp_path / "pairs.csv").write_text("first,second,label\na,b,maybe")
    with pytest.raises(mbsum.InputError, match="has the label 'maybe'"):
        mbsum.score_judges(tmp_path / "pairs.csv")
