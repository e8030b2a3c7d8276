"""Whatever the user has, as `Posts` or as an account of it."""

import codecs
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import IO, Any, Self, TypeAlias

import numpy as np
import polars as pl

from mbsum.core.digests import Digests
from mbsum.core.errors import InputError, OptionError, unknown
from mbsum.core.posts import SCHEMA, Posts
from mbsum.core.text.wording import tallied
from mbsum.inputs.cleaning import clean
from mbsum.inputs.columns.names import FIELDS, check_chosen
from mbsum.inputs.filters import Filters
from mbsum.inputs.formats.mapping import ACCOUNT
from mbsum.inputs.gathering import Gathered, gather, with_group
from mbsum.inputs.inspection import Inspection
from mbsum.inputs.merging import DUPLICATE, holes, merge, remarks, worded
from mbsum.inputs.settings import ReadSettings
from mbsum.inputs.spilling import Batch
from mbsum.inputs.withdrawing import marks_of, withdraw
from mbsum.plugin.source import Source

Input: TypeAlias = str | os.PathLike[str] | Posts | pl.DataFrame | IO[Any] | Iterable[Any]
"""Paths of files or folders, a Polars or pandas frame, dicts, an open file, or a file's bytes."""

_MOST_FILES_NAMED = 5


def read_posts(posts: Input, settings: ReadSettings) -> Posts:
    if isinstance(posts, Posts):
        return require_posts(filter_posts(posts, settings))
    return require_posts(inspect_posts(posts, settings).posts)


def filter_posts(posts: Posts, settings: ReadSettings) -> Posts:
    filters = Filters(settings)
    filters.check(posts.frame)
    reasons = filters.reasons(posts.frame)
    if not reasons.count() and posts.unmatched is None:
        return posts
    kept, skipped = posts.frame.filter(reasons.is_null()), tally(reasons, posts.skipped)
    unmatched = filters.still_unmatched(posts, reasons)
    return replace(posts, frame=kept, skipped=skipped, unmatched=unmatched)


def inspect_posts(posts: Input, settings: ReadSettings) -> Inspection:
    settings = replace(settings, group_by=None)
    records = Records.of(posts, settings)
    kept, fates = records.settled()
    ledger = records.frame.select("file", "zone").hstack(fates)
    return Inspection(kept, records.sources, ledger, settings.timezone or "UTC")


def require_posts(posts: Posts) -> Posts:
    if not len(posts):
        counts = tallied(posts.skipped)
        cause = f"every record was skipped ({counts})" if counts else "it is empty"
        is_filtered = any("--" in reason or reason == "undated" for reason in posts.skipped)
        remedy = "Widen the filters" if is_filtered else "Give a file with at least one"
        if posts.skipped.keys() == {ACCOUNT}:
            remedy = "If these are posts, name their text with --column text=NAME"
        raise InputError(f"The input holds no posts: {cause}. {remedy}.")
    return posts


