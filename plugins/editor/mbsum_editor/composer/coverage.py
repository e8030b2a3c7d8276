"""The default composer: the developments that an editor would list, each told once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mbsum import (
    Bools,
    Budget,
    Corpus,
    Edits,
    Episodes,
    Floats,
    Pick,
    Scores,
    Selection,
    option,
    percentiles,
    rank_within,
    select,
)
from mbsum_editor.composer.candidates import Candidates, eventfulness, standing
from mbsum_editor.composer.developments import tell_developments
from mbsum_editor.composer.events import tell_events
from mbsum_editor.composer.updates import tell_news
from mbsum_editor.composer.worth import news_odds

_USUAL_SCORE_WEIGHT = 3.0
_EVENT_PROMISE = 8.0
"""Enough to lift a notable moment's best texts above any that are merely well worded."""


@dataclass(frozen=True)
class CoverageComposer:
    score_weight: float = option(
        _USUAL_SCORE_WEIGHT, "How much the ranker's score counts", at_least=0, at_most=1000
    )
    too_similar: float = option(
        0.6, "Skip a post whose cosine with a chosen one is above this", at_least=0, at_most=1
    )

    def compose(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget, edits: Edits
    ) -> list[Pick]:
        ranked = self._ranked(corpus, scores)

        def choose(selection: Selection) -> None:
            candidates = Candidates.of(corpus, episodes, selection, ranked)
            tell_events(candidates)
            tell_developments(candidates)

        promise = _promise(corpus, episodes, ranked)
        return select(corpus, promise, budget, choose, edits, self.too_similar)

    def update(
        self,
        corpus: Corpus,
        rank: Callable[[], Scores],
        budget: Budget,
        edits: Edits,
        is_new: Bools,
    ) -> list[Pick]:
        def ranked() -> Floats:
            return self._ranked(corpus, rank())

        return tell_news(corpus, ranked, budget, edits, is_new, self.too_similar)

    def _ranked(self, corpus: Corpus, scores: Scores) -> Floats:
        trust = self.score_weight / _USUAL_SCORE_WEIGHT
        return trust * standing(percentiles(scores.values[corpus.leads]))


def _promise(corpus: Corpus, episodes: Episodes, ranked: Floats) -> Floats:
    """Which texts are worth a close look. A moment's lesser ones give way to other moments'."""
    moments, own = episodes.moments, news_odds(corpus) + np.log(corpus.copies) + ranked / 2
    inside = np.flatnonzero(moments.of_text >= 0)
    of_text, fit = moments.of_text[inside], moments.fit[inside]
    lifted = own[inside] + _EVENT_PROMISE * eventfulness(moments.salience[of_text], fit)
    own[inside] = np.maximum(lifted - 2 * np.log1p(rank_within(of_text, lifted)), own[inside])
    return own
