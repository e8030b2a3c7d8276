"""The numbers in texts: their values, and what they count."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from mbsum import Floats, Ints, TokenKind, Tokens
from mbsum_editor.claims.comparing import Texts
from mbsum_editor.claims.numerals import numbers_in
from mbsum_editor.model import weights_for
from mbsum_editor.words.bags import Bags, Design

QUANTITIES = (
    *("dead", "injured", "missing", "cases", "displaced", "buildings", "without power"),
    *("area", "contained", "magnitude"),
)
"""What the model tells apart, the gravest first. Any other number is of no known quantity."""
_CAUTION = 0.7
"""In log odds. The worse mistake is to overlook a toll, which could then be the last word."""
_TELLING, _BINS_TOGETHER = 10, 48
_REACH, _FADE = 9, 0.75
"""A word says less of a figure with each step between them."""
_FORMS = (r"^\D+$", r"\d[.,]\d\d?$", r"\d[^\W\d_]", r"^[-+−$]", r"^(?:19|20)\d\d$", "^0")


@dataclass(frozen=True, eq=False)
class Figures:
    """A row for each number in some texts, in digits or in words."""

    texts: Texts
    owners: Ints
    """Its text's place among those given."""
    spellings: list[str]
    values: Floats
    partners: Ints
    """The figure that only a small word parts from it, as in "from 30 to 12", or else itself."""
    places: Ints
    """Among the texts' tokens."""

    @classmethod
    def of(cls, texts: Texts) -> Self:
        tokens, values = texts.wording.tokens, numbers_in(texts.wording)
        places = np.flatnonzero(~np.isnan(values))
        owners = tokens.offsets.searchsorted(places, "right") - 1
        spellings = [texts.wording.spellings[entry] for entry in tokens.ids[places].tolist()]
        partners, between = np.arange(len(places)), tokens.kinds[tokens.ids[places[:-1] + 1]]
        is_pair = (np.diff(places) == 2) & (np.diff(owners) == 0) & (between == TokenKind.STOP_WORD)
        firsts = np.flatnonzero(is_pair)
        partners[firsts], partners[firsts + 1] = firsts + 1, firsts
        return cls(texts, owners, spellings, values[places], partners, places)

    def design(self) -> Design:
        """The words before each figure, those after it and all of its text's, and its shape."""
        tokens, rows = self.texts.wording.tokens, self.texts.wording.rows
        before, after = (_context(tokens, self.places, self.owners, step) for step in (-1, 1))
        # Where a text has one figure, all its words are about that.
        rivals, own = np.bincount(self.owners)[self.owners], tokens.take(self.owners)
        whole = own.matrix(np.repeat(0.4 / rivals, own.lengths))
        bags = tuple(Bags(weights, rows) for weights in (before, after, before + after + whole))
        return Design(bags, np.column_stack([_shapes(self.spellings, self.values), np.log(rivals)]))

    def quantities(self) -> tuple[Ints, Floats]:
        """Each figure's place in `QUANTITIES` or -1, and the chance that this is right."""
        corpus = self.texts.corpus
        odds = self.design().times(weights_for(corpus, "quantities"))
        odds[:, -1] -= _CAUTION
        chances = softmax(odds, axis=1)
        # A figure that other posts give at the same time probably counts the same thing.
        days = corpus.clock.bins[corpus.leads[self.texts.numbers[self.owners]]] // _BINS_TOGETHER
        # As one complex number, a value and a day can be told apart in a single sort.
        distinct, alike = np.unique(self.values + 1j * days, return_inverse=True)
        totals = np.zeros((len(distinct), chances.shape[1]))
        np.add.at(totals, alike, chances)
        others = totals[alike] - chances
        others *= (self.values >= _TELLING)[:, None] / (others.sum(axis=1, keepdims=True) + 1)
        chances = (chances + others) / (1 + others.sum(axis=1, keepdims=True))
        found = chances.argmax(axis=1)
        return np.where(found < len(QUANTITIES), found, -1), chances.max(axis=1)


def _context(tokens: Tokens, places: Ints, owners: Ints, step: int) -> sparse.csr_array:
    """Figures × vocabulary: the words on one side of each, up to the next number."""
    near = places[:, None] + step * np.arange(1, _REACH + 1)
    is_inside = (near >= tokens.offsets[owners, None]) & (near < tokens.offsets[owners + 1, None])
    near = np.where(is_inside, near, places[:, None])
    is_word = np.ones(len(tokens.ids), bool)
    is_word[places] = False
    is_open = np.logical_and.accumulate(is_word[near], axis=1)
    if step < 0:  # In "51 killed, 900 displaced", the word after a number is that number's.
        is_open[:, :-1] &= (is_word[near] | ~is_inside)[:, 1:]
    weights = (is_open * _FADE ** np.arange(_REACH)).astype(np.float32)
    cells = (weights.ravel(), tokens.ids[near].ravel(), np.arange(len(places) + 1) * _REACH)
    return sparse.csr_array(cells, (len(places), len(tokens.vocabulary)))


def _shapes(spellings: list[str], values: Floats) -> Floats:
    forms = np.array([*map(_forms, spellings)], bool).reshape(-1, len(_FORMS))
    sizes = np.digitize(values, [1.5, 10, 100, 1000, 10_000])[:, None] == np.arange(6)
    return np.column_stack([forms, sizes]).astype(np.float32)


@lru_cache(maxsize=10_000)
def _forms(spelling: str) -> tuple[bool, ...]:
    if unicodedata.category(spelling[0]) == "Sc":  # Any currency counts as the dollar does.
        spelling = "$" + spelling[1:]
    return tuple(bool(re.search(form, spelling)) for form in _FORMS)
