"""The bars in which a summary counts posts over time."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

import numpy as np

from mbsum.core.arrays import Floats, Ints
from mbsum.core.text.wording import counted

_DAY = 86_400
_MOST_BARS = 160
_BINS_PER_BAR = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 24)


@dataclass(frozen=True, eq=False)
class TimeAxis:
    """Each bar joins some bins of a `Clock`, so long silences are shortened here too."""

    starts: Floats
    width: int
    zone: ZoneInfo

    @cached_property
    def _bins_per_bar(self) -> int:
        """Bars that do not divide a day would turn its rhythm into false waves."""
        width = self.width
        fitting = [n for n in _BINS_PER_BAR if len(self.starts) <= n * _MOST_BARS]
        even = (n for n in fitting if _DAY % (n * width) == 0 or n * width % _DAY == 0)
        return next(even, _BINS_PER_BAR[-1])

    @cached_property
    def _lead_in(self) -> float:
        """Empty bins before the first, so that bars start on the hour or at midnight."""
        start = datetime.fromtimestamp(0, UTC) + timedelta(seconds=float(self.starts[0]))
        offset = start.astimezone(self.zone).utcoffset() or timedelta()
        local = self.starts[0] + offset.total_seconds()
        return float(local / self.width % self._bins_per_bar)

    @property
    def bars(self) -> int:
        return int(np.ceil((len(self.starts) + self._lead_in) / self._bins_per_bar))

    @property
    def period(self) -> str:
        """What one bar spans: "hour", "2 days"."""
        seconds = self.width * self._bins_per_bar
        units = {"day": _DAY, "hour": 3600, "minute": 60}
        unit = next(name for name, length in units.items() if seconds % length == 0)
        return counted(seconds // units[unit], unit).removeprefix("1 ")

    @property
    def has_gaps(self) -> bool:
        return bool((np.diff(self.starts) > self.width).any())

    def heights(self, seconds: Floats) -> Ints:
        """How many of these times fall in each bar. NaN falls in none."""
        bars = self._in_bars(seconds[~np.isnan(seconds)]).astype(np.int64)
        return np.bincount(np.minimum(bars, self.bars - 1), minlength=self.bars)

    def place(self, time: datetime) -> float:
        """From 0 at the left edge to 1 at the right."""
        return float(self._in_bars(np.array([time.timestamp()]))[0] / self.bars)

    def _in_bars(self, seconds: Floats) -> Floats:
        starts = self.starts
        bins = np.maximum(np.searchsorted(starts, seconds, "right") - 1, 0)
        within = np.clip((seconds - starts[bins]) / self.width, 0, 1)
        bars: Floats = (bins + within + self._lead_in) / self._bins_per_bar
        return bars
