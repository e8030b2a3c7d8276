"""Posts over time, and what its spikes are about."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from mbsum.core.arrays import Floats, Ints
from mbsum.core.corpus import Corpus
from mbsum.core.time_axis import TimeAxis

_MOST_SPIKES, _SPIKE_TERMS = 5, 3
_REACH, _APART = 10, 3
_LEAST_RISE, _LEAST_DEVIATIONS, _LEAST_OF_TALLEST = 1.4, 4, 0.25
_LEAST_USES, _LEAST_RATIO = 3, 2
_FITTED_POSTS = 100_000


@dataclass(frozen=True)
class Volume:
    axis: TimeAxis
    total: list[int]
    parts: dict[int, list[int]] = field(default_factory=dict)
    """Of some episodes or groups, by their numbers."""
    spikes: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The bars that stand out, the tallest first, with the terms that set each apart."""

    @classmethod
    def of(cls, seconds: Floats, parts: Mapping[int, Floats], zone: ZoneInfo) -> Self | None:
        """``parts`` are the times of their posts. None if no post has a time."""
        axis = TimeAxis.fit(seconds, zone)
        return None if axis is None else cls.on(axis, seconds, parts)

    @classmethod
    def of_counts(
        cls, by_time: pl.DataFrame, parts: Mapping[int, pl.DataFrame], zone: ZoneInfo
    ) -> Self | None:
        """As `of`, from the number of ``posts`` at each ``time``."""
        times, counts = by_time.drop_nulls().select("time", "posts")
        if times.is_empty():
            return None
        reached = counts.cum_sum().to_numpy()
        evenly = reached.searchsorted(np.linspace(1, reached[-1], min(reached[-1], _FITTED_POSTS)))
        axis = TimeAxis.fit(times.dt.epoch("s").to_numpy()[evenly] * 1.0, zone)
        assert axis is not None
        heights = {number: counted_in(axis, each).tolist() for number, each in parts.items()}
        return cls.counted(axis, counted_in(axis, by_time), heights)

    @classmethod
    def on(cls, axis: TimeAxis, seconds: Floats, parts: Mapping[int, Floats]) -> Self:
        heights = {number: axis.heights(times).tolist() for number, times in parts.items()}
        return cls.counted(axis, axis.heights(seconds), heights)

    @classmethod
    def counted(cls, axis: TimeAxis, total: Ints, parts: dict[int, list[int]]) -> Self:
        return cls(axis, total.tolist(), parts, dict.fromkeys(_spikes(axis, total), ()))

    def explained_by(self, corpus: Corpus) -> Self:
        """With each spike's terms. The corpus holds the posts that were counted."""
        rows = corpus.posts.seconds.searchsorted(self.axis.edges)
        usual = corpus.word_uses

        def terms(bar: int) -> tuple[str, ...]:
            texts = np.unique(corpus.text_of[rows[bar] : rows[bar + 1]])
            uses = np.bincount(corpus.words_of(texts).indices, minlength=len(usual))
            ratio = (uses + 1) / (usual * len(texts) / len(corpus.leads) + 1)
            weight = uses * np.log(ratio) * (uses >= _LEAST_USES) * (ratio >= _LEAST_RATIO)
            best = np.argsort(-weight.round(6), kind="stable")[:_SPIKE_TERMS]
            return tuple(corpus.terms.names.gather(best[weight[best] > 0]))

        return replace(self, spikes={bar: terms(bar) for bar in self.spikes})


def counted_in(axis: TimeAxis, by_time: pl.DataFrame) -> Ints:
    """The bars' heights, from the number of ``posts`` at each ``time``."""
    times, counts = by_time.drop_nulls().select("time", "posts")
    reached = np.append(0, np.cumsum(counts.to_numpy()))
    return np.diff(reached[times.dt.epoch("s").to_numpy().searchsorted(axis.edges)])


def _spikes(axis: TimeAxis, total: Ints) -> list[int]:
    """Peaks well above the median around them, and above what chance would give."""
    heights = total.copy()
    heights[axis.folded] = 0

    def around(reach: int) -> Ints:
        return sliding_window_view(np.pad(heights, reach, "symmetric"), 2 * reach + 1)

    usual = np.median(around(_REACH), axis=1)
    least = np.maximum(_LEAST_RISE * usual, usual + _LEAST_DEVIATIONS * np.sqrt(usual + 1))
    # The tallest bar needs a name even on a broad hill, unless the whole chart is flat.
    if heights.max() > _LEAST_RISE * np.median(heights) + _LEAST_DEVIATIONS**2:
        least[heights.argmax()] = 0
    is_spike = (heights >= least) & (heights >= _LEAST_OF_TALLEST * heights.max())
    bars = np.flatnonzero(is_spike & (around(_APART).argmax(axis=1) <= _APART))
    bars = bars[heights[bars] == around(_APART).max(axis=1)[bars]]
    return [int(bar) for bar in bars[np.argsort(-heights[bars], kind="stable")][:_MOST_SPIKES]]
