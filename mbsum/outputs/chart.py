"""The page's chart: the ticks of its time axis, and its bars as SVG paths."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np
import polars as pl

from mbsum.core.arrays import Ints
from mbsum.core.time_axis import TimeAxis

_MOST_TICKS, _TICK_GAP, _TICK_ROOM = 6, 0.14, 0.88
_TICK_FORMATS = {
    **dict.fromkeys(["1m", "5m", "15m", "30m", "1h", "3h", "6h", "12h"], "%H:%M"),
    **dict.fromkeys(["1d", "2d", "1w", "2w"], "%-d %b"),
    **dict.fromkeys(["1mo", "3mo", "6mo"], "%b %Y"),
    **dict.fromkeys(["1y", "2y", "10y"], "%Y"),
}


@dataclass(frozen=True, eq=False)
class Chart(TimeAxis):
    @cached_property
    def ticks(self) -> list[tuple[float, str]]:
        """The places and names of a few round times, as many as fit on a phone."""
        starts = pl.Series((self.starts * 1e6).astype(np.int64)).cast(pl.Datetime("us", "UTC"))
        starts = starts.dt.convert_time_zone(self.zone.key)
        for every in _TICK_FORMATS:
            times = starts.dt.truncate(every).unique().sort()
            times = times.filter(times >= starts[0])
            # Each silence brings a time of its own, whatever the step.
            if len(times) <= _MOST_TICKS * (2 if self.has_gaps else 1):
                break
        pattern = _TICK_FORMATS[every]
        if pattern == "%H:%M" and self.has_gaps:
            pattern = "%-d %b %H:%M"
        is_midnight = (times.dt.time() == datetime.min.time()) & (pattern == "%H:%M")
        names = times.dt.strftime("%-d %b").zip_with(is_midnight, times.dt.strftime(pattern))
        ticks: list[tuple[float, str]] = []
        for place, name in zip(map(self.place, times), names, strict=True):
            gap = _TICK_GAP * max(1, len(name) / 7)
            if place <= _TICK_ROOM and (not ticks or place - ticks[-1][0] >= gap):
                ticks.append((place, name))
        return ticks


def bars_path(heights: Ints, floor: Ints | None = None) -> str:
    """Bars one unit wide, standing on ``floor``. Up is negative, as in SVG."""
    floor = np.zeros_like(heights) if floor is None else floor
    return "".join(f"M{x} {-floor[x]}v-{heights[x]}h1v{heights[x]}z" for x in heights.nonzero()[0])
