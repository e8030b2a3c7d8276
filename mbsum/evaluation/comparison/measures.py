"""The measures, in the groups that make a table each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from mbsum.core.entries import Post
    from mbsum.evaluation.topics import Topic


class Measure(Protocol):
    """A plugin's. It may also have the members that docs/reference/plugin-api.md lists."""

    def score(self, entries: Sequence["Post"], topic: "Topic") -> float | Mapping[str, float]:
        """``entries`` has the most important first."""


@dataclass(frozen=True)
class Metric:
    name: str
    """The value of ``--metric`` that asks for it."""
    title: str
    measures: Mapping[str, str] = field(compare=False)
    """Each measure's label. The first is the headline, on which systems are tested."""
    method: str = ""
    needs: tuple[str, ...] = ()
    """For a plugin's: the files of which a topic must have one."""
    lower_is_better: bool = False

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
    "ROUGE F between aligned days (align+ m:1), and F1 of the days themselves. "
    "A summary without dates is unscored.",
)
PYRAMID = Metric(
    "pyramid",
    "Pyramid",
    {"pyramid-modified": "Modified", "pyramid-original": "Original", "pyramid-listed": "Listed"},
    "Units count where pyramid.json lists a chosen post.",
)
EPISODES = Metric(
    "episodes",
    "Episodes",
    {"micro-f1": "Micro-F1", "macro-f1": "Macro-F1", "nmi": "NMI"},
    "Episodes are matched one to one; the background is one more class.",
)
QUALITY = Metric(
    "quality",
    "Content quality",
    {"quality": "Quality"},
    "Assessors' mean rating, from 1 to 5. A summary that is on no sheet given with --assessed is "
    "unscored.",
)

METRICS = (ROUGE, TIMELINE, PYRAMID, EPISODES, QUALITY)
