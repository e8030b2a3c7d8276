"""Gathering surges into moments by the texts that they share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy import sparse

from mbsum import (
    Corpus,
    Floats,
    Ints,
    Moments,
    Sparse,
    centroid_cosines,
    read_only,
    row_products,
    sum_by,
)
from mbsum_editor.caching import once_per_corpus
from mbsum_editor.moments.surges import Surge, find_surges
from mbsum_editor.moments.weights import tally, variety, voices, weigh_posts

_SHARED_TEXTS = 0.35
_MOST_TERMS = 8
_LEAST_USE_AS_WORD = 0.1
_FULL_SENTENCE = 5
"""Words, besides stop words. A shorter text may share a moment's terms, but tells little of it."""


@dataclass(eq=False)
class Draft:
    """A moment while its terms are being gathered."""

    start: int
    stop: int
    strength: float = 0.0
    terms: dict[int, float] = field(default_factory=dict)
    """How much each counts."""

    @classmethod
    def standing_in(cls, key_terms: Ints) -> Self:
        terms = {int(term): 1 / (2 + place) for place, term in enumerate(key_terms)}
        return cls(0, 0, terms=terms)


@once_per_corpus
def draft_moments(corpus: Corpus) -> tuple[list[Draft], Ints]:
    """The moments, and each text's.

    Only a word founds a moment. A hashtag can add to one, but tags come into fashion for no reason.
    """
    clock = corpus.clock
    # Repeats count within a bin, or a news outlet's posts would be discounted for its past.
    dated = np.where(clock.bins < clock.size, clock.bins, -1)
    by_bin = tally(corpus, dated, weigh_posts(corpus, clock.bins), clock.size)
    surges = find_surges(corpus, by_bin)
    terms, columns = np.unique([surge.term for surge in surges], return_inverse=True)
    terms = terms.astype(np.int64)
    users = corpus.presence[:, terms].tocsc()
    as_word = corpus.word_uses[terms]
    is_tag = (as_word < _LEAST_USE_AS_WORD * np.diff(users.indptr))[columns]
    first_texts = np.searchsorted(clock.bins[corpus.leads], np.arange(clock.size + 1))

    def texts_of(number: int, during: Surge | Draft) -> Ints:
        texts = users.indices[users.indptr[columns[number]] : users.indptr[columns[number] + 1]]
        edges = first_texts[[during.start, during.stop]].astype(texts.dtype)
        return texts[slice(*texts.searchsorted(edges))]

    weights = sum_by(by_bin.indices, by_bin.data, len(corpus.leads))
    voice_of = voices(corpus)[corpus.leads]
    found = [texts_of(number, surge) for number, surge in enumerate(surges)]
    strengths = [
        surge.strength * variety(voice_of[texts], weights[texts])
        for surge, texts in zip(surges, found, strict=True)
    ]
    gathering = _Gathering(weights)
    for number in np.lexsort((-np.round(strengths, 6), is_tag)):
        surge = surges[number]
        home = gathering.home(surge, found[number], may_found=not is_tag[number])
        if home is not None:
            during_home = texts_of(number, gathering.drafts[home])
            gathering.add(home, surge.term, strengths[number], found[number], during_home)
    return gathering.drafts, gathering.labels


def finish_moments(
    corpus: Corpus,
    drafts: Sequence[Draft],
    of_text: Ints,
    weights: Floats,
    episodes: Ints,
    salience: Floats,
) -> Moments:
    """``weights`` is per text, and the last two per draft."""
    cosines = centroid_cosines(corpus.tfidf, of_text, weights)
    terms_used = row_products(corpus.presence, _term_shares(drafts, len(corpus.terms)), of_text)
    fullness = np.minimum(corpus.word_counts / _FULL_SENTENCE, 1)
    fit = (cosines + terms_used) / 2 * np.sqrt(fullness)
    terms = tuple(tuple(corpus.terms.names[term] for term in draft.terms) for draft in drafts)
    return Moments(read_only(of_text), read_only(fit), episodes, read_only(salience), terms)


class _Gathering:
    def __init__(self, weights: Floats) -> None:
        self.drafts: list[Draft] = []
        self.labels = np.full(len(weights), -1)
        self._weights = weights

    def home(self, surge: Surge, texts: Ints, *, may_found: bool) -> int | None:
        """The draft that has many of its texts, or else a new one."""
        if not len(texts):
            return None
        claimed = sum_by(self.labels[texts] + 1, self._weights[texts])
        if claimed[1:].sum() > _SHARED_TEXTS * claimed.sum():
            return int(claimed[1:].argmax())
        if not may_found:
            return None
        self.drafts.append(Draft(surge.start, surge.stop))
        return len(self.drafts) - 1

    def add(self, home: int, term: int, strength: float, texts: Ints, during_home: Ints) -> None:
        """A further term strengthens a moment only by the texts that it brings."""
        draft = self.drafts[home]
        if len(draft.terms) < _MOST_TERMS and term not in draft.terms:
            draft.terms[term] = min([strength, *list(draft.terms.values())[:1]])
            is_new = self.labels[texts] < 0
            draft.strength += draft.terms[term] * np.average(is_new, weights=self._weights[texts])
            self.labels[during_home[self.labels[during_home] < 0]] = home


def _term_shares(drafts: Sequence[Draft], term_count: int) -> Sparse:
    """Drafts × terms, in rows that sum to 1."""
    terms = np.array([term for draft in drafts for term in draft.terms], np.int64)
    shares = [part / sum(draft.terms.values()) for draft in drafts for part in draft.terms.values()]
    edges = np.cumsum([0, *(len(draft.terms) for draft in drafts)])
    return sparse.csr_array((np.array(shares), terms, edges), (len(drafts), term_count))
