"""The chart's geometry: where its bars, ticks, holes and labels go. Places run from 0 to 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import groupby, pairwise, product
from zoneinfo import ZoneInfo

import numpy as np

from mbsum.core.arrays import Floats
from mbsum.core.text.wording import counted
from mbsum.core.time_axis import DAY, MONTH, PERIODS, local_time, round_times
from mbsum.outputs import dates
from mbsum.pipeline.volume import Volume

_FOLD_WIDTH, _FEWEST_COLUMNS = 0.09, 12
_TICK_GAP, _PHONE_TICK_GAP, _TICK_ROOM = 0.07, 0.16, 0.94
LABEL_WIDTH, _LABEL_GAP, _LANES = 0.22, 0.012, 3


@dataclass(frozen=True)
class Stretch:
    """A bar or a hole."""

    start: int
    end: int
    left: float
    width: float
    posts: int
    name: str

    @property
    def middle(self) -> float:
        return self.left + self.width / 2

    @property
    def caption(self) -> str:
        length = dates.length(self.end - self.start)
        return (
            f"{counted(self.posts, 'post')} in {length}" if self.posts else f"No posts for {length}"
        )


@dataclass(frozen=True)
class Slot:
    """Where a label hangs above the chart. Lane 0 is nearest to the bars."""

    lane: int = 0
    is_leftward: bool = False


@dataclass(frozen=True)
class Tick:
    place: float
    name: str
    date: str = ""
    """The day or year, where that changes."""
    is_minor: bool = False
    """A phone has no room for it."""


@dataclass(frozen=True, eq=False)
class Chart:
    volume: Volume
    zone: ZoneInfo

    @property
    def period(self) -> str:
        """What one bar spans: "hour", "2 days"."""
        length = dates.length(self.volume.axis.period)
        return "week" if length == "7 days" else length.removeprefix("1 ")

    @cached_property
    def _places(self) -> Floats:
        """Of the edges. A few bars stand in the middle, and do not swell to fill the page."""
        axis = self.volume.axis
        widths = np.ones(axis.bars)
        widths[axis.folded] = max(_FOLD_WIDTH * axis.bars, 2)
        columns = max(widths.sum(), _FEWEST_COLUMNS)
        places: Floats = (np.append(0, widths.cumsum()) + (columns - widths.sum()) / 2) / columns
        return places

    def place(self, seconds: float) -> float:
        return float(np.interp(seconds, self.volume.axis.edges, self._places))

    def bar_at(self, moment: datetime) -> int:
        bar = np.searchsorted(self.volume.axis.edges, moment.timestamp(), "right") - 1
        return int(np.clip(bar, 0, self.volume.axis.bars - 1))

    @cached_property
    def spans_years(self) -> bool:
        first, last = self.volume.axis.edges[0], self.volume.axis.edges[-1] - 1
        return local_time(first, self.zone).year != local_time(last, self.zone).year

    @cached_property
    def bars(self) -> list[Stretch]:
        spans = pairwise(self.volume.axis.edges)
        return [self._stretch(*span, n) for span, n in zip(spans, self.volume.total, strict=True)]

    @property
    def folds(self) -> list[Stretch]:
        return [self.bars[bar] for bar in self.volume.axis.folded]

    @property
    def holes(self) -> list[Stretch]:
        return [self._stretch(start, end, 0) for start, end in self.volume.axis.holes]

    def _stretch(self, start: int, end: int, posts: int) -> Stretch:
        times = local_time(start, self.zone), local_time(end, self.zone)
        left, name = self.place(start), dates.stretch(*times, with_year=self.spans_years)
        return Stretch(start, end, left, self.place(end) - left, posts, name)

    def levels(self, counts: Sequence[int]) -> Floats:
        """Posts per period. A folded bar stands at its mean."""
        axis, levels = self.volume.axis, np.array(counts, float)
        levels[axis.folded] /= np.maximum(np.diff(axis.edges)[axis.folded] / axis.period, 1)
        return levels

    @cached_property
    def heights(self) -> Floats:
        """As shares of the tallest."""
        levels = self.levels(self.volume.total)
        heights: Floats = levels / (levels.max() or 1)
        return heights

    def path(self, counts: Sequence[int]) -> str:
        """The outline of these bars at their own scale, for an SVG box of 1000 by 100."""
        levels = self.levels(counts)
        tops = (100 - 100 * levels / (levels.max() or 1)).round(1)
        lefts = (1000 * self._places).round(1)
        turns = np.flatnonzero(np.diff(tops, prepend=100))
        steps = "".join(f"H{lefts[bar]:g}V{tops[bar]:g}" for bar in turns)
        return f"M0 100{steps}H{lefts[-1]:g}V100z"

    @cached_property
    def gridlines(self) -> list[tuple[float, int]]:
        """The heights and values of up to three round numbers of posts."""
        top = self.levels(self.volume.total).max()
        steps = (step * 10**power for power in range(10) for step in (1, 2, 5))
        step = next(step for step in steps if top / step < 4)
        return [(value / top, value) for value in range(step, int(top) + 1, step)]

    @cached_property
    def ticks(self) -> list[Tick]:
        """At round times, none of them within a fold."""
        axis, ticks = self.volume.axis, list[Tick]()
        pace = min(bar.width for bar in self.bars) / axis.period
        fitting = (p for p in PERIODS if p >= axis.period and p * pace >= _TICK_GAP)
        step, named = next(fitting, PERIODS[-1]), None
        for first, last in self.unfolded():
            times = round_times(first, last, step, self.zone).tolist()
            inside = [each for each in times if first <= each < last]
            for seconds in inside or [first]:
                place, local = self.place(seconds), local_time(seconds, self.zone)
                if place <= _TICK_ROOM and (not ticks or place - ticks[-1].place > 0.9 * _TICK_GAP):
                    ticks.append(
                        Tick(place, *_names(local, step if inside else axis.period, named))
                    )
                    named = local
        major: list[float] = []
        for tick in sorted(ticks, key=lambda tick: not tick.date):
            if all(abs(tick.place - place) > _PHONE_TICK_GAP for place in major):
                major += [tick.place] * (tick.place < 1 - _PHONE_TICK_GAP * 0.8)
        return [replace(tick, is_minor=tick.place not in major) for tick in ticks]

    def unfolded(self) -> Iterator[tuple[int, int]]:
        """The start and end of each run of plain bars."""
        axis = self.volume.axis
        for is_folded, run in groupby(range(axis.bars), lambda bar: bar in axis.folded):
            if not is_folded:
                bars = list(run)
                yield axis.edges[bars[0]], axis.edges[bars[-1] + 1]


def _names(local: datetime, step: int, before: datetime | None) -> tuple[str, str]:
    if step >= 12 * MONTH:
        return str(local.year), ""
    if step >= DAY:
        name = f"{local:%b}" if step >= MONTH else dates.day(local)
        return name, "" if before and before.year == local.year else str(local.year)
    return f"{local:%H:%M}", "" if before and before.date() == local.date() else dates.day(local)


def hang(places: Sequence[float]) -> list[Slot] | None:
    """A slot for each label, so that none covers another or its line. None if there is no way."""
    slots = [Slot(lane, is_leftward) for lane in range(_LANES) for is_leftward in (False, True)]

    def covers(place: float, slot: Slot) -> tuple[float, float]:
        return (place - LABEL_WIDTH, place) if slot.is_leftward else (place, place + LABEL_WIDTH)

    def clash(one: tuple[float, Slot], other: tuple[float, Slot]) -> bool:
        low, high = sorted([one, other], key=lambda label: label[1].lane)
        left, right = covers(*low)
        start, end = covers(*high) if low[1].lane == high[1].lane else (high[0], high[0])
        return start < right + _LABEL_GAP and left < end + _LABEL_GAP

    ways: list[list[tuple[float, Slot]]] = [[]]
    for place in places:
        inside = [s for s in slots if covers(place, s)[0] >= 0 and covers(place, s)[1] <= 1]
        ways = [
            [*way, (place, slot)]
            for way, slot in product(ways, inside)
            if not any(clash(hung, (place, slot)) for hung in way)
        ]
    best = min(ways, key=lambda way: sum(slot.lane**2 for _, slot in way), default=None)
    return None if best is None else [slot for _, slot in best]
