"""The engine for records: from any mix of JSON objects or dicts to batches of text columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, repeat
from types import NoneType
from typing import Any

import polars as pl

from mbsum.inputs.columns.kinds import SAMPLE, Column
from mbsum.inputs.columns.names import recognise
from mbsum.inputs.formats.batches import in_batches
from mbsum.inputs.formats.group_values import MISSING
from mbsum.inputs.formats.paths import Batch, Record
from mbsum.inputs.formats.tables import Layout
from mbsum.inputs.formats.unpacking import Known, Unpacked, flattened
from mbsum.inputs.values.markup import joined
from mbsum.plugin.source import NoPostsError, Source

_TABLE = 5_000
"""Records of no known format are read as tables of this many, wherever a block ends."""
_BLOCK = 1_000
_RECORDS_SURVEYED = 1_000
_SURROGATE = re.compile("[\ud800-\udfff]")


def tabulate(records: Iterable[Any], source: Source, kind: str = "JSON") -> Iterator[pl.DataFrame]:
    """A row for every record, in order, whether or not it is a post."""
    records = iter(records)
    return tabulate_blocks(iter(lambda: list(islice(records, _BLOCK)), []), source, kind)


def tabulate_blocks(
    blocks: Iterable[list[Any]], source: Source, kind: str = "JSON"
) -> Iterator[pl.DataFrame]:
    tables = _Tables(source, kind)
    yield from in_batches(map(tables.of, _unpacked(blocks, source)))
    if tables.refusal and not source.formats:
        raise tables.refusal


def _unpacked(blocks: Iterable[list[Any]], source: Source) -> Iterator[Unpacked]:
    waiting, taken = Unpacked(source), 0
    # For the error after a misspelt name, which the first record alone may not have.
    to_survey = _RECORDS_SURVEYED if source.group_by else 0
    for block in blocks:
        for record in block[:to_survey]:
            source.keys.update(dict.fromkeys(flattened(record, 2) if type(record) is dict else ()))
        to_survey = max(to_survey - len(block), 0)
        waiting.add(block)
        while len(waiting.records) >= (wanted := _TABLE - taken % _TABLE):
            taken += wanted
            yield waiting.take(wanted)
        # A service's records can be large, and need not wait for others.
        if len(waiting.records) >= _BLOCK and None not in waiting.formats:
            taken += len(waiting.records)
            yield waiting.take(len(waiting.records))
    if waiting.records:
        yield waiting


class _Tables:
    """For records of no known format, a layout is kept for as long as their keys stay the same."""

    def __init__(self, source: Source, kind: str) -> None:
        self._source, self._kind = source, kind
        self._layouts: dict[frozenset[str], Layout | None] = {}
        self.refusal: NoPostsError | None = None

    def of(self, unpacked: Unpacked) -> pl.DataFrame:
        records, formats = unpacked.records, unpacked.formats
        if formats.count(formats[0]) == len(formats):
            table = self._read(records, formats[0])
        else:
            rows: dict[Known | None, list[int]] = defaultdict(list)
            for row, known in enumerate(formats):
                rows[known].append(row)
            parts = [self._read([records[row] for row in rows[known]], known) for known in rows]
            order = pl.Series(list(chain.from_iterable(rows.values()))).arg_sort()
            table = pl.concat(parts, how="diagonal")[order]
        if self._source.group_by:
            return table.with_columns(group=_column(unpacked.groups))
        return table

    def _read(self, records: list[Record], known: Known | None) -> pl.DataFrame:
        if known is None:
            return self._read_loose(records)
        batch = Batch(records)
        columns = known.format.columns(batch)
        for field, path in self._source.columns.items() if known.format.name else ():
            if (chosen := batch.at(path)) and any(value is not None for value in chosen):
                pairs = zip(chosen, columns.get(field) or repeat(None), strict=False)
                columns[field] = [usual if value is None else value for value, usual in pairs]
                self._source.formats[known.name][field], self._source.keys[path] = path, None
        return pl.DataFrame({field: _column(values) for field, values in columns.items()})

    def _read_loose(self, records: list[Record]) -> pl.DataFrame:
        keys = frozenset[str]().union(*records)
        texts = recognise(keys, self._source.columns).get("text", [])

        def cells(key: str, rows: list[Record]) -> pl.Series:
            values = list(map(dict.get, rows, repeat(key)))
            if key in texts and not {list, bool}.isdisjoint(map(type, values)):
                values = [None if type(text) is bool else joined(text) for text in values]
            return _column(values)

        if keys not in self._layouts:
            self._layouts[keys] = None
            # Amid a service's own records, others hold posts only if their names say so.
            if texts or not self._source.formats.keys() - {self._kind, "Accounts"}:
                sample = records[:: len(records) // SAMPLE + 1]
                in_order = dict.fromkeys(chain.from_iterable(records))
                columns = [Column(key, cells(key, sample).to_list()) for key in in_order]
                try:
                    self._layouts[keys] = Layout.of(columns, self._source, self._kind)
                except NoPostsError as refusal:
                    self.refusal = refusal
        if layout := self._layouts[keys]:
            return layout.apply(pl.DataFrame({key: cells(key, records) for key in layout.needed}))
        return pl.DataFrame({"skipped": ["not a post"] * len(records)})


def _column(values: list[Any]) -> pl.Series:
    types = set(map(type, values)) - {NoneType}
    if types == {int}:
        with suppress(OverflowError, TypeError):
            return pl.Series(values, dtype=pl.Int64).cast(pl.String)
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
    text = None if isinstance(value, list | dict) else str(value)
    return None if text in MISSING else text
