"""A watch's memory on disk. Each step is one transaction, so it may be killed at any moment."""

import hashlib
import io
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import polars as pl

from mbsum.core.errors import OptionError
from mbsum.inputs.growing import Place
from mbsum.live.history import History
from mbsum.live.timeline import Timeline
from mbsum.outputs.saved import as_json, read_saved
from mbsum.outputs.summary import Summary

_FORMAT = 1
_TABLES = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA secure_delete = ON;
    PRAGMA journal_mode = TRUNCATE;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS parts (name TEXT PRIMARY KEY, content BLOB);
    CREATE TABLE IF NOT EXISTS seen (digest INTEGER PRIMARY KEY);
    COMMIT;
"""


@dataclass
class Progress:
    format: int = _FORMAT
    inputs: list[str] = field(default_factory=list)
    places: dict[str, Place] = field(default_factory=dict)
    unannounced: list[str] = field(default_factory=list)
    """The ids of entries that have not been printed yet."""
    removed: int = 0


class Journal:
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self._sql, self._folder = connection, folder
        saved = self._part("progress")
        self.progress = msgspec.json.decode(saved, type=Progress) if saved else Progress()
        if self.progress.format > _FORMAT:
            raise OptionError(f"{folder} is from a newer mbsum. Upgrade, or delete that folder.")

    def timeline(self) -> Timeline:
        if not (sample := self._part("sample")):
            return Timeline()
        history = History(pl.read_parquet(sample), pl.read_parquet(self._part("volume")))
        text = self._part("summary").decode()
        summary = read_saved(self._folder, text)[1][None] if text else None
        return Timeline(summary, history, self.progress.removed)

    def knows(self, keys: Iterable[str], *, from_now_on: bool = True) -> pl.Series:
        """Whether each key has been met before. Only digests are kept, and on disk."""
        digests = [
            int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest(), signed=True)
            for key in keys
        ]
        listed = [json.dumps(sorted(digests))]
        among = "SELECT value FROM json_each(?)"
        known = {
            row[0] for row in self._sql.execute(f"{among} JOIN seen ON digest = value", listed)
        }
        if from_now_on:
            self._sql.execute(f"INSERT OR IGNORE INTO seen {among}", listed)
        return pl.Series([digest in known for digest in digests], dtype=pl.Boolean)

    def save(self, timeline: Timeline | None = None) -> None:
        """The progress and the keys, and with them the timeline if it has changed."""
        parts = {}
        if timeline is not None:
            self.progress.removed = timeline.removed
            summary = as_json(Summary.of(timeline.summary)) if timeline.summary else ""
            parts["summary"] = summary.encode()
            for name in ("sample", "volume"):
                getattr(timeline.history, name).write_parquet(
                    buffer := io.BytesIO(), compression="lz4"
                )
                parts[name] = buffer.getvalue()
        parts["progress"] = msgspec.json.encode(self.progress)
        self._sql.executemany("REPLACE INTO parts VALUES (?, ?)", parts.items())
        self._sql.commit()

    def _part(self, name: str) -> bytes:
        row = self._sql.execute("SELECT content FROM parts WHERE name = ?", [name]).fetchone()
        return bytes(row[0]) if row else b""


def folder_of(output: Path) -> Path:
    real = output.resolve()
    return real.with_name(f".{real.name}.watch")


@contextmanager
def journal_of(output: Path) -> Iterator[Journal]:
    folder = folder_of(output)
    folder.mkdir(mode=0o700, exist_ok=True)
    try:
        with closing(sqlite3.connect(folder / "journal", timeout=1)) as connection:
            connection.executescript(_TABLES)
            yield Journal(connection, folder)
    except (sqlite3.Error, msgspec.DecodeError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise OptionError(
                f"Another watch is writing {output}. Stop it, or choose another file."
            ) from None
        raise OptionError(
            f"Cannot keep track of {output} in {folder}: {error}. "
            "Check the disk, or delete that folder to start afresh."
        ) from None
