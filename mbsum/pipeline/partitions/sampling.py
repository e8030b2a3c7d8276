"""Choosing the posts of a large stream that the stages will see.

An even sample shows what is usual, and every large event. A small event leaves only a few posts in
it, so more are drawn wherever a term `rises`. The originals of the sampled reposts come too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import polars as pl

from mbsum.core.arrays import Floats
from mbsum.core.errors import InputError
from mbsum.core.posts import SCHEMA, Posts
from mbsum.core.text.copies import CUT_END, REPOST_PREFIX
from mbsum.inputs.withdrawing import quotations
from mbsum.pipeline.config import Config
from mbsum.pipeline.partitions.rises import IS_REPOST, Rises
from mbsum.pipeline.partitions.stream import Stream, in_order, posts_in

_EVEN_SHARE, _RISING_SHARE = 0.4, 0.2
"""Of ``max_posts``. The rest is room for originals, of which there is at most one for each post."""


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
        rises = Rises.of(stream, even, rate, _RISING_SHARE * room)
        reposts = even.filter(IS_REPOST)
        ids = reposts["repost_of"].drop_nulls().unique()
        quoted = _wordings(reposts.filter(pl.col("repost_of").is_null())).unique()
        drawn = stream.each("Drawing candidates", _draw, rises, ids, quoted)
        rising, offered = zip(*drawn, strict=True)
        originals = _originals(pl.concat(offered), ids, quoted)
        held = in_order([even, *rising, originals, *_for_update(stream, shown, after)])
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


def _draw(
    partition: Path, _: Config, rises: Rises, ids: pl.Series, quoted: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    posts = posts_in(partition, ~IS_REPOST)
    return rises.drawn_from(posts), _originals(posts, ids, quoted)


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
