"""CSV and its relatives: which separator, which header, which columns."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import polars as pl

from mbsum.inputs.containers.headers import ROWS_SEARCHED, Header, find_header
from mbsum.inputs.containers.rows import RowParser
from mbsum.inputs.formats.tables import Layout
from mbsum.plugin.source import Source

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
        )

    def read(self, source: Source) -> Iterator[pl.DataFrame]:
        dialect = _dialect(source)
        assert dialect is not None
        layout = Layout.of(dialect.header.names, source, "CSV")
        parser = RowParser(dialect.separator, len(dialect.header.names), layout.places)
        with source.open_text() as stream:
            for _ in range(dialect.lines_above):
                stream.readline()
            batches = list(parser.parse(stream))
        if batches:
            yield layout.apply_to_cells(pl.concat(batches, how="diagonal"))


@lru_cache(8)  # Asked twice for each file.
def _dialect(source: Source) -> _Dialect | None:
    """The separator under which the header makes the most sense."""
    used = [separator for separator in _SEPARATORS if separator in source.head] or [","]
    dialects = filter(None, (_split_by(separator, source) for separator in used))
    return max(dialects, key=lambda dialect: dialect.header.merit, default=None)


def _split_by(separator: str, source: Source) -> _Dialect | None:
    reader = csv.reader(io.StringIO(source.head), delimiter=separator, skipinitialspace=True)
    rows, starts = [], [0]
    with suppress(csv.Error):
        for row in islice(reader, ROWS_SEARCHED):
            rows.append(row)
            starts.append(reader.line_num)
    header = find_header(rows, source.columns)
    if header is None:
        return None
    widths = [len(row) for row in rows[:-1] if row]  # The last may be cut where the head ends.
    is_even = len(widths) > 4 and min(widths) == max(widths) > 1
    return _Dialect(separator, header, starts[header.first_row], header.first_row == 1, is_even)
