"""A report as one HTML page that needs no script and no other file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mbsum.evaluation.comparison import measures
from mbsum.evaluation.comparison.measures import Metric
from mbsum.evaluation.comparison.results import Comparison
from mbsum.evaluation.comparison.systems import System
from mbsum.evaluation.reports import captions, tables
from mbsum.evaluation.statistics import Estimate
from mbsum.outputs import templating

_TICK_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 1.0)
_MOST_TICKS = 7


@dataclass(frozen=True)
class _Series:
    """One system's scores on a headline measure."""

    system: System
    mean: Estimate | None
    by_topic: Mapping[str, float | None]


@dataclass(frozen=True)
class _Section:
    metric: Metric
    table: tables.Table
    details: tables.Table | None
    topics: Sequence[str]
    series: Sequence[_Series]

    @property
    def ticks(self) -> list[float]:
        """Round numbers from 0 to the highest score or just beyond."""
        top = max([_TICK_STEPS[0], *(v or 0 for s in self.series for v in s.by_topic.values())])
        steps = (*_TICK_STEPS, 10 ** np.ceil(np.log10(top / _MOST_TICKS)))
        step = next(step for step in steps if top / step <= _MOST_TICKS)
        return [round(step * n, 2) for n in range(int(np.ceil(top / step - 1e-9)) + 1)]


def as_html(comparison: Comparison) -> str:
    environment = templating.environment(Path(__file__).parent / "templates")
    return environment.get_template("report.html").render(
        comparison=comparison,
        overview=captions.overview(comparison),
        guide=captions.reading_guide(comparison),
        sections=[_section(comparison, metric) for metric in comparison.metrics],
        systems=tables.systems_table(comparison),
        remarks=tables.remarks(comparison),
        columns=_with_summaries(comparison),
    )


def _with_summaries(comparison: Comparison) -> list[str]:
    return [
        system.name
        for system in comparison.systems
        for outcomes in [comparison.outcomes_of(system.name).values()]
        if any(outcome.lines is not None or outcome.error for outcome in outcomes)
    ]


def _section(comparison: Comparison, metric: Metric) -> _Section:
    topics, means = (
        comparison.topics_for(metric),
        tables.means_in(comparison, metric, metric.headline),
    )
    series = []
    for system in tables.systems_in(comparison, metric):
        outcomes = comparison.outcomes_of(system.name)
        by_topic = {topic: outcomes[topic].scores.get(metric.headline) for topic in topics}
        series.append(_Series(system, means.get(system.name), by_topic))
    details = tables.precision_and_recall(comparison) if metric is measures.ROUGE else None
    return _Section(metric, tables.scores_table(comparison, metric), details, topics, series)
