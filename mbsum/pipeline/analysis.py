"""What the stages made of a corpus, post by post."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from mbsum.core.arrays import Ints
from mbsum.core.corpus import Corpus
from mbsum.core.entries import Entry, Post, Sentence
from mbsum.core.episodes import Episodes
from mbsum.core.picks import Edits, Pick
from mbsum.core.posts import Posts
from mbsum.core.scores import Scores


@dataclass(frozen=True, eq=False)
class Earlier:
    """What was published before, which an analysis must keep."""

    entries: tuple[Entry, ...]
    quoted: Mapping[str, Post]
    edited_ids: tuple[str, ...]
    """Its pins and drops. Unlike new ones, they may name posts that are no longer at hand."""
    new_ids: pl.Series
    is_capped: bool
    """Whether the budget holds for the whole result."""
    overview: tuple[Sentence, ...]
    has_same_judge: bool

    def links_in(self, posts: Posts) -> dict[int, int | None]:
        """By the row of each entry that is at hand, that of the entry which overtakes it."""
        found = posts["id"].is_in([entry.id for entry in self.entries]).arg_true()
        rows = dict(zip(posts["id"].gather(found), found, strict=True))
        return {rows[e.id]: rows.get(e.superseded_by or "") for e in self.entries if e.id in rows}


@dataclass(frozen=True, eq=False)
class Analysis:
    corpus: Corpus
    episodes: Episodes
    scores: Scores
    picks: tuple[Pick, ...]
    """The most important first."""
    edits: Edits
    notes: tuple[str, ...]
    drafts: dict[tuple[int, ...], tuple[Pick, ...]] = field(default_factory=dict, repr=False)
    """The picks before any pin, by the rows dropped so far. They make a further edit quick."""

    other_handles: tuple[str, ...] = field(default=(), repr=False)
    """If the corpus is a sample: the stream's accounts that the summary's texts may name."""
    added_ids: tuple[str, ...] = ()
    """The posts from outside a sample or a query that an edit or a correction has brought in."""
    earlier: Earlier | None = field(default=None, repr=False)

    @property
    def input_posts(self) -> Posts:
        """The corpus's posts, without those that were brought in."""
        posts = self.corpus.posts
        is_own = ~pl.col("id").is_in(self.added_ids)
        return replace(posts, frame=posts.frame.filter(is_own)) if self.added_ids else posts

    @property
    def rows(self) -> Ints:
        """Of the picks, in time order."""
        return np.sort(np.array([pick.row for pick in self.picks], np.int64))
