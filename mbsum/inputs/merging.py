"""From the records of all sources to distinct posts, in a way that their order cannot change."""

import hashlib
from collections import Counter
from datetime import timedelta

import polars as pl

from mbsum.core.posts import SCHEMA, with_blanks

DUPLICATE, EARLIER_VERSION = "duplicate", "earlier version"
_STRAY = timedelta(days=20 * 365)
LONGEST_SERIAL = 10
_SHORTEST_HOLE = timedelta(days=7)
_BESIDE_HOLE = 10
_MOST_HOLES = 3
_IDENTITY = ("id", "text", "time", "author")
_REMARKS = {
    "time_unread": "Posts kept without a time, because it could not be read",
    "stray": "Posts kept without a time, because it is decades from the others",
    "id_rounded": "Posts whose id a spreadsheet has rounded, so that it gets a suffix and no link",
    "id_shared": "Different posts that share an id, told apart by a suffix",
}


def merge(records: pl.DataFrame) -> pl.DataFrame:
    """A row for each post among the records not skipped, in time order. ``row`` is its record."""
    filled = [name for name in SCHEMA if name in _IDENTITY or records[name].count()]
    frame = records.select("row", *filled, "id_rounded", "time_unread")
    frame = frame.filter(records["skipped"].is_null())
    time = pl.col("time")
    posts = (
        _merge_duplicates(_name_the_nameless(frame))
        .with_columns(stray=((time - time.quantile(0.5, "higher")).abs() > _STRAY).fill_null(False))
        .with_columns(
            time=pl.when(~pl.col("stray")).then(time),
            id_shared=pl.col("clashes") & ~pl.col("nameless") & ~pl.col("id_rounded"),
        )
    )
    in_order = _separate_clashes(posts).sort("time", "id", nulls_last=True)
    return with_blanks(in_order.rechunk(), SCHEMA)


def remarks(posts: pl.DataFrame) -> Counter[str]:
    return Counter({flag: int(posts[flag].sum()) for flag in _REMARKS if flag in posts.columns})


def worded(remarks: Counter[str]) -> list[str]:
    return [f"{note}: {remarks[flag]:,}." for flag, note in _REMARKS.items() if remarks[flag]]


def holes(times: pl.Series, zone: str) -> list[str]:
    """Weeks without a post, where the posts on either side come far closer together."""
    time = pl.col("end")
    gap = time - time.shift()
    sides = pl.max_horizontal(
        time.shift() - time.shift(_BESIDE_HOLE), time.shift(1 - _BESIDE_HOLE) - time
    )
    is_flanked = (time.shift(_BESIDE_HOLE) - time.shift(1 - _BESIDE_HOLE)).is_not_null()
    dated = times.drop_nulls().dt.convert_time_zone(zone)
    if not (dated.diff() >= _SHORTEST_HOLE).any():
        return []
    found = (
        dated.to_frame("end")
        .with_columns(start=time.shift(), gap=gap)
        .filter(gap >= _SHORTEST_HOLE, gap > sides * 3, is_flanked)
    )
    longest = found.sort("gap", "end", descending=True).head(_MOST_HOLES).sort("end")
    spans = [
        f"{start:%Y-%m-%d} and {end:%Y-%m-%d} ({gap.days:,} days)"
        for end, start, gap in longest.rows()
    ]
    more = (
        f", and in {found.height - len(spans):,} shorter gaps" if found.height > len(spans) else ""
    )
    note = (
        f"There are no posts between {', between '.join(spans)}{more}. Collecting may have stopped."
    )
    return [note] if spans else []


def _name_the_nameless(frame: pl.DataFrame) -> pl.DataFrame:
    """Make up missing ids from the content, which unlike a row number survives shuffling."""
    nameless = frame["id"].is_null()
    if not nameless.any():
        return frame.with_columns(nameless=nameless)
    content = pl.concat_str(
        pl.col("time").dt.epoch("ms"), "author", "text", separator="\t", ignore_nulls=True
    )
    made_up = [
        f"post-{hashlib.sha256(text.encode()).hexdigest()[:12]}"
        for text in frame.filter(nameless).select(content).to_series()
    ]
    ids = frame["id"].scatter(nameless.arg_true(), pl.Series(made_up, dtype=pl.String))
    return frame.with_columns(id=ids, nameless=nameless)


def _merge_duplicates(frame: pl.DataFrame) -> pl.DataFrame:
    """One row for each post that was collected several times. ``clashes`` marks a shared id."""
    # Equal hashes are quicker to find, and the rules go by the ids themselves.
    is_repeated = frame["id"].hash().is_duplicated()
    if not is_repeated.any():
        return frame.with_columns(clashes=False)
    is_dated = pl.col("time").is_not_null()
    is_sound = ~pl.col("nameless") & ~pl.col("id_rounded")
    rules = {
        ("id", "text"): is_sound,
        # Scrapers spell one post's links and names anew, but a serial number proves nothing.
        ("id", "time"): is_sound & is_dated & (pl.col("id").str.len_bytes() > LONGEST_SERIAL),
        # Without a time and an author, the same words may well be from different people.
        _IDENTITY: ~is_sound & is_dated & pl.col("author").is_not_null(),
    }
    repeated = frame.filter(is_repeated)
    for identity, applies in rules.items():
        fullest_first = repeated.filter(applies).sort(
            pl.col("text").str.len_bytes(), "text", descending=True
        )
        # Counts only grow, so the highest is the latest.
        merged = fullest_first.group_by(*identity).agg(
            {"text": pl.first("text"), "row": pl.min("row")}.get(name, pl.max(name))
            for name in frame.columns
            if name not in identity
        )
        repeated = pl.concat([repeated.filter(~applies), merged.select(frame.columns)])
    return pl.concat(
        [
            frame.filter(~is_repeated).with_columns(clashes=False),
            repeated.with_columns(clashes=pl.col("id").is_duplicated()),
        ]
    )


def _separate_clashes(frame: pl.DataFrame) -> pl.DataFrame:
    """Different posts with one id become ``7``, ``7~2``, ``7~3``.

    A rounded id starts at ``~1``, so that nothing takes it for the post that really has that id.
    """
    is_doubtful = frame["clashes"] | frame["id_rounded"]
    if not is_doubtful.any():
        return frame
    place = pl.int_range(1, pl.len() + 1).over("id")
    suffixed = pl.when((place > 1) | pl.col("id_rounded")).then(pl.format("{}~{}", "id", place))
    content = [name for name in SCHEMA if name in frame.columns]
    doubtful = frame.filter(is_doubtful).sort("id_rounded", *content, nulls_last=True)
    return pl.concat(
        [frame.filter(~is_doubtful), doubtful.with_columns(id=suffixed.otherwise("id"))]
    )
