"""The engine for records: from any mix of JSON objects or dicts to batches of text columns."""

import re
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice, repeat
from typing import Any

import polars as pl

from mbsum.inputs.columns.kinds import SAMPLE, Column
from mbsum.inputs.columns.names import recognise
from mbsum.inputs.formats import bluesky, mastodon, notices, scrapers, telegram, twitter
from mbsum.inputs.formats.group_values import MISSING, cell_in
from mbsum.inputs.formats.mapping import Envelope, Record, RecordFormat, Shape, getter
from mbsum.inputs.formats.tables import Layout
from mbsum.inputs.formats.wrappers import unwrap
from mbsum.plugin.source import NoPostsError, Source

_SHAPES = (
    *scrapers.SHAPES,
    *twitter.SHAPES,
    *mastodon.SHAPES,
    *bluesky.SHAPES,
    *telegram.SHAPES,
    *notices.SHAPES,
)
_NAMES = frozenset(shape.name for shape in _SHAPES)
_NESTED = frozenset([list, dict, OrderedDict, defaultdict])
_BATCH = 5_000
_RECORDS_SURVEYED = 1_000
_DEEPEST_ENVELOPE = 100
_DEEPEST_KEY = 3
_SURROGATE = re.compile("[\ud800-\udfff]")


class _Loose(dict[str, Any]):
    """A record of no known format, flattened to be read as a table's row."""


def tabulate(records: Iterable[Any], source: Source, kind: str = "JSON") -> Iterator[pl.DataFrame]:
    """A row for every record, in order, whether or not it is a post."""
    if source.group_by:
        # For the error after a misspelt name, which the first record alone may not have.
        head = list(islice(records := iter(records), _RECORDS_SURVEYED))
        nested = (_flattened(record, "", 2) for record in head if isinstance(record, dict))
        source.keys.update(dict.fromkeys(chain.from_iterable(nested)))
        records = chain(head, records)
    rows = (row for record in records for row in _rows(record, source))
    table_of = _LooseTable(source, kind)
    while pairs := list(islice(rows, _BATCH)):
        batch, groups = zip(*pairs, strict=True)
        places: dict[bool, list[int]] = {False: [], True: []}
        for place, row in enumerate(batch):
            places[isinstance(row, _Loose)].append(place)
        known, loose = ([batch[place] for place in part] for part in places.values())
        parts = [_frame(known, dict.fromkeys(chain.from_iterable(known))), table_of.read(loose)]
        order = pl.Series(places[False] + places[True]).arg_sort()
        table = pl.concat([part for part in parts if part.width], how="diagonal")[order]
        yield table.with_columns(group=_column(list(groups))) if source.group_by else table
    if table_of.refusal and not source.formats:
        raise table_of.refusal


