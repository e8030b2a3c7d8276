"""Choosing the posts of a large stream that the stages will see.

An even sample shows what is usual, and every large event. A small event leaves only a few posts in
it, so more are drawn wherever a term `rises`. The originals of the sampled reposts come too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from mbsum.core.corpus import Corpus
from mbsum.core.posts import SCHEMA, Posts
from mbsum.core.text.copies import CUT_END, REPOST_PREFIX
from mbsum.inputs.withdrawing import quotations
from mbsum.pipeline.config import Config
from mbsum.pipeline.partitions.rises import IS_REPOST, Rises
from mbsum.pipeline.partitions.stream import Stream, in_order, posts_in
from mbsum.pipeline.sample import Sample, Totals
from mbsum.pipeline.seen import Seen, SeenByCounts

_EVEN_SHARE, _RISING_SHARE = 0.4, 0.2
"""Of ``max_posts``. The rest is room for originals, of which there is at most one for each post."""
_NOTE = (
    "The entries were chosen among {held:,} of the {posts:,} posts: an even sample, and more from "
    "every rise of a term. The sizes of episodes are estimates. "
    "To hold more posts in memory, raise --max-posts."
)


def sample_of(
    stream: Stream, seen: Seen | SeenByCounts | None, shown: Sequence[str]
) -> tuple[Sample, int]:
    """With the posts that a summary has ``shown``. Also how many of the stream's are new to it."""
    census = stream.census
    new = stream.total("Finding the new posts", _count_new, seen) if seen else 0
    held = drawn_from(stream, seen, new, shown)
    new_ids = held["id"].filter(held["is_new"])
    skipped, is_whole = dict(sorted(census.skipped.items())), held.height == census.posts
    frame = held.select(*SCHEMA) if is_whole else held.select(*SCHEMA, "weight")
    corpus = Corpus(Posts(frame, skipped, stream.notes, barred=census.barred))
    if is_whole:
        return Sample(corpus, new_ids), new
    fingerprint, accounts = f"{census.digest:016x}", census.accounts.count
    totals = Totals(census.by_minute, census.span, accounts, fingerprint, census.seen, _NOTE)
    return Sample(corpus, new_ids, totals, stream), new


def drawn_from(
    stream: Stream, seen: Seen | SeenByCounts | None = None, new: int = 0, shown: Sequence[str] = ()
) -> pl.DataFrame:
    """All posts, if they fit in ``max_posts``. Likewise all ``new`` ones, if those fit in half.

    Each has a ``weight``: one over its chance of being drawn, or 0 if it is only there to be read.
    """
    room, size = stream.config.max_posts, stream.census.posts
    rate = 1 if size <= room else _EVEN_SHARE * room / size
    plan = _Plan(rate, seen, min(room / 2 / max(new, 1), 1), None, shown)
    if rate < 1:
        even = stream.matching("Sampling posts", pl.col("luck") < rate)
        rises = Rises.of(stream, even, rate, _RISING_SHARE * room)
        plan, reposts = replace(plan, rises=rises), even.filter(IS_REPOST)
    else:
        reposts = posts_in(stream.partitions[0], False)
    ids = reposts["repost_of"].drop_nulls().unique()
    quoted = _wordings(reposts.filter(pl.col("repost_of").is_null())).unique()
    drawn, offered = zip(*stream.each("Drawing candidates", _draw, plan, ids, quoted), strict=True)
    held = pl.concat(drawn)
    originals = _originals(pl.concat(offered), ids, quoted).join(held, "id", how="anti")
    return in_order([held, originals])


@dataclass(frozen=True, eq=False)
class _Plan:
    """What gives a post its chance."""

    rate: float
    seen: Seen | SeenByCounts | None
    new_rate: float
    rises: Rises | None
    shown: Sequence[str]


def _count_new(partition: Path, _: Config, seen: Seen | SeenByCounts) -> int:
    return int(seen.lacks(posts_in(partition)).sum())


def _draw(
    partition: Path, _: Config, plan: _Plan, ids: pl.Series, quoted: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    posts = posts_in(partition)
    is_new = plan.seen.lacks(posts) if plan.seen else np.zeros(posts.height, bool)
    chances = np.maximum(plan.rate, plan.new_rate * is_new)
    chances = np.maximum(chances, plan.rises.chances(posts)) if plan.rises else chances
    weights = (posts["luck"].to_numpy() < chances) / chances
    posts = posts.with_columns(is_new=pl.Series(is_new), weight=pl.Series(weights))
    drawn = posts.filter((pl.col("weight") > 0) | pl.col("id").is_in(plan.shown))
    return drawn, _originals(posts.filter(~IS_REPOST), ids, quoted)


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
