"""The whole pipeline, on odd input and through the command line."""

import csv
import json
import os
import random
import subprocess
import sys

import pandas
import polars as pl
import pytest

import mbsum
from streams import START, planted, records


def write(path, posts):
    path.write_text("".join(json.dumps(post, default=str) + "\n" for post in posts))
    return path


def outcome(summary):
    return summary.entries, summary.episodes.items, summary.assignments().rows()


@pytest.fixture
def posts_file(tmp_path):
    return write(tmp_path / "posts.jsonl", planted(0, 2, 40, 60))


def test_a_bare_run_tells_the_samples_story(command, sample):
    result = command("run", "--detector", "crp", "--ranker", "ltr", "--format", "json")
    assert "fictional" in result.stderr
    entries = json.loads(result.stdout)["entries"]
    posts = sample.corpus.posts
    truth = dict(zip(posts["id"], sample.episodes, strict=True))
    assert len({truth[entry["id"]] for entry in entries} - {"background"}) >= 9
    assert {(entry["id"], entry["text"]) for entry in entries} <= set(
        posts.frame["id", "text"].rows()
    )
    assert sum(truth[entry["id"]] == "background" for entry in entries) <= 1
    assert [entry["time"] for entry in entries] == sorted(entry["time"] for entry in entries)
    words = [word for entry in entries for word in entry["text"].split() if "://" not in word]
    assert 225 <= len(words) <= 250


def test_the_order_of_rows_and_files_changes_nothing(sample, tmp_path):
    lines = (mbsum.SAMPLE / "posts.jsonl").read_bytes().splitlines(keepends=True)
    random.Random(0).shuffle(lines)
    (tmp_path / "b.jsonl").write_bytes(b"".join(lines[:1000]))
    (tmp_path / "a.jsonl").write_bytes(b"".join(lines[900:]))
    shuffled = mbsum.run([tmp_path / "b.jsonl", tmp_path / "a.jsonl"])
    assert outcome(shuffled) == outcome(mbsum.run(sample.corpus))


def test_the_number_of_threads_changes_nothing(cli):
    posts = "\n".join((mbsum.SAMPLE / "posts.jsonl").read_text().splitlines()[::20])

    def run_with(threads):
        names = (
            "POLARS_MAX_THREADS",
            "OMP_NUM_THREADS",
            "OPENBLAS_NUM_THREADS",
            "NUMBA_NUM_THREADS",
        )
        env = os.environ | dict.fromkeys(names, threads)
        return cli(
            "run", "--format=json", "--set=detector.max_texts=100", env=env, input=posts
        ).stdout

    assert json.loads(run_with("1")) == json.loads(run_with("4"))


def test_paths_frames_and_dicts_give_one_result(posts_file):
    posts = planted(0, 2, 40, 60)
    expected = outcome(mbsum.run(posts_file))
    for given in (posts, pl.DataFrame(posts), pandas.DataFrame(posts)):
        assert outcome(mbsum.run(given)) == expected


@pytest.mark.parametrize("text", ["The ferry is late", "?", "https://a.example/1", "#tag"])
@pytest.mark.parametrize("count", [1, 300])
def test_one_post_or_identical_posts_give_one_entry(text, count):
    (entry,) = mbsum.run(records(*[text] * count)).entries
    assert (entry.id, entry.copies) == ("p0", count)


@pytest.mark.parametrize("time", [START, None])
def test_posts_at_one_instant_or_without_times_are_summarised_by_their_words(time):
    posts = [post | {"time": time} for post in planted(0, chatter=100)]
    episode = {post["id"]: post["episode"] for post in posts}
    entries = mbsum.run(posts, budget="5posts", judge="none").entries
    assert len({episode[entry.id] for entry in entries} - {"background"}) == 4
    assert {entry.time for entry in entries} == {time}


