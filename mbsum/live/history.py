"""What a watch remembers of a stream: counts of all posts, and a bounded sample of them."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl

from mbsum.core.corpus import Corpus
from mbsum.core.digests import Digests
from mbsum.core.posts import ACCOUNTS, SCHEMA, Posts, with_blanks
from mbsum.inputs.withdrawing import are_barred, are_closed
from mbsum.pipeline.sample import Sample, Totals, added_up, by_minute, luck_of
from mbsum.pipeline.seen import Seen

HELD = pl.Schema({**SCHEMA, **ACCOUNTS, "luck": pl.Float64(), "weight": pl.Float64()})
_COUNTS = pl.Schema({"time": SCHEMA["time"], "posts": pl.Int64()})
_MOST_HELD = 9000
_LATEST_SHARE, _REACH = 1 / 6, 100
"""The latest n posts are all kept. One that k have followed has a chance of n in k, up to 100 n."""
_MINUTES_KEPT = _HOURS_KEPT = 10_000
_NOTE = "Episodes and support are from a sample of {held:,} posts."


def as_held(posts: pl.DataFrame) -> pl.DataFrame:
    """With the columns of `HELD`, each post standing for itself."""
    return with_blanks(posts.with_columns(luck_of(posts["id"]), weight=1.0), HELD).select(*HELD)


def _no_posts() -> pl.DataFrame:
    return pl.DataFrame(schema=HELD)


@dataclass(frozen=True, eq=False)
class Arrived:
    """One stream's part of a batch, with the columns of `HELD`."""

    new: pl.DataFrame = field(default_factory=_no_posts)
    edited: pl.DataFrame = field(default_factory=_no_posts)
    unmatched: pl.DataFrame | None = None
    """As `Posts.unmatched`."""
    by_time: pl.DataFrame | None = None
    """Counts all the new posts, if they were too many to hold."""

    def __bool__(self) -> bool:
        return bool(self.new.height or self.edited.height) or self.unmatched is not None


@dataclass(frozen=True, eq=False)
class History:
    held: pl.DataFrame = field(default_factory=_no_posts)
    by_time: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_COUNTS))
    """As `Totals.by_time`, rounded more as it recedes."""

    @property
    def size(self) -> int:
        return int(self.by_time["posts"].sum())

    def with_posts(self, arrived: Arrived) -> Self:
        same = ["id", "time"]
        staying = self.held.join(arrived.edited, on=same, how="anti")
        edited = arrived.edited.drop("luck", "weight")
        edited = edited.join(self.held.select(*same, "luck", "weight"), on=same)
        held = pl.concat([staying, edited, arrived.new]).sort("time", "id", nulls_last=True)
        counts = by_minute(arrived.new["time"]) if arrived.by_time is None else arrived.by_time
        return type(self)(held.rechunk(), _rounded(added_up(self.by_time, counts)))

    def withdrawn(self, barred: Digests) -> pl.DataFrame:
        return self.held.filter(are_barred(self.held, barred) | are_closed(self.held, barred))

    def without(self, gone: pl.DataFrame) -> Self:
        """A withdrawn post that had left the sample still counts."""
        if gone.is_empty():
            return self
        # Each is taken from the count that it was rounded into.
        dated = self.by_time.drop_nulls()["time"]
        places = dated.search_sorted(gone["time"].drop_nulls(), "right").to_numpy().astype(int) - 1
        times = dated.gather(places).extend_constant(None, gone["time"].null_count())
        fewer = times.to_frame().with_columns(posts=pl.lit(-1, pl.Int64))
        return type(self)(self.held.join(gone, "id", "anti"), added_up(self.by_time, fewer))

    def thinned(self, spared: Collection[str], room: float) -> Self:
        """Each post's luck comes from its id, so a restart changes nothing."""
        latest = min(room, _MOST_HELD) * _LATEST_SHARE
        times, counts = self.held["time"].drop_nulls(), self.by_time.drop_nulls()
        later = np.append(counts["posts"].cum_sum(reverse=True).to_numpy(), 0)
        counted = later[counts["time"].search_sorted(times, "right").to_numpy()]
        followers = np.arange(self.held.height, dtype=float)[::-1]
        followers[: len(times)] = np.maximum(counted, np.arange(len(times))[::-1])
        before = self.held["weight"].to_numpy()
        weights = np.maximum(before, followers / latest)
        is_drawn = (self.held["luck"].to_numpy() * weights < 1) & (before > 0)
        weights *= is_drawn & (followers < _REACH * latest)
        held = self.held.with_columns(weight=weights)
        return replace(
            self, held=held.filter((pl.col("weight") > 0) | pl.col("id").is_in([*spared]))
        )

    def sample(self, arrived: Arrived, barred: Digests) -> Sample:
        is_whole = self.held.height >= self.size
        frame = self.held.select(*SCHEMA, *["weight"] * (not is_whole))
        posts = Posts(frame, unmatched=arrived.unmatched, barred=barred)
        if is_whole:
            return Sample(Corpus(posts), arrived.new["id"])
        span = (*self.by_time["time"].drop_nulls().head(1), *frame["time"].drop_nulls().tail(1))
        totals = Totals(self.by_time, span, None, posts.fingerprint, Seen.of(frame), _NOTE)
        return Sample(Corpus(posts), arrived.new["id"], totals)


def _rounded(by_time: pl.DataFrame) -> pl.DataFrame:
    """By how many counts follow, and not by age, which one stray date would upset."""
    for unit, spared in (("1h", _MINUTES_KEPT), ("1d", _MINUTES_KEPT + _HOURS_KEPT)):
        if by_time.height > spared:
            older = by_time.head(-spared).with_columns(pl.col("time").dt.truncate(unit))
            by_time = added_up(older, by_time.tail(spared))
    return by_time
