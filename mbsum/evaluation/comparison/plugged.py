"""The measures that plugins add, held to their contract."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Self

from mbsum.core.entries import Post
from mbsum.core.errors import PluginError
from mbsum.evaluation.comparison.measures import METRICS, Metric
from mbsum.evaluation.topics import Topic
from mbsum.plugin.configured import ConfiguredStage
from mbsum.plugin.options import Choice
from mbsum.plugin.registry import installed


@dataclass(frozen=True)
class PluggedMeasure:
    configured: ConfiguredStage
    metric: Metric

    @classmethod
    def named(cls, name: str) -> Self:
        own = ConfiguredStage.of("measure", Choice(name))
        with own.origin.blamed():
            stage, method = own.stage, f"{own.origin.stage.description.rstrip('.')}."
            labels, title = (
                dict(getattr(stage, "labels", {name: name})),
                getattr(stage, "title", name),
            )
        is_cost = getattr(stage, "lower_is_better", False)
        return cls(
            own, Metric(name, title, labels, method, tuple(getattr(stage, "needs", ())), is_cost)
        )

    def applies(self, topic: Topic) -> bool:
        needs, stage = self.metric.needs, self.configured.stage
        if needs and not [name for name in needs if topic.has(name)]:
            return False
        with self.configured.origin.blamed():
            return not hasattr(stage, "applies") or bool(stage.applies(topic))

    def score(self, entries: Sequence[Post], topic: Topic) -> dict[str, float]:
        with self.configured.origin.blamed():
            found = self.configured.stage.score(entries, topic)
        scores = found if isinstance(found, Mapping) else {self.metric.headline: found}
        self.configured.require(
            scores.keys() == self.metric.measures.keys()
            and all(isinstance(each, Real) and math.isfinite(each) for each in scores.values()),
            f"a finite number for each of {', '.join(self.metric.measures)}",
        )
        return {name: float(value) for name, value in scores.items()}


def plugged_measures() -> list[PluggedMeasure]:
    found = [PluggedMeasure.named(entry.name) for entry in installed().of_kind("measure")]
    taken = {name for metric in METRICS for name in (metric.name, *metric.measures)}
    for each in found:
        if clashes := taken & (names := {each.metric.name, *each.metric.measures}):
            raise PluginError(
                f"The {each.configured.origin} uses the name {min(clashes)!r}, which another "
                "measure has. Rename it."
            )
        taken |= names
    return found


def every_metric() -> list[Metric]:
    return [*METRICS, *(each.metric for each in plugged_measures())]


def metric_names() -> list[str]:
    return list(dict.fromkeys(metric.name for metric in every_metric()))
