"""From any mix of pages, wrappers and posts to single records, each with its format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from mbsum.inputs.formats import notices
from mbsum.inputs.formats.group_values import cell_in
from mbsum.inputs.formats.mapping import Envelope, RecordFormat, Shape, notice
from mbsum.inputs.formats.paths import Batch, Record
from mbsum.inputs.formats.shapes import Catalogue, catalogue
from mbsum.inputs.formats.wrappers import have_own_text, unwrap
from mbsum.plugin.source import Source

_DEEPEST_ENVELOPE = 100
_DEEPEST_KEY = 3
_FEWEST_AT_ONCE = 20


class Known(NamedTuple):
    format: RecordFormat
    name: str
    """The format's own, or that of the envelope that the record came in."""


_MALFORMED, _NO_POST = Known(notice("", "malformed"), ""), Known(notice(""), "")


@dataclass(eq=False)
class Unpacked:
    """Three lists with an item for each record, in order."""

    source: Source
    records: list[Record] = field(default_factory=list)
    formats: list[Known | None] = field(default_factory=list)
    """None for a record of no known format, which is flattened to be read as a table's row."""
    groups: list[str | None] = field(default_factory=list)
    """A group may be a field of an envelope, such as a stream's rule."""
    known: Catalogue = field(default_factory=catalogue)

    def take(self, count: int) -> "Unpacked":
        """Removes the first records, and gives them."""
        taken = Unpacked(
            self.source, self.records[:count], self.formats[:count], self.groups[:count]
        )
        del self.records[:count], self.formats[:count], self.groups[:count]
        return taken

    def add(
        self, values: list[Any], name: str = "", group: str | None = None, depth: int = 0
    ) -> None:
        if depth > _DEEPEST_ENVELOPE:
            values = [None] * len(values)
        if len(values) < _FEWEST_AT_ONCE or (batch := Batch(values)).types != {dict}:
            for value in values:
                if isinstance(value, dict | Mapping):
                    record = value if isinstance(value, dict) else dict(value)
                    self._add_one(record, self.known.shape_of(record), name, group, depth)
                else:
                    self._append({}, _MALFORMED, group)
            return
        shapes = self.known.shapes_of(batch)
        first, is_even = shapes[0], len(set(shapes)) == 1
        if is_even and isinstance(first, RecordFormat):
            self.records += values
            self.formats += [self._met(first, name, values[0])] * len(values)
        elif is_even and first is None and (rows := self._as_rows(batch)):
            self.records += rows
            self.formats += [None] * len(values)
        else:
            for record, shape in zip(values, shapes, strict=True):
                self._add_one(record, shape, name, group, depth)
            return
        if self.source.group_by:
            self.groups += [self._group_of(record, group) for record in values]
        else:
            self.groups += [group] * len(values)

    def _add_one(
        self, record: Record, shape: Shape | None, name: str, group: str | None, depth: int
    ) -> None:
        group = self._group_of(record, group)
        if isinstance(shape, RecordFormat):
            return self._append(record, self._met(shape, name, record), group)
        if isinstance(shape, Envelope):
            contents, name = list(shape.contents(record)), name or shape.name
        elif (inside := unwrap(record, self.source.columns, self._is_known)) is not None:
            contents = inside
        elif self._is_error(record):
            contents = []
        else:
            return self._append(flattened(record, _DEEPEST_KEY), None, group)
        if not contents:
            self._append({}, _NO_POST, group)
        return self.add(contents, name, group, depth + 1)

    def _append(self, record: Record, known: Known | None, group: str | None) -> None:
        self.records.append(record)
        self.formats.append(known)
        self.groups.append(group)

    def _group_of(self, record: Record, outer: str | None) -> str | None:
        own = cell_in(record, self.source.group_by) if self.source.group_by else None
        return outer if own is None else own

    def _met(self, format: RecordFormat, name: str, record: Record) -> Known:
        name = name or format.name
        if format.name and name not in self.source.formats:
            self.source.formats[name] = _described(format)
            self.source.keys.update(dict.fromkeys(flattened(record, 2)))
        return Known(format, name)

    def _as_rows(self, batch: Batch) -> list[Record] | None:
        """Records of no known format, flattened, unless one may be a wrapper or an error."""
        records = batch.values
        types = set(map(type, chain.from_iterable(map(dict.values, records))))
        is_flat = not any(issubclass(kind, dict) for kind in types)
        is_nested = not is_flat or any(issubclass(kind, list) for kind in types)
        if is_nested and not have_own_text(batch, self.source.columns):
            return None
        if any(self._is_error(record) for record in records if "text" not in record):
            return None
        if is_flat and all(type(key) is str for key in batch.keys):
            return records
        return [flattened(record, _DEEPEST_KEY) for record in records]

    def _is_error(self, record: Record) -> bool:
        if "text" in record:
            return False
        return notices.is_error(record, not self.known.names.isdisjoint(self.source.formats))

    def _is_known(self, record: Record) -> bool:
        shape = self.known.shape_of(record)
        return isinstance(shape, Envelope) or bool(shape and shape.name)


def flattened(record: Record, levels: int, prefix: str = "") -> Record:
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict) and levels > 1:
            flat.update(flattened(value, levels - 1, f"{prefix}{key}."))
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def _described(format: RecordFormat) -> dict[str, str]:
    """A path speaks for itself, and a function is named for what it reads."""
    return {
        field: at if isinstance(at, str) else at.function.__name__.replace("_", " ").strip()
        for field, at in format.fields.items()
    }
