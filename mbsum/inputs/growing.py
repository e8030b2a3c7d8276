"""Reading what a file has gained since it was last read, in whole records only."""

import hashlib
import json
import re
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
_DIGESTED_BYTES = 4096


@dataclass(frozen=True)
class Place:
    """How far a file has been read."""

    offset: int = 0
    digest: str = ""
    """Of the bytes before the offset. If they change, the file has been replaced."""
    stamp: str = ""
    """Its size and time when it was last looked at."""

    def after(self, file: Path, stamp: str, copy: Path) -> tuple[Self, Path | None]:
        """The next place, and a file with the records up to there, if there are any.

        That is the file itself, or else ``copy``: the new records after the file's first ones,
        which give the header and show how to read the rest.
        """
        with file.open("rb") as stream:
            head = stream.read(_OPENING_BYTES)
            if not grows(head, file.suffix):
                return replace(self, offset=0, stamp=stamp), file
            start = self.offset if _digest(stream, self.offset) == self.digest else 0
            stream.seek(start)
            gained, is_table = stream.read(), is_tabular(head, file.suffix)
            length = whole_length(gained, is_table)
            place = type(self)(start + length, _digest(stream, start + length), stamp)
        if not gained[:length].strip():
            return place, None
        with copy.open("wb") as written:
            written.write(opening(head[:start], is_table))
            written.write(memoryview(gained)[:length])
        return place, copy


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
    end = 0
    while row := _ROW.match(data, end):
        end = row.end()
    return end


def opening(data: bytes, is_table: bool) -> bytes:
    """Its first whole records."""
    records = (_ROW if is_table else _LINE).finditer(data[: whole_length(data, is_table)])
    return b"".join(record[0] for record in islice(records, _OPENING_RECORDS))


def _is_object(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _digest(stream: BinaryIO, offset: int) -> str:
    digest = hashlib.sha256()
    for start in (0, max(offset - _DIGESTED_BYTES, 0)):
        stream.seek(start)
        digest.update(stream.read(min(offset, _DIGESTED_BYTES)))
    return digest.hexdigest()
