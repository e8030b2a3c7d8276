"""A stream's posts in temporary files, and what is known of them all."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
import polars as pl

from mbsum.core.arrays import Ints
from mbsum.core.digests import Digests
from mbsum.core.numbering import stable_hashes
from mbsum.core.posts import ACCOUNTS, SCHEMA, with_blanks
from mbsum.inputs.merging import holes, remarks, worded
from mbsum.inputs.spilling import scan_table, write_table
from mbsum.pipeline.config import Config
from mbsum.pipeline.parallel.jobs import Call
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.sample import Search, added_up, by_minute
from mbsum.pipeline.seen import Seen

_Result = TypeVar("_Result")
_HASHES_KEPT = 100_000


@dataclass(frozen=True, eq=False)
class Accounts:
    """Counts distinct authors: exactly up to 100,000, and beyond that to within about 1%."""

    lowest: Ints
    """The lowest of their hashes. The more authors there are, the closer these lie."""

    @classmethod
    def of(cls, authors: pl.Series) -> Self:
        return cls(np.unique(stable_hashes(authors.drop_nulls()))[:_HASHES_KEPT])

    def __add__(self, other: Self) -> Self:
        return type(self)(np.union1d(self.lowest, other.lowest)[:_HASHES_KEPT])

    @property
    def count(self) -> int | None:
        if len(self.lowest) < _HASHES_KEPT:
            return len(self.lowest) or None
        return round((_HASHES_KEPT - 1) * 2**64 / int(self.lowest[-1]))


@dataclass(frozen=True, eq=False)
class Census:
    """Of one partition, or added up, of several."""

    posts: int
    by_minute: pl.DataFrame
    """As `Totals.by_time`."""
    collected: pl.Series
    """The minutes that had a post before the filters, in order."""
    span: tuple[datetime, ...]
    """The first and the last time, if any."""
    accounts: Accounts
    digest: int
    seen: Seen
    barred: Digests
    skipped: Counter[str]
    remarks: Counter[str]

    @classmethod
    def of(
        cls, posts: pl.DataFrame, unfiltered: pl.DataFrame, barred: Digests, skipped: Counter[str]
    ) -> Self:
        times = posts["time"].drop_nulls()
        return cls(
            posts.height,
            by_minute(posts["time"]),
            unfiltered["time"].drop_nulls().dt.truncate("1m").unique().sort(),
            (times[0], times[-1]) if len(times) else (),
            Accounts.of(posts["author"]),
            digest_of(posts),
            Seen.of(posts),
            barred,
            skipped,
            remarks(posts),
        )

    def __add__(self, other: Self) -> Self:
        ends = (*self.span, *other.span)
        return type(self)(
            self.posts + other.posts,
            added_up(self.by_minute, other.by_minute),
            pl.concat([self.collected, other.collected]).unique().sort(),
            (min(ends), max(ends)) if ends else (),
            self.accounts + other.accounts,
            (self.digest + other.digest) % 2**64,
            self.seen | other.seen,
            self.barred | other.barred,
            self.skipped + other.skipped,
            self.remarks + other.remarks,
        )

    def notes(self, zone: str) -> list[str]:
        """A hole that a filter makes is none in the collection."""
        minutes = self.by_minute["time"].drop_nulls()
        if minutes.is_empty():
            return worded(self.remarks)
        collected = self.collected.filter(self.collected.is_between(minutes[0], minutes[-1]))
        return [*worded(self.remarks), *holes(collected, zone)]


def digest_of(posts: pl.DataFrame) -> int:
    """A sum of the posts' hashes, which their order cannot change."""
    return int((stable_hashes(posts["id"]) ^ stable_hashes(posts["text"], salt=1)).sum())


@dataclass(frozen=True, eq=False)
class Stream:
    partitions: Sequence[Path]
    """Each holds an even, random share of the posts, in time order, with their ``luck``."""
    census: Census
    notes: tuple[str, ...]
    config: Config
    workers: Workers

    def each(self, doing: str, work: Callable[..., _Result], *shared: Any) -> Iterator[_Result]:
        """``work(partition, config, *shared)`` for each partition, as the results come in."""
        sizes = [self.census.posts // len(self.partitions)] * len(self.partitions)
        job = Call(work, [self.config], shared)
        return (result for _, result in self.workers.each(job, self.partitions, sizes, doing))

    def total(self, doing: str, work: Callable[..., Any], *shared: Any) -> Any:
        """The sum of `each`."""
        return reduce(add, self.each(doing, work, *shared))

    def narrowed(self, kept: Search) -> Self:
        """With only some of each partition's posts. This process does the work."""
        parts = []
        for partition in self.partitions:
            write_table(posts := kept(posts_in(partition)), partition)
            parts.append(Census.of(posts, posts, self.census.barred, Counter()))
        return replace(self, census=reduce(add, parts))

    def searched(self, search: Search) -> pl.DataFrame:
        return in_order(list(self.each("Looking beyond the sample", _searched, search)))

    def matching(self, doing: str, wanted: pl.Expr) -> pl.DataFrame:
        return in_order(list(self.each(doing, _matching, wanted)))


def posts_in(partition: Path, wanted: pl.Expr | bool = True) -> pl.DataFrame:
    """With the same columns from every partition, though each file holds only those it fills."""
    found = scan_table(partition).filter(wanted).collect(engine="streaming")
    return with_blanks(found, {**SCHEMA, **ACCOUNTS}).select(*SCHEMA, *ACCOUNTS, "luck")


def in_order(parts: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Each post once, sorted as in `Posts`."""
    posts = pl.concat(parts, rechunk=True)
    order = posts.select(pl.arg_sort_by("time", "id", "text", nulls_last=True)).to_series()
    return posts[order.filter(posts["id"].gather(order).is_first_distinct())]


def _matching(partition: Path, _: Config, wanted: pl.Expr) -> pl.DataFrame:
    return posts_in(partition, wanted)


def _searched(partition: Path, _: Config, search: Search) -> pl.DataFrame:
    return search(posts_in(partition).select(*SCHEMA))
