"""The default composer: first tell the notable moments, then cover the rest of what is said.

It is greedy. In a long stream the moments take the whole budget, and the summary is a timeline. In
a small one there are few or none.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mbsum import (
    Budget,
    Corpus,
    Episodes,
    Floats,
    Ints,
    Pick,
    Scores,
    Selection,
    max_by,
    option,
    pool_size,
    room,
    select_from_pools,
)
from mbsum_editor.composer.content import ContentObjective
from mbsum_editor.composer.penalties import penalties
from mbsum_editor.composer.picking import Picker
from mbsum_editor.composer.timeline import TimelineObjective

_CONTENDERS_PER_ENTRY = 8
_COVERS = "It covers what many posts say."
_IN_MOMENT = 0.03
_NOISE_PENALTY = 30.0
_WEAK_BELOW, _WEAK_PENALTY = 0.8, 16.0
_NEARLY_FULL, _PADDING_DROP = 0.93, 3.0


@dataclass(frozen=True)
class CoverageComposer:
    score_weight: float = option(
        3.0, "How much the ranker's score counts against coverage", at_least=0, at_most=1000
    )
    too_similar: float = option(
        0.6, "Skip a post whose cosine with a chosen one is above this", at_least=0, at_most=1
    )

    def compose(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget
    ) -> list[Pick]:
        select = partial(self._select, corpus, episodes, scores, budget)
        return select_from_pools(corpus, scores, budget, self.too_similar, select)

    def _select(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget, ranked: Ints
    ) -> Selection:
        """Merits are on a log scale. A flawless post with the top score has a quality of 0."""
        percentile, depth = _standing(scores.values[corpus.leads[ranked]], budget)
        quality = self.score_weight * (percentile - 1) - penalties(corpus, ranked)
        quality -= _WEAK_PENALTY * depth * np.maximum(_WEAK_BELOW - percentile, 0)
        contending = quality - self.score_weight * depth
        # A moment's post contends only with that moment's, not with the best of the whole stream.
        moments = episodes.moments.of_text[ranked] + 1
        behind = depth + max_by(moments, -depth)[moments]
        telling = quality - _IN_MOMENT * self.score_weight * behind
        promises = (contending, TimelineObjective.promise(corpus, episodes, ranked, telling))
        pool = np.union1d(*(np.argsort(-p, kind="stable")[: pool_size(budget)] for p in promises))

        selection = Selection(corpus, ranked[pool], budget, self.too_similar)
        picker = Picker(selection, episodes, scores, quality[pool])
        timeline = TimelineObjective(corpus, episodes, selection)
        previous = -np.inf
        while selection.is_open.any():
            merit = telling[pool] + timeline.merit()
            best = merit[selection.is_open].max()
            if _is_nearly_full(selection, budget) and best < previous - _PADDING_DROP:
                return selection
            if (previous := best) <= 0:
                break
            for chosen in picker.take_best(merit, "It tells a notable moment."):
                timeline.take(chosen)

        if selection.is_open.any():
            content = ContentObjective(
                corpus, selection, percentile[pool], depth[pool], room(budget)
            )
            # The more of a summary its moments take, the more of what is left is mere talk.
            noise = _NOISE_PENALTY * (1 - percentile[pool]) * selection.spent / budget.limit
            while selection.is_open.any():
                for chosen in picker.take_best(contending[pool] - noise + content.merit(), _COVERS):
                    content.take(chosen)
                if _is_nearly_full(selection, budget):
                    selection.is_open &= quality[pool] - noise > -_PADDING_DROP
        return selection


def _is_nearly_full(selection: Selection, budget: Budget) -> bool:
    """The last few words are better left empty than padded with whatever is short enough."""
    return budget.unit == "words" and selection.spent > _NEARLY_FULL * budget.limit


def _standing(descending: Floats, budget: Budget) -> tuple[Floats, Floats]:
    """Each score's percentile, and how far it is below the contenders, on a log scale.

    In a large stream, even the top percentiles are far too many to choose from.
    """
    better = np.searchsorted(-descending, -descending)
    depth = np.log(np.maximum(better / (_CONTENDERS_PER_ENTRY * room(budget)), 1))
    return 1 - better / len(descending), depth
