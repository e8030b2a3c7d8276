"""The bookkeeping that all composers share: what still fits, and what would repeat."""

import numpy as np
import polars as pl

from mbsum.core.arrays import Bools, Floats, Ints
from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.picks import Pick
from mbsum.core.scores import Scores
from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.wordlists import NEGATION, RETRACTION

_WORDS_PER_POST = 16
_CANDIDATES_PER_ENTRY = 10
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 1200, 10_000
_MOST_VERSIONS = 2
_SPELT = "two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_DIGITS = {word: str(number) for number, word in enumerate(_SPELT.split(), 2)}
_DIGITS |= {word: f"{number}0" for number, word in enumerate(_TENS.split(), 2)}
_FIGURE = rf"\d+|\b(?:{'|'.join(_DIGITS)})\b"
_SUPERSEDED = rf"\b(?:(?:up|down) from|not|instead of) (?:{_FIGURE})|\bfrom (?:{_FIGURE}) to\b"
_FAINT = 0.1
"""Added to a profile's squared length, so that a few faint neighbours make no paraphrase."""


def best_first(corpus: Corpus, scores: Scores) -> Ints:
    """Texts in order of score. Those without words, such as a bare link, only if all are so."""
    texts = np.argsort(-scores.values[corpus.leads], kind="stable")
    has_words = np.diff(corpus.words.indptr)[texts] > 0
    return texts[has_words] if has_words.any() else texts


def room(budget: Budget) -> float:
    """About how many posts a budget holds."""
    return budget.limit / (1 if budget.unit == "posts" else _WORDS_PER_POST)


def pool_size(budget: Budget) -> int:
    """How many candidates are ample for a budget."""
    return int(np.clip(room(budget) * _CANDIDATES_PER_ENTRY, _FEWEST_CANDIDATES, _MOST_CANDIDATES))


def _figures(wording: pl.Series, pattern: str) -> list[set[str]]:
    """The figures, in digits, within the matches in each text."""
    matches = wording.str.to_lowercase().str.extract_all(pattern).list.join(" ")
    found = matches.str.extract_all(_FIGURE).to_list()
    return [{_DIGITS.get(figure, figure) for figure in each} for each in found]


class Selection:
    """Chooses among some texts, each of which stands for its lead post."""

    def __init__(self, corpus: Corpus, texts: Ints, budget: Budget, too_similar: float) -> None:
        self.texts, self.leads, self.vectors = texts, corpus.leads[texts], corpus.tfidf[texts]
        self.costs = budget.costs(corpus.posts, self.leads)
        self.is_open: Bools = self.costs <= budget.limit
        """Which candidates could be taken next."""
        self._closeness: Floats = np.zeros(len(texts))
        """Each candidate's highest cosine with a chosen one."""
        self.picks: list[Pick] = []
        self.spent = 0

        wording = (
            corpus.posts["text"].gather(self.leads).str.replace_all(rf"{LINK_PATTERN}|@\w+", "")
        )
        self.retracts: Bools = wording.str.contains(RETRACTION).to_numpy()
        self._denies = self.retracts | wording.str.contains(NEGATION).to_numpy()
        self._figures = _figures(wording, _FIGURE)
        self._superseded = {n: old for n, old in enumerate(_figures(wording, _SUPERSEDED)) if old}
        self._versions = np.zeros(len(texts), np.int64)
        self._too_similar, self._limit = too_similar, budget.limit

    @property
    def rows(self) -> list[int]:
        return [pick.row for pick in self.picks]

    @property
    def left(self) -> int:
        return self._limit - self.spent

    @property
    def is_taken(self) -> Bools:
        return np.isin(self.leads, self.rows)

    def cosines(self, candidate: int) -> Floats:
        cosines: Floats = self.vectors @ self.vectors[[candidate]].toarray()[0]
        return cosines

    def revise(self, candidate: int) -> Bools:
        """Which candidates put another figure in place of one of its own: "12, not 30"."""
        own, revises = self._figures[candidate], np.zeros(len(self.leads), bool)
        for other, old in self._superseded.items():
            revises[other] = not own.isdisjoint(old) and not self._figures[other] <= own
        return revises

    def take(self, chosen: int, reason: str | None = None) -> Floats:
        """Add a candidate to the summary, and return every candidate's cosine with it."""
        self.picks.append(Pick(int(self.leads[chosen]), reason))
        self.spent += int(self.costs[chosen])
        cosines = self.cosines(chosen)
        self._closeness = np.maximum(self._closeness, cosines)
        # A new figure or a denial is news in the same words, but a running count is not.
        for other in np.flatnonzero(cosines.round(5) > self._too_similar):
            self._versions[other] += 1 if self._updates(int(other), chosen) else _MOST_VERSIONS
        self.is_open &= (self.costs <= self.left) & (self._versions < _MOST_VERSIONS)
        self.is_open[chosen] = False
        return cosines

    def novelty(self) -> Floats:
        """0 for a candidate that shares nothing with the chosen ones; far below for a repeat."""
        novelty: Floats = np.log(np.maximum(1 - self._closeness, 1e-3))
        return novelty

    def _updates(self, other: int, chosen: int) -> bool:
        has_new_figure = not self._figures[other] <= self._figures[chosen]
        return has_new_figure or bool(self._denies[other] != self._denies[chosen])


class StrictSelection(Selection):
    """Also skips paraphrases, for a composer that has no other reason to seek variety.

    Two reports of one fact may share few words, but they resemble the same other posts. So each
    candidate has a profile: its squared cosines with the best candidates.
    """

    def __init__(self, corpus: Corpus, texts: Ints, budget: Budget, too_similar: float) -> None:
        super().__init__(corpus, texts, budget, too_similar)
        profiles = (self.vectors @ self.vectors[:_FEWEST_CANDIDATES].T).toarray() ** 2
        np.fill_diagonal(profiles, 0)
        self._profiles = profiles / np.sqrt((profiles**2).sum(axis=1, keepdims=True) + _FAINT)

    def take(self, chosen: int, reason: str | None = None) -> Floats:
        cosines = super().take(chosen, reason)
        likeness = np.maximum(cosines, np.einsum("cp,p->c", self._profiles, self._profiles[chosen]))
        for other in np.flatnonzero(self.is_open & (likeness.round(5) > self._too_similar**2)):
            self.is_open[other] = self._updates(int(other), chosen)
        return cosines
