"""The measures, in the groups that make a table each."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Metric:
    name: str
    """The value of ``--metric`` that asks for it."""
    title: str
    measures: Mapping[str, str]
    """Each measure's label. The first is the headline, on which systems are tested."""

    @property
    def headline(self) -> str:
        return next(iter(self.measures))


ROUGE = Metric(
    "rouge",
    "ROUGE",
    {
        "rouge-2-f": "ROUGE-2",
        "rouge-1-f": "R-1",
        "rouge-l-f": "R-L",
        "rouge-lsum-f": "R-Lsum",
        "rouge-su4-f": "R-SU4",
    },
)
TIMELINE = Metric(
    "rouge",
    "Timelines",
    {"aligned-rouge-2-f": "Aligned R-2", "aligned-rouge-1-f": "Aligned R-1", "dates-f": "Date F1"},
)
PYRAMID = Metric(
    "pyramid",
    "Pyramid",
    {"pyramid-modified": "Modified", "pyramid-original": "Original", "pyramid-listed": "Listed"},
)
EPISODES = Metric(
    "episodes", "Episodes", {"micro-f1": "Micro-F1", "macro-f1": "Macro-F1", "nmi": "NMI"}
)
QUALITY = Metric("quality", "Content quality", {"quality": "Quality"})

METRICS = (ROUGE, TIMELINE, PYRAMID, EPISODES, QUALITY)
METRIC_NAMES = tuple(dict.fromkeys(metric.name for metric in METRICS))
