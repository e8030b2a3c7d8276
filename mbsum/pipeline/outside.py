"""Bringing in what a sample or a query left out: posts that edits name, and corrections."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import polars as pl

from mbsum.core.arrays import Ints
from mbsum.core.corpus import Corpus
from mbsum.core.posts import SCHEMA, Posts
from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.wording import counted
from mbsum.pipeline.analysis import Analysis, Earlier
from mbsum.pipeline.editing import with_real_ids
from mbsum.pipeline.sample import Sample, Search
from mbsum.pipeline.stages import Stages
from mbsum.pipeline.widening import joined, widened
from mbsum.plugin.claims.follow_ups import FollowUps
from mbsum.plugin.claims.support import supporting_rows

_FOUND_PER_ENTRY, _COPIES_OF_EACH, _MOST_SEARCHES = 60, 4, 3
_NOT_WORDING, _OPENING = rf"^RT @\S+ |{LINK_PATTERN}", 100


def analyse_within(sample: Sample, stages: Stages, earlier: Earlier | None) -> Analysis:
    analysis = _with_outside_posts(sample, stages, earlier)
    if sample.stream or not (added := len(analysis.added_ids)):
        return analysis
    note = f"Took in {counted(added, 'post')} from outside --query, for a correction or an edit."
    return replace(analysis, notes=(*analysis.notes, note))


def _with_outside_posts(sample: Sample, stages: Stages, earlier: Earlier | None) -> Analysis:
    """An edit may change no other entry, so outside posts join after the stages have run."""
    posts, config, outside = sample.posts, stages.config, sample.outside
    real = replace(with_real_ids(config, posts["id"]), pseudonymise=False)
    named = [id_ for id_ in (*real.pin, *real.drop) if id_ not in posts["id"]]
    more = outside(partial(_with_ids, named)) if named else posts.frame.clear().select(*SCHEMA)
    # The pseudonym of a correction stands for nothing until that has been found again.
    unknown = {*named} - {*more["id"]} if config.pseudonymise else set()
    pin, drop = (tuple(i for i in ids if i not in unknown) for ids in (real.pin, real.drop))
    editing = stages.with_edits(replace(real, pin=pin, drop=drop))
    editing.edits_in(joined(posts, more), earlier)  # Refuse before the work.
    drops = tuple(id_ for id_ in drop if id_ not in named)
    unpinned = stages.with_edits(replace(real, pin=(), drop=drops))
    within = unpinned.analyse(sample.corpus, earlier=earlier)
    analysis, checked = editing.revise(widened(within, more) if more.height else within), set[str]()
    for _ in range(_MOST_SEARCHES):  # A correction can push an entry out, and let another in.
        rows = _unchecked(analysis, checked)
        checked.update(analysis.corpus.posts["id"].gather(rows))
        if (corrections := _corrections(analysis.corpus, rows, outside)).is_empty():
            break
        more = pl.concat([more, corrections])
        analysis = editing.revise(replace(widened(within, more), drafts={}))
    if not unknown:
        return analysis
    real = with_real_ids(config, pl.concat([posts["id"], more["id"].unique(maintain_order=True)]))
    return stages.with_edits(replace(real, pseudonymise=False)).revise(analysis)


def _unchecked(analysis: Analysis, checked: set[str]) -> Ints:
    """With the entries that edits have removed, so that an edit changes no other entry."""
    picks, ids = (*analysis.drafts[()], *analysis.picks), analysis.corpus.posts["id"]
    rows = {pick.row for pick in picks if pick.superseded_by is None}
    return np.array([row for row in sorted(rows) if ids[row] not in checked], np.int64)


def _corrections(
    corpus: Corpus, rows: Ints, outside: Callable[[Search], pl.DataFrame]
) -> pl.DataFrame:
    """The last word on each entry, if that lies outside, with the posts that bear it out."""
    if corpus.judge.is_none or not corpus.presence[corpus.text_of[rows]].nnz:
        return corpus.posts.frame.clear()
    found = outside(_SharingWords.of(corpus, rows)).join(corpus.posts.frame, "id", how="anti")
    # With the entries' own support, since a lone voice cannot overrule that of many.
    known = corpus.posts.frame[supporting_rows(corpus, *corpus.text_of[rows].tolist())]
    side = corpus.with_posts(joined(Posts(known), found))
    is_outside = side.posts["id"].is_in(found["id"].implode()).to_numpy()
    follow_ups = FollowUps(side, rows[:0], is_outside[side.leads])
    is_entry = side.posts["id"].is_in(corpus.posts["id"][rows].implode()).to_numpy()
    last_words = [last for text in side.text_of[is_entry] for last in follow_ups.last_word(text)]
    backing = supporting_rows(side, *last_words)
    return side.posts.frame.select(*SCHEMA)[pl.Series(backing[is_outside[backing]])]


def _with_ids(ids: list[str], posts: pl.DataFrame) -> pl.DataFrame:
    return posts.filter(pl.col("id").is_in(ids))


@dataclass(frozen=True, eq=False)
class _SharingWords:
    """Finds for each entry the later posts that have most of its rare words, or its author."""

    words: pl.DataFrame
    """A row for each ``word`` of each ``entry``, with that entry's time and author."""

    @classmethod
    def of(cls, corpus: Corpus, rows: Ints) -> Self:
        entries, terms = corpus.presence[corpus.text_of[rows]].nonzero()
        own = corpus.posts.frame[rows[entries]].select(since="time", by="author")
        return cls(own.with_columns(entry=entries, word=corpus.terms.names.gather(terms)))

    def __call__(self, posts: pl.DataFrame) -> pl.DataFrame:
        words = self.words["word"].unique().to_list()
        used = pl.col("text").str.to_lowercase().str.extract_many(words, overlapping=True)
        # So that a rumour's copies cannot crowd out its correction.
        opening = pl.col("text").str.replace_all(_NOT_WORDING, "").str.head(_OPENING).hash()
        rarity = (1 + posts.height / pl.len().over("word")).log()
        is_own = (pl.col("author") == pl.col("by")).fill_null(False)
        best = (
            posts.lazy()
            .with_row_index("row")
            .select("row", "time", "author", opening=opening, word=used.list.unique())
            .explode("word")
            .drop_nulls("word")
            .with_columns(rarity=rarity)
            .join(self.words.lazy(), "word")
            .filter((pl.col("time") > pl.col("since")).fill_null(True))
            .group_by("entry", "row")
            .agg(pl.first("opening"), is_own=is_own.any(), merit=pl.sum("rarity").round(4))
            .filter(pl.col("row").rank().over("entry", "opening", "is_own") <= _COPIES_OF_EACH)
            .group_by("entry")
            .agg(pl.col("row").top_k_by(["is_own", "merit", "row"], _FOUND_PER_ENTRY))
            .select(pl.col("row").explode().unique().sort())
        )
        return posts[best.collect().to_series()]
