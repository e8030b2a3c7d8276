"""What an update carries over from the summary that was published."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import polars as pl

from mbsum.core.entries import Entry, Post
from mbsum.core.episodes import Episodes
from mbsum.core.posts import SCHEMA
from mbsum.core.text.wording import counted
from mbsum.pipeline.findings import Coverage, Evidence, Findings

_UNKNOWN_POST = "unknown"


def withdrawal_note(count: int) -> str:
    return f"Removed {counted(count, 'earlier post')}, since deleted or withdrawn."


def emptied(summary: Findings, removed: int) -> Findings:
    """When every post has been withdrawn."""
    return replace(
        summary,
        entries=(),
        notes=(withdrawal_note(removed),),
        episodes=Episodes.without_posts(()),
        input=replace(summary.input, posts=0, texts=0),
        coverage=Coverage(0, 0, 0, 0),
        evidence=Evidence(),
        _analysis=None,
    )


def with_posts(frame: pl.DataFrame, shown: Iterable[Post]) -> pl.DataFrame:
    """With these posts under their published ids, even where files number their rows alike."""
    known = pl.DataFrame(
        [
            {
                **{"id": post.id, "text": post.text, "time": post.time, "url": post.url},
                "author": post.reposted_by or post.author,
                "original_author": post.reposted_by and post.author,
                "repost_of": _UNKNOWN_POST if post.reposted_by and not post.author else None,
            }
            for post in shown
        ],
        SCHEMA,
    )
    if known.is_empty():
        return frame
    id_, saved = pl.col("id"), pl.col("id_saved")
    stem = id_.str.replace(r"~\d+$", "")
    rows = frame.with_row_index("row").with_columns(stem=stem)
    pairs = rows.join(known.with_columns(stem=stem), on="stem", suffix="_saved")
    # The same time with other words is an edit.
    is_reworded = (pl.col("time") == pl.col("time_saved")) & pl.col("author").eq_missing(
        pl.col("author_saved")
    )
    is_same = pl.col("text") == pl.col("text_saved")
    pairs = pairs.filter(is_same | is_reworded).sort(is_same.not_(), id_ != saved, "row")
    pairs = pairs.unique("id_saved", keep="first", maintain_order=True).unique("row", keep="first")
    ids = frame.select(
        pl.when(id_.is_in(known["id"].implode())).then(id_ + "~new").otherwise(id_)
    ).to_series()
    frame = frame.with_columns(id=ids.scatter(pairs["row"], pairs["id_saved"]))
    absent = known.filter(~id_.is_in(pairs["id_saved"].implode()))
    return pl.concat([frame, absent]).sort("time", "id", nulls_last=True).rechunk()


def as_published(entry: Entry, before: Entry | None, quoted: dict[str, Post]) -> Entry:
    """An entry keeps its wording, and the backing that only earlier posts showed."""
    if before is None or before.text != entry.text:
        return replace(entry, new=before is None)
    entry = replace(entry, new=False, heading=before.heading or entry.heading, score=before.score)
    entry = replace(entry, why=before.why, copies=max(entry.copies, before.copies))
    if before.support is None or _backing(entry) > _backing(before):
        return entry
    return replace(
        entry,
        support=before.support,
        first_report=before.first_report if before.first_report in quoted else entry.first_report,
        related=tuple(id_ for id_ in before.related if id_ in quoted),
    )


def ranked(entries: Sequence[Entry]) -> tuple[Entry, ...]:
    """The earlier entries keep their order. A new one is placed by how many have more support."""
    order = sorted(entries, key=lambda entry: entry.importance or 0)
    ids = [entry.id for entry in order if not entry.new]
    for entry in sorted((e for e in order if e.new), key=lambda each: -_backing(each)):
        ahead = sum(e.id in ids and _backing(e) >= _backing(entry) for e in order)
        ids.insert(ahead, entry.id)
    return tuple(replace(entry, importance=ids.index(entry.id) + 1) for entry in entries)


def _backing(entry: Entry) -> int:
    return entry.support.posts if entry.support else 0
