"""CSV and its relatives: which separator, which header, which columns."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import polars as pl

from mbsum.inputs.columns.kinds import Column, Kind, kind_of
from mbsum.inputs.containers.headers import ROWS_READ, Header, find_header
from mbsum.inputs.containers.rows import RowParser
from mbsum.inputs.formats.batches import in_batches
from mbsum.inputs.formats.tables import Layout
from mbsum.plugin.source import Source

_BLOCK = 1 << 20
_SEPARATORS = ",\t;|"
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")


@dataclass(frozen=True)
class _Dialect:
    separator: str
    header: Header
    lines_above: int
    """How many lines come before the first post."""
    opens_file: bool
    is_even: bool
    """Whether a handful of rows all have the same number of cells."""
    is_mostly_split: bool
    """Whether nearly all rows, and more than two, have enough cells for the header."""
    sample: list[Column]

    @property
    def typed(self) -> int:
        """How many columns hold times, links or numbers throughout, as no piece of prose does."""
        kinds = (Kind.TIME, Kind.LINK, Kind.NUMBER)
        return sum(
            column.is_full and column.kind in kinds and _is_uniform(column)
            for column in self.sample
        )


def _is_uniform(column: Column) -> bool:
    return sum(kind_of(cell) == column.kind for cell in column.filled) > 0.9 * len(column.filled)


class DelimitedReader:
    def recognises(self, source: Source) -> bool:
        """Without the extension it takes evidence, since posts one a line have commas too."""
        dialect = _dialect(source) if source.is_text else None
        if dialect is None:
            return False
        fields = dialect.header.fields
        return (
            source.suffix in _TABLE_SUFFIXES
            or bool(source.columns)
            or ("text" in fields and (len(fields) > 1 or dialect.opens_file))
            or (dialect.is_even and (source.suffix != ".txt" or len(fields) > 1))
            or (dialect.is_mostly_split and dialect.typed > 0)
        )

    def read(self, source: Source) -> Iterator[pl.DataFrame]:
        dialect = _dialect(source)
        assert dialect is not None
        layout = Layout.of(dialect.sample, source, "CSV")
        others = [None if column.name == layout.text else column for column in dialect.sample]
        parser = RowParser(dialect.separator, len(dialect.header.names), layout.places, others)
        blocks = _after_lines(source.utf8_blocks(_BLOCK), dialect.lines_above)
        yield from map(layout.apply_to_cells, in_batches(parser.parse(blocks)))


def _after_lines(blocks: Iterator[bytes], count: int) -> Iterator[bytes]:
    for block in blocks:
        *lines, rest = block.split(b"\n", count)
        count -= len(lines)
        if not count:
            yield rest


@lru_cache(8)  # Asked twice for each file.
def _dialect(source: Source) -> _Dialect | None:
    """The separator under which the header makes the most sense."""
    used = [separator for separator in _SEPARATORS if separator in source.head] or [","]
    dialects = []
    for dialect in filter(None, (_split_by(separator, source) for separator in used)):
        if dialect.header.fields >= {"text", "time"} and dialect.opens_file:
            return dialect
        dialects.append(dialect)
    if any(len(dialect.header.fields) > 1 for dialect in dialects):
        return max(dialects, key=_by_names)
    return max(dialects, key=lambda d: (d.is_mostly_split and d.typed, _by_names(d)), default=None)


def _by_names(dialect: _Dialect) -> tuple[bool, int, bool, int]:
    header = dialect.header
    return "text" in header.fields, len(header.fields), dialect.is_even, len(header.names)


def _split_by(separator: str, source: Source) -> _Dialect | None:
    reader = csv.reader(io.StringIO(source.head), delimiter=separator, skipinitialspace=True)
    rows, starts = [], [0]
    with suppress(csv.Error):
        for row in islice(reader, ROWS_READ):
            rows.append(row)
            starts.append(reader.line_num)
    header = find_header(rows, source.columns)
    if header is None:
        return None
    widths = [len(row) for row in rows[:-1] if row]  # The last may be cut where the head ends.
    is_even = len(widths) > 4 and min(widths) == max(widths) > 1
    width, below = len(header.names), [len(row) for row in rows[header.first_row :] if row]
    is_split = width > 1 and len(below) > 2 and sum(n >= width for n in below) > 0.8 * len(below)
    above, opens_file = starts[header.first_row], header.first_row == 1
    return _Dialect(separator, header, above, opens_file, is_even, is_split, header.sample(rows))
