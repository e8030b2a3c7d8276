"""The bookkeeping that composers share: what fits, what repeats, and what needs its correction."""

from collections import Counter
from functools import cached_property

import numpy as np

from mbsum.core.arrays import Bools, Floats, Ints
from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.judge import Reading, Relation
from mbsum.core.kinds import PostKind
from mbsum.core.picks import NO_EDITS, Edits, Pick
from mbsum.core.products import products_between
from mbsum.plugin.claims.follow_ups import (
    FOLLOW_UP_DAYS,
    PROBABLE,
    SURE,
    FollowUps,
    following,
    is_believed,
    is_sure,
    is_thin,
    overtaking,
)
from mbsum.plugin.claims.nearness import SOME_NEWS, is_within, likeness, nearest
from mbsum.plugin.claims.support import supporting_texts

REPEATS, _NEAR_COPY_REPEATS = 0.35, 0.05
"""The chance of the same news that closes a candidate, and one that has nearly the same words."""
_COMPARED, _RELATED = 3, 0.05
"""A text is read beside so many entries, the most alike."""
_FAINT = 0.1
"""A likeness below this counts as none, or a long summary would add it up from every entry."""
_MOST_REFUSALS = 3
"""After so many of an entry's near-copies have proved repeats, the rest are not read."""
_LONG_SERIES = 3
"""After so many values of one figure, the next waits for as long as they span."""
FOLLOWS_UP = "It is the last word on an earlier entry."


