"""From the records of all files to partitions of distinct posts.

Records are cleaned in the order in which they were read, and dealt out by their ids. So all copies
of a post meet in one partition, where they merge as they do in a stream that fits in memory.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl

from mbsum.core.arrays import membership
from mbsum.core.numbering import stable_hashes
from mbsum.core.posts import ACCOUNTS, SCHEMA, with_blanks
from mbsum.inputs.cleaning import READER_COLUMNS, accounts_without_handles, clean
from mbsum.inputs.filters import Filters
from mbsum.inputs.formats.mapping import ACCOUNT
from mbsum.inputs.gathering import Gathered
from mbsum.inputs.loading import Records, accepted, tally
from mbsum.inputs.merging import merge
from mbsum.inputs.spilling import Batch, scan_table, write_table
from mbsum.inputs.withdrawing import bearing_on, marks_of, meeting_keys, rulings, withdraw
from mbsum.pipeline.config import Config
from mbsum.pipeline.parallel.jobs import Call, detached
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.partitions.stream import Census, Stream
from mbsum.pipeline.sample import luck_of

_Result = TypeVar("_Result")
_Run = list[tuple[int, Batch]]
"""Batches that were read one after another, each with the number of its file."""
_PARTITIONS_IN_MEMORY = 4
_USUAL_PARTITION, _MANY_PARTITIONS = 250_000, 64
_MOST_DATES = 20_000
_DATING = ("id", "time", "date", "tweet_id")
_ALWAYS_KEPT = ("file", "time", "zone", "time_unread", "id_rounded")
_FILTERED_BY = ("id", "time", "original_author", "repost_of", "luck")


@dataclass(frozen=True)
class _Layout:
    """Where the files are. Each is written by one task, so a lost task can be done again."""

    folder: Path
    runs: int
    partitions: int

    def dealt(self, run: int, partition: int) -> Path:
        return self.folder / f"dealt-{run}-{partition}"

    def notices(self, run: int) -> Path:
        return self.folder / f"notices-{run}"

    def rulings(self, partition: int) -> Path:
        return self.folder / f"rulings-{partition}"

    def posts(self, partition: int) -> Path:
        return self.folder / f"posts-{partition}"


def split(found: list[Gathered], folder: Path, config: Config, workers: Workers) -> Stream:
    """All batches must be on disk."""
    files, notes = accepted(found, config.columns)
    batches = [(number, batch) for number, file in enumerate(files) for batch in file.batches]
    records = sum(batch.height for _, batch in batches)
    # A low limit must not make a large stream into millions of tiny files.
    least = min(_USUAL_PARTITION, records / _MANY_PARTITIONS)
    size = math.ceil(max(config.max_posts / _PARTITIONS_IN_MEMORY, least))
    runs = list(_runs(batches, size))
    layout = _Layout(folder, len(runs), math.ceil(records / size))

    def each(
        doing: str, work: Callable[..., _Result], items: Sequence[Any], *shared: Any
    ) -> Iterator[_Result]:
        job = Call(work, [config], (layout, *shared))
        return (result for _, result in workers.each(job, items, [size] * len(items), doing))

    names, numbers = [file.source.name for file in files], range(layout.partitions)
    context = _Context.of(batches)
    any_rulings = any([*each("Cleaning records", _deal, [*enumerate(runs)], names, context)])
    _remove(folder, "read-*")
    if any_rulings:
        list(each("Finding withdrawn posts", _rule, numbers))
    census = reduce(add, each("Merging duplicates", _settle, numbers, any_rulings))
    _remove(folder, "dealt-*")
    said = (*notes, *census.notes(config.timezone or "UTC"))
    return Stream([layout.posts(number) for number in numbers], census, said, config, workers)


def _runs(batches: _Run, size: int) -> Iterator[_Run]:
    run: _Run = []
    for batch in batches:
        run.append(batch)
        if sum(each.height for _, each in run) >= size:
            yield run
            run = []
    if run:
        yield run


@dataclass(frozen=True, eq=False)
class _Context:
    """What cleaning some records needs to know of the others."""

    dates: pl.DataFrame
    """From all over the input. One day's 01/02/2024 is read by another day's 13/02/2024."""
    accounts: list[Batch]
    """Those that may give an account's handle."""

    @classmethod
    def of(cls, batches: _Run) -> "_Context":
        dates, accounts = [], []
        for file, batch in batches:
            columns = batch.scan().collect_schema().names()
            if "time" in columns:
                step = batch.height * len(batches) // _MOST_DATES + 1
                dating = batch.scan().select(name for name in _DATING if name in columns)
                sample = dating.gather_every(step).with_columns(file=pl.lit(file, pl.UInt32))
                dates.append(detached(sample.collect()))
            if {"account", "author"} <= {*columns}:
                accounts.append(batch)
        return cls(pl.concat([pl.DataFrame(), *dates], how="diagonal"), accounts)

    def beside(self, own: pl.DataFrame) -> list[pl.DataFrame]:
        """Records to clean together with these."""
        found = [self.dates.with_columns(text=pl.lit("-"))] if self.dates.height else []
        if self.accounts and len(unnamed := accounts_without_handles(own)):
            handles = pl.concat([batch.scan() for batch in self.accounts], how="diagonal")
            found.append(
                handles.filter(
                    pl.col("account").is_in(unnamed.implode()), pl.col("author").is_not_null()
                )
                .select(pl.selectors.by_name("account", "author", "followers", require_all=False))
                .unique()
                .with_columns(file=pl.lit(own["file"][0], pl.UInt32), skipped=pl.lit(ACCOUNT))
                .collect(engine="streaming")
            )
        return found


