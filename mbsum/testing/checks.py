"""What every kind of check shares."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from mbsum.core.errors import PluginError

Checks: TypeAlias = Iterator[tuple[str, Callable[[], object]]]
"""Each case's name, and a function that raises an `MbsumError` if the stage fails it."""


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise PluginError(complaint)