class Selection:
    """Chooses among candidate texts, each of which stands for its lead post.

    Give the best first. The kept posts of ``edits`` are taken at once, and the news of the dropped
    ones is closed. `texts` may be longer than what was given, so index by it.
    """

    def __init__(
        self,
        corpus: Corpus,
        texts: Ints,
        budget: Budget,
        edits: Edits = NO_EDITS,
        too_similar: float = 0.6,
    ) -> None:
        settled = np.array([*edits.kept, *edits.drops], np.int64)
        missing = sorted({*corpus.text_of[settled].tolist()} - {*texts.tolist()})
        self.texts = np.concatenate([texts, np.array(missing, np.int64)])
        self.rows = corpus.leads[self.texts]
        self.costs = budget.costs(corpus.posts, self.rows)
        self.limit = self.left = budget.limit
        self.is_open: Bools = self.costs <= self.left
        """Which candidates fit, and are not known to repeat anything. `take` looks closer."""
        self.closeness: Floats = np.zeros(len(self.texts))
        """For each candidate, its highest cosine with a chosen or dropped one."""
        self.told: list[int] = []
        """The texts whose news is settled: those chosen, candidates or not, and those dropped."""
        self._corpus, self._budget, self._too_similar = corpus, budget, too_similar
        self._places = {text: place for place, text in enumerate(self.texts.tolist())}
        self._reasons: dict[int, str | None] = {}
        self._last_words: dict[int, int] = {}
        self._refusals = Counter[int]()
        self._novelty, self._counted = np.ones(len(self.texts)), 0
        self._is_allowed = np.ones(len(corpus.leads), bool)
        self._is_allowed[dropped_texts(corpus, edits)] = False

        self.is_open &= self._is_allowed[self.texts]
        for row in edits.kept:
            self._add(row, None)
        for row in edits.drops:
            self._tell(int(corpus.text_of[row]))
        self.settled: list[int] = [self._places[text] for text in corpus.text_of[settled].tolist()]
        """The candidates that were kept or dropped beforehand. Their news counts as told."""

    @cached_property
    def reading(self) -> Reading:
        """What the judge makes of each candidate."""
        return self._corpus.answers.read(self.texts)

    def likeness(self, texts: Ints) -> Floats:
        """Candidates × these texts: the chance that two are on one development.

        A report and its correction count as two, since a summary may need both.
        """
        read = (self.reading, self._corpus.answers.read(texts))
        apart = np.abs(np.subtract.outer(*(each.of(PostKind.CORRECTION) for each in read)))
        alike: Floats = likeness(self._corpus, self.texts, texts) * (1 - apart)
        return alike * (alike > _FAINT)

    @property
    def novelty(self) -> Floats:
        """For each candidate, the chance that it gives other news than every chosen one."""
        if len(newly_told := np.array(self.told[self._counted :], np.int64)):
            self._novelty = self._novelty * (1 - self.likeness(newly_told)).prod(axis=1)
            self._counted = len(self.told)
        return self._novelty

    @property
    def is_near_copy(self) -> Bools:
        """For each candidate, whether it has nearly the words of a chosen or dropped one."""
        return self.closeness > self._too_similar

    @property
    def taken(self) -> list[int]:
        """The chosen candidates, in the order in which they were taken."""
        return [self._places[text] for text in self._entries if text in self._places]

    @property
    def picks(self) -> list[Pick]:
        """In the order in which they were taken."""
        rows = {int(self._corpus.text_of[row]): row for row in self._reasons}
        picks = []
        for row, reason in self._reasons.items():
            later, is_sure = self._successor(int(self._corpus.text_of[row]))
            picks.append(Pick(row, reason, None if later is None else rows[later], is_sure))
        return picks

    def take(
        self, candidate: int, reason: str | None = None, *, is_fresh: bool = False
    ) -> list[int]:
        """Add a candidate, and with it the last word on its news. Returns the candidates added.

        That is none, and the candidate is closed, if the judge finds that it repeats an entry or
        echoes outdated news, or if its last word was dropped or does not fit too. With
        ``is_fresh``, the composer vouches that it is neither, and only a sure last word counts.
        """
        text, self.is_open[candidate] = int(self.texts[candidate]), False
        if self.costs[candidate] > self.left or (not is_fresh and self.repeats(text)):
            return []
        if self._is_outvoted(text):
            return []
        entry, _ = self._successor(text)
        follow_ups = FollowUps(self._corpus, self.texts, np.ones_like(self._is_allowed))
        first_report = int(supporting_texts(self._corpus, text)[0])
        wordings = follow_ups.last_word(first_report) if entry is None else [entry]
        if text in wordings or (
            is_fresh and wordings and not is_sure(self._corpus, text, wordings[0])
        ):
            wordings = []
        last = self._wording(wordings, self.left - self.costs[candidate])
        if wordings and last is None:
            return []
        if last is not None and (last < text or self._is_in_series(last)):
            if not is_fresh:
                return []
            last = last if last > text else None
        self._add(int(self.rows[candidate]), reason)
        added = [text] if last is None else [text, *self._close_with(text, last)]
        return [self._places[each] for each in added if each in self._places]

    def repeats(self, text: int) -> bool:
        """Whether any text of the corpus gives news that is told."""
        return text in self.told or self._repeated(text) is not None

    def follow_up(self, is_new: Bools) -> None:
        """Add the last word on each entry, where it is sure and among these texts of the corpus.

        A running count would add an entry a day, so its later values come ever more rarely.
        """
        seconds = self._corpus.posts.seconds[self._corpus.leads]
        for text, series in self._series().items():
            is_due = is_new
            if len(series) >= _LONG_SERIES:
                waited, span = (
                    np.nanmax(seconds, initial=0) - seconds[text],
                    np.ptp(seconds[series]),
                )
                is_due = np.full(len(is_new), not waited < span)
            follow_ups = FollowUps(self._corpus, self.texts, self._is_allowed & is_due, SURE)
            if is_due.any() and (wordings := follow_ups.last_word(text)):
                last = self._wording(wordings, self.left)
                if last is not None:
                    self._close_with(text, last)

    @property
    def _entries(self) -> list[int]:
        texts: list[int] = self._corpus.text_of[np.array([*self._reasons], np.int64)].tolist()
        return texts

    def _series(self) -> dict[int, list[int]]:
        """For each entry that still stands, the entries that led up to it, and itself."""
        series = {text: [text] for text in sorted(self._entries)}
        for text in [*series]:
            if (later := self._successor(text)[0]) is not None:
                series[later] = max(series[later], [*series.pop(text), later], key=len)
        return series

    def _wording(self, wordings: list[int], room: int) -> int | None:
        """The entry that already gives this news, or else the first wording that fits."""
        corpus, entries = self._corpus, self._entries
        for text in wordings:
            if (entry := text if text in entries else self._repeated(text, surely=True)) in entries:
                return entry
        if not self._is_allowed[wordings].all():
            return None
        costs = self._budget.costs(corpus.posts, corpus.leads[np.array(wordings, np.int64)])
        return next(
            (text for text, cost in zip(wordings, costs, strict=True) if cost <= room), None
        )

    def _is_outvoted(self, text: int) -> bool:
        """Whether it is a lone stranger's denial of an entry that many give, or a stray figure."""
        corpus = self._corpus
        earlier = self._most_alike(text, self.told)
        earlier = earlier[(earlier < text) & is_within(corpus, earlier, text, FOLLOW_UP_DAYS)]
        return any(
            not is_believed(corpus, entry, text) and not is_thin(corpus, entry)
            for entry in earlier[overtaking(corpus.answers.relate(text, earlier)) >= SURE].tolist()
        )

    def _is_in_series(self, text: int) -> bool:
        """A running count must not fill the summary, so it is told by two values at most."""
        if text not in self.told:
            return False
        if text in self._last_words.values() or self._successor(text)[0] is not None:
            return True
        earlier = self._most_alike(text, [each for each in self._entries if each < text])
        return any(self._successor(entry)[0] == text for entry in earlier.tolist())

    def _close_with(self, text: int, last: int) -> list[int]:
        self._last_words[text] = last
        if last in self._entries:
            return []
        self._add(int(self._corpus.leads[last]), FOLLOWS_UP)
        return [last]

    def _add(self, row: int, reason: str | None) -> None:
        self._reasons[row] = reason
        self.left -= int(self._budget.costs(self._corpus.posts, np.array([row]))[0])
        self.is_open &= self.costs <= self.left
        self._tell(int(self._corpus.text_of[row]))

    def _tell(self, text: int) -> None:
        self.told.append(text)
        self.closeness = np.maximum(self.closeness, self._cosines(text))
        self.is_open &= self.texts != text
        if self._corpus.judge.is_none:
            self._close_near_copies(text)

    def _cosines(self, text: int) -> Floats:
        return products_between(self._corpus.tfidf, self.texts, np.array([text]))[:, 0].round(5)

    def _close_near_copies(self, text: int) -> None:
        self.is_open &= self._cosines(text) <= self._too_similar

    def _most_alike(self, text: int, others: list[int]) -> Ints:
        texts = np.array(others, np.int64)
        if not others or self._corpus.judge.is_none:
            return texts[:0]
        alike = likeness(self._corpus, texts, np.array([text]))[:, 0]
        return nearest(texts, alike * (alike > _RELATED), _COMPARED)

    def _repeated(self, text: int, *, surely: bool = False) -> int | None:
        """The told text whose news this one gives again."""
        corpus, told = self._corpus, np.array(self.told, np.int64)
        cosines = products_between(corpus.tfidf, told, np.array([text]))[:, 0].round(5)
        near_copies = nearest(told, cosines * (cosines > self._too_similar), _COMPARED)
        if corpus.judge.is_none:
            return int(near_copies[0]) if len(near_copies) else None
        asked = np.union1d(near_copies, self._most_alike(text, self.told))
        same = corpus.answers.relate(text, asked)[:, Relation.SAME]
        is_near_copy = np.isin(asked, near_copies)
        is_news = corpus.answers.read(np.array([text])).news >= SOME_NEWS
        repeats = is_news & (same >= (PROBABLE if surely else REPEATS))
        repeats |= is_near_copy & (same >= _NEAR_COPY_REPEATS) & (not surely)
        if not repeats.any():
            return None
        entry = int(asked[(repeats * (1 + same)).argmax()])
        self._refusals[entry] += entry in near_copies
        if self._refusals[entry] == _MOST_REFUSALS:
            self._close_near_copies(entry)
        return entry

    def _successor(self, text: int) -> tuple[int | None, bool]:
        """The later entry that updates or disputes it, and whether that is sure."""
        corpus, found = self._corpus, self._last_words.get(text)
        asked = self._most_alike(text, [each for each in self._entries if each > text])
        asked = asked[is_within(corpus, asked, text, FOLLOW_UP_DAYS)]
        asked = asked if found is None else np.array([found])
        chances = overtaking(following(corpus, text, asked))
        for later in nearest(asked, chances * (chances >= PROBABLE), _COMPARED).tolist():
            if later > text and (later == found or is_believed(corpus, text, later)):
                return later, is_sure(corpus, text, later)
        return found, False


def dropped_texts(corpus: Corpus, edits: Edits) -> Ints:
    """All that were found to give the news of a dropped post."""
    texts = np.unique(corpus.text_of[np.array(edits.drops, np.int64)])
    return np.concatenate([texts, *(supporting_texts(corpus, text) for text in texts.tolist())])


def take_in_order(selection: Selection) -> None:
    """The best candidates that fit."""
    while selection.is_open.any():
        selection.take(int(selection.is_open.argmax()), "It is among the ranker's best.")
