"""What one system did on one topic."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

UnitSource = Literal["judgements", "automatic matching", "assessors"]


@dataclass(frozen=True)
class Line:
    """A line of a summary. Units are numbered from 1, in the order of ``pyramid.json``."""

    text: str
    day: date | None
    posts: tuple[str, ...]
    units: tuple[int, ...] = ()
    """Those under which the pyramid lists this post."""
    automatic_units: tuple[int, ...] = ()


@dataclass(frozen=True)
class Outcome:
    scores: Mapping[str, float] = field(default_factory=dict)
    lines: tuple[Line, ...] | None = None
    """None if no summary was made."""
    units: tuple[int, ...] = ()
    """The units that the pyramid scores count."""
    units_from: UnitSource | None = None
    model: str | None = None
    """Which model a ranker that learns was given."""
    trained_on: tuple[str, ...] = ()
    seconds: float | None = None
    """To detect, rank and compose. A step that pipelines share counts in full for each."""
    training_seconds: float | None = None
    notes: tuple[str, ...] = ()
    error: str | None = None
