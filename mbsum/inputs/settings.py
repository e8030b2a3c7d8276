"""The settings that say how to read posts and which to keep. See docs/reference/input.md."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, TypedDict

from mbsum.core.digests import Digests

MOST_GROUPS = 1000


class Reading(TypedDict, total=False):
    """As the keywords of `mbsum.read`."""

    columns: Mapping[str, str] | None
    date_order: str | None
    encoding: str | None
    timezone: str | None
    since: str | date | None
    until: str | date | None
    query: str | Sequence[str] | None
    exclude: str | Sequence[str] | None
    lang: str | Sequence[str] | None
    author: str | Sequence[str] | None


@dataclass(frozen=True)
class ReadSettings:
    """The part of a pipeline's configuration that readers see, already checked."""

    input: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None
    encoding: str | None = None
    timezone: str | None = None
    since: str | None = None
    until: str | None = None
    query: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    lang: tuple[str, ...] = ()
    author: tuple[str, ...] = ()
    group_by: str | None = None
    top_groups: int | None = None
    barred: Digests = field(default_factory=Digests, compare=False, repr=False)
    """What a saved summary knows to be withdrawn. It stays out, though the notices be gone."""

    def reading(self) -> dict[str, Any]:
        """The settings of `Reading` that have a value."""
        return {key: value for key in Reading.__annotations__ if (value := getattr(self, key))}
