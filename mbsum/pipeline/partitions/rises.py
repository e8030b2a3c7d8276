"""Finding the terms that rise in a large stream, and the posts to draw for each rise."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from mbsum.core.arrays import Floats, Ints, Sparse, membership
from mbsum.core.clock import Clock
from mbsum.core.posts import Posts
from mbsum.core.products import row_sums
from mbsum.core.text.terms import Terms
from mbsum.core.text.tokens import Tokens
from mbsum.pipeline.config import Config
from mbsum.pipeline.partitions.stream import Stream, posts_in
from mbsum.plugin.bursts import rising_stretches

IS_REPOST = pl.col("original_author").is_not_null() | pl.col("repost_of").is_not_null()
_IS_COUNTED = ~IS_REPOST & pl.col("time").is_not_null()  # One text is no event, however it spreads.
_MOST_BINS, _MOST_RISES = 300, 20_000
_FEWEST_POSTS, _LEAST_DEVIANCE = 10, 25
"""Of so many terms and times, many reach a lower deviance by chance."""
_ENOUGH_POSTS = 200
"""A rise with n posts in the even sample gets about √(200 n), so that the larger stays larger."""


@dataclass(frozen=True, eq=False)
class _Grid:
    """The terms and time bins of the even sample. So the counts cannot grow with the stream."""

    tokens: pl.Series
    terms: Ints
    """For each token, or -1."""
    bin_starts: Floats

    @classmethod
    def of(cls, even: pl.DataFrame) -> Self:
        posts = Posts(even.filter(_IS_COUNTED))
        starts, tokens = Clock.fit(posts.seconds).starts, Tokens.of(posts["text"])
        stride = len(starts) // (_MOST_BINS + 1) + 1
        return cls(
            tokens.vocabulary, Terms.of(tokens).of_token, np.append(-np.inf, starts[stride::stride])
        )

    def place(self, posts: pl.DataFrame) -> tuple[Sparse, Ints]:
        """Posts × terms, and each post's bin."""
        tokens = Tokens.of(posts["text"])
        numbers = tokens.vocabulary.replace_strict(self.tokens, self.terms, default=-1).to_numpy()
        terms, offsets = tokens.translated(numbers)
        cells = np.ones(len(terms), np.float32), terms, offsets.astype(np.int32)
        uses = sparse.csr_array(cells, (posts.height, self.terms.max(initial=0) + 1))
        uses.sum_duplicates()
        uses.data[:] = 1
        return uses, self.bin_starts.searchsorted(Posts(posts).seconds, "right") - 1


@dataclass(frozen=True, eq=False)
class _Counts:
    uses: Sparse
    """Bins × terms."""
    volume: Ints

    def __add__(self, other: Self) -> Self:
        return type(self)(self.uses + other.uses, self.volume + other.volume)


def _count(partition: Path, _: Config, grid: _Grid) -> _Counts:
    uses, bins = grid.place(posts_in(partition, _IS_COUNTED))
    by_bin = row_sums(membership(bins, len(grid.bin_starts)), uses)
    by_bin.sort_indices()  # Sorted matrices add up sooner, and alike in any order.
    return _Counts(by_bin, np.bincount(bins, minlength=len(grid.bin_starts)))


@dataclass(frozen=True, eq=False)
class Rises:
    """Stretches of time in which a term stands out, but has few posts in the even sample."""

    grid: _Grid
    """Of only their terms."""
    terms: Ints
    starts: Ints
    stops: Ints
    rates: Floats
    """The share of each rise's posts to draw."""

    @classmethod
    def of(cls, stream: Stream, even: pl.DataFrame, rate: float, room: float) -> Self:
        """``even`` is that share of the stream. The strongest rises add about ``room`` posts."""
        grid = _Grid.of(even)
        counts: _Counts = stream.total("Counting terms over time", _count, grid)
        found = rising_stretches(
            counts.uses, counts.volume * 1.0, _MOST_RISES, _FEWEST_POSTS, _LEAST_DEVIANCE
        )
        sizes = found[:, 3]
        rates = np.minimum(np.sqrt(_ENOUGH_POSTS * rate / sizes), 1)
        extra = np.maximum(rates - rate, 0) * sizes
        is_drawn = (extra > 0) & (extra.cumsum() <= room)
        columns, starts, stops, _ = found[is_drawn].T
        used, terms = np.unique(columns, return_inverse=True)
        entries = np.flatnonzero(np.isin(grid.terms, used))
        grid = replace(
            grid, tokens=grid.tokens.gather(entries), terms=used.searchsorted(grid.terms[entries])
        )
        return cls(grid, terms, starts, stops, rates[is_drawn])

    def chances(self, posts: pl.DataFrame) -> Floats:
        """That the rises give each of these posts, which are in time order, if it can be drawn."""
        may_be_drawn = _IS_COUNTED & (pl.col("luck") < self.rates.max(initial=0))
        offered = posts.select(may_be_drawn).to_series().arg_true().to_numpy()
        uses, bins = self.grid.place(posts[offered])
        users, chances = uses.tocsc(), np.zeros(posts.height)
        firsts, lasts = bins.searchsorted(self.starts), bins.searchsorted(self.stops)
        for term, first, last, rate in zip(self.terms, firsts, lasts, self.rates, strict=True):
            rows = users.indices[users.indptr[term] : users.indptr[term + 1]]
            rows = offered[rows[(rows >= first) & (rows < last)]]
            chances[rows] = np.maximum(chances[rows], rate)
        return chances
