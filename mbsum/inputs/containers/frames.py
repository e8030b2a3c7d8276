"""Typed tables: Parquet files, and Polars and pandas frames."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from mbsum.core.errors import InputError
from mbsum.inputs.formats.group_values import cells_of, column_named
from mbsum.inputs.formats.records import tabulate
from mbsum.inputs.formats.tables import Layout, sample_of
from mbsum.plugin.source import Source


class ParquetReader:
    def recognises(self, source: Source) -> bool:
        return source.magic.startswith(b"PAR1\x15")

    def read(self, source: Source) -> Iterator[pl.DataFrame]:
        with source.open_bytes() as stream:
            try:
                table = pl.read_parquet(stream.read())
            except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
                cause = str(error).partition("\n")[0]
                raise InputError(f"The Parquet is damaged: {cause}. Export it again.") from None
        return from_polars(table, source, "Parquet")


def from_polars(table: pl.DataFrame, source: Source, kind: str) -> Iterator[pl.DataFrame]:
    if any(dtype in (pl.Struct, pl.Object) for dtype in table.dtypes):
        # Nested columns are an API's records, which the formats know better than names can tell.
        yield from tabulate(table.iter_rows(named=True), source, kind)
    else:
        group = column_named(source.group_by, table.columns)
        if group and table[group].dtype.is_nested():
            table = table.with_columns(cells_of(table[group]))
        flat = table.select(name for name, dtype in table.schema.items() if not dtype.is_nested())
        yield Layout.of(sample_of(flat), source, kind).apply(flat)


def from_pandas(frame: Any, source: Source) -> Iterator[pl.DataFrame]:
    """Through records, since a pandas column can mix types. A named index is a column too."""
    has_named_index = any(name and name not in frame.columns for name in frame.index.names)
    records = frame.reset_index(drop=not has_named_index).to_dict("records")
    return tabulate(records, source, "Frame")
