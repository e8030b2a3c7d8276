"""The bars in which a summary counts posts over time."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self
from zoneinfo import ZoneInfo

import numpy as np

from mbsum.core.arrays import Bools, Floats, Ints

MINUTE, HOUR, DAY = 60, 3600, 86_400
MONTH = 2_629_746
"""The mean length. A period that is a multiple of it follows the calendar."""
PERIODS = (
    *(minutes * MINUTE for minutes in (1, 2, 5, 10, 15, 30)),
    *(hours * HOUR for hours in (1, 2, 3, 6, 12)),
    *(days * DAY for days in (1, 2, 3, 7, 14)),
    *(months * MONTH for months in (1, 3, 6, 12, 24, 60, 120, 1200)),
)
_FEWEST_BARS, _MOST_BARS, _POSTS_PER_BAR = 30, 150, 4
_THIN = 8
"""A stretch may be folded if its posts come this many times more slowly than the rest."""
_LEAST_SAVED, _MOST_FOLDED_POSTS, _MOST_FOLDS, _STRAYS = 0.2, 0.1, 5, 0.01
_BESIDE_HOLE, _HOLE_TO_SIDES = 10, 3
_EPOCH, _FIRST_MONDAY = datetime(1970, 1, 1, tzinfo=UTC), 4 * DAY
_EARLIEST, _LATEST = -62_135_000_000, 253_402_000_000


@dataclass(frozen=True)
class TimeAxis:
    """Bars of a round period of local time, fitted to where the posts are.

    A long stretch with few posts or none is *folded* into one bar, so that a hole in the
    collection or a trickle of late replies cannot squeeze the rest.
    """

    edges: list[int]
    """The Unix time at which each bar starts, and at which the last one ends."""
    period: int
    """Seconds per bar, but for the folded."""
    folded: list[int]
    holes: list[tuple[int, int]]
    """The start and end of each silence amid busy posting that is too short to fold."""

    @classmethod
    def fit(cls, seconds: Floats, zone: ZoneInfo) -> Self | None:
        """For times in which NaN means undated. None if all are."""
        dated = seconds[~np.isnan(seconds)]
        if not len(dated):
            return None
        times, counts = np.unique((dated // MINUTE).astype(np.int64) * MINUTE, return_counts=True)
        are_days = all(local_time(time, zone).strftime("%H%M") == "0000" for time in times)
        grain = DAY if are_days else MINUTE
        runs = _busy_runs(times, counts, grain)
        wanted = np.clip(len(dated) // _POSTS_PER_BAR, _FEWEST_BARS, _MOST_BARS)
        busy = sum(last - first for first, last in runs)
        period = next((p for p in PERIODS if p >= grain and busy / p < wanted), PERIODS[-1])
        parts = [round_times(first, last, period, zone) for first, last in runs]
        ends = [min(times[0], parts[0][0]), max(times[-1] + grain, parts[-1][-1])]
        edges = np.unique(np.concatenate([ends, *parts]))
        is_plain = np.isin(edges[:-1], np.concatenate([part[:-1] for part in parts]))
        holes = [
            (start, end)
            for start, end in _silences(np.sort(dated), period, zone)
            if any(first <= start and end <= last for first, last in runs)
        ]
        return cls(edges.tolist(), period, np.flatnonzero(~is_plain).tolist(), holes)

    @property
    def bars(self) -> int:
        return len(self.edges) - 1

    def heights(self, seconds: Floats) -> Ints:
        """How many of these times fall in each bar. NaN falls in none."""
        return np.diff(np.sort(seconds).searchsorted(self.edges))


def local_time(seconds: float, zone: ZoneInfo) -> datetime:
    """Held within the years that a `datetime` can have in any zone."""
    held = float(min(max(seconds, _EARLIEST), _LATEST))
    return (_EPOCH + timedelta(seconds=held)).astimezone(zone)


def round_times(first: int, last: int, period: int, zone: ZoneInfo) -> Ints:
    """The starts of the periods that hold these times and those between, and the last's end."""

    def offset(seconds: int) -> int:
        return int((local_time(seconds, zone).utcoffset() or timedelta()).total_seconds())

    if period < DAY:
        # The hour that a clock repeats or skips must not make one bar longer.
        start = first - (first + offset(first)) % period
        return np.arange(start, last + period + 1, period)
    local = np.array([first + offset(first), last + offset(last)])
    if period % MONTH:
        start = local[0] - (local[0] - _FIRST_MONDAY) % period
        walls = np.arange(start, local[1] + period + 1, period)
    else:
        step, months = period // MONTH, local.astype("M8[s]").astype("M8[M]").astype(np.int64)
        months = np.arange(months[0] - months[0] % step, months[1] + step + 1, step)
        walls = months.astype("M8[M]").astype("M8[s]").astype(np.int64)
    return np.array([wall - offset(wall - offset(wall)) for wall in walls])


def _silences(times: Floats, period: int, zone: ZoneInfo) -> Iterator[tuple[int, int]]:
    """Gaps far longer than ten posts take on either side, cut to whole bars or days."""
    for at in np.flatnonzero(np.diff(times) >= period / 2):
        before, after = times[at], times[at + 1]
        if _BESIDE_HOLE <= at < len(times) - 1 - _BESIDE_HOLE:
            sides = before - times[at - _BESIDE_HOLE], times[at + 1 + _BESIDE_HOLE] - after
            start, end = round_times(int(before), int(after), min(period, DAY), zone)[[1, -2]]
            if end - start >= max(_HOLE_TO_SIDES * max(sides), period / 2):
                yield int(start), int(end)


def _busy_runs(times: Ints, counts: Ints, grain: int) -> list[tuple[int, int]]:
    """The first and last time of each stretch that is not folded."""
    is_folded = _thin_gaps(np.maximum(np.diff(times) - grain, 0), counts / counts.sum(), grain)
    starts = np.flatnonzero(np.append(True, is_folded))
    stops = np.append(starts[1:], len(times)) - 1
    is_inside_fold = (starts == stops) & (starts > 0) & (stops < len(times) - 1)
    posts = np.add.reduceat(counts, starts) / counts.sum()
    is_kept = posts > np.where(is_inside_fold, _MOST_FOLDED_POSTS, _STRAYS)
    is_kept[posts.argmax()] = True
    return list(zip(times[starts[is_kept]].tolist(), times[stops[is_kept]].tolist(), strict=True))


def _thin_gaps(gaps: Ints, shares: Floats, grain: int) -> Bools:
    """Fold the run of gaps that saves most time for the posts that it hides, and repeat."""
    is_folded = np.zeros(len(gaps), bool)
    for _ in range(_MOST_FOLDS):
        saved = np.where(is_folded, 0, gaps) / (gaps[~is_folded].sum() + grain * len(shares))
        hidden = np.where(is_folded, 0, shares[1:])
        # A run hides the posts between its gaps, but not those at its end.
        gained = np.append(0, np.cumsum(saved - _THIN * hidden))
        gains = gained[1:] + _THIN * hidden - np.minimum.accumulate(gained)[:-1]
        if not len(gains):
            break
        stop = int(gains.argmax()) + 1
        start = int(gained[:stop].argmin())
        wider = is_folded.copy()
        wider[start:stop] = True
        inside = shares[1:-1][wider[:-1] & wider[1:]].sum()
        if saved[start:stop].sum() < _LEAST_SAVED or inside > _MOST_FOLDED_POSTS:
            break
        is_folded = wider
    return is_folded
