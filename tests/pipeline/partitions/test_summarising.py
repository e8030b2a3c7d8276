"""A stream of which only a sample is held."""

import json
from collections import Counter
from dataclasses import replace
from functools import partial

import polars as pl
import pytest

import mbsum
from exports import lines
from streams import planted, records

pytestmark = pytest.mark.usefixtures("shallow_judge")

STAGES = {"budget": "5posts", "max_posts": 3000, "jobs": 1}
NEWS = "The harbour bridge has collapsed and police have closed the coast road"


@pytest.fixture(scope="module")
def posts():
    """Four small events, and one piece of news that is copied, amid twenty times the chatter."""
    found = planted(0, episodes=4, size=90, chatter=9000)
    told = [post for post in found if post["episode"] == "background"][:600]
    told = sorted(told, key=lambda post: post["time"])[300:380]
    for number, post in enumerate(told):
        post |= {"text": NEWS, "episode": "news", "author": f"witness{number % 50}"}
        post["time"] = told[0]["time"] + (post["time"] - told[0]["time"]) / 50
    return pl.DataFrame(found).sort("time")


@pytest.fixture(scope="module")
def file(posts, tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "posts.csv"
    posts.drop("episode").write_csv(path)
    return path


@pytest.fixture(scope="module")
def summary(file):
    return mbsum.run(file, **STAGES)


def test_small_events_are_drawn_in_and_told(summary, posts):
    episode = dict(posts.select("id", "episode").rows())
    held = Counter(episode[id_] for id_ in summary.corpus.posts["id"])
    assert held.total() == summary.input.sampled < 3000
    assert held["background"] / 9000 == pytest.approx(1200 / 9360, rel=0.15)
    assert all(held[f"episode {number}"] > 3 * 90 * 1200 / 9360 for number in range(4))
    assert len({episode[entry.id] for entry in summary.entries} - {"background"}) >= 4


def test_an_entrys_counts_and_first_report_are_those_of_the_whole_stream(summary, posts, file):
    copies = posts.filter(episode="news")
    held = next(id_ for id_ in copies["id"][1:] if id_ in summary.corpus.posts["id"])
    summary = mbsum.run(file, pin=held, **STAGES)
    [entry] = [entry for entry in summary.entries if entry.text == NEWS]
    assert (entry.copies, entry.support.posts, entry.support.accounts) == (80, 80, 50)
    assert summary.evidence.posts[entry.first_report].id == copies["id"][0]
    assert copies["id"][0] not in summary.corpus.posts["id"]


def test_totals_are_exact_and_estimates_add_up(summary, posts):
    evidence, coverage = summary.evidence, summary.coverage
    assert summary.input.posts == sum(evidence.volume.total) == posts.height
    assert (evidence.start, evidence.end) == (posts["time"].min(), posts["time"].max())
    assert evidence.accounts == posts["author"].n_unique()
    seconds = posts["time"].dt.epoch("us").to_numpy() / 1e6
    assert evidence.volume.total == evidence.volume.axis.heights(seconds).tolist()
    assert 300 < coverage.in_episodes_told < 700
    assert coverage.in_background > 0
    assert "The sizes of episodes are estimates" in summary.notes[0]


def test_the_order_of_rows_and_files_changes_nothing(summary, posts, tmp_path):
    shuffled = posts.drop("episode").sample(fraction=1, shuffle=True, seed=0)
    for number, part in enumerate(shuffled.iter_slices(4000)):
        part.write_parquet(tmp_path / f"{number}.parquet")
    again = mbsum.run(tmp_path, **STAGES)
    assert replace(again, config=summary.config).render("json") == summary.render("json")


def test_what_filters_leave_is_held_whole_if_it_fits(file):
    until = {"until": "2024-03-04", "budget": "3posts"}
    few, whole = (mbsum.run(file, max_posts=limit, jobs=1, **until) for limit in (8000, 0))
    assert few.input.sampled is None
    assert replace(few, config=whole.config).render("json") == whole.render("json")


def test_a_pin_from_outside_the_sample_changes_no_other_entry(summary, posts, file):
    outside = next(id_ for id_ in posts["id"] if id_ not in summary.corpus.posts["id"])
    kept = sorted(summary.entries, key=lambda entry: entry.importance)[:4]
    pinned = mbsum.run(file, pin=outside, **STAGES)
    assert {(e.id, e.pinned) for e in pinned.entries} == {
        (outside, True),
        *((entry.id, False) for entry in kept),
    }
    with pytest.raises(mbsum.OptionError, match="No post has the id 'unknown'"):
        mbsum.run(file, drop="unknown", **STAGES)


def test_an_update_sees_more_of_the_new_posts_and_every_deletion(posts, tmp_path):
    is_early = pl.col("time") < posts.filter(episode="episode 3")["time"].min()
    posts.filter(is_early).drop("episode").write_csv(tmp_path / "early.csv")
    posts.filter(~is_early).drop("episode").write_csv(tmp_path / "late.csv")
    first = mbsum.run(tmp_path / "early.csv", **STAGES)
    deleted = next(entry.id for entry in first.entries if entry.text != NEWS)
    (tmp_path / "gone.jsonl").write_text(lines({"delete": {"status": {"id_str": deleted}}}))

    later = mbsum.run([tmp_path / "late.csv", tmp_path / "gone.jsonl"], update=first, jobs=1)
    assert {e.id for e in later.entries if not e.new} == {e.id for e in first.entries} - {deleted}
    is_held = posts["id"].is_in(later.corpus.posts["id"].implode())
    shares = dict(posts.with_columns(held=is_held).group_by(is_early).agg(pl.mean("held")).rows())
    assert shares[False] > shares[True]
    assert later.input.sampled < later.input.posts == posts.height - 1


def test_it_is_saved_shown_and_pseudonymised_like_any_other(summary, tmp_path):
    (tmp_path / "saved.json").write_text(summary.render("json"))
    assert mbsum.Summary.load(tmp_path / "saved.json").render("html") == summary.render("html")
    hidden = summary.pseudonymised().render("json")
    assert "witness" not in hidden
    assert json.loads(hidden)["input"]["posts"] == summary.input.posts


def test_pseudonyms_hide_handles_from_outside_the_sample_and_keep_their_numbers(tmp_path):
    posts = records(*({"text": f"Ferry {n} late", "author": f"zed_w{n}"} for n in range(2400)))
    posts[0]["text"] = "Thanks to " + " ".join(f"zed_w{n}" for n in range(100, 108))
    (file := tmp_path / "posts.jsonl").write_text(pl.DataFrame(posts).write_ndjson())
    run = partial(mbsum.run, file, config={"pseudonymise": True}, detector="none", ranker="random")
    run = partial(run, budget="3posts", composer="top", max_posts=1200, jobs=1)
    plain, pinned = run(), run(pin="p0")
    assert pinned.input.sampled == plain.input.sampled + 1
    assert "zed_w" not in pinned.render("json")
    assert {e.id for e in pinned.entries if not e.pinned} < {e.id for e in plain.entries}
    with pytest.raises(mbsum.OptionError, match="No post has the id"):
        run(pin=pinned.config.pin)


def test_what_needs_every_post_is_not_given_for_a_sample(summary):
    with pytest.raises(mbsum.InputError, match="max_posts=0"):
        summary.assignments()


def test_a_sampled_summary_can_be_edited(summary, posts):
    outside = posts.join(summary.corpus.posts.frame, "id", "anti")["id"][0]
    first, *others = (entry.id for entry in summary.entries)
    config = summary.config.updated({"pin": outside, "drop": first})
    ids = {entry.id for entry in mbsum.Pipeline(config).edit(summary).entries}
    assert (outside in ids, first in ids) == (True, False)
    assert len({*others} - ids) <= 2


def test_assignments_on_the_command_line_cover_every_post(command, tmp_path):
    stages = "--detector=none", "--ranker=random", "--composer=top", "--budget=1post"
    done = command("run", "--max-posts=1000", *stages, "--assignments=each.csv")
    assert done.returncode == 0
    assert pl.read_csv(tmp_path / "each.csv").height == len(mbsum.read(mbsum.SAMPLE))
