"""Time bins that follow the stream."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mbsum.core.arrays import Floats, Ints, read_only

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_WIDTHS = (
    *(minutes * _MINUTE for minutes in (1, 2, 5, 10, 15, 30)),
    *(hours * _HOUR for hours in (1, 2, 3, 6, 12)),
    *(days * _DAY for days in (1, 2, 7, 14, 30, 91, 365, 3650)),
)
_POSTS_PER_BIN = 8
_FEWEST_BINS, _MOST_BINS = 48, 1200
_LONGEST_GAP = 24
_SHORTEST_REACH = 16
_FAINTEST, _FULL_BIN = 0.5, 10


@dataclass(frozen=True, eq=False)
class Clock:
    """Equal bins, as fine as the stream can fill.

    A long silence is cut to a few empty bins, so that a pause in the collecting or a stray date
    cannot squeeze the rest of the stream into one bin.
    """

    bins: Ints
    """Each post's bin. Undated posts get ``size``, one past the last."""
    starts: Floats
    """The Unix time at which each bin starts."""
    width: int
    """Seconds per bin."""

    @classmethod
    def fit(cls, seconds: Floats) -> Self:
        """Choose bins for sorted times, in which NaN means undated."""
        dated = seconds[~np.isnan(seconds)]
        wanted = np.clip(len(dated) // _POSTS_PER_BIN, _FEWEST_BINS, _MOST_BINS)
        ticks = np.unique(dated // _MINUTE) * _MINUTE
        for width in _WIDTHS:
            occupied = np.unique(ticks // width)
            steps = np.minimum(np.diff(occupied, append=occupied[-1:] + 1), _LONGEST_GAP)
            if steps.sum() <= wanted:
                break
        lengths = steps.astype(np.int64)
        first = np.cumsum(lengths) - lengths
        starts = (np.repeat(occupied - first, lengths) + np.arange(lengths.sum())) * width
        bins = np.full(len(seconds), len(starts), np.int32)
        bins[: len(dated)] = first[np.searchsorted(occupied, dated // width)]
        return cls(read_only(bins), read_only(starts), width)

    @property
    def size(self) -> int:
        return len(self.starts)

    def volume(self, rows: Ints) -> Floats:
        """How many of these posts fall in each bin."""
        return np.bincount(self.bins[rows], minlength=self.size + 1)[:-1].astype(np.float64)

    def ordinary(self, volume: Floats) -> Floats:
        """A volume without its bursts: a running median, times the daily rhythm if there is one."""
        ordinary, busy = np.full(self.size, _FAINTEST), np.flatnonzero(volume)
        if not len(busy):
            return ordinary
        # Among full bins, an empty one is a pause in the collecting. Among sparse ones it counts.
        if np.median(volume[busy]) < _FULL_BIN:
            busy = np.arange(self.size)
        volume, rhythm = volume[busy], np.ones(len(busy))
        if self.width < _DAY and self.size * self.width >= 4 * _DAY:
            hours = self.starts[busy] % _DAY // _HOUR
            for hour in np.unique(hours):
                rhythm[hours == hour] = np.median(volume[hours == hour]) + 1
        reach = max(self.size // 16, _SHORTEST_REACH)
        around = sliding_window_view(np.pad(volume / rhythm, reach, "symmetric"), 2 * reach + 1)
        ordinary[busy] = np.maximum(np.median(around, axis=1) * rhythm, _FAINTEST)
        return ordinary
