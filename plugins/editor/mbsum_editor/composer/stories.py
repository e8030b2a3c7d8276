"""The bar for real news: what the new posts of a stream say that may deserve a further entry.

The constants were chosen on the replays in docs/benchmarks.md.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mbsum import Bools, Corpus, Floats, Ints
from mbsum_editor.choosing import best_few
from mbsum_editor.composer.candidates import routine_chance
from mbsum_editor.kinds.classifier import design
from mbsum_editor.model import weights_for
from mbsum_editor.moments.rises import Rise, find_rises
from mbsum_editor.moments.weights import variety, voices, weigh_posts

_OUTBURST_SECONDS, _HOUR, _DAY = 600, 3600, 86_400
_BAR, _USUAL_DAY, _BUSY_POWER = 23.0, 3000, 0.3
_QUIETEST_DAY, _BUSIEST_DAY = 100, 8000
"""The strength that a rise needs on a day of so many posts. More is needed on a busier one."""
_PACE, _PACE_SECONDS = 0.04, 4 * _DAY
"""An entry raises the bar by this share, for about so long. Several in an hour count less."""
_USUAL_NEWS, _NEWS_POWER = 0.3, 0.2
_SAME_STORY = 0.4
"""The share of a rise's posts that must use a stronger rise's term."""
_LEAST_NEWS, _ROUTINE, _QUIET_DAY = 0.25, 0.5, 1000
_INFORMS, _CROWDING = 1.3, 0.15
"""The log odds of informing that a report needs, and how much more for each one before it."""
_TEXTS, _ACCOUNTS, _ACCOUNTS_A_POST = (225, 3000, 8000), (1, 5, 15), 0.02
"""The accounts that must give a report: by the size of the stream, and by the posts of its day."""
_ALIKE, _RECENT_SECONDS, _SAID_BEFORE = 0.45, 6 * _HOUR, 0.25
_MOST_REPORTS, _WORDINGS = 150, 20
_RISING = "It tells what many accounts suddenly began to speak of."
_REPORTED = "It reports something that the stream had not said before."


@dataclass(frozen=True, eq=False)
class Story:
    texts: Ints
    """The new texts that could tell it."""
    fit: Floats
    """How much of it each one says, from 0 to 1."""
    margin: float
    """Its evidence, as a multiple of what an entry needs."""
    reason: str
    rise: Rise | None = None


class Newsdesk:
    def __init__(self, corpus: Corpus, is_new: Bools, told: Ints) -> None:
        """``told`` has the rows of the entries so far, and of those that were dropped."""
        self._told = told
        self._corpus, self._is_new = corpus, is_new
        self._seconds = np.nan_to_num(corpus.posts.seconds, nan=np.nanmax([0, *_ends(corpus)]))
        self._voices = voices(corpus)
        self.is_eligible: Bools = is_new[corpus.leads] & (routine_chance(corpus) <= _ROUTINE)
        """For each text. A copy of an old text is no news."""

    def stories(self) -> list[Story]:
        """The rises, the strongest first, and then the reports."""
        rising = sorted(self._rising(), key=lambda story: -story.margin)
        rising = [story for story in rising if self.is_due(story, self._told)]
        return [*rising, *sorted(self._reported(), key=lambda story: -story.margin)]

    def is_due(self, story: Story, entries: Ints) -> bool:
        """Whether it clears the bar, and none of these rows has told it."""
        seconds, rise = self._seconds, story.rise
        if rise is None:
            return story.margin >= 1 + _CROWDING * (len(entries) - len(self._told))
        ages = np.abs(seconds[entries] - seconds[rise.stop - 1])
        hours, counts = np.unique(ages // _HOUR, return_counts=True)
        bar = 1 + _PACE * np.sqrt(counts) @ np.exp(-hours * _HOUR / _PACE_SECONDS)
        return story.margin >= bar and not self._is_told(rise, entries)

    def is_outburst(self, rise: Rise) -> bool:
        """A crowd that reacts within minutes has seen a new event, even one like an earlier one."""
        is_brief = self._seconds[rise.stop - 1] - self._seconds[rise.start] <= _OUTBURST_SECONDS
        return bool(is_brief and self.day_before(rise.start) >= _QUIET_DAY)

    def _is_told(self, rise: Rise, entries: Ints) -> bool:
        corpus, seconds = self._corpus, self._seconds
        start, stop = seconds[rise.start], seconds[rise.stop - 1]
        near = entries[np.abs(seconds[entries] - start) <= stop - start]
        return rise.term in corpus.presence[corpus.text_of[near]].indices

    def _accounts_needed(self, row: int) -> float:
        by_size = np.interp(np.log(len(self._corpus.leads)), np.log(_TEXTS), _ACCOUNTS)
        is_small = len(self._corpus.leads) <= _TEXTS[0]
        return 1 if is_small else float(max(by_size, _ACCOUNTS_A_POST * self.day_before(row)))

    def accounts_giving(self, texts: Ints) -> int:
        return len(np.unique(self._voices[np.isin(self._corpus.text_of, texts)]))

    def day_before(self, rows: Any) -> Any:
        """How many posts came in the day up to each of these rows."""
        return rows + 1 - self._seconds.searchsorted(self._seconds[rows] - _DAY)

    def _rising(self) -> Iterator[Story]:
        corpus = self._corpus
        weights = weigh_posts(corpus, (self._seconds // _HOUR).astype(np.int64))
        rises = find_rises(corpus, weights, self._is_new)
        terms = np.array([rise.term for rise in rises], np.int64)
        strengths = np.array([rise.strength for rise in rises])
        uses = corpus.presence[:, terms]
        users, is_lead = uses[corpus.text_of].tocsc(), np.zeros(len(rises), bool)
        for number, rise in enumerate(rises):
            day = np.clip(self.day_before(rise.stop - 1), _QUIETEST_DAY, _BUSIEST_DAY)
            margin = rise.strength / (_BAR * (day / _USUAL_DAY) ** _BUSY_POWER)
            if margin * _USUAL_NEWS**-_NEWS_POWER < 1 or self._is_told(rise, self._told):
                continue
            rows = users.indices[users.indptr[number] : users.indptr[number + 1]]
            rows = rows[(rows >= rise.start) & (rows < rise.stop)]
            texts, shares = corpus.text_of[rows], weights[rows] / weights[rows].sum()
            together = shares @ uses[texts]
            if (together[is_lead] > _SAME_STORY).any():
                continue
            is_lead[number] = True
            margin *= (shares @ corpus.kinds.news[texts] / _USUAL_NEWS) ** _NEWS_POWER
            margin *= variety(self._voices[rows], weights[rows])
            texts = np.unique(texts[self.is_eligible[texts]])
            if margin >= 1 and len(texts):
                rising = uses[texts] @ (together * strengths) / (together @ strengths)
                typical = shares @ corpus.tfidf[corpus.text_of[rows]]
                fit = (rising + corpus.tfidf[texts] @ typical / np.linalg.norm(typical)) / 2
                best = best_few(fit + corpus.kinds.news[texts] / 3, _WORDINGS)
                yield Story(texts[best], fit[best], float(margin), _RISING, rise)

    def _reported(self) -> Iterator[Story]:
        """In a quiet stream, too few post for any word to rise. Reposts make none rise either."""
        corpus, news = self._corpus, self._corpus.kinds.news
        texts = np.flatnonzero(self.is_eligible & (news > _LEAST_NEWS))
        texts = texts[self.day_before(corpus.leads[texts]) < _QUIET_DAY]
        if not len(texts := texts[best_few((news * corpus.copies)[texts], _MOST_REPORTS)]):
            return
        informs = design(corpus, texts).times(weights_for(corpus, "informs")).ravel()
        cosines = (corpus.tfidf @ corpus.tfidf[texts].T).tocsc()
        sayers = (cosines > _ALIKE).tocsr()[corpus.text_of].tocsc()
        for number, text in enumerate(texts.tolist()):
            rows = sayers.indices[sayers.indptr[number] : sayers.indptr[number + 1]]
            lead = int(corpus.leads[text])
            is_recent = self._seconds[rows] >= self._seconds[lead] - _RECENT_SECONDS
            accounts = len(np.unique(corpus.accounts[rows[is_recent]]))
            backing = accounts / self._accounts_needed(lead)
            margin = backing * informs[number] / _INFORMS
            if min(backing, margin) >= 1 and (~is_recent).sum() <= _SAID_BEFORE * accounts:
                yield Story(np.array([text]), np.ones(1), float(margin), _REPORTED)


def _ends(corpus: Corpus) -> Floats:
    """The last known time, if there is one. Undated posts come after it."""
    seconds = corpus.posts.seconds
    ends: Floats = seconds[~np.isnan(seconds)][-1:]
    return ends
