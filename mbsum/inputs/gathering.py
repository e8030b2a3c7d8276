"""From whatever the user gave to one table of text for each source."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import IO, Any

import polars as pl

from mbsum.core.errors import InputError
from mbsum.core.interrupts import scratch_folder, tidying
from mbsum.core.progress import progress
from mbsum.core.threads import in_threads
from mbsum.inputs.cleaning import admit
from mbsum.inputs.containers.frames import from_pandas, from_polars
from mbsum.inputs.containers.plain_text import PLAIN_TEXT
from mbsum.inputs.folders import files_in, unpack
from mbsum.inputs.formats.group_values import cells_of, column_named
from mbsum.inputs.formats.records import tabulate
from mbsum.inputs.settings import ReadSettings
from mbsum.inputs.spilling import Batch, Spill
from mbsum.plugin.registry import HOST, installed
from mbsum.plugin.source import NoPostsError, Source

_DEEPEST_ARCHIVE = 2


@dataclass(frozen=True, eq=False)
class File:
    source: Source
    is_named: bool
    """Whether the user named it. Otherwise it was found in a folder or an archive."""


@dataclass(frozen=True, eq=False)
class Gathered:
    source: Source
    batches: list[Batch] = field(default_factory=list)
    is_named: bool = True
    refusal: str | None = None
    """Why a file that was not named is left out."""

    @property
    def height(self) -> int:
        return sum(batch.height for batch in self.batches)


def read_files(files: list[File], spill: Spill | None = None) -> list[list[Gathered]]:
    return in_threads(lambda file: read_file(file, spill), files)


def gather(
    given: Any,
    config: ReadSettings,
    read: Callable[[list[File]], list[list[Gathered]]] = read_files,
) -> list[Gathered]:
    template = Source("The input", b"", config.encoding, config.columns, config.group_by)
    if isinstance(given, pl.DataFrame | pl.LazyFrame):
        return [_collect(template, from_polars(given.lazy().collect(), template, "Frame"))]
    if hasattr(given, "to_dict") and hasattr(given, "columns"):
        return [_collect(template, from_pandas(given, template))]
    is_one = isinstance(given, str | os.PathLike | bytes | Mapping) or hasattr(given, "read")
    items = iter([given] if is_one or not isinstance(given, Iterable) else given)
    first = next(items, None)
    if first is None:
        return []
    if isinstance(first, Mapping):
        return [_collect(template, tabulate(chain([first], items), template, "Dicts"))]

    with tidying(), ExitStack() as spools:
        files = _files([first, *items], template, spools)
        progress(f"Reading {files[0].source.name if len(files) == 1 else f'{len(files)} files'}")
        return _without_stray_text(list(chain.from_iterable(read(files))))


def _files(items: list[Any], template: Source, spools: ExitStack) -> list[File]:
    """Each file once."""
    files: dict[Path | int, File] = {}
    for number, item in enumerate(items):
        if isinstance(item, bytes):
            files[number] = File(replace(template, name="standard input", content=item), True)
        elif hasattr(item, "read"):
            name = str(getattr(item, "name", "The input")).replace("<stdin>", "standard input")
            files[number] = File(replace(template, name=name, content=_spooled(item, spools)), True)
        elif isinstance(item, str | os.PathLike):
            for path in files_in(Path(item)):
                with _naming(str(path)):
                    source = replace(template, name=str(path), content=path)
                    if not path.is_file():
                        with path.open("rb") as pipe:
                            source = replace(source, content=_spooled(pipe, spools))
                    if path == Path(item) or path.resolve() not in files:
                        files[path.resolve()] = File(source, path == Path(item))
        else:
            raise InputError(f"Cannot read a {type(item).__name__}. Give paths, a frame or dicts.")
    return list(files.values())


def _spooled(stream: IO[Any], spools: ExitStack) -> Path:
    """A pipe can be read only once, and readers look before they read."""
    path = spools.enter_context(scratch_folder()) / "input"
    is_text = isinstance(stream.read(0), str)
    with path.open("w", encoding="utf-8", newline="") if is_text else path.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return path


def read_file(file: File, spill: Spill | None = None, depth: int = 0) -> list[Gathered]:
    """Several, if it is an archive."""
    source = file.source
    readers = sorted(installed().of_kind("reader"), key=lambda reader: reader.plugin == HOST)
    with _naming(source.name):
        try:
            for entry in readers:
                with entry.blamed(), _unpacking():
                    reader = entry.build({})
                    if reader.recognises(source):
                        batches = reader.read(source)
                        if entry.plugin != HOST:
                            batches = (with_group(batch, source) for batch in batches)
                        found = replace(_collect(source, batches, spill), is_named=file.is_named)
                        if entry.plugin != HOST and not source.formats:
                            columns = (c for b in found.batches for c in b.scan().collect_schema())
                            source.formats[entry.name] = {column: column for column in columns}
                        return [found]
            if not source.is_archive or depth == _DEEPEST_ARCHIVE:
                raise NoPostsError(
                    "This is in no format that mbsum reads (see mbsum plugins). "
                    "Export it as CSV or JSON. If it is text, give its --encoding."
                )
            return _read_archive(source, spill, depth)
        except NoPostsError as refusal:
            if file.is_named:
                raise
            return [Gathered(source, refusal=str(refusal))]


def _read_archive(archive: Source, spill: Spill | None, depth: int) -> list[Gathered]:
    with scratch_folder() as scratch:
        unpack(archive, scratch)
        members = (
            replace(archive, name=f"{archive.name}/{path.relative_to(scratch)}", content=path)
            for path in files_in(scratch)
        )
        return [
            one for member in members for one in read_file(File(member, False), spill, depth + 1)
        ]


def with_group(table: pl.DataFrame, source: Source) -> pl.DataFrame:
    """For a table whose columns are fields already: any of them can be grouped by."""
    if source.group_by is None:
        return table
    source.keys.update(dict.fromkeys(table.columns))
    column = column_named(source.group_by, table.columns)
    return table.with_columns(group=cells_of(table[column]) if column else pl.lit(None, pl.String))


def _collect(
    source: Source, batches: Iterable[pl.DataFrame], spill: Spill | None = None
) -> Gathered:
    filled = (table for table in map(admit, batches) if table.height)
    return Gathered(source, [spill.keep(t) if spill else Batch(t, t.height) for t in filled])


def _without_stray_text(found: list[Gathered]) -> list[Gathered]:
    """Beside an export, a text file or a table of unknown prose is seldom one of posts."""

    def doubt(source: Source) -> str | None:
        if Path(source.name).name.startswith("posts."):
            return None
        if PLAIN_TEXT in source.formats:
            return "It is plain text. If it holds posts, name it as an input."
        fields = {field for described in source.formats.values() for field in described}
        if "text" in source.inferred and not fields >= {"time", "author", "id"}:
            return "No column is named as a text. If it holds posts, name it as an input."
        return None

    if all(doubt(one.source) for one in found if one.height):
        return found
    return [
        Gathered(one.source, refusal=refusal)
        if (refusal := doubt(one.source)) and one.height and not one.is_named
        else one
        for one in found
    ]


@contextmanager
def _unpacking() -> Iterator[None]:
    """Faults of the file, which are not those of the reader that met them."""
    try:
        yield
    except UnicodeError as error:
        raise InputError(f"Cannot decode it: {error}. Check --encoding.") from None
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror or error}.") from None


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        with _unpacking():
            yield
    except InputError as error:
        # An archive's member has the archive in its name already.
        raise InputError(error if str(error).startswith(name) else f"{name}: {error}") from None