def test_a_stray_date_from_1970_is_reported_and_does_not_bend_the_timeline():
    posts = planted(0)
    stray = posts[-1] | {"id": "stray", "time": "1970-01-01T00:00:00Z"}
    summary = mbsum.run([*posts, stray], judge="none")
    assert len(summary.corpus) == len(posts) + 1
    assert sum(episode.size > 100 for episode in summary.episodes.items) == 4
    assert "1970" not in summary.render()
    assert "decades" in summary.notes[0]


def test_a_budget_that_nothing_fits_is_explained():
    summary = mbsum.run(records("three whole words"), budget="2words")
    assert summary.entries == ()
    assert "Try a larger one" in summary.notes[0]


def test_detector_none_makes_one_episode():
    (episode,) = mbsum.run(planted(0), detector="none", judge="none").episodes.items
    assert episode.size == 980


def test_every_output_is_written_in_its_own_format(command, posts_file, tmp_path):
    command("run", posts_file, "--judge=none", "-o", "a.json", "-o", "a.html")
    assert (tmp_path / "a.html").read_text() == mbsum.Summary.load(tmp_path / "a.json").render(
        "html"
    )


def test_piped_posts_are_read_and_empty_input_is_an_error(cli, posts_file):
    piped = cli("run", "--format=json", "--judge=none", input=posts_file.read_text())
    assert json.loads(piped.stdout)["input"]["posts"] == 140
    empty = cli("run", input="")
    assert (empty.returncode, empty.stdout) == (2, "")
    assert "no posts" in empty.stderr


def test_assignments_have_a_row_per_post_and_a_saved_summary_repeats_its_run(
    command, posts_file, tmp_path
):
    flags = ["--seed=3", "--budget=4posts", "--set=detector.sweeps=5", "--assignments=a.csv"]
    assert command("run", posts_file, *flags, "-o", "first.json").stdout == ""
    first = json.loads((tmp_path / "first.json").read_text())
    assert json.loads(command("run", "--config=first.json", "--format=json").stdout) == first

    header, *rows = csv.reader((tmp_path / "a.csv").read_text().splitlines())
    assert (header, len(rows)) == (["id", "episode"], 140)
    assert {label for _, label in rows} == {
        "background",
        *(str(e["id"]) for e in first["episodes"]),
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.jsonl"], "absent.jsonl"),
        (["--ranker=ltt"], "Did you mean 'ltr'?"),
        (["--set=detector.sweep=3"], "Did you mean 'sweeps'?"),
        (["--budget=lots"], "250words or 30posts"),
        (["--seed=x"], "--seed"),
        (["--assignments=absent/a.csv"], "there is no folder"),
        (["posts.jsonl", "--assignments=posts.jsonl"], "it is also an input"),
    ],
)
def test_a_mistake_is_one_line_with_status_2_and_no_output(command, posts_file, arguments, message):
    before = posts_file.read_bytes()
    result = command("run", *arguments, "-o", "out.txt")
    assert result.returncode == 2
    assert message in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
    assert list(posts_file.parent.iterdir()) == [posts_file]
    assert posts_file.read_bytes() == before


@pytest.mark.parametrize("argument", ["--help", "plugins"])
def test_help_and_the_listing_import_nothing_heavy(argument):
    command = [sys.executable, "-X", "importtime", "-m", "mbsum", argument]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "polars", "scipy", "numba", "lightgbm", "spacy"}


def test_an_undated_event_in_a_dated_stream_keeps_its_entry():
    posts = [p | {"time": None} if p["episode"] == "episode 2" else p for p in planted(0)]
    episode = {post["id"]: post["episode"] for post in posts}
    entries = mbsum.run(posts, budget="4posts", judge="none").entries
    assert [episode[entry.id] for entry in entries] == [f"episode {n}" for n in (0, 1, 3, 2)]


def test_a_roomy_budget_is_not_filled_with_spam(sample):
    relevance = dict(zip(sample.corpus.posts["id"], sample.relevance, strict=True))
    entries = mbsum.run(sample.corpus, budget="30posts").entries
    assert sum(relevance[entry.id] == 0 for entry in entries) <= 0.2 * len(entries)
    assert not any("#deals" in entry.text for entry in entries)
