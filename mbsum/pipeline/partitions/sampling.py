"""Choosing the posts of a large stream that the stages will see.

An even sample shows what is usual, and every large event. A small event leaves only a few posts in
it. So wherever a term rises in the even sample, it is counted in the whole stream, and if the rise
is real, more of its posts are drawn. The originals of the sampled reposts come too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from mbsum.core.arrays import Bools, Floats, Ints, Sparse, max_by, membership
from mbsum.core.clock import Clock
from mbsum.core.errors import InputError
from mbsum.core.posts import SCHEMA, Posts
from mbsum.core.products import row_sums
from mbsum.core.text.copies import CUT_END, REPOST_PREFIX
from mbsum.core.text.terms import Terms
from mbsum.core.text.tokens import Tokens
from mbsum.inputs.withdrawing import quotations
from mbsum.pipeline.config import Config
from mbsum.pipeline.partitions.stream import Stream, in_order, posts_in
from mbsum.plugin.bursts import poisson_deviance, rising_stretches

_EVEN_SHARE, _RISING_SHARE = 0.4, 0.2
"""Of ``max_posts``. The rest is room for originals, of which there is at most one for each post."""
_FEWEST_POSTS, _ENOUGH_POSTS = 3, 200
"""A rise with n posts in the even sample gets about √(200 n), so that the larger stays larger."""
_MOST_RISES = 20_000
_LEAST_LIFT, _LEAST_DEVIANCE = 3, 25
_IS_REPOST = pl.col("original_author").is_not_null() | pl.col("repost_of").is_not_null()


@dataclass(frozen=True, eq=False)
class Sample:
    posts: Posts
    weights: Floats
    """How many of the stream's posts each stands for. They add up to the stream."""

    def weights_in(self, posts: Posts) -> Floats:
        """For posts that include these. The others stand for none."""
        found = posts["id"].replace_strict(self.posts["id"], self.weights, default=0.0)
        return found.to_numpy()


def sample_of(stream: Stream, shown: Sequence[str] = (), after: datetime | None = None) -> Sample:
    """All posts, if no more than ``max_posts`` are left after merging and filtering.

    For an update, it also has the posts that a summary has ``shown``, and all ``after`` its end.
    """
    census, config, room = stream.census, stream.config, stream.config.max_posts
    rate = 1 if census.posts <= room else _EVEN_SHARE * room / census.posts
    held = even = stream.matching("Sampling posts", pl.col("luck") < rate)
    if rate < 1:
        rises = _Rises.among(even, rate, _RISING_SHARE * room)
        reposts = even.filter(_IS_REPOST)
        ids = reposts["repost_of"].drop_nulls().unique()
        quoted = _wordings(reposts.filter(pl.col("repost_of").is_null())).unique()
        drawn: _Drawn = stream.total("Counting the rising terms", _draw, rises, ids, quoted)
        originals = _originals(drawn.originals, ids, quoted)
        lucky = in_order([drawn.posts])
        chances = rises.chances(rises.members(lucky)[0], rises.are_real(drawn))
        rising = lucky.filter(lucky["luck"].to_numpy() < chances)
        held = in_order([even, rising, originals, *_for_update(stream, shown, after)])
    # Only the even sample is a fair one. The other posts are there to be read, and not counted.
    weights = (held["luck"] < rate).to_numpy() * (census.posts / max(even.height, 1))
    gone = stream.withdrawn_among([*config.pin, *config.drop, *shown])
    skipped = dict(sorted(census.skipped.items()))
    return Sample(Posts(held.select(*SCHEMA), skipped, stream.notes, gone), weights)


def _for_update(stream: Stream, shown: Sequence[str], after: datetime | None) -> list[pl.DataFrame]:
    if after is None:
        return []
    later = stream.census.by_minute.filter(pl.col("minute") > after)["posts"].sum()
    if later > stream.config.max_posts:
        raise InputError(
            f"{later:,} posts are new, and an update holds at most {stream.config.max_posts:,}. "
            "Update in steps with --until, or raise --max-posts."
        )
    named = [*shown, *stream.config.pin, *stream.config.drop]
    wanted = (pl.col("time") > after) | pl.col("id").is_in(named)
    return [stream.matching("Finding the new posts", wanted)]


@dataclass(frozen=True, eq=False)
class _Drawn:
    """What partitions hold of the rises. Reposts are not counted: one text is no event."""

    volume: Ints
    """The posts in each bin."""
    uses: Ints
    """For each rise, the posts that use its term at any time."""
    seen: Ints
    """For each rise, those that use it during the rise."""
    posts: pl.DataFrame
    """The lucky among those."""
    originals: pl.DataFrame

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.volume + other.volume,
            self.uses + other.uses,
            self.seen + other.seen,
            pl.concat([self.posts, other.posts]),
            pl.concat([self.originals, other.originals]),
        )


