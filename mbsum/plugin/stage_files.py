"""The files that stages write by themselves. They pass through here so that a run has its say."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from mbsum.core import files
from mbsum.core.errors import OptionError

_refusal: ContextVar[str | None] = ContextVar("refusal", default=None)
_withheld: ContextVar[list[Path] | None] = ContextVar("withheld", default=None)


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Refuse, before the work starts, a path that cannot be written or would destroy data."""
    files.check_outputs(_allowed(outputs), inputs)


def write_whole(contents: Mapping[Path, str]) -> None:
    """Write these files completely or not at all. In a pseudonymised run, they hold no handle."""
    paths, withheld = _allowed(contents), _withheld.get()
    if withheld is None:
        files.write_whole(contents)
    else:
        withheld += paths


@contextmanager
def withholding() -> Iterator[list[Path]]:
    """Write nothing, and list what would have been written."""
    withheld: list[Path] = []
    token = _withheld.set(withheld)
    try:
        yield withheld
    finally:
        _withheld.reset(token)


@contextmanager
def refusing(why: str) -> Iterator[None]:
    token = _refusal.set(why)
    try:
        yield
    finally:
        _refusal.reset(token)


def _allowed(outputs: Iterable[Path]) -> list[Path]:
    paths = list(outputs)
    if paths and (why := _refusal.get()):
        raise OptionError(f"Will not write {paths[0]}: {why}")
    return paths
