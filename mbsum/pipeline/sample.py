"""The posts that the stages see, with what is known of the stream that they stand for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from mbsum.core.corpus import Corpus
from mbsum.core.numbering import stable_hashes
from mbsum.core.posts import Posts
from mbsum.pipeline.seen import Seen

if TYPE_CHECKING:
    from mbsum.pipeline.partitions.stream import Stream

Search: TypeAlias = Callable[[pl.DataFrame], pl.DataFrame]
"""Gives some of the posts that it is given."""


@dataclass(frozen=True, eq=False)
class Totals:
    """Of a stream that is not all held."""

    by_time: pl.DataFrame
    """How many ``posts`` each ``time`` has, to the minute or more coarsely. Undated ones last."""
    span: tuple[datetime, ...]
    """The first and the last time, if any."""
    accounts: int | None
    fingerprint: str
    seen: Seen
    note: str
    """Tells the user how the sample was drawn. It may name the ``{held}`` and all ``{posts}``."""

    @property
    def posts(self) -> int:
        return int(self.by_time["posts"].sum())


@dataclass(frozen=True, eq=False)
class Sample:
    corpus: Corpus
    """`Posts.weights` says how many of the stream's posts each stands for."""
    new_ids: pl.Series = field(default_factory=lambda: pl.Series("id", [], pl.String))
    """Those that the summary being advanced has not seen."""
    totals: Totals | None = None
    """None if the corpus is the whole stream."""
    stream: "Stream | None" = None
    """The rest of the stream, if it can still be searched."""
    share: float = 1
    """Of the budget, for a first summary of a stream that has only just begun."""
    is_unchanged: bool = False
    """Whether the posts and the settings are known to be those of the last advance."""

    @property
    def posts(self) -> Posts:
        return self.corpus.posts

    @property
    def size(self) -> int:
        """Of the stream."""
        return self.totals.posts if self.totals else len(self.posts)

    @property
    def by_time(self) -> pl.DataFrame:
        return self.totals.by_time if self.totals else by_minute(self.posts["time"])

    @property
    def has_outside(self) -> bool:
        return self.stream is not None or self.posts.unmatched is not None

    def outside(self, search: Search) -> pl.DataFrame:
        """Runs a search on the posts that sampling or a query left out, and perhaps on others."""
        if self.stream is not None:
            return self.stream.searched(search)
        assert self.posts.unmatched is not None
        return search(self.posts.unmatched)


def luck_of(ids: pl.Series) -> pl.Series:
    """From 0 to 1. A post is sampled if this is below its chance, however the stream was split."""
    return pl.Series("luck", stable_hashes(ids) / 2**64 if len(ids) else [], pl.Float64)


def by_minute(times: pl.Series) -> pl.DataFrame:
    """As `Totals.by_time`."""
    counts = times.dt.truncate("1m").alias("time").value_counts(name="posts")
    return counts.cast({"posts": pl.Int64}).sort("time", nulls_last=True)


def added_up(*counts: pl.DataFrame) -> pl.DataFrame:
    every = pl.concat(counts).group_by("time").sum()
    return every.filter(pl.col("posts") > 0).sort("time", nulls_last=True)
