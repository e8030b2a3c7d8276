"""Many JSON records decoded in one call, which is several times quicker than one at a time."""

import gc
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, TypeAlias, TypedDict

import msgspec
import polars as pl

from mbsum.inputs.formats.mapping import RecordFormat, Shape
from mbsum.inputs.formats.paths import Batch, Record, routes
from mbsum.inputs.formats.shapes import Catalogue, catalogue

_FIRST_KEY = re.compile(rb'[\s,;\[\]]*(\{\s*"[^"]*")')
_ENDS_RECORD = re.compile(rb"\}\s*(,?)\s*\Z")
_WIDEST_GAP = 100
_TRIES = 3
_LARGE_RECORD = 700
"""In bytes. Of a larger one, most is not needed."""

_Keys: TypeAlias = dict[str, "_Keys | None"]
"""The keys that are needed of an object, each with its own, or with None if all of it is."""


class BlockDecoder:
    """Once a file's format is known, it passes over what that format does not read."""

    def __init__(self, formats: Collection[Shape]) -> None:
        """Records of any but these formats keep all their keys."""
        self._formats, self._known = formats, catalogue()
        self._format: RecordFormat | None = None

    def decode(self, data: bytes, start: int) -> tuple[list[Record], int]:
        """The records from here to the last that begins as they do, and where they end.

        If they are not all sound, there are none. A cut inside a record is unsound too.
        """
        if not (first := _FIRST_KEY.match(data, start)):
            return [], start
        cut, tries = len(data), _TRIES
        while tries and (cut := data.rfind(first[1], first.end(), cut)) > 0:
            if gap := _ENDS_RECORD.search(data, max(cut - _WIDEST_GAP, start), cut):
                text = memoryview(data)[first.start(1) : gap.start() + 1]
                with suppress(ValueError, RecursionError, msgspec.DecodeError):
                    return self._records(text, is_list=bool(gap[1])), gap.start() + 1
                tries -= 1
        return [], start

    def _records(self, text: memoryview, is_list: bool) -> list[Record]:
        whole = b"".join([b"[", text, b"]"]) if is_list else text

        def decoded(kind: Any) -> list[Any]:
            if is_list:
                return msgspec.json.decode(whole, type=list[kind])
            return msgspec.json.Decoder(kind).decode_lines(whole)

        if (format := self._format) is None:
            records = decoded(Record)
            if self._formats and len(text) > _LARGE_RECORD * len(records):
                commonest = Counter(self._known.shapes_of(Batch(records))).most_common(1)[0][0]
                if isinstance(commonest, RecordFormat) and commonest in self._formats:
                    self._format = commonest
            return records
        records = decoded(_pruned(format, self._known))
        if others := _not_of(format, Batch(records), self._known):
            spans = decoded(msgspec.Raw)
            for row in others:
                records[row] = msgspec.json.decode(spans[row])
            self._format = format if 2 * len(others) < len(records) else None
        return records


def uncollected(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Each is made with Python's search for cycles off. JSON has none, yet it takes a quarter."""
    while True:
        was_on = gc.isenabled()
        try:
            if was_on:
                gc.disable()
            batch = next(batches, None)
        finally:
            if was_on:
                gc.enable()
        if batch is None:
            return
        yield batch


def _not_of(format: RecordFormat, records: Batch, known: Catalogue) -> list[int]:
    """The rows that need all their keys. An original that was left empty may have had some."""
    shapes = known.shapes_of(records)
    originals = (format.repost and records.at(format.repost)) or shapes
    pairs = enumerate(zip(shapes, originals, strict=True))
    return [row for row, (shape, original) in pairs if shape is not format or original == {}]


@cache
def _pruned(format: RecordFormat, known: Catalogue) -> Any:
    """A type for msgspec, with the keys that tell this format from others, and those it reads."""
    keys: _Keys = {}
    needed = [route for paths in format.paths() for route, _ in routes(paths)]
    if isinstance(format.repost, str):
        needed += [[*outer, *inner] for outer, _ in routes(format.repost) for inner in needed]
    elif format.repost:
        needed += [route for paths in format.repost.paths for route, _ in routes(paths)]
    for route in needed:
        _add(keys, route, None)
    for shape in known.shapes[: known.shapes.index(format) + 1]:
        for route, _ in (route for sign in shape.signs for route in routes(sign)):
            _add(keys, route, {})  # Of an object that is a sign, it only matters that it is there.
    return _typed(keys)


def _add(keys: _Keys, route: list[str], end: _Keys | None) -> None:
    key, *rest = route
    if not rest and end is None:
        keys[key] = None
    elif (inner := keys.setdefault(key, {})) is not None and rest:
        _add(inner, rest, end)


def _typed(keys: _Keys) -> Any:
    others = str | int | float | bool | list[Any] | None
    types = {key: Any if inner is None else _typed(inner) | others for key, inner in keys.items()}
    return TypedDict("Pruned", types, total=False)  # type: ignore[operator]