@dataclass(frozen=True, eq=False)
class _Rises:
    """Stretches of time in which a term stands out in the even sample."""

    spellings: pl.DataFrame
    """Each ``token`` of these terms, and the ``term``'s number."""
    bin_starts: Floats
    terms: Ints
    starts: Ints
    stops: Ints
    rates: Floats
    """The share of each rise's posts to draw."""

    @classmethod
    def among(cls, even: pl.DataFrame, rate: float, room: float) -> Self:
        posts = Posts(even.filter(~_IS_REPOST, pl.col("time").is_not_null()))
        clock, tokens = Clock.fit(posts.seconds), Tokens.of(posts["text"])
        terms = Terms.of(tokens)
        series = row_sums(membership(clock.bins, clock.size), _presence(tokens, terms.of_token))
        volume = clock.volume(np.arange(len(posts)))
        found = rising_stretches(series, volume, _MOST_RISES, _FEWEST_POSTS)
        sizes = found[:, 3]
        extra = np.maximum(np.sqrt(_ENOUGH_POSTS * sizes) - sizes, 0)
        columns, starts, stops, sizes = found[(extra > 0) & (extra.cumsum() <= room)].T
        used, numbers = np.unique(columns, return_inverse=True)
        entries = np.flatnonzero(np.isin(terms.of_token, used))
        spellings = {"token": tokens.vocabulary.gather(entries)}
        table = pl.DataFrame(spellings).with_columns(
            term=used.searchsorted(terms.of_token[entries])
        )
        rates = rate * np.sqrt(_ENOUGH_POSTS / sizes)
        return cls(table, clock.starts, numbers, starts.clip(0), stops.clip(0, clock.size), rates)

    def members(self, posts: pl.DataFrame) -> tuple[Sparse, Ints, Ints]:
        """Rises × these posts, which are in time order; each rise's uses; and each bin's posts."""
        tokens, (token, term) = Tokens.of(posts["text"]), self.spellings
        numbers = tokens.vocabulary.replace_strict(token, term, default=-1).to_numpy()
        users = _presence(tokens, numbers, self.terms.max(initial=0) + 1).T.tocsr()
        first_rows = Posts(posts).seconds.searchsorted(np.append(self.bin_starts, np.inf))
        rows = [
            own[slice(*own.searchsorted(first_rows[[start, stop]]))]
            for term, start, stop in zip(self.terms, self.starts, self.stops, strict=True)
            for own in [users.indices[users.indptr[term] : users.indptr[term + 1]]]
        ]
        edges, cells = np.cumsum([0, *map(len, rows)]), np.concatenate([users.indices[:0], *rows])
        members = sparse.csr_array((np.ones(len(cells)), cells, edges), (len(rows), posts.height))
        return members, np.diff(users.indptr)[self.terms], np.diff(first_rows)

    def chances(self, members: Sparse, among: Bools | bool = True) -> Floats:
        """Each post's chance of being drawn for any of its rises."""
        rates = np.repeat(self.rates * among, np.diff(members.indptr))
        return np.nan_to_num(max_by(members.indices, rates, members.shape[1]))

    def are_real(self, drawn: _Drawn) -> Bools:
        """Of so many terms, some stand out in a sample by chance."""
        elapsed = np.append(0, np.cumsum(drawn.volume))
        expected = drawn.uses * (elapsed[self.stops] - elapsed[self.starts]) / max(elapsed[-1], 1)
        stands_out = poisson_deviance(drawn.seen * 1.0, expected) > _LEAST_DEVIANCE
        is_real: Bools = stands_out & (drawn.seen > _LEAST_LIFT * expected)
        return is_real


def _draw(
    partition: Path, _: Config, rises: _Rises, ids: pl.Series, quoted: pl.DataFrame
) -> _Drawn:
    posts = posts_in(partition, ~_IS_REPOST)
    members, uses, volume = rises.members(posts)
    is_lucky = posts["luck"].to_numpy() < rises.chances(members)
    seen = np.diff(members.indptr)
    return _Drawn(volume, uses, seen, posts.filter(is_lucky), _originals(posts, ids, quoted))


def _originals(posts: pl.DataFrame, ids: pl.Series, quoted: pl.DataFrame) -> pl.DataFrame:
    """The posts with these ids, and at most one for each repost that gives only its `_wordings`.

    An account may open any number of posts alike. In sorted order, the one that a repost repeats
    or cuts short comes straight after it. If none does, the repost may have added to the last.
    """
    if quoted.height:
        alike = posts.filter(quotations(posts).is_in(quoted["quotation"].implode()))
        offered = _wordings(alike).with_columns(alike["id"]).sort("words", "id")
        following = quoted.sort("words").join_asof(
            offered, on="words", by="quotation", strategy="forward", check_sortedness=False
        )
        last = offered.join(following.filter(pl.col("id").is_null()), on="quotation", how="semi")
        last = last.group_by("quotation").agg(pl.col("id").sort_by("words", "id").last())
        ids = pl.concat([ids, following["id"].drop_nulls(), last["id"]])
    return posts.filter(pl.col("id").is_in(ids.implode()))


def _wordings(posts: pl.DataFrame) -> pl.DataFrame:
    words = pl.col("text").str.replace(REPOST_PREFIX, "").str.replace(CUT_END, "")
    return posts.select(quotation=quotations(posts), words=words)


def _presence(tokens: Tokens, numbers: Ints, count: int = 0) -> Sparse:
    """Texts × terms, given each vocabulary entry's term or -1."""
    terms, offsets = tokens.translated(numbers)
    shape = len(tokens), max(count, numbers.max(initial=-1) + 1)
    matrix = sparse.csr_array((np.ones(len(terms), np.float32), terms, offsets), shape)
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix
