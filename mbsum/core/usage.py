"""What the stages of one summary have asked of language models."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(eq=False)
class Usage:
    tokens: int = 0
    """Sent and received. An answer from a cache costs none."""
    models: set[str] = field(default_factory=set)
    """The names of those whose answers were used."""


_current: ContextVar[Usage | None] = ContextVar("usage", default=None)


def usage() -> Usage:
    """That of the summary being made, which all its stages share and add to."""
    return _current.get() or Usage()


@contextmanager
def metered() -> Iterator[Usage]:
    token = _current.set(used := Usage())
    try:
        yield used
    finally:
        _current.reset(token)
