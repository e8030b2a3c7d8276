"""Adding posts to an analysis without running the detector and ranker again."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mbsum.core.arrays import Ints
from mbsum.core.episodes import BACKGROUND
from mbsum.core.picks import Pick
from mbsum.core.posts import Posts
from mbsum.inputs.filters import NOT_MATCHING
from mbsum.pipeline.analysis import Analysis


def joined(posts: Posts, more: pl.DataFrame) -> Posts:
    if more.is_empty():
        return posts
    frame = pl.concat([posts.frame, more.unique("id")], how="diagonal")
    frame = frame.sort("time", "id", nulls_last=True)
    skipped = dict(posts.skipped)
    if posts.unmatched is not None and NOT_MATCHING in skipped:
        skipped[NOT_MATCHING] -= frame.height - len(posts)
    return replace(posts, frame=frame, skipped=skipped, unmatched=None)


def widened(analysis: Analysis, more: pl.DataFrame) -> Analysis:
    """The further posts are background, and have the lowest score."""
    before, episodes, scores = analysis.corpus, analysis.episodes, analysis.scores
    corpus = before.with_posts(joined(before.posts, more))
    rows, size = (
        (~corpus.posts["id"].is_in(more["id"].implode())).arg_true().to_numpy(),
        len(corpus),
    )
    texts, count = corpus.text_of[rows[before.leads]], len(corpus.leads)
    moments = replace(
        episodes.moments,
        of_text=_spread(episodes.moments.of_text, texts, count, -1),
        fit=_spread(episodes.moments.fit, texts, count, 0),
    )

    def moved(pick: Pick) -> Pick:
        later = None if pick.superseded_by is None else int(rows[pick.superseded_by])
        return replace(pick, row=int(rows[pick.row]), superseded_by=later)

    return replace(
        analysis,
        corpus=corpus,
        added_ids=tuple(more["id"].unique(maintain_order=True)),
        episodes=replace(
            episodes,
            labels=_spread(episodes.labels, rows, size, BACKGROUND),
            in_burst=_spread(episodes.in_burst, rows, size, False),
            moments=moments,
        ),
        scores=replace(
            scores,
            values=_spread(scores.values, rows, size, scores.values.min()),
            groups=None if scores.groups is None else _spread(scores.groups, rows, size, -1),
        ),
        drafts={
            tuple(rows[[*drops]].tolist() if drops else ()): tuple(map(moved, picks))
            for drops, picks in analysis.drafts.items()
        },
    )


def _spread(values: NDArray[Any], places: Ints, size: int, otherwise: float) -> NDArray[Any]:
    spread = np.full(size, otherwise, values.dtype)
    spread[places] = values
    return spread
