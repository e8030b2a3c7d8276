"""The size of what a reader yields at a time, which keeps memory from growing with the file."""

from collections.abc import Iterable, Iterator

import polars as pl

BATCH_ROWS = 50_000
_BATCH_BYTES = 1 << 24


def in_batches(pieces: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Small pieces are joined, since each batch has a fixed cost, and large ones are split."""
    held: list[pl.DataFrame] = []
    rows, size = 0, 0.0
    for piece in (part for whole in pieces for part in whole.iter_slices(BATCH_ROWS)):
        held.append(piece)
        rows, size = rows + piece.height, size + piece.estimated_size()
        if rows >= BATCH_ROWS or size >= _BATCH_BYTES:
            yield pl.concat(held, how="diagonal")
            held, rows, size = [], 0, 0
    if held:
        yield pl.concat(held, how="diagonal")
