"""Where fetched records go. Only whole lines are written, so another program can follow them."""

import hashlib
import json
import sqlite3
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, TypeAlias

from mbsum.core.errors import OptionError
from mbsum.core.files import check_outputs, is_stdout
from mbsum.core.limits import LONGEST_ROW
from mbsum.core.progress import progress
from mbsum.inputs.sources.ledger import Ledger
from mbsum.plugin.feeds import Feed, Record
from mbsum.plugin.registry import Registered

Write: TypeAlias = Callable[[Sequence[Record]], None]

_OTHER_FORMATS = {
    *(".bz2", ".gz", ".xz", ".zip", ".zst"),
    *(".csv", ".html", ".md", ".parquet", ".tsv", ".xlsx"),
}
_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"))
_FINGERPRINTED_BYTES = 4096


@contextmanager
def destination(path: Path, origin: Registered, feed: Feed) -> Iterator[tuple[Ledger, Write]]:
    """The ledger of what is there already, and the way to add to it."""
    if path.suffix.lower() in _OTHER_FORMATS:
        raise OptionError(
            f"fetch writes plain JSON Lines, not {path.suffix}. End the name in .jsonl."
        )
    check_outputs([path])
    if is_stdout(path):
        # Taken now, because a spinner diverts sys.stdout to the terminal.
        yield from _stream(sys.stdout)
    elif path.exists() and (not path.is_file() or path.parent in _STREAM_FOLDERS):
        with path.open("a", encoding="ascii") as stream:
            yield from _stream(stream)
    else:
        yield from _file(path, origin, feed)


def _stream(stream: TextIO) -> Iterator[tuple[Ledger, Write]]:
    def write(records: Sequence[Record]) -> None:
        stream.write(_lines(records))
        stream.flush()

    with closing(Ledger()) as ledger:
        yield ledger, write


def _file(path: Path, origin: Registered, feed: Feed) -> Iterator[tuple[Ledger, Write]]:
    real = path.resolve()
    beside = real.with_name(f".{real.name}.fetch")
    is_first = not beside.exists()
    try:
        with closing(Ledger(beside)) as ledger:
            file = None
            try:
                file = _GrowingFile(path, origin, feed, ledger)
                yield ledger, file.append
            finally:
                if is_first and not (file and file.is_started):
                    ledger.close()
                    beside.unlink(missing_ok=True)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise OptionError(
                f"Another fetch is writing {path}. Stop it, or choose another file."
            ) from None
        raise OptionError(
            f"Cannot keep track of {path} in {beside}: {error}. "
            "Check the disk and the folder, or delete that file, which is then made again."
        ) from None


class _GrowingFile:
    """The file is the truth. Its ledger is brought up to date from it, or made again."""

    def __init__(self, path: Path, origin: Registered, feed: Feed, ledger: Ledger) -> None:
        self._path, self._origin, self._feed, self._ledger = path, origin, feed, ledger
        self._size, self._tail = 0, b""
        self.is_started = False
        if path.exists():
            with path.open("r+b") as file:
                self._catch_up(file)
        else:
            ledger.clear()
        ledger.move_to(feed.server)
        self._commit()

    def append(self, records: Sequence[Record]) -> None:
        lines = _lines(records).encode()
        with self._path.open("ab", buffering=0) as file:
            self.is_started = True
            start, unwritten = file.tell(), memoryview(lines)
            try:
                while unwritten:
                    unwritten = unwritten[file.write(unwritten) :]
            except OSError as error:
                file.truncate(start)
                raise OptionError(
                    f"Cannot write {self._path}: {error.strerror}. Make room, and run this again."
                ) from None
        self._count(lines)
        self._commit()

    def _count(self, lines: bytes) -> None:
        self._size += len(lines)
        self._tail = (self._tail + lines)[-_FINGERPRINTED_BYTES:]

    def _fingerprint(self) -> str:
        return f"{self._size} {hashlib.sha256(self._tail).hexdigest()} {self._origin.name}"

    def _commit(self) -> None:
        self._ledger.set_fact("file", self._fingerprint())
        self._ledger.commit()

    def _catch_up(self, file: BinaryIO) -> None:
        recorded = self._ledger.fact("file")
        self._size = int(recorded.split()[0]) if recorded else 0
        file.seek(max(self._size - _FINGERPRINTED_BYTES, 0))
        self._tail = file.read(min(self._size, _FINGERPRINTED_BYTES))
        if self._fingerprint() != recorded:
            progress(f"Reading what {self._path} holds already")
            self._ledger.clear()
            self._size, self._tail = file.seek(0), b""
        while line := file.readline(LONGEST_ROW):
            is_whole = line.endswith(b"\n")
            if not line.strip() or self._enter(record := _record(line)):
                if not is_whole:
                    file.write(b"\n")
                self._count(line if is_whole else line + b"\n")
            elif (
                (recorded or self._size)
                and not (is_whole or record or file.read(1))
                and line.startswith(b"{")
            ):
                # An earlier fetch was killed while writing it.
                file.truncate(self._size)
            else:
                raise OptionError(
                    f"Will not add to {self._path}: it holds something other than this "
                    "service's posts, one a line. Choose another file."
                )

    def _enter(self, record: Record) -> bool:
        with self._origin.blamed():
            post, deleted = self._feed.parse(record), self._feed.deleted_by(record)
        if post:
            self._ledger.add(post)
        elif deleted:
            self._ledger.withdraw(deleted)
        return bool(post or deleted)


def _record(line: bytes) -> Record:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _lines(records: Sequence[Record]) -> str:
    """In ASCII, so that no character of a post can end a line or steer a terminal."""
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
