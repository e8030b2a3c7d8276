"""The language in which formats are described.

A *path* is dotted keys and list positions, with ``|`` between alternatives of which the first that
is filled counts: ``extended_tweet.full_text | text``. With ``=``, only that value counts:
``visibility=direct``. Where a path cannot say it, a function does.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, TypeAlias

import polars as pl

from mbsum.core.posts import COUNTS

Record: TypeAlias = dict[str, Any]
Getter: TypeAlias = Callable[[Record], Any]

ACCOUNT = "account"
"""Why a record that describes an account is skipped. It still lends its handle to posts."""
RESTORED = "restored"
"""The verdict of a notice that lifts an earlier one."""
HIDING_LABELS = {
    **dict.fromkeys(["!hide", "!takedown", "!suspend"], "withheld"),
    "!no-unauthenticated": "opted out",
}
"""Bluesky's labels that keep a post from a reader who is not logged in."""


@cache
def getter(paths: str) -> Getter:
    choices = (path.strip().partition("=") for path in paths.split("|"))
    routes = [(*_steps(path), wanted) for path, _, wanted in choices]

    def get(record: Record) -> Any:
        for first, route, wanted in routes:
            if (value := record.get(first)) is None:
                continue
            for key in route:
                if isinstance(value, dict):
                    value = value.get(key)
                elif isinstance(value, list) and key.isdecimal() and int(key) < len(value):
                    value = value[int(key)]
                else:
                    break
            else:
                if value is not None and value != "" and (not wanted or str(value) == wanted):
                    return value
        return None

    def get_key(record: Record) -> Any:
        value = record.get(paths)
        return None if value == "" else value

    def get_inner_key(record: Record) -> Any:
        holder = record.get(outer)
        value = holder.get(inner) if isinstance(holder, dict) else None
        return None if value == "" else value

    # The two commonest kinds of path are read for every field of every record.
    outer, _, inner = paths.partition(".")
    if outer.isidentifier() and inner.isidentifier():
        return get_inner_key
    return get_key if paths.isidentifier() else get


def _steps(path: str) -> tuple[str, list[str]]:
    first, *rest = path.split(".")
    return first, rest


def items(record: Record, path: str) -> list[Record]:
    """The objects of the list at this path, if there is one."""
    found = getter(path)(record)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


@dataclass(frozen=True, eq=False)
class Shape:
    name: str
    telltale: str
    """Paths joined by ``&``, all of which a record of this shape has filled."""

    @cached_property
    def _signs(self) -> list[Getter]:
        return [getter(paths) for paths in self.telltale.split("&")]

    def may_match(self, keys: Iterable[str]) -> bool:
        """By the top-level keys alone, which many records share."""
        return all(
            any(re.split(r"[.=]", path.strip())[0] in keys for path in paths.split("|"))
            for paths in self.telltale.split("&")
        )

    def matches(self, record: Record) -> bool:
        for sign in self._signs:  # noqa: SIM110 (twice as fast, and run for every record)
            if sign(record) is None:
                return False
        return True


@dataclass(frozen=True, eq=False)
class Envelope(Shape):
    """A record that holds others, such as a page of results. A blank name leaves theirs to show."""

    contents: Callable[[Record], Iterable[Any]]


@dataclass(frozen=True, eq=False)
class RecordFormat(Shape):
    """A nested record that is one post, or one notice."""

    fields: Mapping[str, str | Getter]
    """Beside those of `Posts`, the fields that `mbsum.inputs.cleaning` lists."""
    skip: Mapping[str, str | Getter] = field(default_factory=dict)
    """Reasons to leave the record out, each with what is true when it applies."""
    repost: str | Getter | None = None
    """Where a repost carries its original, which has this format too."""
    closes: Getter | None = None
    """Gives the reason, if there is one, to leave out every post of the record's account."""

    @cached_property
    def _getters(self) -> list[tuple[str, Getter]]:
        return [(name, _compiled(place)) for name, place in self.fields.items()]

    @cached_property
    def _tests(self) -> list[tuple[str, Getter]]:
        return [(reason, _compiled(test)) for reason, test in self.skip.items()]

    def row(self, record: Record) -> Record:
        row = self._own_row(record)
        embedded = self.repost and _compiled(self.repost)(record)
        if isinstance(embedded, dict) and embedded:
            original = self._own_row(embedded)
            row.update({count: original.get(count) for count in COUNTS})
            row["repost_of"], row["original_author"] = original["id"], original["author"]
            for name in ("account", "version_of", "version"):
                row[f"original_{name}"] = original.get(name)
            row["replaces"] = original.get("replaces")
            row["skipped"] = row["skipped"] or original["skipped"]
            # A repost's own text is cut or empty, whatever its flags say.
            if original["text"] and original["author"]:
                row["text"] = f"RT @{original['author']}: {original['text']}"
            elif original["text"]:
                credit, colon, _ = str(row["text"]).partition(": ")
                prefix = credit + colon if credit.startswith("RT @") and colon else ""
                row["text"] = f"{prefix}{original['text']}"
        return row

    def _own_row(self, record: Record) -> Record:
        row = {name: get(record) for name, get in self._getters}
        row["skipped"] = None
        for reason, applies in self._tests:
            if applies(record):
                row["skipped"] = reason
                break
        if self.closes and (verdict := self.closes(record)):
            row["closes"], row["verdict"] = row["account"], verdict
            row["skipped"] = row["skipped"] or verdict
        return row


def notice(telltale: str, reason: str = "not a post", **fields: str | Getter) -> RecordFormat:
    """A record that streams and scrapers mix in among the posts."""
    return RecordFormat("", telltale, fields, {reason: always})


def verdict_if(paths: str, reason: str) -> Getter:
    applies = getter(paths)
    return lambda record: reason if applies(record) else None


def always(_: Record) -> bool:
    return True


def _compiled(place: str | Getter) -> Getter:
    return getter(place) if isinstance(place, str) else place


@dataclass(frozen=True, eq=False)
class TableFormat:
    """A flat table, as far as it departs from the usual column names."""

    name: str
    telltale: str
    """Columns, separated by spaces, that such a table always has."""
    fields: Mapping[str, str | pl.Expr | None] = field(default_factory=dict)
    """A column, an expression, or None where the usual name means something else. One whose
    columns are missing gives way to the usual names."""
