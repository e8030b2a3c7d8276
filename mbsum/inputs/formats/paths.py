"""Places in nested records, read from one record or from a whole batch at once.

A *path* is dotted keys and list positions, with ``|`` between alternatives of which the first that
is filled counts: ``extended_tweet.full_text | text``. With ``=``, only that value counts:
``visibility=direct``. Where a path cannot say it, a function of paths does: see `reads`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import repeat
from types import NoneType
from typing import Any, TypeAlias

Record: TypeAlias = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Derived:
    paths: tuple[str, ...]
    function: Callable[..., Any]


Place: TypeAlias = str | Derived


def reads(*paths: str) -> Callable[[Callable[..., Any]], Derived]:
    """Makes a place of a function, which is given the value at each path, or None."""
    return lambda function: Derived(paths, function)


@cache
def routes(paths: str) -> list[tuple[list[str], str]]:
    """The keys of each alternative, and the value that it asks for, if any."""
    choices = (path.strip().partition("=") for path in paths.split("|"))
    return [(path.split("."), wanted) for path, _, wanted in choices]


def value_at(record: Record, paths: str) -> Any:
    for keys, wanted in routes(paths):
        if keys[0] in record:
            value: Any = record
            for key in keys:
                value = value.get(key) if isinstance(value, dict) else _item(value, key)
            if value is not None and _counts(value, wanted):
                return value
    return None


def items(record: Record, paths: str) -> list[Record]:
    """The objects of the list at this path, if there is one."""
    return objects_in(value_at(record, paths))


def objects_in(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _item(value: Any, key: str) -> Any:
    is_there = isinstance(value, list) and key.isdecimal() and int(key) < len(value)
    return value[int(key)] if is_there else None


def _counts(value: Any, wanted: str) -> bool:
    return str(value) == wanted if wanted else not isinstance(value, str) or value != ""


class Batch:
    """Records, or what each has under one key. A key that none of them has costs nothing."""

    def __init__(self, values: list[Any]) -> None:
        self.values = values
        self.types = set(map(type, values))
        self._under: dict[str, Batch | None] = {}
        self._at: dict[Place, list[Any] | None] = {}

    @cached_property
    def _objects(self) -> list[Record]:
        if self.types == {dict}:
            return self.values
        nothing: Record = {}
        return [value if isinstance(value, dict) else nothing for value in self.values]

    @cached_property
    def keys(self) -> frozenset[str]:
        has_objects = any(issubclass(kind, dict) for kind in self.types)
        return frozenset().union(*self._objects) if has_objects else frozenset()

    def at(self, place: Place) -> list[Any] | None:
        """A value for each record, in a list that must not be changed, or None if all are blank."""
        if place not in self._at:
            self._at[place] = self._first(place) if isinstance(place, str) else self._derive(place)
        return self._at[place]

    def _derive(self, place: Derived) -> list[Any] | None:
        given = [self.at(paths) for paths in place.paths]
        if any(given):
            return list(map(place.function, *(values or repeat(None) for values in given)))
        constant = place.function(*given)
        return None if constant is None else [constant] * len(self.values)

    def _first(self, paths: str) -> list[Any] | None:
        found: list[Any] | None = None
        for keys, wanted in routes(paths):
            inner: Batch | None = self
            for key in keys:
                inner = inner and inner._step(key)
            if inner and (values := inner._filled(wanted)):
                if found:
                    values = [b if a is None else a for a, b in zip(found, values, strict=True)]
                if values is inner.values and NoneType not in inner.types:
                    return values
                found = values
        return found

    def _step(self, key: str) -> "Batch | None":
        if key not in self._under:
            if key == "0" and self.types == {list} and all(self.values):
                values = [items[0] for items in self.values]
            elif key.isdecimal() and any(issubclass(kind, list) for kind in self.types):
                values = [v.get(key) if isinstance(v, dict) else _item(v, key) for v in self.values]
            elif key in self.keys:
                values = list(map(dict.get, self._objects, repeat(key)))
            else:
                return None
            inner = Batch(values)
            self._under[key] = None if inner.types == {NoneType} else inner
        return self._under[key]

    def _filled(self, wanted: str) -> list[Any] | None:
        if self.types <= {str, NoneType} and wanted not in self.values:
            return None if wanted else self.values
        if not wanted and str not in self.types:
            return self.values
        return [value if _counts(value, wanted) else None for value in self.values]
