"""Which posts a summary has seen. The others are new to it, whatever times they bear."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

import numpy as np
import polars as pl

from mbsum.core.arrays import Bools, Ints
from mbsum.core.digests import Digests, digests_of
from mbsum.core.posts import BARE_ID, Posts
from mbsum.core.threads import in_threads
from mbsum.pipeline.volume import Volume, counted_in

_MOST_KEPT = 250_000
"""Their digests take about 1 MB of a saved summary."""
_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Seen:
    """Exact for up to 250,000 posts. Of more it keeps the lowest digests, as a fair sample."""

    digests: Digests = field(default_factory=Digests)

    @classmethod
    def of(cls, posts: pl.DataFrame) -> Self:
        return cls._lowest(Digests.gathering(_digests(posts))) if posts.height else cls()

    def __or__(self, other: Self) -> Self:
        return self._lowest(self.digests | other.digests)

    def lacks(self, posts: pl.DataFrame) -> Bools:
        """For posts in time order. One outside the sample is seen if those on both sides are."""
        if not (self.digests and posts.height):
            return np.ones(posts.height, bool)
        values = _digests(posts)
        is_seen = pl.Series(self.digests.holds(values))
        if len(self.digests) == _MOST_KEPT:
            is_seen = is_seen.set(pl.Series(values > self.digests.values[-1]), None)
            is_seen = is_seen.forward_fill() & is_seen.backward_fill()
        return ~is_seen.fill_null(False).to_numpy()

    @classmethod
    def _lowest(cls, digests: Digests) -> Self:
        return cls(Digests(digests.values[:_MOST_KEPT]))


@dataclass(frozen=True, eq=False)
class SeenByCounts:
    """What can be told of a summary from before 0.5, which saved only its chart and its end."""

    end: float
    edges: Sequence[int]
    is_changed: Bools
    """Before the first edge, for each bar, and after the last: whether posts were added there."""
    has_new_undated: bool

    @classmethod
    def of(cls, posts: int, end: datetime | None, chart: Volume | None, now: pl.DataFrame) -> Self:
        """``now`` counts the ``posts`` that are at hand by their ``time``."""
        undated = now.filter(pl.col("time").is_null())["posts"].sum()
        until = end.timestamp() if end else -np.inf
        if chart is None:
            return cls(until, [], np.array([False]), undated != (0 if end else posts))
        is_changed = counted_in(chart.axis, now) != chart.total
        # The last bar usually grows only after the end. A folded one may end on a stray date.
        is_changed[-1] &= chart.axis.bars - 1 in chart.axis.folded
        is_changed = np.concatenate([[True], is_changed, [True]])
        return cls(until, chart.axis.edges, is_changed, undated != posts - sum(chart.total))

    def lacks(self, posts: pl.DataFrame) -> Bools:
        seconds = Posts(posts).seconds
        is_new = self.is_changed[np.searchsorted(self.edges, seconds, "right")]
        return np.where(np.isnan(seconds), self.has_new_undated, is_new | (seconds > self.end))


def _digests(posts: pl.DataFrame) -> Ints:
    """With its text, since files that number their rows share ids, and an edit may be news."""
    joined = pl.concat_str(BARE_ID, "text", separator=" ")
    # In slices, since hashing makes several copies of the texts.
    parts = [*posts.select("id", "text").iter_slices(_AT_ONCE)]
    return np.concatenate(in_threads(lambda p: digests_of(p.select(joined).to_series()), parts))
