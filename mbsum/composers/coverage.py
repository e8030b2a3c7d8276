"""The default composer: first tell the notable moments, then cover the rest of what is said.

It is greedy. In a long stream the moments take the whole budget, and the summary is a timeline. In
a small one there are few or none.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mbsum.composers.content import ContentAim
from mbsum.composers.rounds import in_rounds
from mbsum.composers.selection import Selection, pool_size, room
from mbsum.composers.timeline import TimelineAim
from mbsum.data.arrays import Bools, Floats, Ints
from mbsum.data.budget import Budget
from mbsum.data.corpus import Corpus
from mbsum.data.episodes import BACKGROUND, Episodes
from mbsum.data.scores import Scores
from mbsum.stages.options import option

_CONTENDERS_PER_ENTRY = 8
_SAME_SUBJECT = 0.2
_GROUP_PENALTY, _BACKGROUND_PENALTY = 2.0, 8.0
_WEAK_BELOW, _WEAK_PENALTY = 0.8, 16.0
_NEARLY_FULL, _PADDING_DROP = 0.9, 2.0
_REPLY_PENALTY = 3.0
"""A post addressed to someone seldom makes sense alone."""
_SOLICITING_PENALTY = 8.0
_TAGGING_PENALTY, _ENOUGH_PROSE = 6.0, 0.8
_FOREIGN_PENALTY = 8.0
"""Posts in another language mostly repeat the news, and no cosine can tell."""


@dataclass(frozen=True)
class Coverage:
    score_weight: float = option(
        3.0, "How much the ranker's score counts against coverage", at_least=0, at_most=1000
    )
    too_similar: float = option(
        0.6, "Skip a post whose cosine with a chosen one is above this", at_least=0, at_most=1
    )

    def compose(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget
    ) -> list[int]:
        select = partial(self._select, corpus, episodes, scores, budget)
        return in_rounds(corpus, scores, budget, self.too_similar, select)

    def _select(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget, ranked: Ints
    ) -> Selection:
        percentile, depth = _standing(scores.values[corpus.leads[ranked]], budget)
        quality = self.score_weight * (percentile - 1) - _flaws(corpus, ranked)
        quality -= _WEAK_PENALTY * depth * np.maximum(_WEAK_BELOW - percentile, 0)
        # A small moment's best post need not be among the best of the whole stream.
        contending = quality - self.score_weight * depth
        promises = (contending, TimelineAim.promise(corpus, episodes, ranked, quality))
        pool = np.union1d(*(np.argsort(-p, kind="stable")[: pool_size(budget)] for p in promises))

        selection = Selection(corpus, ranked[pool], budget, self.too_similar)
        greedy = _Greedy(selection, episodes, scores, quality[pool])
        timeline = TimelineAim(corpus, episodes, selection)
        previous = -np.inf
        while selection.is_open.any():
            merit = quality[pool] + timeline.merit()
            best = merit[selection.is_open].max()
            # The last few words are better left empty than padded with whatever is short enough.
            is_last = selection.spent > _NEARLY_FULL * budget.limit and budget.unit == "words"
            if is_last and best < previous - _PADDING_DROP:
                return selection
            if (previous := best) <= 0:
                break
            timeline.take(greedy.take_best(merit))

        if selection.is_open.any():
            content = ContentAim(corpus, selection, percentile[pool], depth[pool], room(budget))
            # The more of a summary its moments take, the surer it is that the background is noise.
            is_background = episodes.labels[selection.leads] == BACKGROUND
            noise = _BACKGROUND_PENALTY * is_background * selection.spent / budget.limit
            while selection.is_open.any():
                content.take(greedy.take_best(contending[pool] - noise + content.merit()))
        return selection


def _standing(descending: Floats, budget: Budget) -> tuple[Floats, Floats]:
    """Each score's percentile, and how far it is below the contenders, on a log scale.

    In a large stream, even the top percentiles are far too many to choose from.
    """
    better = np.searchsorted(-descending, -descending)
    depth = np.log(np.maximum(better / (_CONTENDERS_PER_ENTRY * room(budget)), 1))
    return 1 - better / len(descending), depth


def _flaws(corpus: Corpus, texts: Ints) -> Floats:
    """What counts against a text, whatever the ranker makes of it."""
    rows = corpus.leads[texts]
    flaws: Floats = (
        _REPLY_PENALTY * corpus.is_reply[rows]
        + _SOLICITING_PENALTY * corpus.solicits[rows]
        + _FOREIGN_PENALTY * corpus.is_foreign[rows]
        - _TAGGING_PENALTY * np.log(np.minimum(corpus.prose[texts] / _ENOUGH_PROSE, 1))
    )
    return flaws


class _Greedy:
    """Takes the candidate with the most merit, with two exceptions.

    A claim that the stream later takes back is followed by its correction, once per episode. And
    a ranker's group counts for less each time that it is drawn on.
    """

    def __init__(
        self, selection: Selection, episodes: Episodes, scores: Scores, quality: Floats
    ) -> None:
        rows = selection.leads
        self._selection, self._episodes = selection, episodes.labels[rows]
        self._groups = np.full(len(rows), -1) if scores.groups is None else scores.groups[rows]
        self._from_group = np.zeros(len(rows))
        self._corrects = selection.retracts & (quality >= np.quantile(quality, 0.25))
        self._is_due: Bools = np.zeros(len(rows), bool)

    def take_best(self, merit: Floats) -> int:
        selection = self._selection
        is_due = self._is_due & selection.is_open
        eligible = is_due if is_due.any() else selection.is_open
        chosen = int(np.where(eligible, merit - _GROUP_PENALTY * np.log1p(self._from_group), -np.inf).argmax())
        cosines = selection.take(chosen)

        self._from_group += (self._groups == self._groups[chosen]) & (self._groups >= 0)
        in_episode = self._episodes == self._episodes[chosen]
        if selection.retracts[chosen]:
            self._corrects &= ~in_episode
        is_later = selection.leads > selection.leads[chosen]
        self._is_due = self._corrects & in_episode & is_later & (cosines > _SAME_SUBJECT)
        return chosen
