"""Running the stages on a stream that is too large to hold."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mbsum.core.arrays import Ints
from mbsum.core.corpus import Corpus
from mbsum.core.episodes import BACKGROUND
from mbsum.core.picks import Pick
from mbsum.core.posts import SCHEMA, Posts
from mbsum.inputs.loading import require_posts
from mbsum.pipeline.analysis import Analysis
from mbsum.pipeline.editing import edits_of, with_real_ids
from mbsum.pipeline.evidence import findings_of
from mbsum.pipeline.findings import Findings
from mbsum.pipeline.partitions.recounting import recounted
from mbsum.pipeline.partitions.sampling import sample_of
from mbsum.pipeline.partitions.stream import Stream
from mbsum.pipeline.stages import Stages


def summarise(stream: Stream, stages: Stages) -> Findings:
    sample, config = sample_of(stream), stages.config
    posts = require_posts(sample.posts)
    if len(posts) == stream.census.posts:
        return findings_of(stages.analyse(Corpus(posts)), config)
    real = replace(with_real_ids(config, posts), pseudonymise=False)
    named = tuple(id_ for id_ in (*real.pin, *real.drop) if id_ not in posts["id"])
    if not named:
        return recounted(findings_of(stages.analyse(Corpus(posts)), config), sample, stream)

    # An edit may change no other entry, so the posts that it names join after the stages have run.
    more = stream.matching("Finding the pinned posts", pl.col("id").is_in(named)).select(*SCHEMA)
    frame = pl.concat([posts.frame, more]).sort("time", "id", nulls_last=True)
    wider = replace(posts, frame=frame)
    edits_of(real, wider)  # Refuse before the work.
    drops = tuple(id_ for id_ in real.drop if id_ in posts["id"])
    analysis = Stages(replace(real, pin=(), drop=drops)).analyse(Corpus(posts))
    rows = (~frame["id"].is_in(named)).arg_true().to_numpy()
    analysis = Stages(real).revise(replace(_widened(analysis, wider, rows), added_ids=named))
    return recounted(findings_of(analysis, config), sample, stream)


def _widened(analysis: Analysis, posts: Posts, rows: Ints) -> Analysis:
    """Over more posts, among which the analysed ones are at ``rows``. The others are background."""
    before, episodes, scores = analysis.corpus, analysis.episodes, analysis.scores
    corpus, size = Corpus(posts, before.describer), len(posts)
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
