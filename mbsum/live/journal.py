"""A watch's memory on disk. Each step is one transaction, so it may be killed at any moment."""

import hashlib
import io
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from mbsum.core.digests import Digests
from mbsum.core.errors import OptionError
from mbsum.core.masking import NONE_KNOWN, Known
from mbsum.engine.states import load_state
from mbsum.inputs.growing import Place
from mbsum.live.history import HELD, History
from mbsum.live.timeline import Timeline
from mbsum.outputs.saved import as_json

_FORMAT = 2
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
    """How many entries have been withdrawn."""
    settings: dict[str, Any] | None = None
    """Without the pins and drops, which count once the summary has them."""
    rereadings: int = 0
    groups: list[str | None] = field(default_factory=list)
    marked: dict[str, float] = field(default_factory=dict)
    """The entries that are marked as new, and since when."""
    known: Known = NONE_KNOWN


class Journal:
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self._sql, self.folder = connection, folder
        saved = self._part("progress")
        self.progress = msgspec.json.decode(saved, type=Progress) if saved else Progress()
        if self.progress.format > _FORMAT:
            raise OptionError(f"{folder} is from a newer mbsum. Upgrade, or delete that folder.")

    def timeline(self) -> Timeline:
        if not self._part("sample"):
            return Timeline()
        held, by_time = (pl.read_parquet(self._part(name)) for name in ("sample", "volume"))
        if "stream" not in held.columns:
            held, by_time = _from_format_1(held, by_time)
        whole, *groups = (
            History(*(table.filter(stream=number).drop("stream") for table in (held, by_time)))
            for number in range(1 + len(self.progress.groups))
        )
        text = self._part("summary").decode()
        return Timeline(
            load_state(self.folder, text) if text else None,
            whole,
            dict(zip(self.progress.groups, groups, strict=True)),
            Digests.decoded(self._part("withdrawn").decode()),
        )

    def forget_what_was_read(self) -> None:
        self.progress.places = {}
        self.progress.rereadings += 1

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
            histories = [timeline.whole, *timeline.groups.values()]
            self.progress.groups, self.progress.format = [*timeline.groups], _FORMAT
            parts["summary"] = as_json(timeline.state).encode() if timeline.state else b""
            parts["withdrawn"] = timeline.barred.encoded().encode()
            parts["sample"] = _stacked([history.held for history in histories])
            parts["volume"] = _stacked([history.by_time for history in histories])
        parts["progress"] = msgspec.json.encode(self.progress)
        self._sql.executemany("REPLACE INTO parts VALUES (?, ?)", parts.items())
        self._sql.commit()

    def roll_back(self, progress: Progress) -> None:
        """Forget the keys that were met since the last save, so that they are new again."""
        self._sql.rollback()
        self.progress = progress

    def _part(self, name: str) -> bytes:
        row = self._sql.execute("SELECT content FROM parts WHERE name = ?", [name]).fetchone()
        return bytes(row[0]) if row else b""


def _stacked(tables: Sequence[pl.DataFrame]) -> bytes:
    every = pl.concat(table.with_columns(stream=number) for number, table in enumerate(tables))
    every.write_parquet(buffer := io.BytesIO(), compression="lz4")
    return buffer.getvalue()


def _from_format_1(held: pl.DataFrame, by_time: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """It had no groups or weights, and its own kind of luck."""
    luck = pl.Series([zlib.crc32(id_.encode()) / 2**32 for id_ in held["id"]], dtype=pl.Float64)
    held = held.with_columns(luck=luck, weight=1.0).select(*HELD)
    held = History(held, by_time).thinned(held["id"], float("inf")).held
    return held.with_columns(stream=0), by_time.with_columns(stream=0)


@contextmanager
def journal_in(folder: Path, output: Path) -> Iterator[Journal]:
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
