"""Whether a later text takes back or undoes an earlier one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from mbsum import Bools, Floats, Ints, Sparse, TokenKind
from mbsum_editor.claims.comparing import Features, Texts
from mbsum_editor.kinds.classifier import word_bags
from mbsum_editor.model import probabilities, weights_for
from mbsum_editor.words.opposites import DENIAL, NEGATION, RENEWAL, UNDOINGS
from mbsum_editor.words.table import word_table

MAY_REVERSE = 0.25
"""The chance at which two texts are kept apart."""
_LEAST_NEWS = 0.1
"""A text that is less likely to be news, such as an insult with "false" in it, corrects nothing."""
_NEGATION_REACH = 3
_LEAST_COSINE = 0.12
_ECHO_HOURS = 1
"""For so long after its end, a state is still reported by those who have not heard."""


@dataclass(frozen=True, eq=False)
class Stances:
    """What each of some texts affirms and denies."""

    texts: Texts
    negated: Sparse
    """Texts × terms: True for the first word, but for stop words, after a "not"."""
    denies: Bools
    renews: Bools
    states: Bools
    """Texts × the undoings: whether it tells of that state, and not of its end."""
    undoes: Bools
    names_what_ends: Bools

    @classmethod
    def of(cls, texts: Texts) -> Self:
        corpus, wording, tokens = texts.corpus, texts.wording, texts.wording.tokens
        means = wording.meaning(NEGATION, DENIAL, RENEWAL, *UNDOINGS, *UNDOINGS.values())
        if tokens.language == "pt":  # There, it means "in the".
            means[(tokens.vocabulary == "no").to_numpy(), 0] = False

        places = np.arange(len(tokens.ids))
        owners = np.repeat(np.arange(len(texts)), tokens.lengths)
        last = np.maximum.accumulate(np.where(means[tokens.ids, 0], places, -1))
        is_negated = (last >= tokens.offsets[owners]) & (places - last <= _NEGATION_REACH)
        words = is_negated & (tokens.are(TokenKind.WORD) & ~means[:, 0])[tokens.ids]
        # A post that opens with one may only be exclaiming: "Not again! Bridge shut".
        words &= (last > tokens.offsets[owners]) | (places - last == 1)
        found = np.flatnonzero(words)
        firsts = found[np.diff(last[found], prepend=-1) > 0]
        terms = corpus.terms.of_token[wording.entries[tokens.ids[firsts]]]
        edges = owners[firsts].searchsorted(np.arange(len(texts) + 1)).astype(np.int32)
        negated = sparse.csr_array(
            (np.ones(len(terms), bool), terms, edges), (len(texts), len(corpus.terms))
        )
        negated.sum_duplicates()

        said = np.flatnonzero((means.sum(axis=1) > 0)[tokens.ids] & ~is_negated)
        affirmed = np.zeros((len(texts), means.shape[1]), bool)
        np.logical_or.at(affirmed, owners[said], means[tokens.ids[said]])
        states, undoes = np.split(affirmed[:, 3:], 2, axis=1)
        return cls(
            texts,
            negated,
            affirmed[:, 1],
            affirmed[:, 2],
            states & ~undoes,
            undoes,
            states & undoes,
        )

    @cached_property
    def is_plain(self) -> Bools:
        """Whether it neither denies nor negates."""
        is_plain: Bools = ~self.denies & (np.diff(self.negated.indptr) == 0)
        return is_plain

    @cached_property
    def may_reverse(self) -> Bools:
        may: Bools = ~self.is_plain | self.undoes.any(axis=1)
        return may

    @cached_property
    def corrects(self) -> Floats:
        """The learned log odds that it is a correction, if it gives news at all."""
        wording, weights = self.texts.wording, weights_for(self.texts.corpus, "reversals")
        bags = word_bags(wording.tokens, wording.rows)
        odds: Floats = bags.weights @ word_table().anchor_products(bags.rows, weights) + weights[-1]
        return odds[:, 0]


def returns(stances: Stances, reverses: Bools, is_alike: Bools) -> Bools:
    """For each pair: whether the first ends a state, and the second says that it is back."""
    enders = np.flatnonzero(stances.undoes.any(axis=1) & reverses.any(axis=0))
    renewers = np.flatnonzero(stances.states.any(axis=1) & stances.renews)
    ended = reverses[:, enders] & ~stances.renews[:, None]
    hours_on = stances.texts.hours[renewers] - stances.texts.hours[enders, None]
    is_back = np.zeros_like(reverses)
    is_back[np.ix_(enders, renewers)] = (ended.T @ is_alike[:, renewers]) & (hours_on > _ECHO_HOURS)
    return is_back


def reversal_chances(stances: Stances, earlier: Ints, later: Ints, alike: Features) -> Floats:
    """For these places among the texts: the chance that each later one takes each earlier back."""
    texts, corpus = stances.texts, stances.texts.corpus
    chances = np.zeros((len(earlier), len(later)), np.float32)
    rows, columns, negates = signs_of_reversal(stances, earlier, later)
    first, second = texts.numbers[earlier[rows]], texts.numbers[later[columns]]
    is_possible = (first < second) | (texts.is_undated[earlier[rows]] & (first != second))
    # What a reply denies is the post that it answers.
    is_possible &= ~corpus.is_reply[corpus.leads[second]]
    if not is_possible.any():
        return chances
    rows, columns, negates = rows[is_possible], columns[is_possible], negates[is_possible]
    alike = {name: each[rows, columns] for name, each in alike.items()}
    features = contrast(stances, earlier[rows], later[columns], negates, alike)
    found = probabilities(corpus, "corrections", features)
    found *= corpus.kinds.news[second[is_possible]] > _LEAST_NEWS
    # The same words with a "not" put in leave no doubt.
    found[(alike["less covered"] > 0.999) & (negates > 0)] = 1
    chances[rows, columns] = found
    return chances


def signs_of_reversal(stances: Stances, earlier: Ints, later: Ints) -> tuple[Ints, Ints, Floats]:
    """The cells of earlier × later with any sign, and how much of the first the second negates."""
    turning = np.flatnonzero(stances.may_reverse[later])
    if not len(turning):
        return turning, turning, np.zeros(0, np.float32)
    tfidf, later = stances.texts.tfidf, later[turning]
    vectors = tfidf[earlier]
    # Unless it repeats some of the very words, a denial is usually about something else.
    rows, columns = np.nonzero((vectors @ tfidf[later].T).toarray() > _LEAST_COSINE)
    first, second = earlier[rows], later[columns]
    affirmed = vectors - vectors.multiply(stances.negated[earlier])
    negates = (affirmed @ stances.negated[later].T).toarray()[rows, columns]
    has_sign = stances.is_plain[first] & (stances.denies[second] | (negates > 0))
    has_sign |= (stances.states[first] & stances.undoes[second]).any(axis=1)
    return rows[has_sign], turning[columns[has_sign]], negates[has_sign]


def contrast(
    stances: Stances, first: Ints, second: Ints, negates: Floats, alike: Features
) -> Features:
    """For each pair with a sign of reversal, the features to judge it by."""
    states, news = stances.states[first], stances.texts.corpus.kinds.news
    subject = (alike["less covered"] + alike["more covered"]) / 2
    return {
        "denies": (stances.denies[second] & stances.is_plain[first]) * np.float32(1),
        "undoes": (states & stances.undoes[second]).any(axis=1) * np.float32(1),
        "names what ends": (states & stances.names_what_ends[second]).any(axis=1) * np.float32(1),
        "negates": np.sqrt(negates),
        "sounds corrective": np.clip(stances.corrects[second] - stances.corrects[first], -2, 6),
        "subject": subject,
        "faint subject": np.maximum(0.5 - subject, 0),
        "same figure": alike["same figure"],
        "hours apart": alike["hours apart"],
        "at once": np.exp(-4 * alike["hours apart"]),
        "later is news": np.sqrt(news[stances.texts.numbers[second]] / news.max()),
    }