class _LooseTable:
    """Records of no known format. Their layout is kept for as long as their keys stay the same."""

    def __init__(self, source: Source, kind: str) -> None:
        self._source, self._kind = source, kind
        self._layouts: dict[frozenset[str], Layout | None] = {}
        self.refusal: NoPostsError | None = None

    def read(self, records: list[Record]) -> pl.DataFrame:
        if not records:
            return pl.DataFrame()
        keys = list(dict.fromkeys(chain.from_iterable(records)))
        texts = recognise(keys, self._source.columns).get("text", [])
        for key in texts:
            for record in (r for r in records if type(r.get(key)) in (list, bool)):
                record[key] = telegram.joined(record[key]) if type(record[key]) is list else None
        if frozenset(keys) not in self._layouts:
            # Amid a service's own records, others hold posts only if their names say so.
            may_hold_posts = texts or not self._source.formats.keys() - {self._kind, "Accounts"}
            self._layouts[frozenset(keys)] = self._layout(records, keys) if may_hold_posts else None
        if layout := self._layouts[frozenset(keys)]:
            return layout.apply(_frame(records, layout.needed))
        return pl.DataFrame({"skipped": ["not a post"] * len(records)})

    def _layout(self, records: list[Record], keys: list[str]) -> Layout | None:
        sample = records[:: len(records) // SAMPLE + 1]
        columns = [Column(key, _column([row.get(key) for row in sample]).to_list()) for key in keys]
        try:
            return Layout.of(columns, self._source, self._kind)
        except NoPostsError as refusal:
            self.refusal = refusal
            return None


def _rows(
    record: Any, source: Source, outer_name: str = "", group: str | None = None, depth: int = 0
) -> Iterator[tuple[Record, str | None]]:
    """Each row with its group, which may be a field of an envelope, such as a stream's rule."""
    if not (type(record) is dict or isinstance(record, Mapping)) or depth > _DEEPEST_ENVELOPE:
        yield {"skipped": "malformed"}, group
        return
    record = record if isinstance(record, dict) else dict(record)
    if source.group_by and (own := cell_in(record, source.group_by)) is not None:
        group = own
    shape = _shape_of(record)
    if isinstance(shape, RecordFormat):
        name = outer_name or shape.name
        if shape.name and name not in source.formats:
            source.formats[name] = _described(shape)
            source.keys.update(dict.fromkeys(_flattened(record, "", 2)))
        row = shape.row(record)
        for field, path in source.columns.items():
            if shape.name and (value := getter(path)(record)) is not None:
                row[field], source.formats[name][field], source.keys[path] = value, path, None
        yield row, group
        return
    if isinstance(shape, Envelope):
        contents, outer_name = list(shape.contents(record)), outer_name or shape.name
    elif _NESTED.isdisjoint(map(type, record.values())) and not _is_error(record, source):
        yield _Loose(zip(_names(tuple(record)), record.values(), strict=True)), group
        return
    elif (inside := unwrap(record, source.columns, _is_known)) is not None:
        contents = inside
    elif _is_error(record, source):
        contents = []
    else:
        yield _Loose(_flattened(record, "", _DEEPEST_KEY)), group
        return
    if not contents:
        yield {"skipped": "not a post"}, group
    for inner in contents:
        yield from _rows(inner, source, outer_name, group, depth + 1)


def _shape_of(record: Record) -> Shape | None:
    for shape in _shapes(tuple(record)):
        if shape.matches(record):
            return shape
    return None


def _is_error(record: Record, source: Source) -> bool:
    return "text" not in record and notices.is_error(record, not _NAMES.isdisjoint(source.formats))


@lru_cache(1024)
def _names(keys: tuple[Any, ...]) -> list[str]:
    return list(map(str, keys))


def _is_known(record: Record) -> bool:
    shape = _shape_of(record)
    return isinstance(shape, Envelope) or bool(shape and shape.name)


@lru_cache(1024)
def _shapes(keys: tuple[str, ...]) -> list[Shape]:
    return [shape for shape in _SHAPES if shape.may_match(keys)]


def _described(format: RecordFormat) -> dict[str, str]:
    """A path speaks for itself, and a function is named for what it reads."""
    return {
        field: place if isinstance(place, str) else place.__name__.replace("_", " ").strip()
        for field, place in format.fields.items()
    }


def _flattened(record: Record, prefix: str, levels: int) -> Record:
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict) and levels > 1:
            flat.update(_flattened(value, f"{prefix}{key}.", levels - 1))
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def _frame(rows: list[Record], keys: Iterable[str]) -> pl.DataFrame:
    return pl.DataFrame({key: _column(list(map(dict.get, rows, repeat(key)))) for key in keys})


def _column(values: list[Any]) -> pl.Series:
    types = set(map(type, values)) - {type(None)}
    texts = values
    if not types <= {str}:
        texts = [value if value is None or type(value) is str else _text(value) for value in values]
    try:
        return pl.Series(texts, dtype=pl.String)
    except (UnicodeEncodeError, TypeError):
        # JSON can hold half of an emoji, where an exporter cut a post short.
        mended = [text and _SURROGATE.sub("\ufffd", text) for text in texts]
        return pl.Series(mended, dtype=pl.String)


def _text(value: Any) -> str | None:
    if type(value) is int:
        return str(value)
    text = None if isinstance(value, list | dict) else str(value)
    return None if text in MISSING else text
