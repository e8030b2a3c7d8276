"""Gathering candidate texts into claims, and relating the claims in time."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mbsum import Claims, Corpus, Floats, Ints, membership
from mbsum_editor.claims.clustering import average_linkage, components
from mbsum_editor.claims.comparing import Texts, compare
from mbsum_editor.claims.follow_ups import follow_ups
from mbsum_editor.claims.reversals import MAY_REVERSE, Stances, returns, reversal_chances
from mbsum_editor.claims.series import Series, find_series
from mbsum_editor.kinds.habits import templates
from mbsum_editor.model import probabilities

_SAME_CLAIM = 0.4
"""The mean chance at which groups join. It gave the best pair F1 on the assessors' clusters."""
_REFUTED = 0.42
"""The chance at which a claim counts as taken back."""
_FAINT, _SAME_STATE = 0.05, 0.25
_PEOPLE = ("dead", "injured", "missing")
_MOST_AT_ONCE = 3000


@dataclass(frozen=True, eq=False)
class _Stretch:
    """As `Claims`, for texts in time order."""

    facts: Ints
    """Texts × the kinds of fact, of which the first is the claim: a fact's number, or -1."""
    fact_count: int
    superseded_by: Ints
    gravity: Floats
    likely_pairs: Ints
    likeness: Floats
    """Of those pairs."""


def find_claims(corpus: Corpus, texts: Ints) -> Claims:
    texts = np.concatenate([texts, follow_ups(corpus, texts)])
    count, fact_count, pairs, likeness = len(texts), 0, [], []
    facts, superseded_by, gravity = np.full((count, 4), -1), np.full(count, -1), np.zeros(count)
    # Pairs grow with the square, so a huge pool is taken a stretch of time at a time.
    for places in np.array_split(np.argsort(texts), 1 + count // _MOST_AT_ONCE):
        part = _in_time_order(Texts(corpus, texts[places]))
        for whole, own in ((facts, part.facts), (superseded_by, part.superseded_by)):
            whole[places] = np.where(own >= 0, own + fact_count, -1)
        fact_count += part.fact_count
        gravity[places] = part.gravity
        pairs.append(places[part.likely_pairs])
        likeness.append(part.likeness)
    givers, kinds = np.nonzero(facts >= 0)
    ones, (first, second) = np.ones(len(givers), np.float32), np.hstack(pairs)
    return Claims(
        texts,
        facts[:, 0],
        sparse.csr_array((ones, (givers, facts[givers, kinds])), (count, fact_count)),
        superseded_by,
        gravity,
        sparse.csr_array((np.concatenate(likeness), (first, second)), (count, count)),
    )


def _in_time_order(texts: Texts) -> _Stretch:
    alike, stances, everyone = compare(texts, texts), Stances.of(texts), np.arange(len(texts))
    likeness = probabilities(texts.corpus, "same", alike)
    reversing = reversal_chances(stances, everyone, everyone, alike)
    is_back = returns(stances, reversing > MAY_REVERSE, likeness > _SAME_STATE)
    renewers = np.flatnonzero(is_back.any(axis=0))
    is_before = everyone < is_back[:, renewers].argmax(axis=0)[:, None]
    likeness[renewers] *= ~is_before
    likeness[:, renewers] *= ~is_before.T
    reversing[is_back] = 1
    reverses = reversing > MAY_REVERSE
    value_of, latest_of, gravity = _values(len(texts), find_series(stances))
    forms = templates(texts.corpus)[texts.numbers]
    differ = (forms[:, None] == forms) & (alike["other figures"] > 0)
    differ |= (latest_of[:, None] == latest_of) & (value_of[:, None] != value_of)
    likeness[differ | reverses | reverses.T] = 0
    np.fill_diagonal(likeness, 1)
    claim_of = average_linkage(likeness, _SAME_CLAIM)

    refuted, refuting = _reversals(claim_of, reversing * reverses)
    # The facts are numbered in four runs: claims, values, what is refuted, and what refutes it.
    kinds = np.column_stack([claim_of, value_of, refuted, refuting])
    starts = np.cumsum([0, *(each.max() + 1 for each in (claim_of, value_of, refuting, refuting))])
    outdated_by = np.where(value_of != latest_of, starts[1] + latest_of, -1)
    likely = np.flatnonzero(likeness > _FAINT)
    return _Stretch(
        np.where(kinds >= 0, kinds + starts[:-1], -1),
        int(starts[-1]),
        np.where(refuted >= 0, starts[3] + refuted, outdated_by),
        gravity,
        np.array(np.divmod(likely, len(texts))),
        likeness.take(likely),
    )


def _values(count: int, series: list[Series]) -> tuple[Ints, Ints, Floats]:
    """For each text's gravest figure: a number for its value and for the latest, and its gravity.

    Its other figures are background, as a magnitude is in a report of deaths. But of two texts
    with the latest toll, one that has an old count of the injured is outdated by the other.
    """
    value_of, latest_of, gravity = np.full(count, -1), np.full(count, -1), np.zeros(count)
    for each in series:
        is_free = value_of[each.owners] < 0
        if each.quantity in _PEOPLE:
            is_current = ~is_free & (value_of == latest_of)[each.owners]
            updated = latest_of[each.owners[is_current & (each.values == each.latest)]]
            is_stale = is_current & (each.values != each.latest)
            stale = each.owners[is_stale & np.isin(latest_of[each.owners], updated)]
            value_of[stale] = (
                value_of.max() + 1 + np.unique(latest_of[stale], return_inverse=True)[1]
            )
        if each.latest in each.values[is_free]:
            owners, first = each.owners[is_free], value_of.max() + 1
            values, numbers = np.unique(each.values[is_free], return_inverse=True)
            value_of[owners], latest_of[owners] = (
                first + numbers,
                first + values.searchsorted(each.latest),
            )
            gravity[owners] = each.gravity
    return value_of, latest_of, gravity


def _reversals(claim_of: Ints, chances: Floats) -> tuple[Ints, Ints]:
    """For each text, the reversal in which it is refuted and that in which it refutes, or -1.

    A rumour is one reversal in however many wordings it is spread and denied. A text counts as
    refuted with its claim, but must itself show the denial to stand for it.
    """
    count, deniers = claim_of.max() + 1, np.flatnonzero(chances.any(axis=0))
    if not len(deniers):
        return np.full(len(claim_of), -1), np.full(len(claim_of), -1)
    members, their_claims = membership(claim_of, count), claim_of[deniers]
    against = members @ chances[:, deniers] / np.bincount(claim_of)[:, None].astype(np.float32)
    against[their_claims, np.arange(len(deniers))] = 0
    # One clear denial is enough, and so are several doubtful ones that agree.
    doubt = membership(their_claims, count) @ np.log1p(-np.minimum(against, 0.99)).T
    is_refuted = -np.expm1(doubt[their_claims].T) > _REFUTED
    claims, denials = np.nonzero(is_refuted & (against > MAY_REVERSE))
    parts = components(claims, count + deniers[denials], count + len(claim_of))
    linked, numbers = np.flatnonzero(np.bincount(parts) > 1), np.full(len(parts), -1)
    numbers[linked] = np.arange(len(linked))
    refuted, refuting = numbers[parts[claim_of]], numbers[parts[count:]]
    return np.where(refuted == refuting, -1, refuted), refuting