def _deal(
    numbered_run: tuple[int, _Run],
    config: Config,
    layout: _Layout,
    names: list[str],
    context: _Context,
) -> bool:
    """Clean a run and deal it out. Tell whether any of it may rule out other records."""
    number, run = numbered_run
    tables = [batch.load().with_columns(file=pl.lit(file, pl.UInt32)) for file, batch in run]
    own = pl.concat(tables, how="diagonal")
    records = clean(pl.concat([own, *context.beside(own)], how="diagonal"), config, names)
    records = records.head(own.height)
    homes = stable_hashes(meeting_keys(records), salt=2) % layout.partitions
    filled = _filled(records, _ALWAYS_KEPT)
    members = membership(homes, layout.partitions)
    for partition, rows in enumerate(np.split(members.indices, members.indptr[1:-1])):
        write_table(filled[rows], layout.dealt(number, partition))
    write_table(notices := rulings(records), layout.notices(number))
    return not notices.is_empty()


def _rule(partition: int, _: Config, layout: _Layout) -> None:
    """A notice meets its posts here, whose words then show their reposts in other partitions."""
    notices = [layout.notices(run) for run in range(layout.runs)]
    records, _gone = _withdrawn(_records(partition, layout), notices)
    write_table(rulings(records), layout.rulings(partition))


def _settle(partition: int, config: Config, layout: _Layout, any_rulings: bool) -> Census:
    own = _records(partition, layout)
    others = [layout.rulings(n) for n in range(layout.partitions) if any_rulings and n != partition]
    records, gone = _withdrawn(own, others)
    merged = merge(records)
    posts, fates = Records(records, (), Filters(config), gone, "UTC").filtered(merged)
    accounts = records.select(*ACCOUNTS)[posts["row"]]
    table = posts.select(*SCHEMA).hstack([*accounts, luck_of(posts["id"])])
    write_table(_filled(table, _FILTERED_BY), layout.posts(partition))
    return Census.of(posts, merged, marks_of(records, gone), Counter(tally(fates["reason"])))


def _withdrawn(own: pl.DataFrame, files: Sequence[Path]) -> tuple[pl.DataFrame, pl.Series]:
    """As `withdraw`, heeding the `rulings` in these files too."""
    heard = bearing_on(own, [scan_table(path) for path in files])
    everything = pl.concat([own, *heard], how="diagonal_relaxed")
    records, gone = withdraw(everything.with_row_index("row"))
    return records.head(own.height), gone


def _records(partition: int, layout: _Layout) -> pl.DataFrame:
    dealt = [scan_table(layout.dealt(run, partition)) for run in range(layout.runs)]
    records = pl.concat(dealt, how="diagonal").collect().rechunk()
    return with_blanks(records, dict.fromkeys(READER_COLUMNS, pl.String()))


def _filled(table: pl.DataFrame, always: Sequence[str]) -> pl.DataFrame:
    return table.select(name for name in table.columns if name in always or table[name].count())


def _remove(folder: Path, pattern: str) -> None:
    for path in folder.glob(pattern):
        path.unlink()
