"""The language in which formats are described, with the paths of `mbsum.inputs.formats.paths`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import polars as pl

from mbsum.core.posts import COUNTS
from mbsum.inputs.formats.paths import Batch, Derived, Place, Record, reads, routes

Columns: TypeAlias = dict[str, list[Any]]

ACCOUNT = "account"
"""Why a record that describes an account is skipped. It still lends its handle to posts."""
RESTORED = "restored"
"""The verdict of a notice that lifts an earlier one."""
HIDING_LABELS = {
    **dict.fromkeys(["!hide", "!takedown", "!suspend"], "withheld"),
    "!no-unauthenticated": "opted out",
}
"""Bluesky's labels that keep a post from a reader who is not logged in."""
# The fields that a repost takes from its original.
_FROM_ORIGINAL = {
    **{name: name for name in (*COUNTS, "replaces")},
    **{f"original_{name}": name for name in ("author", "account", "version_of", "version")},
    "repost_of": "id",
}


@dataclass(frozen=True, eq=False)
class Shape:
    name: str
    telltale: str
    """Paths joined by ``&``, all of which a record of this shape has filled."""

    @cached_property
    def signs(self) -> list[str]:
        return self.telltale.split("&")

    def may_match(self, keys: Collection[str]) -> bool:
        """By the top-level keys alone, which many records share."""
        return all(any(route[0] in keys for route, _ in routes(sign)) for sign in self.signs)


@dataclass(frozen=True, eq=False)
class Envelope(Shape):
    """A record that holds others, such as a page of results. A blank name leaves theirs to show."""

    contents: Callable[[Record], Iterable[Any]]


@dataclass(frozen=True, eq=False)
class RecordFormat(Shape):
    """A nested record that is one post, or one notice."""

    fields: Mapping[str, Place]
    """Beside those of `Posts`, the fields that `mbsum.inputs.cleaning` lists."""
    skip: Mapping[str, Place] = field(default_factory=dict)
    """Reasons to leave the record out, each with what is true when it applies."""
    repost: Place | None = None
    """Where a repost carries its original, which has this format too."""
    closes: Place | None = None
    """Gives the reason, if there is one, to leave out every post of the record's account."""

    def paths(self) -> Iterator[str]:
        """All that are read of a post, other than to find its original."""
        for place in filter(None, [*self.fields.values(), *self.skip.values(), self.closes]):
            yield from [place] if isinstance(place, str) else place.paths

    def columns(self, records: Batch) -> Columns:
        """The fields that any of these records has, and ``skipped``."""
        columns = self._own_columns(records)
        embedded = (records.at(self.repost) if self.repost else None) or []
        rows = [row for row, post in enumerate(embedded) if isinstance(post, dict) and post]
        if not rows:
            return columns
        originals = self._own_columns(Batch([embedded[row] for row in rows]))
        blanks = [None] * len(records.values)

        def of_originals(name: str) -> list[Any]:
            return originals.get(name, blanks)

        def of_reposts(name: str) -> Iterator[Any]:
            return map(columns.get(name, blanks).__getitem__, rows)

        changes: dict[str, Iterable[Any]] = {
            name: of_originals(origin)
            for name, origin in _FROM_ORIGINAL.items()
            if name in columns or origin in originals
        }
        changes["skipped"] = map(_either, of_reposts("skipped"), of_originals("skipped"))
        changes["text"] = map(_repost, of_reposts("text"), *map(of_originals, ("author", "text")))
        for name, values in changes.items():
            column = columns[name] = columns.get(name, blanks).copy()
            for row, value in zip(rows, values, strict=False):
                column[row] = value
        return columns

    def _own_columns(self, records: Batch) -> Columns:
        columns = {name: found for name, at in self.fields.items() if (found := records.at(at))}
        skipped: list[Any] = [None] * len(records.values)
        for reason, test in self.skip.items():
            if (applies := records.at(test)) and any(applies):
                skipped = list(map(_either, skipped, (reason if a else None for a in applies)))
        if self.closes and (verdicts := records.at(self.closes)) and any(verdicts):
            accounts = zip(columns.get("account") or [None] * len(verdicts), verdicts, strict=True)
            columns["closes"] = [account if verdict else None for account, verdict in accounts]
            columns["verdict"], skipped = verdicts, list(map(_either, skipped, verdicts))
        return columns | {"skipped": skipped}


def _either(first: Any, second: Any) -> Any:
    return first or second


def _repost(own_text: Any, author: Any, text: Any) -> Any:
    """A repost's own text is cut or empty, whatever its flags say."""
    if not text:
        return own_text
    if author:
        return f"RT @{author}: {text}"
    credit, colon, _ = str(own_text).partition(": ")
    return f"{credit}{colon}{text}" if credit.startswith("RT @") and colon else str(text)


def notice(telltale: str, reason: str = "not a post", **fields: Place) -> RecordFormat:
    """A record that streams and scrapers mix in among the posts."""
    return RecordFormat("", telltale, fields, {reason: always})


def verdict_if(paths: str, reason: str) -> Derived:
    return Derived((paths,), lambda applies: reason if applies else None)


@reads()
def always() -> str:
    return "yes"


@dataclass(frozen=True, eq=False)
class TableFormat:
    """A flat table, as far as it departs from the usual column names."""

    name: str
    telltale: str
    """Columns, separated by spaces, that such a table always has."""
    fields: Mapping[str, str | pl.Expr | None] = field(default_factory=dict)
    """A column, an expression, or None where the usual name means something else. One whose
    columns are missing gives way to the usual names."""
