"""Every post behind a bar, an episode, a claim or an event structure."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mbsum.core.arrays import Ints
from mbsum.explorer.streams import Stream
from mbsum.pipeline.analysis import Analysis
from mbsum.plugin.claims.support import supporting_texts

PAGE = 40


@dataclass(frozen=True)
class Listing:
    """A view's posts that meet all of these that are given."""

    after: int | None = None
    before: int | None = None
    episode: int | None = None
    structure: int | None = None
    claim: str | None = None
    """The id of a post that gives the news."""
    order: Literal["time", "best"] = "time"
    """``best`` lists each wording once, by the ranker's score."""

    @property
    def needs_analysis(self) -> bool:
        return self != Listing(self.after, self.before)

    def rows(self, stream: Stream, analysis: Analysis | None) -> tuple[Ints, int]:
        """The rows to list, and how many posts they stand for."""
        is_in = np.ones(len(stream.real), bool)
        if self.after is not None:
            is_in &= stream.real.seconds >= self.after
        if self.before is not None:
            is_in &= stream.real.seconds < self.before
        if analysis is None:
            return np.flatnonzero(is_in), int(is_in.sum())
        corpus = analysis.corpus
        if self.episode is not None:
            is_in &= analysis.episodes.labels == self.episode
        if self.structure is not None:
            is_in &= analysis.scores.groups == self.structure
        if self.claim is not None:
            text = int(corpus.text_of[stream.row_of(self.claim)])
            is_in &= np.isin(corpus.text_of, supporting_texts(corpus, text))
        rows = np.flatnonzero(is_in)
        if self.order == "best":
            # A text's lead says it in full, where a repost may be cut short.
            leads_first = rows[
                np.argsort(corpus.leads[corpus.text_of[rows]] != rows, kind="stable")
            ]
            rows = leads_first[np.unique(corpus.text_of[leads_first], return_index=True)[1]]
            rows = rows[np.argsort(-analysis.scores.values[rows], kind="stable")]
        return rows, int(is_in.sum())
