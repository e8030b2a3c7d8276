"""What a ranker returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mbsum.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Scores:
    values: Floats
    """A finite number per post, higher being better. Composers use only their order."""
    groups: Ints | None = None
    """Optionally a group per post, or -1, for a composer to spread its choice over."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """Anything else that the ranker found, shown under ``ranking`` in the JSON output."""
    notes: tuple[str, ...] = ()
    """What the user should know about this result, such as that it comes from a sample."""
