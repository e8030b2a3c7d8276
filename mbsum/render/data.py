"""Formats for programs and spreadsheets: JSON, CSV and data frames."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import fields
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import msgspec
import polars as pl

from mbsum.config import Config
from mbsum.data.summary import Entry, Summary
from mbsum.groups.summaries import Summaries
from mbsum.render import escaping
from mbsum.render.evidence import Backing, Evidence

FORMAT = 1
_UNESCAPED_CONTROLS = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_BYTE_ORDER_MARK = "\ufeff"
_TIME = pl.Datetime("us", "UTC")
_TYPES: dict[str, Any] = {
    **dict.fromkeys(["number", "episode", "copies", "episode_posts", "episode_accounts"], pl.Int64),
    **dict.fromkeys(["time", "first_report", "peak"], _TIME),
    "score": pl.Float64,
}
_COLUMNS = (
    "number",
    *(field.name for field in fields(Entry)),
    *("terms", "episode_posts", "episode_accounts", "first_report", "peak", "why"),
)
_NEGATIVE_ID = re.compile(r"-[\w-]+")


def versions() -> dict[str, str]:
    return {name: version(name) for name in ("mbsum", "numpy", "polars", "scipy")}


def as_json(summary: Summary) -> str:
    return _json(_findings(summary), summary.config)


def groups_as_json(groups: Summaries) -> str:
    """``entries`` and ``episodes`` are as in any summary, each with its ``group``."""
    entries, episodes, accounts = [], [], []
    for name, summary in groups.items():
        found, first = _findings(summary), groups.first_episodes[name]
        entries += [_in_group(entry, name, first) for entry in found.pop("entries")]
        episodes += [{"group": name, **vars(e), "id": first + e.id} for e in found.pop("episodes")]
        accounts.append({"name": name, "first_episode": first, **found})
    entries.sort(key=lambda entry: entry["time"] or datetime.max.replace(tzinfo=UTC))
    posts = groups.posts
    findings = {
        "entries": entries,
        "episodes": episodes,
        "groups": accounts,
        "input": {"posts": len(posts), "skipped": posts.skipped, "fingerprint": posts.fingerprint},
        "notes": groups.notes,
    }
    return _json(findings, groups.config)


def as_frame(summary: Summary) -> pl.DataFrame:
    return _frame(_COLUMNS, _records(summary))


def groups_as_frame(groups: Summaries) -> pl.DataFrame:
    return _frame(("group", *_COLUMNS), _group_records(groups))


def as_csv(summary: Summary) -> str:
    return _csv(_COLUMNS, _records(summary))


def groups_as_csv(groups: Summaries) -> str:
    return _csv(("group", *_COLUMNS), _group_records(groups))


def assignments_csv(result: Summary | Summaries) -> str:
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


def _findings(summary: Summary) -> dict[str, Any]:
    posts, evidence = summary.corpus.posts, Evidence(summary)
    return {
        "entries": [
            {
                **vars(backing.entry),
                "first_report": backing.first_report and backing.first_report.id,
                "related": [post.id for post in backing.related],
                "why": backing.why,
            }
            for backing in evidence.backings
        ],
        "episodes": summary.episodes.items,
        "coverage": evidence.coverage,
        "ranking": summary.scores.details,
        "input": {
            "posts": len(posts),
            "texts": len(summary.corpus.leads),
            "skipped": posts.skipped,
            "fingerprint": posts.fingerprint,
        },
        "notes": summary.notes,
    }


def _json(findings: dict[str, Any], config: Config) -> str:
    document = {"format": FORMAT, **findings, "config": config.to_dict(), "versions": versions()}
    text = json.dumps(msgspec.to_builtins(document), ensure_ascii=False, indent=2)
    return _UNESCAPED_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def _frame(columns: Sequence[str], records: list[dict[str, Any]]) -> pl.DataFrame:
    return pl.DataFrame(records, {name: _TYPES.get(name, pl.String) for name in columns})


def _csv(columns: Sequence[str], records: list[dict[str, Any]]) -> str:
    """For spreadsheets. Without the byte-order mark, Excel garbles all but ASCII."""

    def cell(column: str, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return escaping.one_line(escaping.id_cell(value) if column in ("id", "group") else value)

    rows = [[cell(name, row[name]) for name in columns] for row in msgspec.to_builtins(records)]
    return _BYTE_ORDER_MARK + csv_table(columns, rows)


def _records(summary: Summary) -> list[dict[str, Any]]:
    return list(map(_record, Evidence(summary).backings))


def _group_records(groups: Summaries) -> list[dict[str, Any]]:
    return [
        _in_group(record, name, groups.first_episodes[name])
        for name, summary in groups.items()
        for record in _records(summary)
    ]


def _in_group(entry: dict[str, Any], name: str | None, first_episode: int) -> dict[str, Any]:
    episode = None if entry["episode"] is None else first_episode + entry["episode"]
    return {"group": name, **entry, "episode": episode}


def _record(backing: Backing) -> dict[str, Any]:
    episode, crowd = backing.episode, backing.in_episode
    return {
        "number": backing.number,
        **vars(backing.entry),
        "terms": episode and ", ".join(episode.terms),
        "episode_posts": crowd and crowd.posts,
        "episode_accounts": crowd and crowd.accounts,
        "first_report": backing.first_report and backing.first_report.time,
        "peak": episode and episode.peak,
        "why": backing.why,
    }
