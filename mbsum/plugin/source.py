"""One input file, unpacked and decoded on demand."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import IO, Any, Self
from weakref import ref

import polars as pl
from xopen import xopen

from mbsum.core.errors import InputError
from mbsum.core.limits import check_unpacked

UNDECODABLE = "\uffff"
"""Stands for bytes that are not text, so that only their record is lost. No post holds it."""
codecs.register_error("mbsum.mark", lambda error: (UNDECODABLE, error.end))

ZIP_MAGIC = b"PK\3\4"
_TAR_MAGIC = (b"ustar\0", b"ustar  \0")
_HEAD = 1 << 16
# Code pages of one script look too alike to be told apart, so each script has only its commonest.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1252 cp1251 cp1256 gb18030 cp932 cp949"
)
_CONTROL = [*map(chr, [*range(1, 8), *range(14, 26)])]
_STRETCH = 1 << 22
_SUSPECT_RATIO = 100


class NoPostsError(InputError):
    """Nothing in a file looks like posts. In a folder, such a file is named and left out."""


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: Path | bytes
    encoding: str | None = None
    """The user's choice. Without one, it is detected."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The user's own mapping, from a column of `Posts` to the name it has in this file."""
    group_by: str | None = None
    """The column or field that the user groups by."""
    formats: dict[str, dict[str, str]] = field(default_factory=dict, init=False)
    """For ``mbsum inspect``: each format that a reader found, and where its fields came from."""
    keys: dict[str, None] = field(default_factory=dict, init=False)
    """The columns or keys that a built-in reader met, in order."""
    inferred: dict[str, str] = field(default_factory=dict, init=False)
    """The fields whose column a built-in reader chose by its values."""
    notes: list[str] = field(default_factory=list, init=False)
    """What a reader has to tell the user about this file."""

    def open_packed(self) -> IO[bytes]:
        """The content as it is stored."""
        content = self.content
        return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        """The content, with any gzip, bzip2, xz or Zstandard compression undone."""
        with self.open_packed() as packed, xopen(packed, "rb", threads=0) as unpacked:
            if unpacked is packed:
                yield packed
            else:
                yield io.BufferedReader(_Bounded(unpacked, packed, self._check_size))

    def _check_size(self) -> None:
        """Unpacking alone meets the limit far sooner than reading posts does."""
        with self.open_packed() as packed, xopen(packed, "rb", threads=0) as unpacked:
            stream, buffer = _Bounded(unpacked, packed, None), bytearray(_STRETCH)
            while stream.readinto(buffer):
                pass

    @cached_property
    def detected_encoding(self) -> str:
        opening = _opening(ref(self))
        # Most files are UTF-8, and loading chardet takes longer than reading a small one.
        with suppress(UnicodeDecodeError):
            text, _ = codecs.utf_8_decode(opening, None, len(opening) < _HEAD)
            if "\0" not in text:
                return "utf-8-sig" if text.startswith("\ufeff") else "utf-8"
        import chardet

        found = chardet.detect(
            opening, include_encodings=_ENCODINGS.split(), no_match_encoding="utf-8"
        )
        # A file that begins in ASCII may go on in UTF-8.
        return (found["encoding"] or "utf-8").replace("ascii", "utf-8")

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        """Every kind of line ending reads as a line feed."""
        with self.open_bytes() as stream:
            yield io.TextIOWrapper(stream, self.encoding or self.detected_encoding, "mbsum.mark")

    def utf8_blocks(self, size: int) -> Iterator[bytes]:
        """What `open_text` gives, in UTF-8. If the file is in UTF-8, it is not even decoded."""
        encoding = codecs.lookup(self.encoding or self.detected_encoding).name
        if encoding not in ("utf-8", "utf-8-sig"):
            with self.open_text() as text:
                while characters := text.read(size):
                    yield characters.encode(errors="replace")
            return
        with self.open_bytes() as stream:
            rest = stream.read(3).removeprefix(codecs.BOM_UTF8) if encoding != "utf-8" else b""
            while block := rest + stream.read(size):
                # A block ends neither inside a character nor between CR and LF.
                for _ in range(4):
                    rest = stream.read(1)
                    if not (b"\x80" <= rest < b"\xc0" or block[-1:] + rest == b"\r\n"):
                        break
                    block, rest = block + rest, b""
                if b"\r" in block:
                    block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
                yield block if _is_utf8(block) else block.decode(errors="mbsum.mark").encode()

    @property
    def magic(self) -> bytes:
        """The first 512 bytes, for recognising a binary format."""
        return _opening(ref(self))[:512]

    @property
    def head(self) -> str:
        """The first 65,536 characters, for recognising a text format."""
        return _head(ref(self))

    @property
    def is_archive(self) -> bool:
        return self.magic.startswith(ZIP_MAGIC) or self.magic.startswith(_TAR_MAGIC, 257)

    @property
    def is_text(self) -> bool:
        """A stray byte does not make a file binary."""
        strays = self.head.count("\0") + self.head.count(UNDECODABLE)
        is_binary = sum(map(self.head.count, _CONTROL)) > 3 + len(self.head) / 100
        return strays <= 1 + len(self.head) / 5 and not (is_binary or self.is_archive)

    @property
    def suffix(self) -> str:
        """The lower-case extension under any ``.gz`` or the like."""
        return suffix_of(self.name)

    def beside(self, name: str) -> Self | None:
        """Another file of the same export, if it is there."""
        if isinstance(self.content, Path) and (path := self.content.with_name(name)).is_file():
            return replace(self, name=name, content=path)
        return None


# Sources are kept to the end of a run, and may be thousands, so only the latest keep their starts.
@lru_cache(32)
def _opening(source: Callable[[], Any]) -> bytes:
    with source().open_bytes() as stream:
        return bytes(stream.read(_HEAD))


@lru_cache(32)
def _head(source: Callable[[], Any]) -> str:
    with source().open_text() as stream:
        return str(stream.read(_HEAD))


def _is_utf8(data: bytes) -> bool:
    """Polars checks ten times as fast as Python decodes, and lets other threads run."""
    try:
        pl.Series([data]).cast(pl.String)
    except pl.exceptions.PolarsError:
        return False
    return True


def suffix_of(name: str) -> str:
    return Path(re.sub(r"\.(gz|bz2|xz|zst)$", "", name.lower())).suffix


class _Bounded(io.RawIOBase):
    """Unpacked bytes, for as long as they stay in proportion to the packed ones."""

    def __init__(
        self, unpacked: IO[bytes], packed: IO[bytes], on_suspicion: Callable[[], None] | None
    ) -> None:
        self._unpacked, self._packed, self._on_suspicion = unpacked, packed, on_suspicion
        self._count = 0
        self._stretch_start = (0, 0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._unpacked.read(len(buffer))
        except Exception as error:  # Each kind of compression has errors of its own.
            raise OSError(f"{error}; copy or download it again") from None
        buffer[: len(data)] = data
        self._count += len(data)
        place = self._packed.tell()
        check_unpacked(self._count, place)
        count_before, place_before = self._stretch_start
        if self._on_suspicion and self._count - count_before > _STRETCH:
            self._stretch_start = (self._count, place)
            if self._count - count_before > _SUSPECT_RATIO * (place - place_before):
                check, self._on_suspicion = self._on_suspicion, None
                check()
        return len(data)
