"""Formats with a row for each entry or post: CSV and data frames."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
import polars as pl

from mbsum.core.entries import Entry
from mbsum.core.text import escaping
from mbsum.outputs.result import Result, Section

_BYTE_ORDER_MARK = "\ufeff"
_TIME = pl.Datetime("us", "UTC")
_COLUMNS: dict[str, Any] = {
    "group": pl.String,
    "number": pl.Int64,
    **{"id": pl.String, "text": pl.String, "time": _TIME},
    **dict.fromkeys(["author", "reposted_by", "url"], pl.String),
    **{"episode": pl.Int64, "copies": pl.Int64, "score": pl.Float64, "terms": pl.String},
    **dict.fromkeys(["episode_posts", "episode_accounts"], pl.Int64),
    **{"first_report": _TIME, "peak": _TIME, "why": pl.String},
    **{"heading": pl.String, "importance": pl.Int64},
    **{"support_posts": pl.Int64, "support_accounts": pl.Int64, "superseded_by": pl.String},
    **{"pinned": pl.Boolean, "new": pl.Boolean, "heading_by_model": pl.Boolean},
}
_PANDAS_TYPES = {
    pl.String(): "string",
    pl.Int64(): "Int64",
    pl.Float64(): "Float64",
    pl.Boolean(): "boolean",
    _TIME: "datetime64[us, UTC]",
}
_IDS = ("id", "group", "superseded_by")
_NEGATIVE_ID = re.compile(r"-[\w-]+")


def as_frame(result: Result) -> pl.DataFrame:
    return pl.DataFrame(_records(result), {name: _COLUMNS[name] for name in _header(result)})


def as_pandas(result: Result) -> Any:
    """Built from lists, as Polars' own conversion needs PyArrow."""
    import pandas as pd  # type: ignore[import-untyped]

    columns = {c.name: pd.array(c.to_list(), _PANDAS_TYPES[c.dtype]) for c in as_frame(result)}
    return pd.DataFrame(columns)


def as_csv(result: Result) -> str:
    """For spreadsheets. Without the byte-order mark, Excel garbles all but ASCII."""

    def cell(column: str, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return escaping.one_line(escaping.id_cell(value) if column in _IDS else value)

    header, records = _header(result), msgspec.to_builtins(_records(result))
    rows = [[cell(name, record[name]) for name in header] for record in records]
    return _BYTE_ORDER_MARK + csv_table(header, rows)


def assignments_csv(result: Result) -> str:
    """For programs to join on: a cell is changed only if it holds a formula or a control."""

    def inert(column: pl.Series) -> pl.Series:
        odd = column.filter(column.str.contains(r"^[=+\-@]|[\p{Cc}\p{Cf}]")).unique()
        unsafe = (value for value in odd if not _NEGATIVE_ID.fullmatch(value))
        return column.replace({value: escaping.cell(escaping.one_line(value)) for value in unsafe})

    return pl.DataFrame(list(map(inert, result.assignments()))).write_csv()


def csv_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(
        [escaping.cell(value) if isinstance(value, str) else value for value in row] for row in rows
    )
    return buffer.getvalue()


def _header(result: Result) -> list[str]:
    return [name for name in _COLUMNS if name != "group" or result.is_grouped]


def _records(result: Result) -> list[dict[str, Any]]:
    return [
        _record(section, number, entry)
        for section in result.sections
        for number, entry in enumerate(section.findings.entries, 1)
    ]


def _record(section: Section, number: int, entry: Entry) -> dict[str, Any]:
    story, evidence = section.findings.story_of(entry), section.findings.evidence
    first = evidence.posts.get(entry.first_report or "")
    return {
        **vars(entry),
        "group": section.name,
        "number": number,
        "episode": section.numbered(entry.episode),
        "terms": story and ", ".join(story.terms),
        "episode_posts": story and story.size,
        "episode_accounts": story and evidence.episode_accounts.get(story.id),
        "support_posts": entry.support and entry.support.posts,
        "support_accounts": entry.support and entry.support.accounts,
        "first_report": first and first.time,
        "peak": story and story.peak,
    }
