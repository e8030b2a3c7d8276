"""Paths, and writing output so that no input is lost and no half-written file is ever left."""

import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path, PurePath
from typing import TextIO

from mbsum.core.errors import OptionError
from mbsum.core.interrupts import temporary

STANDARD = Path("-")
"""Standard input among inputs, and standard output among outputs."""
_STDOUT = re.compile(r"-|/dev/stdout|/(dev|proc/self)/fd/1")
_OPEN_ALREADY = re.compile(r"/dev/stderr|/(dev|proc/self)/fd/\d+")
_PAUSES = (0.05, 0.2, 0.75)


class HeldOpenError(OptionError):
    """Windows replaces no file that another program has open. That may pass."""


def expand_home(path: str | os.PathLike[str]) -> Path:
    """With ``~`` as the home folder. Unlike Path's method, it lets an unknown ``~name`` stand."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def short_names(paths: Sequence[PurePath]) -> list[str]:
    """Without the folders that all share. On different drives, they share none."""
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [type(path)(*path.parts[shared:]).as_posix() for path in paths]


def is_stdout(path: Path) -> bool:
    return bool(_STDOUT.fullmatch(str(path)))


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Refuse, before the work starts, a path that cannot be written or would destroy data."""
    found = (_status(sys.stdin if path == STANDARD else path) for path in inputs)
    # An empty file has nothing to lose, and "> FILE" makes one before a folder is listed.
    taken = {_identity(status): "an input" for status in found if status and status.st_size}
    for path in outputs:
        with _writing(path):
            if (place := _place(path)) and place in taken:
                raise OptionError(
                    f"Will not write {_name(path)}: it is also {taken[place]}. Choose another file."
                )
        taken[place] = "another output"


def write_whole(contents: Mapping[Path, str]) -> None:
    """Write every file beside its place, and move them there only once all are complete."""
    drafts: dict[Path, Path] = {}
    with ExitStack() as cleanup:
        # Standard output comes last, because it cannot be taken back.
        for path in sorted(contents, key=is_stdout):
            with _writing(path):
                if is_stdout(path):
                    print(contents[path], end="", flush=True)
                elif _OPEN_ALREADY.fullmatch(str(path)) or (path.exists() and not path.is_file()):
                    with path.open("a", encoding="utf-8", newline="") as stream:
                        stream.write(contents[path])
                else:
                    draft = path.resolve().with_name(f".mbsum-{os.getpid()}-{len(drafts)}.part")
                    drafts[path] = cleanup.enter_context(temporary(draft))
                    draft.write_text(contents[path], encoding="utf-8", newline="")
                    if path.exists():
                        shutil.copymode(path, draft)
        for path, draft in drafts.items():
            with _writing(path):
                _move(draft, path)


def _move(draft: Path, path: Path) -> None:
    """A web server or a virus scanner holds a file only for a moment, so try a few times."""
    for pause in (*_PAUSES, 0):
        with suppress(PermissionError):
            draft.replace(path.resolve())
            return
        time.sleep(pause)
    raise HeldOpenError(f"Cannot replace {path}. Close any program that has it open, or unlock it.")


def _place(output: Path) -> Hashable:
    """Equal for two outputs that would spoil each other. None for a device, which takes both."""
    if is_stdout(output):
        status = _status(sys.stdout)
        return (status and _identity(status)) or STANDARD
    if output.is_dir():
        raise OptionError(f"Cannot write {output}: it is a folder. Give a file name.")
    if not output.parent.is_dir():
        raise OptionError(f"Cannot write {output}: there is no folder {output.parent}. Create it.")
    try:
        return _identity(output.stat())
    except FileNotFoundError:
        return output.resolve()


def _status(file: Path | TextIO | None) -> os.stat_result | None:
    if file is None:  # A standard stream that is closed.
        return None
    try:
        return file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except (OSError, ValueError):
        return None


def _identity(status: os.stat_result) -> Hashable:
    """A regular file's, by whatever name, link or redirection it is reached."""
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _name(output: Path) -> str:
    return "to standard output" if is_stdout(output) else str(output)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has seen enough, as with "| head".
    except OSError as error:
        raise OptionError(
            f"Cannot write {_name(path)}: {error.strerror}. Choose another place."
        ) from None
