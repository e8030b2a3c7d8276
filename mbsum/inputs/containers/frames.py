"""Typed tables: Parquet files, and Polars and pandas frames."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from mbsum.core.errors import InputError
from mbsum.core.interrupts import scratch_folder
from mbsum.inputs.columns.kinds import SAMPLE, Column
from mbsum.inputs.formats.batches import BATCH_ROWS
from mbsum.inputs.formats.group_values import cells_of, column_named
from mbsum.inputs.formats.records import tabulate
from mbsum.inputs.formats.tables import Layout, as_text
from mbsum.plugin.source import Source

_PARQUET = b"PAR1\x15"


class ParquetReader:
    def recognises(self, source: Source) -> bool:
        return source.magic.startswith(_PARQUET)

    def read(self, source: Source) -> Iterator[pl.DataFrame]:
        with _unpacked(source) as path:
            try:
                table = pl.scan_parquet(path, glob=False, hive_partitioning=False)
                yield from from_polars(table, source, "Parquet")
            except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
                cause = str(error).partition("\n")[0]
                raise InputError(f"The Parquet is damaged: {cause}. Export it again.") from None


@contextmanager
def _unpacked(source: Source) -> Iterator[Path]:
    """Parquet has its index at the end, so it cannot be read as a stream."""
    with source.open_packed() as packed:
        is_plain = packed.read(len(_PARQUET)) == _PARQUET
    if is_plain and isinstance(source.content, Path):
        yield source.content.absolute()
        return
    with scratch_folder() as scratch:
        with source.open_bytes() as stream, (scratch / "unpacked").open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield scratch / "unpacked"


def from_polars(
    table: pl.DataFrame | pl.LazyFrame, source: Source, kind: str
) -> Iterator[pl.DataFrame]:
    """A lazy frame is read in slices, so it should be a file's, with nothing to compute."""
    rows = table.lazy()
    schema, height = rows.collect_schema(), rows.select(pl.len()).collect().item()
    if is_small := height <= BATCH_ROWS:
        rows = rows.collect().lazy()

    def slices(length: int, step: int) -> Iterator[pl.DataFrame]:
        return (rows.slice(start, length).collect() for start in range(0, height or 1, step))

    batches = slices(BATCH_ROWS, BATCH_ROWS)
    if any(dtype in (pl.Struct, pl.Object) for dtype in schema.dtypes()):
        # Nested columns are an API's records, which the formats know better than names can tell.
        records = (row for batch in batches for row in batch.iter_rows(named=True))
        yield from tabulate(records, source, kind)
        return
    group = column_named(source.group_by, schema.names())
    names = [name for name, dtype in schema.items() if name == group or not dtype.is_nested()]

    def flat(part: pl.DataFrame) -> pl.DataFrame:
        return pl.DataFrame(
            [cells_of(part[n]) if schema[n].is_nested() else part[n] for n in names]
        )

    # The sample is spread over all rows, and is copied so that it keeps no slice in memory.
    step = height // SAMPLE + 1
    sample: dict[str, list[str | None]] = {name: [] for name in names}
    for part in [rows.gather_every(step).collect()] if is_small else slices(1, step):
        for column in flat(part):
            sample[column.name] += as_text(column).to_list()
    layout = Layout.of([Column(name, cells) for name, cells in sample.items()], source, kind)
    yield from (layout.apply(flat(batch)) for batch in batches)


def from_pandas(frame: Any, source: Source) -> Iterator[pl.DataFrame]:
    """Through records, since a pandas column can mix types. A named index is a column too."""
    has_named_index = any(name and name not in frame.columns for name in frame.index.names)
    records = frame.reset_index(drop=not has_named_index).to_dict("records")
    return tabulate(records, source, "Frame")