@dataclass(frozen=True, eq=False)
class Records:
    """The cleaned records of all sources, not yet merged or filtered."""

    frame: pl.DataFrame
    sources: Sequence[Source]
    filters: Filters
    withdrawn: pl.Series
    timezone: str
    notes: Sequence[str] = ()
    barred: Digests = field(default_factory=Digests)

    @classmethod
    def of(cls, posts: Input, config: ReadSettings) -> Self:
        check_options(config)
        if not isinstance(posts, Posts):
            return cls.of_gathered(gather(posts, config), config)
        # Its text is decoded already, and must not be again.
        source = Source("The input", b"", group_by=config.group_by)
        source.formats["Frame"] = {name: name for name in SCHEMA}
        found = [Gathered(source, [Batch(with_group(posts.frame, source), len(posts))])]
        records = cls.of_gathered(found, replace(config, columns={}))
        return replace(records, withdrawn=posts.withdrawn, barred=posts.barred)

    @classmethod
    def of_gathered(cls, found: list[Gathered], config: ReadSettings) -> Self:
        """This empties the batches, so that their memory is free once they are cleaned."""
        files, notes = accepted(found, config.columns)
        sources = [file.source for file in files]
        cleaned = clean(_stacked(files), config, [source.name for source in sources])
        frame, withdrawn = withdraw(cleaned.with_row_index("row"))
        zone, barred = config.timezone or "UTC", marks_of(frame, withdrawn)
        return cls(frame, sources, Filters(config), withdrawn, zone, notes, barred)

    def take(self, rows: pl.Series) -> Self:
        return replace(self, frame=self.frame[rows].drop("row").with_row_index("row"), notes=())

    def settled(self, *, is_whole: bool = True) -> tuple[Posts, pl.DataFrame]:
        """The posts, and for each record its final ``id`` and the ``reason`` if it is not kept."""
        merged = merge(self.frame)
        if is_whole:
            self.filters.check(merged)
        kept, fates = self.filtered(merged)
        notes = (*self.notes, *worded(remarks(kept)))
        if is_whole and kept["time"].count():
            # A hole that a filter makes is none in the collection.
            span = merged["time"].is_between(kept["time"].min(), kept["time"].max())
            notes += tuple(holes(merged["time"].filter(span), self.timezone))
        reasons = fates["reason"]
        unmatched = self.filters.unmatched(merged, reasons[merged["row"]])
        posts = kept.select(*SCHEMA)
        return Posts(posts, tally(reasons), notes, self.withdrawn, unmatched, self.barred), fates

    def filtered(self, merged: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The merged posts that pass the filters, and each record's fate."""
        reasons = self.filters.reasons(merged)
        fates = {
            "id": self.frame["id"].scatter(merged["row"], merged["id"]),
            "reason": self.frame["skipped"].fill_null(DUPLICATE).scatter(merged["row"], reasons),
        }
        return merged.filter(reasons.is_null()) if reasons.count() else merged, pl.DataFrame(fates)


def accepted(found: list[Gathered], columns: Mapping[str, str]) -> tuple[list[Gathered], list[str]]:
    """The files that hold posts, and notes on all of them."""
    files, notes = [one for one in found if one.refusal is None], _notes_on_files(found)
    check_chosen({key: None for file in files for key in file.source.keys}, columns)
    return files, notes


def check_options(config: ReadSettings) -> None:
    """So that a mistake shows before any file is read."""
    Filters(config)
    for name in config.columns:
        if name not in FIELDS:
            raise unknown("field", name, FIELDS)
    if config.date_order not in (None, "dmy", "mdy"):
        raise unknown("date order", str(config.date_order), ("dmy", "mdy"))
    try:
        "".encode(codecs.lookup(config.encoding or "utf-8").name)
    except (LookupError, ValueError):
        raise OptionError(f"Unknown encoding {config.encoding!r}. Try utf-16 or cp1252.") from None


def _stacked(files: list[Gathered]) -> pl.DataFrame:
    numbers = np.repeat(np.arange(len(files), dtype=np.uint32), [file.height for file in files])
    tables = [file.batches.pop(0).load() for file in files for _ in range(len(file.batches))]
    return pl.concat([pl.DataFrame(), *tables], how="diagonal").hstack([pl.Series("file", numbers)])


def _notes_on_files(found: list[Gathered]) -> list[str]:
    refused = sorted((one.source.name, one.refusal) for one in found if one.refusal)
    if refused and not any(one.height for one in found):
        raise InputError(": ".join(refused[0]))
    notes = [f"Left out {name}. {refusal}" for name, refusal in refused[:_MOST_FILES_NAMED]]
    if others := refused[_MOST_FILES_NAMED:]:
        notes.append(f"Also left out: {', '.join(name for name, _ in others)}.")
    files_of: dict[str, list[str]] = {}
    for source in sorted((one.source for one in found if not one.refusal), key=lambda s: s.name):
        for note in (*source.notes, *_inferences(source)):
            files_of.setdefault(note, []).append(source.name)
    for note, (name, *others_alike) in files_of.items():
        more = f" and {len(others_alike):,} more" if others_alike else ""
        notes.append(f"{name}{more}: {note}")
    return notes


def _inferences(source: Source) -> Iterator[str]:
    columns = [f"{f} from {source.inferred[f][:40]!r}" for f in FIELDS if f in source.inferred]
    if columns:
        taken = ", ".join(columns)
        yield f"Going by the values, took {taken}. Change that with --column FIELD=NAME."
    # Asking would open the file, which may be gone, and need not be text.
    encoding = vars(source).get("detected_encoding", "utf-8")
    if not encoding.lower().startswith("utf") and not source.formats.keys() & {
        "Workbook",
        "Parquet",
    }:
        yield f"Read as {encoding}. If letters look wrong, give another with --encoding."


def tally(reasons: pl.Series, earlier: Mapping[str, int] | None = None) -> dict[str, int]:
    counts = dict(earlier or {})
    for reason, count in reasons.drop_nulls().value_counts().iter_rows():
        counts[reason] = counts.get(reason, 0) + count
    return dict(sorted(counts.items()))
