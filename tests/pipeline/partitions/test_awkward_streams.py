"""Streams just past the lowest limit, whose partitions or updates are unlike the usual ones."""

from datetime import timedelta

import polars as pl
import pytest

import mbsum
from exports import lines
from streams import START

pytestmark = pytest.mark.usefixtures("shallow_judge")

QUICK = {"detector": "none", "ranker": "user", "composer": "top", "budget": "1post"}
QUICK |= {"max_posts": 1000, "jobs": 1}
NEWS = "The harbour bridge has collapsed and police have closed the coast road"
ROW = pl.int_range(pl.len())


def chatter(start=0, stop=1200):
    number = pl.int_range(start, stop)
    return pl.select(
        id=pl.format("p{}", number),
        text=pl.format("Weather report for the quay: gauge {} reads calm", number),
        time=pl.lit(START) + number * timedelta(minutes=1),
        author=pl.format("reader{}", number),
    )


def saying(posts, text, where):
    return posts.with_columns(text=pl.when(where).then(pl.lit(text)).otherwise("text"))


@pytest.fixture
def saved(tmp_path):
    def save(posts, name="posts"):
        posts.write_csv(path := tmp_path / f"{name}.csv")
        return path

    return save


@pytest.mark.parametrize(
    "posts",
    [
        chatter().with_columns(url=pl.when(ROW == 5).then(pl.lit("https://a.example/5")), likes=1),
        saying(chatter(), NEWS, True).select("text"),
    ],
    ids=["a column that one post fills", "empty partitions"],
)
def test_partitions_may_fill_different_columns(posts, saved):
    summary = mbsum.run(saved(posts), **QUICK)
    assert (summary.input.posts, len(summary.entries)) == (1200, 1)


def test_a_repost_brings_its_own_original_and_not_all_that_open_alike(saved):
    originals = chatter().with_columns(author=pl.lit("station"))
    reposts = chatter(1200, 1260).with_columns(
        text="RT @station: " + originals["text"][::20].str.strip_suffix("ds calm") + "…"
    )
    held = mbsum.run(saved(pl.concat([originals, reposts])), **QUICK).corpus.posts
    is_sampled = reposts["id"].is_in(held["id"].implode())
    assert is_sampled.sum() > 10
    assert set(originals["id"][::20].filter(is_sampled)) < set(held["id"])
    assert len(held) < 500


def test_deleted_posts_are_not_taken_for_missing_files(saved, tmp_path):
    first = mbsum.run(saved(chatter()), **QUICK)
    notices = ({"delete": {"status": {"id_str": f"p{number}"}}} for number in range(500, 520))
    (tmp_path / "gone.jsonl").write_text(lines(*notices))
    later = mbsum.run(tmp_path / "gone.jsonl", update=first, jobs=1)
    assert later.input.posts == 1180
    assert not any("not all at hand" in note for note in later.notes)


def test_an_entry_keeps_the_backing_of_files_that_are_gone(saved):
    early = saved(saying(chatter(), NEWS, ROW % 40 == 7))
    first = mbsum.run(early, **QUICK)
    early.unlink()
    late = pl.concat([chatter(-600, 0), saying(chatter(1200, 1800), NEWS, ROW == 3)])
    later = mbsum.run(saved(late, "late"), update=first, jobs=1)
    [before], [after] = first.entries, [entry for entry in later.entries if not entry.new]
    assert (after.copies, after.support, after.first_report) == (30, before.support, "p7")
    assert "p7" in later.evidence.posts
    assert any("not all at hand" in note for note in later.notes)


@pytest.mark.parametrize("lacking", [[], ["time"]])
def test_added_posts_are_searched_though_they_are_earlier_or_undated(saved, lacking):
    first = mbsum.run(saved(chatter(10, 1200).drop(lacking)), **QUICK)
    missed = chatter(0, 10).drop(lacking)
    later = mbsum.run(saved(missed, "missed"), update=first, jobs=1)
    assert later.input.sampled < later.input.posts == 1200
    assert {*later.analysis.earlier.new_ids} == {*missed["id"].cast(pl.String)}
