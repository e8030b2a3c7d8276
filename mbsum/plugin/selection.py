"""The bookkeeping that composers share: what fits, what repeats, and what needs its correction."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mbsum.core.arrays import Bools, Floats, Ints, dense_row
from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.picks import NO_EDITS, Edits, Pick

_WORDS_PER_POST = 16
_CANDIDATES_PER_ENTRY = 10
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 1200, 10_000
_MOST_EARLIER_VALUES = 2
_MOST_POOLS, _FULL_ENOUGH, _MOST_FLOODS = 4, 0.8, 50
_TIGHT_WORDS = 60
_FOLLOWS_UP = "It is the last word on an earlier entry."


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
        given = np.concatenate([texts, np.array(missing, np.int64)])
        self.claims = corpus.describer.find_claims(corpus, given)
        self.texts = self.claims.texts
        self.rows = corpus.leads[self.texts]
        self.costs = budget.costs(corpus.posts, self.rows)
        self.limit = self.left = budget.limit
        self.is_open: Bools = self.costs <= self.left
        """Which candidates fit, and repeat nothing."""
        self.novelty: Floats = np.ones(len(self.texts))
        """For each candidate, the chance that it gives other news than every chosen one."""
        self.closeness: Floats = np.zeros(len(self.texts))
        """For each candidate, its highest cosine with a chosen or dropped one."""
        self._taken: list[tuple[int, Pick]] = []
        self._vectors, self._too_similar = corpus.tfidf[self.texts], too_similar
        self._givers = self.claims.facts.tocsc()

        places = {text: place for place, text in enumerate(self.texts.tolist())}
        for row, cost in zip(settled.tolist(), budget.costs(corpus.posts, settled), strict=True):
            if row in edits.kept:
                self._add(places[corpus.text_of[row]], Pick(row), int(cost))
            else:
                self._close_repeats(places[corpus.text_of[row]])
        self.is_open &= ~np.isin(self.texts, dropped_texts(corpus, edits))
        self.settled: list[int] = [places[text] for text in corpus.text_of[settled].tolist()]
        """The candidates that were kept or dropped beforehand. Their news counts as told."""

    @property
    def taken(self) -> list[int]:
        """The chosen candidates, in the order in which they were taken."""
        return [candidate for candidate, _ in self._taken]

    @property
    def picks(self) -> list[Pick]:
        """In the order in which they were taken."""
        return [replace(pick, superseded_by=self._successor(n)) for n, pick in self._taken]

    def take(
        self, candidate: int, reason: str | None = None, merit: Floats | None = None
    ) -> list[int]:
        """Add a candidate, and with it what corrects or updates it. Returns what was added.

        That is nothing, and the candidate is closed, if its follow-up cannot be added too. Among
        follow-ups, the one with the highest ``merit`` is taken, or else the first.
        """
        chain, left = [candidate], self.left - self.costs[candidate]
        while (fact := self.claims.superseded_by[chain[-1]]) >= 0:
            if self._successor(chain[-1]) is not None:
                break
            givers = self._giving(fact)
            givers = givers[self.is_open[givers] & (self.costs[givers] <= left)]
            if not len(givers := givers[self.rows[givers] > self.rows[chain[-1]]]):
                self.is_open[candidate] = False
                return []
            chain.append(int(givers[0 if merit is None else merit[givers].argmax()]))
            left -= self.costs[chain[-1]]
        for each in chain:
            pick = Pick(int(self.rows[each]), reason if each == candidate else _FOLLOWS_UP)
            self._add(each, pick, int(self.costs[each]))
        return chain

    def _add(self, candidate: int, pick: Pick, cost: int) -> None:
        self._taken.append((candidate, pick))
        self.left -= cost
        self.is_open &= self.costs <= self.left
        self._close_repeats(candidate)
        # A running count must not fill the summary.
        superseded_by = self.claims.superseded_by
        if (fact := superseded_by[candidate]) >= 0:
            earlier = sum(superseded_by[each] == fact for each, _ in self._taken)
            self.is_open &= (superseded_by != fact) | (earlier < _MOST_EARLIER_VALUES)

    def _close_repeats(self, candidate: int) -> None:
        likeness = dense_row(self.claims.likeness, candidate)
        self.novelty *= 1 - likeness
        cosines = self._vectors @ dense_row(self._vectors, candidate)
        self.closeness = np.maximum(self.closeness, cosines)
        # The same words with no likeness are another figure, or a denial.
        repeats = (cosines.round(5) > self._too_similar) & (likeness > 0)
        for fact in np.flatnonzero(dense_row(self.claims.facts, candidate)).tolist():
            repeats[self._giving(fact)] = True
        if (fact := self.claims.superseded_by[candidate]) >= 0:
            repeats[self._giving(fact)] = False
        self.is_open &= ~repeats
        self.is_open[candidate] = False

    def _giving(self, fact: int) -> Ints:
        return np.sort(
            self._givers.indices[self._givers.indptr[fact] : self._givers.indptr[fact + 1]]
        )

    def _successor(self, candidate: int) -> int | None:
        """The row of a later pick that corrects or updates it."""
        if (fact := self.claims.superseded_by[candidate]) < 0:
            return None
        givers = set(self._giving(fact).tolist())
        later = (
            pick.row for n, pick in self._taken if n in givers and pick.row > self.rows[candidate]
        )
        return min(later, default=None)


def dropped_texts(corpus: Corpus, edits: Edits) -> Ints:
    """All that give the news of a dropped post."""
    texts = np.unique(corpus.text_of[np.array(edits.drops, np.int64)])
    traces = corpus.describer.trace(corpus, texts) if len(texts) else []
    return np.concatenate([texts, *(trace.texts for trace in traces)])


def select(
    corpus: Corpus,
    promise: Floats,
    budget: Budget,
    choose: Callable[[Selection], None],
    edits: Edits = NO_EDITS,
    too_similar: float = 0.6,
) -> list[Pick]:
    """What ``choose`` takes from a pool of the texts with the most ``promise``.

    A flood of near-duplicates can fill a whole pool. It then starts again without them.
    """
    has_words = corpus.word_counts > 0
    texts = np.flatnonzero(has_words | ~has_words.any())
    room = budget.limit // (1 if budget.unit == "posts" else _WORDS_PER_POST)
    size = min(max(room * _CANDIDATES_PER_ENTRY, _FEWEST_CANDIDATES), _MOST_CANDIDATES)
    picks: list[Pick] = []
    for _ in range(_MOST_POOLS):
        if not len(pool := _pool(corpus, texts, promise[texts], budget, size)):
            break
        choose(selection := Selection(corpus, pool, budget, edits, too_similar))
        picks = selection.picks
        is_full = selection.left <= (1 - _FULL_ENOUGH) * budget.limit
        is_last = len(pool) < size or len(texts) == size
        if is_full or is_last or selection.is_open[:size].mean() > 1 - _FULL_ENOUGH:
            break
        chosen = corpus.text_of[np.array([pick.row for pick in picks], np.int64)]
        is_spent = np.zeros(len(promise), bool)
        is_spent[selection.texts[~selection.is_open]] = True
        for text in chosen[:_MOST_FLOODS]:
            is_spent |= corpus.tfidf @ dense_row(corpus.tfidf, text) > too_similar
        is_spent[chosen] = False
        texts = texts[~is_spent[texts]]
    return picks


def _pool(corpus: Corpus, texts: Ints, promise: Floats, budget: Budget, size: int) -> Ints:
    """So many of the best. Under a tight budget, those that are too long are passed over."""
    is_tight, searched = budget.unit == "words" and budget.limit < _TIGHT_WORDS, size
    while True:
        pool = _most_promising(texts, promise, searched)
        if is_tight:
            pool = pool[budget.costs(corpus.posts, corpus.leads[pool]) <= budget.limit]
        if len(pool) >= size or searched >= len(texts):
            return pool[:size]
        searched *= 8


def _most_promising(texts: Ints, promise: Floats, size: int) -> Ints:
    """The best first. Only those that may be among them are sorted."""
    if len(texts) > size:
        # Written with "not" so that NaN, which sorts last, can still fill the pool.
        is_near = ~(-promise > np.partition(-promise, size)[size])
        texts, promise = texts[is_near], promise[is_near]
    return texts[np.argsort(-promise, kind="stable")[:size]]


def take_in_order(selection: Selection) -> None:
    """The best candidates that fit."""
    while selection.is_open.any():
        selection.take(int(selection.is_open.argmax()), "It is among the ranker's best.")
