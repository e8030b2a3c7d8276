from statistics import fmean, stdev

import pytest

import mbsum
from judged import write_town
from mbsum_editor.judge.judge import EditorJudge

RANDOM = {"detector": "none", "ranker": "random", "composer": "top", "judge": "none"}


def test_seeds_are_averaged_within_each_topic(tmp_path):
    for town in ("Tolby", "Elwin"):
        write_town(tmp_path, town)
    alone = [mbsum.compare(tmp_path, {"r": RANDOM}, seed=seed) for seed in (3, 4, 5)]
    means = [each.mean("r", "pyramid-modified").mean for each in alone]
    together = mbsum.compare(tmp_path, {"r": RANDOM}, seed=3, seeds=3)
    assert together.mean("r", "pyramid-modified").mean == pytest.approx(fmean(means))
    assert together.seed_spread("r", "pyramid-modified") == pytest.approx(stdev(means)) != 0
    assert "Seed SD" in together.render()


def test_the_best_system_is_tested_wherever_it_is_listed(tmp_path):
    folders = {name: tmp_path / name for name in ("poor", "fair", "best")}
    for number in range(9):
        lines = (write_town(tmp_path / "data", f"T{number}") / "references" / "0.txt").read_text()
        summaries = "nothing at all", lines.splitlines()[0], lines
        for folder, summary in zip(folders.values(), summaries, strict=True):
            folder.mkdir(exist_ok=True)
            (folder / f"T{number}.txt").write_text(summary)
    report = mbsum.compare(tmp_path / "data", summaries=folders, metrics="rouge").render()
    assert "At p < 0.05, best is better than poor, fair," in " ".join(report.split())


def test_a_topic_that_the_judge_was_trained_on_is_marked(tmp_path, monkeypatch):
    topic = write_town(tmp_path, "Tolby")
    assert len(EditorJudge().trained_on) > 50
    seen = {mbsum.Topic(topic).corpus.posts.fingerprint: "Tolby"}
    monkeypatch.setattr(EditorJudge, "trained_on", seen)
    found = mbsum.compare(topic, {"with": RANDOM | {"judge": "editor"}, "without": RANDOM})
    assert "with on Tolby: The judge was trained on these posts" in found.render()
