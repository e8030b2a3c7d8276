"""The result of a comparison, and the statistics that can be asked of it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean, stdev

from mbsum.core.errors import unknown
from mbsum.core.files import write_whole
from mbsum.evaluation.comparison.judge import Judge, Rules
from mbsum.evaluation.comparison.measures import METRICS, QUALITY, Metric
from mbsum.evaluation.comparison.outcomes import Outcome
from mbsum.evaluation.comparison.systems import System
from mbsum.evaluation.reports import FORMATS
from mbsum.evaluation.statistics import Difference, Estimate, holm


@dataclass(frozen=True, eq=False)
class Comparison:
    systems: tuple[System, ...]
    topics: tuple[Judge, ...] = field(repr=False)
    outcomes: Mapping[str, Mapping[str, Outcome]] = field(repr=False)
    """By topic and then by system."""
    rules: Rules
    seed: int
    notes: tuple[str, ...]
    seeds: int = 1

    @cached_property
    def measures(self) -> list[str]:
        found = (o.scores for each in self.outcomes.values() for o in each.values())
        return list(dict.fromkeys(measure for scores in found for measure in scores))

    @property
    def metrics(self) -> list[Metric]:
        """Quality is shown once there are ratings, or if nothing else can be."""
        used = dict.fromkeys([*METRICS, *(each for topic in self.topics for each in topic.metrics)])
        asked = [metric for metric in used if self.topics_for(metric)]
        return [p for p in asked if p is not QUALITY or p.headline in self.measures] or asked

    @property
    def failures(self) -> list[tuple[str, str, str]]:
        """The system, the topic and the cause of each."""
        return [
            (system, topic, outcome.error)
            for topic, each in self.outcomes.items()
            for system, outcome in each.items()
            if outcome.error
        ]

    def topics_for(self, metric: Metric) -> list[str]:
        return [topic.name for topic in self.topics if metric in topic.metrics]

    def outcomes_of(self, system: str) -> dict[str, Outcome]:
        if system not in (names := [each.name for each in self.systems]):
            raise unknown("system", system, names)
        return {topic: each[system] for topic, each in self.outcomes.items() if system in each}

    def scores(self, system: str, measure: str) -> dict[str, float | None]:
        """For every topic on which any system has the measure; None where this one lacks it."""
        if measure not in self.measures:
            raise unknown("measure", measure, self.measures)
        own = self.outcomes_of(system)
        return {
            topic: own.get(topic, Outcome()).scores.get(measure)
            for topic, each in self.outcomes.items()
            if any(measure in outcome.scores for outcome in each.values())
        }

    def mean(self, system: str, measure: str) -> Estimate | None:
        """None unless the system has a score on every topic: a failure is never averaged away."""
        values = self._complete(system, measure)
        return Estimate.of(values) if values else None

    def seed_spread(self, system: str, measure: str) -> float | None:
        """The standard deviation of the mean over topics, from one seed to another."""
        outcomes = (each for each in self.outcomes_of(system).values() if measure in each.scores)
        table = [[scores[measure] for scores in each.by_seed] for each in outcomes if each.by_seed]
        return stdev(map(fmean, zip(*table, strict=True))) if table else None

    def difference(self, system: str, other: str, measure: str) -> Difference | None:
        """The first less the second, with a p-value that is not adjusted for other tests."""
        ours, theirs = self._complete(system, measure), self._complete(other, measure)
        return Difference.of(ours, theirs) if ours and theirs else None

    def against(self, baseline: str, measure: str) -> dict[str, Difference]:
        """Every other system but the oracles less this one, with Holm's adjusted p-values."""
        others = [s.name for s in self.systems if s.name != baseline and s.role != "ceiling"]
        found = {name: gap for name in others if (gap := self.difference(name, baseline, measure))}
        tested = {name: gap.p for name, gap in found.items() if gap.p is not None}
        adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
        return {name: replace(gap, p=adjusted.get(name)) for name, gap in found.items()}

    def render(self, format: str = "text") -> str:
        """As text, markdown, csv, json, latex or html, or as the sheet for assessors."""
        return FORMATS.render(self, format)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the report, in the format that the extension names unless one is given."""
        write_whole({Path(path): self.render(FORMATS.choose(Path(path), format))})

    def __str__(self) -> str:
        return self.render()

    def _complete(self, system: str, measure: str) -> list[float] | None:
        scores = self.scores(system, measure).values()
        return None if None in scores else [score for score in scores if score is not None]
