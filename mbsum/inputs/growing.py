"""Reading what a file has gained since it was last read, in whole records only."""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Self

_TABLES, _LINES = (".csv", ".tsv"), (".txt", ".log")
_LINE = re.compile(rb"[^\n]*+\n")
# A quote opens a field only at its start.
_ROW = re.compile(rb'(?:[^"\n]++|(?<=[^,;|\t\n])"|"(?:[^"]++|"")*+")*+\n')
_BOM, _WIDE_BOMS = b"\xef\xbb\xbf", (b"\xff\xfe", b"\xfe\xff")
_OPENING_RECORDS, _OPENING_BYTES = 20, 1 << 20
_BLOCK_BYTES, _LONGEST_QUOTED = 1 << 23, 20_000


@dataclass(frozen=True)
class Place:
    """How far a file has been read."""

    offset: int = 0
    digest: str = ""
    """Of the bytes before the offset. If they change, the file is read again."""
    stamp: str = ""
    """Its size and time when it was last looked at."""

    def after(self, file: Path, stamp: str, copy: Path, is_last: bool) -> tuple[Self, Path | None]:
        """The next place, and a file with the records up to there, if there are any.

        That is the file itself, or else ``copy``: the new records after the file's first ones,
        which give the header and show how to read the rest. On the last look, a row counts without
        its line end. It is read again next time, in case it was not finished.
        """
        with file.open("rb") as stream, copy.open("wb") as written:
            head = stream.read(_OPENING_BYTES)
            if not grows(head, file.suffix):
                return replace(self, offset=0, stamp=stamp), file
            offset, checksum = self.offset, _checksum(stream, self.offset)
            if str(checksum) != self.digest:
                offset = checksum = 0
            is_table, waiting, has_gained = is_tabular(head, file.suffix), b"", False
            written.write(opening(head[:offset], is_table))
            stream.seek(offset)
            while more := stream.read(_BLOCK_BYTES):
                waiting += more
                length = whole_length(waiting, is_table)
                records, waiting = waiting[:length], waiting[length:]
                written.write(records)
                offset, checksum = offset + length, zlib.crc32(records, checksum)
                has_gained |= bool(records.strip())
            if is_last and is_tabular(head):
                records = waiting[: whole_length(waiting + b"\n", is_table)]
                written.write(records)
                has_gained |= bool(records.strip())
        return type(self)(offset, str(checksum), stamp), copy if has_gained else None


def stamp_of(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def grows(head: bytes, suffix: str) -> bool:
    """Whether it has a record a line. Anything else is read whole when it has stopped changing."""
    if head.startswith(_WIDE_BOMS):
        return False
    is_named_so = suffix.lower() in (*_TABLES, *_LINES, ".jsonl", ".ndjson")
    return is_named_so or _is_object(head.lstrip().partition(b"\n")[0])


def is_tabular(head: bytes, suffix: str = "") -> bool:
    return suffix.lower() not in _LINES and not head.removeprefix(_BOM).lstrip().startswith(b"{")


def whole_length(data: bytes, is_table: bool) -> int:
    """Without a half-written last record. A JSON object is whole even before its line ends."""
    if not is_table:
        end = data.rfind(b"\n") + 1
        return len(data) if _is_object(data[end:]) else end
    return max((row.end() for row in _rows(data)), default=0)


def opening(data: bytes, is_table: bool) -> bytes:
    """Its first whole records."""
    records = _rows(data) if is_table else _LINE.finditer(data)
    return b"".join(record[0] for record in islice(records, _OPENING_RECORDS))


def _rows(data: bytes) -> Iterator[re.Match[bytes]]:
    """A quote that stays open for long, or past a later row's tab, is the text's own."""
    end = 0
    while True:
        if not (row := _ROW.match(data, end)):
            row = _LINE.match(data, end)
            if not row or (len(data) - end < _LONGEST_QUOTED and b"\t" not in data[row.end() :]):
                return
        yield row
        end = row.end()


def _is_object(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _checksum(stream: BinaryIO, length: int) -> int:
    """Of all the bytes, since a cell that says "deleted" may change anywhere."""
    stream.seek(0)
    checksum = 0
    for start in range(0, length, _BLOCK_BYTES):
        checksum = zlib.crc32(stream.read(min(length - start, _BLOCK_BYTES)), checksum)
    return checksum
