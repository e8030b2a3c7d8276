"""The numbers in texts: their values, and what they count."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import softmax

from mbsum import Corpus, Floats, Ints, TokenKind, Tokens, membership
from mbsum_editor.claims.numerals import numbers_in
from mbsum_editor.model import weights_for
from mbsum_editor.words.bags import Bags, Design, compacted, table_rows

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


@dataclass(frozen=True, eq=False)
class Figures:
    """A row for each number in some texts, in digits or in words."""

    texts: Ints
    owners: Ints
    """Its text's place among those given."""
    spellings: pl.Series
    values: Floats
    partners: Ints
    """The figure that only a small word parts from it, as in "from 30 to 12", or else itself."""
    design: Design

    @classmethod
    def of(cls, corpus: Corpus, texts: Ints) -> Self:
        tokens, _ = compacted(corpus.tokens, texts)
        rows = table_rows(tokens)
        values = numbers_in(tokens, rows)
        places = np.flatnonzero(~np.isnan(values))
        owners = tokens.offsets.searchsorted(places, "right") - 1
        following = np.minimum(places + 1, tokens.offsets[owners + 1] - 1)
        spellings = tokens.vocabulary.gather(tokens.ids[places])
        found = values[places]
        before, after = (_context(tokens, values, places, owners, step) for step in (-1, 1))
        # Where a text has one figure, all its words are about that.
        rivals = np.bincount(owners)[owners]
        cells = (np.ones(len(tokens.ids), np.float32), tokens.ids, tokens.offsets)
        whole = sparse.csr_array(cells, (len(texts), len(rows)))[owners] * (0.4 / rivals)[:, None]
        contexts = before, after, sparse.csr_array(before + after + whole)
        bags = tuple(Bags(weights, rows) for weights in contexts)
        partners, between = np.arange(len(places)), tokens.kinds[tokens.ids[following[:-1]]]
        is_pair = (np.diff(places) == 2) & (np.diff(owners) == 0) & (between == TokenKind.STOP_WORD)
        firsts = np.flatnonzero(is_pair)
        partners[firsts], partners[firsts + 1] = firsts + 1, firsts
        return cls(
            texts,
            owners,
            spellings,
            found,
            partners,
            Design(bags, np.column_stack([_shapes(spellings, found), np.log(rivals)])),
        )

    def quantities(self, corpus: Corpus) -> tuple[Ints, Floats]:
        """Each figure's place in `QUANTITIES` or -1, and the chance that this is right."""
        odds = self.design.times(weights_for(corpus, "quantities"))
        odds[:, -1] -= _CAUTION
        chances = softmax(odds, axis=1)
        # A figure that other posts give at the same time probably counts the same thing.
        days = corpus.clock.bins[corpus.leads[self.texts[self.owners]]] // _BINS_TOGETHER
        _, alike = np.unique(np.column_stack([self.values, days]), axis=0, return_inverse=True)
        others = (membership(alike, len(alike)) @ chances)[alike] - chances
        others *= (self.values >= _TELLING)[:, None] / (others.sum(axis=1, keepdims=True) + 1)
        chances = (chances + others) / (1 + others.sum(axis=1, keepdims=True))
        found = chances.argmax(axis=1)
        return np.where(found < len(QUANTITIES), found, -1), chances.max(axis=1)


def _context(
    tokens: Tokens, values: Floats, places: Ints, owners: Ints, step: int
) -> sparse.csr_array:
    """Figures × vocabulary: the words on one side of each, up to the next number."""
    near = places[:, None] + step * np.arange(1, _REACH + 1)
    is_inside = (near >= tokens.offsets[owners, None]) & (near < tokens.offsets[owners + 1, None])
    near = np.where(is_inside, near, places[:, None])
    is_open = np.logical_and.accumulate(np.isnan(values[near]), axis=1)
    if step < 0:  # In "51 killed, 900 displaced", the word after a number is that number's.
        is_open[:, :-1] &= (np.isnan(values[near]) | ~is_inside)[:, 1:]
    weights = (is_open * _FADE ** np.arange(_REACH)).astype(np.float32)
    cells = (weights.ravel(), tokens.ids[near].ravel(), np.arange(len(places) + 1) * _REACH)
    return sparse.csr_array(cells, (len(places), len(tokens.vocabulary)))


def _shapes(spellings: pl.Series, values: Floats) -> Floats:
    patterns = (r"^\D+$", r"\d[.,]\d\d?$", r"\d\p{L}", r"^[-+−\p{Sc}]", r"^(?:19|20)\d\d$", "^0")
    forms = [spellings.str.contains(pattern).to_numpy() for pattern in patterns]
    sizes = np.digitize(values, [1.5, 10, 100, 1000, 10_000])[:, None] == np.arange(6)
    return np.column_stack([*forms, sizes]).astype(np.float32)
