"""The two papers' composers."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mbsum.core.arrays import Ints, rank_within
from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.episodes import Episodes
from mbsum.core.picks import Pick
from mbsum.core.scores import Scores
from mbsum.plugin.options import option
from mbsum.plugin.pools import select_from_pools
from mbsum.plugin.selection import Selection, StrictSelection, best_first, pool_size

_CANDIDATES_PER_EPISODE = 20


@dataclass(frozen=True)
class TopPosts:
    """The best posts that fit. Paraphrases are skipped above the square of ``too_similar``."""

    too_similar: float = option(
        0.6, "Skip a post whose cosine with a chosen one is above this", at_least=0, at_most=1
    )

    def compose(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget
    ) -> list[Pick]:
        select = partial(self._select, corpus, budget)
        return select_from_pools(corpus, scores, budget, self.too_similar, select)

    def _select(self, corpus: Corpus, budget: Budget, ranked: Ints) -> Selection:
        texts = ranked[: pool_size(budget)]
        # A mere likeness is no reason to drop a post when there is room for them all.
        all_fit = budget.costs(corpus.posts, corpus.leads[texts]).sum() <= budget.limit
        kind = Selection if all_fit else StrictSelection
        selection = kind(corpus, texts, budget, self.too_similar)
        while selection.is_open.any():
            selection.take(int(selection.is_open.argmax()))
        return selection


@dataclass(frozen=True)
class BestPerEpisode(TopPosts):
    """The most salient episodes come first. A stream without any gets its top posts."""

    def compose(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget
    ) -> list[Pick]:
        texts = best_first(corpus, scores)
        labels = episodes.labels[corpus.leads[texts]]
        # If an episode's best post is too long or a repeat, the next best stands in.
        kept = np.flatnonzero(
            (labels >= 0) & (rank_within(labels, -np.arange(len(texts))) < _CANDIDATES_PER_EPISODE)
        )
        if not len(kept):
            return super().compose(corpus, episodes, scores, budget)
        kept = kept[np.argsort(-episodes.salience[labels[kept]], kind="stable")]
        selection = Selection(corpus, texts[kept], budget, self.too_similar)
        while selection.is_open.any():
            candidate = int(selection.is_open.argmax())
            selection.take(candidate)
            selection.is_open &= labels[kept] != labels[kept[candidate]]
        return selection.picks
