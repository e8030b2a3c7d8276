"""What one system did on one topic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from statistics import fmean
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
    tokens: int = 0
    """Those of a language model."""
    by_seed: tuple[Mapping[str, float], ...] = ()
    """With several seeds, the scores are the means of these, and the lines are the first's."""


def over_seeds(outcomes: Sequence[Outcome]) -> Outcome:
    """A failure with any seed is a failure."""
    first = next((each for each in outcomes if each.error), outcomes[0])
    if len(outcomes) == 1 or first.error:
        return first
    by_seed = tuple(each.scores for each in outcomes)
    shared = [name for name in first.scores if all(name in each for each in by_seed)]
    return replace(
        first,
        scores={name: fmean(each[name] for each in by_seed) for name in shared},
        by_seed=by_seed,
        notes=tuple(dict.fromkeys(note for each in outcomes for note in each.notes)),
        tokens=sum(each.tokens for each in outcomes),
    )
