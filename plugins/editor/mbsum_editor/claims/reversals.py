"""Whether a later text takes back or undoes an earlier one."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from mbsum import Bools, Floats, Sparse, TokenKind
from mbsum_editor.claims.comparing import Features, Texts
from mbsum_editor.kinds.classifier import word_bags
from mbsum_editor.model import weights_for
from mbsum_editor.words.bags import compacted
from mbsum_editor.words.opposites import DENIAL, NEGATION, RENEWAL, UNDOINGS, meaning

_NEGATION_REACH = 3
_LEAST_COSINE = 0.12
_ECHO_HOURS = 1
"""For so long after its end, a state is still reported by those who have not heard."""


@dataclass(frozen=True, eq=False)
class Stances:
    """What each of some texts affirms and denies."""

    negated: Sparse
    """Texts × terms: 1 for the first word, but for stop words, after a "not"."""
    denies: Bools
    renews: Bools
    states: Bools
    """Texts × the undoings: whether it tells of that state, and not of its end."""
    undoes: Bools
    names_what_ends: Bools
    corrects: Floats
    """The learned log odds that it is a correction, if it gives news at all."""

    @classmethod
    def of(cls, texts: Texts) -> Self:
        corpus, (tokens, entries) = texts.corpus, compacted(texts.corpus.tokens, texts.numbers)
        bags = word_bags(tokens)
        means = meaning(
            tokens.vocabulary, bags.rows, [NEGATION, DENIAL, RENEWAL, *UNDOINGS, *UNDOINGS.values()]
        )
        if tokens.language == "pt":  # There, it means "in the".
            means[(tokens.vocabulary == "no").to_numpy(), 0] = False

        places, owners = (
            np.arange(len(tokens.ids)),
            np.repeat(np.arange(len(texts)), tokens.lengths),
        )
        last = np.maximum.accumulate(np.where(means[tokens.ids, 0], places, -1))
        is_negated = (last >= tokens.offsets[owners]) & (places - last <= _NEGATION_REACH)
        words = is_negated & (tokens.are(TokenKind.WORD) & ~means[:, 0])[tokens.ids]
        # A post that opens with one may only be exclaiming: "Not again! Bridge shut".
        words &= (last > tokens.offsets[owners]) | (places - last == 1)
        found = np.flatnonzero(words)
        firsts = found[np.diff(last[found], prepend=-1) > 0]
        where = (owners[firsts], corpus.terms.of_token[entries[tokens.ids[firsts]]])
        negated = sparse.csr_array((np.ones(len(firsts), np.float32), where), texts.tfidf.shape)

        cells = (~is_negated * np.float32(1), tokens.ids, tokens.offsets)
        affirmed = sparse.csr_array(cells, (len(texts), len(means))) @ means > 0
        states, undoes = np.split(affirmed[:, 3:], 2, axis=1)
        weights = weights_for(corpus, "reversals")
        odds = (bags.anchors() @ weights[:-1] + weights[-1])[:, 0]
        return cls(
            negated.sign(),
            affirmed[:, 1],
            affirmed[:, 2],
            states & ~undoes,
            undoes,
            states & undoes,
            odds,
        )


def returns(texts: Texts, reverses: Bools, is_alike: Bools) -> Bools:
    """For each pair: whether the first ends a state, and the second says that it is back."""
    stances = Stances.of(texts)
    enders = np.flatnonzero(stances.undoes.any(axis=1) & reverses.any(axis=0))
    renewers = np.flatnonzero(stances.states.any(axis=1) & stances.renews)
    ended = reverses[:, enders] & ~stances.renews[:, None]
    hours_on = texts.hours[renewers] - texts.hours[enders, None]
    is_back = np.zeros_like(reverses)
    is_back[np.ix_(enders, renewers)] = (ended.T @ is_alike[:, renewers]) & (hours_on > _ECHO_HOURS)
    return is_back


def contrast(earlier: Texts, later: Texts, alike: Features) -> tuple[Bools, Features]:
    """Earlier × later: whether there is any sign of a reversal, and the features to judge it by."""
    first = Stances.of(earlier)
    second = first if later is earlier else Stances.of(later)
    affirmed = earlier.tfidf.multiply(earlier.tfidf.sign() - first.negated)
    negates = (affirmed @ second.negated.T).toarray()
    undoes = first.states.astype(np.float32) @ second.undoes.T.astype(np.float32) > 0
    ends = first.states.astype(np.float32) @ second.names_what_ends.T.astype(np.float32) > 0
    is_plain = (~first.denies & (first.negated.sum(axis=1) == 0))[:, None]
    denies = second.denies & is_plain
    gain = np.clip(second.corrects - first.corrects[:, None], -2, 6)
    subject = (alike["less covered"] + alike["more covered"]) / 2
    # Unless it repeats some of the very words, a denial is usually about something else.
    cosines = (earlier.tfidf @ later.tfidf.T).toarray()
    has_sign = (undoes | denies | ((negates > 0) & is_plain)) & (cosines > _LEAST_COSINE)
    news = later.corpus.kinds.news
    return has_sign, {
        "denies": denies * np.float32(1),
        "undoes": undoes * np.float32(1),
        "names what ends": ends * np.float32(1),
        "negates": np.sqrt(negates),
        "sounds corrective": gain.astype(np.float32),
        "subject": subject,
        "faint subject": np.maximum(0.5 - subject, 0),
        "same figure": alike["same figure"],
        "hours apart": alike["hours apart"],
        "at once": np.exp(-4 * alike["hours apart"]),
        "later is news": np.sqrt(news[later.numbers] / news.max())[None],
    }
