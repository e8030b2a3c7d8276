import json

import pytest

import mbsum

pytestmark = pytest.mark.usefixtures("shallow_judge")


@pytest.fixture
def command(command, spy, towns):
    """Takes a line, and runs it with the test stages, beside the folder ``towns``."""

    def run(line):
        done = command(*line.split())
        return done.returncode, done.stdout, done.stderr

    return run


def test_bare_compare_reports_on_the_sample(command):
    status, output, notices = command("compare")
    assert status == 0
    assert "bundled sample" in notices
    assert "left out" not in notices
    for expected in (
        "ROUGE-2",
        "Pyramid",
        "Micro-F1",
        "timeline-sumy",
        "random (floor)",
        "shipped",
    ):
        assert expected in output


def test_ways_to_name_a_pipeline(command, tmp_path):
    (tmp_path / "mine.toml").write_text('detector = "none"\nranker = "early"\nseed = 4')
    specs = [
        "slices+early,detector.episodes=2,name=Two",
        "timeline-sumy+none+early",
        "detector=none,ranker=blend,ranker.weights={early=1,random=2}",
        "mine.toml,composer=top",
    ]
    _, output, _ = command(f"compare towns --format json -p {' -p '.join(specs)}")
    two, preset, blend, file = json.loads(output)["systems"][:4]
    assert (two["name"], two["config"]["detector"]) == ("Two", {"name": "slices", "episodes": 2})
    assert preset["config"]["composer"]["name"] == "per-episode"
    assert blend["config"]["ranker"]["weights"] == {"early": 1, "random": 2}
    assert (file["config"]["seed"], file["config"]["composer"]["name"]) == (4, "top")


def test_set_reaches_the_pipelines_that_have_the_option(command):
    line = "compare towns -p slices+early -p none+early --set detector.episodes=2 --format json"
    systems = json.loads(command(line)[1])["systems"][:2]
    detectors = [system["config"]["detector"] for system in systems]
    assert detectors == [{"name": "slices", "episodes": 2}, {"name": "none"}]


def test_one_run_writes_several_files(command, tmp_path):
    status, output, _ = command("compare towns -p none+early -o r.html -o r.md --sheet s.csv")
    assert (status, output) == (0, "")
    starts = {"r.html": "<!doctype html>", "r.md": "# Comparison", "s.csv": "summary,topic"}
    for name, start in starts.items():
        assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_a_failure_still_gives_the_report_but_status_1(command):
    status, output, notices = command("compare towns -p none+early,ranker.fails_on=Ash")
    assert status == 1
    assert "failed 1/3" in output
    assert "failed on Ash" in notices


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nowhere", "is not a dataset"),
        ("towns -p erly", "Did you mean 'early'"),
        ("towns -p early,ranker.sing=1", "Did you mean 'sign'"),
        ("towns -p early+timeline-sumy", "Put it first"),
        ("towns -p early,budget=3posts", "--budget"),
        ("towns -p early --set ranker.sing=1", "No pipeline has the option"),
        ("towns -p early -p early", "given twice"),
        ("towns -p early --budget lots", "reference-posts"),
        ("towns -p early --metric rogue", "Did you mean 'rouge'"),
        ("towns -p early --rouge raw", "Unknown ROUGE variant"),
        ("towns -p early --format pdf", "Unknown format"),
        ("towns -p early --seed -1", "0 or more"),
        ("towns -p early --train-on towns --no-retrain", "Leave out one"),
        ("towns -p early -o towns/Ash/episodes.csv", "also an input"),
        ("towns --summaries missing", "There is no missing"),
        ("towns --summaries towns", "such as Ash.txt"),
        ("towns --summaries towns/Ash/references/0.txt", "there are 3 topics"),
    ],
)
def test_a_mistake_gets_one_line_and_no_file(command, tmp_path, spy, arguments, message):
    status, output, notices = command(f"compare {arguments} -o report.txt")
    assert (status, output, notices.count("\n")) == (2, "", 1)
    assert message in notices
    assert not (tmp_path / "report.txt").exists()


def test_a_draft_never_replaces_a_file(command):
    assert command(f"pyramid {mbsum.SAMPLE} -o draft.json")[0] == 0
    status, _, notices = command(f"pyramid {mbsum.SAMPLE} -o draft.json")
    assert status == 2
    assert "may hold corrections" in notices
