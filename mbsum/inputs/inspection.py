"""The account of one reading, for people and for programs."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
import polars as pl

from mbsum.core.posts import Posts
from mbsum.core.text.escaping import cell, one_line
from mbsum.core.text.languages import languages_of
from mbsum.inputs.columns.names import FIELDS
from mbsum.inputs.merging import DUPLICATE, EARLIER_VERSION
from mbsum.plugin.source import Source

_MOST_LISTED = 8
_MOST_IDENTIFIED = 10_000


@dataclass(frozen=True, eq=False)
class Inspection:
    """It quotes no post, so it can be shared in a bug report."""

    posts: Posts = field(repr=False)
    _sources: Sequence[Source] = field(repr=False)
    _ledger: pl.DataFrame = field(repr=False)
    timezone: str

    @cached_property
    def records(self) -> pl.DataFrame:
        """A row a record: ``file``, ``record`` (its number there), ``id``, ``outcome``, ``reason``.

        The outcome is ``kept``, ``merged`` or ``skipped``.
        """
        reason = pl.col("reason")
        names = pl.Series([source.name for source in self._sources], dtype=pl.String)
        return self._ledger.select(
            file=names.gather(self._ledger["file"]),
            record=pl.int_range(1, pl.len() + 1).over("file"),
            id="id",
            outcome=pl.when(reason.is_null())
            .then(pl.lit("kept"))
            .when(reason.is_in([DUPLICATE, EARLIER_VERSION]))
            .then(pl.lit("merged"))
            .otherwise(pl.lit("skipped")),
            reason=reason,
        )

    @cached_property
    def _languages(self) -> dict[str, int]:
        """Labels are counted. Of very many posts without one, a sample stands for the rest."""
        posts = self.posts.frame.select("text", "lang")
        unlabelled = posts.filter(pl.col("lang").is_null())
        step = unlabelled.height // _MOST_IDENTIFIED + 1
        sampled = languages_of(unlabelled.gather_every(step))
        spread = sampled.gather(pl.int_range(unlabelled.height, eager=True) // step)
        return _counts(pl.concat([languages_of(posts.drop_nulls("lang")), spread]))

    def to_dict(self) -> dict[str, Any]:
        sizes = _counts(self._ledger["file"])
        times = self.posts["time"].drop_nulls()
        files = [
            {
                "name": source.name,
                "records": sizes.get(file, 0),
                "formats": {
                    name: {key: fields[key] for key in FIELDS if key in fields and key != "date"}
                    for name, fields in source.formats.items()
                },
            }
            for file, source in enumerate(self._sources)
        ]
        return {
            "files": files,
            "records": self._ledger.height,
            "kept": len(self.posts),
            **{
                outcome: _counts(self.records.filter(outcome=outcome)["reason"])
                for outcome in ("merged", "skipped")
            },
            "first": times[0] if len(times) else None,
            "last": times[-1] if len(times) else None,
            "undated": len(self.posts) - len(times),
            "timezone": self.timezone,
            "zones": _counts(self._ledger.filter(pl.col("reason").is_null())["zone"]),
            "languages": self._languages,
            "languages_guessed": self.posts["lang"].null_count(),
            "notes": list(self.posts.notes),
        }

    def to_json(self) -> str:
        return json.dumps(msgspec.to_builtins(self.to_dict()), indent=2) + "\n"

    def records_csv(self) -> str:
        """`records`, safe to open in a spreadsheet."""
        inert = pl.col(pl.String).map_elements(lambda text: cell(one_line(text)), pl.String)
        return self.records.with_columns(inert).write_csv()

    def __str__(self) -> str:
        facts = self.to_dict()
        lines = [*_formats(facts["files"]), *_fates(facts), ("", ""), *_coverage(facts)]
        table = (f"{label:<18}{one_line(value)}".rstrip() for label, value in lines)
        notes = ["", *map(one_line, facts["notes"])] if facts["notes"] else []
        return "\n".join([*table, *notes]) + "\n"


def _counts(values: pl.Series) -> dict[Any, int]:
    """Commonest first."""
    counted = values.drop_nulls().value_counts().iter_rows()
    return dict(sorted(counted, key=lambda pair: (-pair[1], pair[0])))


def _listed(items: Sequence[str]) -> str:
    more = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def _formats(files: list[dict[str, Any]]) -> list[tuple[str, str]]:
    """Files that were read alike are shown together."""
    groups: dict[tuple[str, tuple[tuple[str, str], ...]], list[str]] = {}
    for file in files:
        for name, fields in (file["formats"] or {"none found": {}}).items():
            groups.setdefault((name, tuple(fields.items())), []).append(file["name"])
    lines = []
    for (name, fields), names in groups.items():
        others = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
        lines += [("File", names[0] + others), ("Format", name)]
        lines += [*((f"  {key}", place) for key, place in fields), ("", "")]
    return lines


def _fates(facts: Mapping[str, Any]) -> list[tuple[str, str]]:
    return [
        ("Records", f"{facts['records']:,}"),
        ("  kept", f"{facts['kept']:,}"),
        *(
            (f"  {outcome}", f"{count:,} {reason}")
            for outcome in ("merged", "skipped")
            for reason, count in facts[outcome].items()
        ),
    ]


def _coverage(facts: Mapping[str, Any]) -> list[tuple[str, str]]:
    zone = ZoneInfo(facts["timezone"])
    dates = "none; if the file has them, name their column with --column time=NAME"
    if facts["first"]:
        first, last = (
            f"{facts[end].astimezone(zone):%Y-%m-%d %H:%M:%S}" for end in ("first", "last")
        )
        undated = f", and {facts['undated']:,} undated" if facts["undated"] else ""
        dates = f"{first} to {last} {zone}{undated}"
    zones = [
        f"{count:,} {f'assumed to be {zone} (see --timezone)' if basis == 'assumed' else basis}"
        for basis, count in facts["zones"].items()
    ]
    languages = _listed([f"{code} {count:,}" for code, count in facts["languages"].items()])
    if guessed := facts["languages_guessed"]:
        languages += f" ({guessed:,} guessed from the text)"
    lines = [("Dates", dates), ("Time zone", ", ".join(zones)), ("Languages", languages)]
    return [line for line in lines if line[1] and facts["kept"]]
