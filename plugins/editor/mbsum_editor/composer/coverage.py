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
    Pick,
    Scores,
    Selection,
    option,
    select,
    sum_by,
)
from mbsum_editor.composer.bars import NOTABLE_MOMENT, is_fresh, is_news, urgency_test
from mbsum_editor.composer.merit import WEIGHTS, Candidates, Signs, weighed
from mbsum_editor.composer.shortlist import promise, standing, with_forerunners
from mbsum_editor.moments.breaking import breaking_moments

_USUAL_SCORE_WEIGHT = 3.0
_READ_IN_AN_UPDATE = 80
_OF_A_MOMENT = "It tells one of the moments at which the stream's words changed most."
_NEWS = "It gives news that no other entry does."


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
        ranked = self.score_weight / _USUAL_SCORE_WEIGHT * standing(corpus, scores)
        importance: dict[int, float] = {}

        def choose(selection: Selection) -> None:
            candidates = Candidates.of(corpus, selection, episodes.moments, ranked)
            take_the_best(selection, candidates, WEIGHTS["choice"])
            own = weighed(candidates.signs, WEIGHTS["importance"])
            importance.update(zip(selection.rows.tolist(), own.tolist(), strict=True))

        promising = promise(corpus, episodes.moments, ranked)
        picks = select(corpus, promising, budget, choose, edits, self.too_similar)
        return _weightiest_first(picks, importance)

    def update(
        self,
        corpus: Corpus,
        rank: Callable[[], Scores],
        budget: Budget,
        edits: Edits,
        is_new: Bools,
    ) -> list[Pick]:
        """The same choice among the new texts and their forerunners, with a bar for a budget."""
        moments, is_new_text = breaking_moments(corpus, is_new, edits), is_new[corpus.leads]
        unranked, fresh = np.zeros(len(corpus.leads)), np.flatnonzero(is_new_text)
        order = np.argsort(-promise(corpus, moments, unranked)[fresh].round(4), kind="stable")
        texts = with_forerunners(corpus, fresh[order[:_READ_IN_AN_UPDATE]], is_new_text)
        selection = Selection(corpus, texts, budget, edits, self.too_similar)
        # New copies may bear out a denial that one stranger gave before.
        selection.follow_up(sum_by(corpus.text_of, is_new * 1) > 0)
        if selection.is_open.any():
            candidates = Candidates.of(corpus, selection, moments, unranked)
            take_the_best(selection, candidates, WEIGHTS["choice"], urgency_test(corpus, selection))
        return selection.picks


def take_the_best(
    selection: Selection,
    candidates: Candidates,
    weights: dict[str, float],
    is_urgent: Callable[[Signs], Bools] | None = None,
) -> None:
    """One after another, the candidate with the most merit, until no news is left that fits."""
    has_room_for_all = is_urgent is None and selection.costs.sum() <= selection.limit
    is_waiting = selection.is_open
    while (is_waiting := is_waiting & selection.is_open).any():
        told = candidates.moments[[*selection.settled, *selection.taken]]
        signs = candidates.given(selection.novelty, told)
        merit = weighed(signs, weights)
        is_waiting &= is_news(selection, signs) & is_fresh(selection, signs) | has_room_for_all
        is_waiting &= is_urgent is None or is_urgent(signs)
        if is_waiting.any():
            best = int(np.where(is_waiting, merit, -np.inf).argmax())
            selection.take(best, _OF_A_MOMENT if signs["moment"][best] > NOTABLE_MOMENT else _NEWS)


def _weightiest_first(picks: list[Pick], importance: dict[int, float]) -> list[Pick]:
    """The last word on some news is as weighty as that news, and comes before it."""
    weights = {pick.row: importance.get(pick.row, -np.inf) for pick in picks}
    outdated = {p.row: p.superseded_by for p in picks if p.superseded_by is not None and p.is_sure}
    for row, later in sorted(outdated.items()):
        weights[later] = max(weights[later], weights[row])
    return sorted(picks, key=lambda pick: (pick.row in outdated, -weights[pick.row]))
