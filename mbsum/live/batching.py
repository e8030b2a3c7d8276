"""From records to a `Batch`: the posts, edits and deletions that the watch has not met before."""

import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from mbsum.core.digests import Digests
from mbsum.core.posts import ACCOUNTS, BARE_ID, Posts
from mbsum.inputs.grouping import groups_in
from mbsum.inputs.loading import Records
from mbsum.live.history import HELD, Arrived, as_held
from mbsum.live.journal import Journal
from mbsum.live.timeline import Batch, Timeline
from mbsum.pipeline.config import Config
from mbsum.pipeline.partitions.sampling import drawn_from
from mbsum.pipeline.partitions.stream import Stream


def batch_of(
    read: Records | Stream,
    config: Config,
    timeline: Timeline,
    journal: Journal,
    files: Sequence[Path],
) -> tuple[Batch, Mapping[str, int]]:
    """Also how many records were skipped, by reason. ``files`` are all that are watched."""
    if isinstance(read, Stream):
        return _sampled(read, timeline, journal), read.census.skipped
    whole, fates = read.settled(is_whole=False)
    accounts = read.frame.select(*ACCOUNTS).with_columns(fates["id"])
    accounts = accounts.filter(fates["reason"].is_null())
    groups: dict[str | None, Posts] = {}
    if config.group_by and len(whole):
        known = [*(s.name for s in timeline.state.sections)] if timeline.state else None
        whole, groups = groups_in(read, config, known, files)

    def arrived(posts: Posts, scope: str) -> Arrived:
        frame = posts.frame.join(accounts, on="id", how="left", maintain_order="left")
        return Arrived(*_new_and_edited(as_held(frame), journal, scope), posts.unmatched)

    parts = {name: arrived(posts, f"group {name!r} ") for name, posts in groups.items()}
    return Batch(arrived(whole, ""), parts, _unmet(read.barred, timeline)), whole.skipped


def _sampled(stream: Stream, timeline: Timeline, journal: Journal) -> Batch:
    edits = []

    def unmet(posts: pl.DataFrame) -> pl.DataFrame:
        new, edited = _new_and_edited(posts, journal, "")
        edits.append(edited.join(timeline.whole.held, "id", "semi").with_columns(weight=1.0))
        return new

    barred, stream = _unmet(stream.census.barred, timeline), stream.narrowed(unmet)
    new = drawn_from(stream).select(*HELD).with_columns(pl.col("weight").fill_null(0))
    arrived = Arrived(new, pl.concat(edits).select(*HELD), None, stream.census.by_minute)
    return Batch(arrived, {}, barred, stream.census.seen)


def _unmet(barred: Digests, timeline: Timeline) -> Digests:
    return barred if len(timeline.barred | barred) > len(timeline.barred) else Digests()


def _new_and_edited(
    posts: pl.DataFrame, journal: Journal, scope: str
) -> tuple[pl.DataFrame, pl.DataFrame]:
    for column in ("id", "repost_of"):  # Format 1 kept the withdrawn ids among its keys.
        linked = posts[column].drop_nulls().unique()
        gone = linked.filter(journal.knows("gone " + linked, from_now_on=False))
        posts = posts.remove(pl.col(column).is_in(gone.implode()))
    scope = "again " * journal.progress.rereadings + scope

    # Files that number their rows share ids. Only a time shows an edit to be the same post.
    own = pl.coalesce(pl.col("time").dt.epoch("us").cast(pl.String), "text")
    key = pl.concat_str(pl.lit("post"), BARE_ID, own, "author", separator=" ", ignore_nulls=True)
    keys = posts.select(key).to_series()
    is_met = journal.knows(scope + keys + " " + posts["text"])
    posts, keys = posts.filter(~is_met), keys.filter(~is_met)
    is_edit = journal.knows(scope + keys)
    new, edited = posts.filter(~is_edit), posts.filter(is_edit)
    clashes = journal.knows(f"{scope}id " + new["id"]).arg_true()
    marks = [f"~{zlib.crc32(key.encode())}" for key in keys.filter(~is_edit).gather(clashes)]
    apart = new["id"].gather(clashes) + pl.Series(marks, dtype=pl.String)
    return new.with_columns(new["id"].clone().scatter(clashes, apart)), edited
