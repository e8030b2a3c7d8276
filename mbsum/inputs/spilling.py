"""Keeping tables in memory while there is room, and in a scratch folder after that."""

import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from mbsum.core.errors import ScratchError


@dataclass(frozen=True, eq=False)
class Batch:
    """Some of a file's records."""

    content: pl.DataFrame | Path
    height: int

    def scan(self) -> pl.LazyFrame:
        return scan_table(self.content) if isinstance(self.content, Path) else self.content.lazy()

    def load(self) -> pl.DataFrame:
        return self.scan().collect() if isinstance(self.content, Path) else self.content

    def spilled(self, folder: Path) -> "Batch":
        if isinstance(self.content, Path):
            return self
        return Batch(write_table(self.content, folder / f"read-{uuid.uuid4().hex}"), self.height)


class Spill:
    """Shared by the threads that read. ``folder`` is called once, when the room runs out."""

    def __init__(self, room: int, folder: Callable[[], Path]) -> None:
        self._room, self._make_folder, self._lock = room, folder, threading.Lock()
        self._folder: Path | None = None

    def keep(self, table: pl.DataFrame) -> Batch:
        with self._lock:
            self._room -= table.height
            if self._room < 0 and self._folder is None:
                self._folder = self._make_folder()
        batch = Batch(table, table.height)
        return batch.spilled(self._folder) if self._folder else batch


def write_table(table: pl.DataFrame, path: Path) -> Path:
    """No reader sees half a file, even while work that seemed lost is being done twice."""
    unfinished = path.with_name(f"unfinished-{uuid.uuid4().hex}")
    try:
        table.write_ipc(unfinished)
        return unfinished.replace(path)
    except (OSError, pl.exceptions.ComputeError) as error:
        raise ScratchError(
            f"Cannot write temporary files in {path.parent.parent}: {error}. A stream this large "
            "needs about 600 bytes a post there. Free some space, or set TMPDIR to another folder."
        ) from None


def scan_table(path: Path) -> pl.LazyFrame:
    return pl.scan_ipc(path, glob=False)
