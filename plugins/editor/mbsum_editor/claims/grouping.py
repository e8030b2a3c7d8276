"""Gathering candidate texts into claims, and relating the claims in time."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mbsum import Claims, Corpus, Floats, Ints, membership
from mbsum_editor.claims.clustering import average_linkage
from mbsum_editor.claims.comparing import Features, Texts, compare
from mbsum_editor.claims.follow_ups import follow_ups
from mbsum_editor.claims.reversals import contrast, returns
from mbsum_editor.claims.series import Series, find_series
from mbsum_editor.kinds.habits import templates
from mbsum_editor.model import probabilities

SAME_CLAIM = 0.4
"""The mean chance at which groups join. It gave the best pair F1 on the assessors' clusters."""
MAY_REVERSE, _REFUTED = 0.25, 0.42
"""The chances at which two texts are kept apart, and at which a claim counts as taken back."""
_FAINT, _SAME_STATE = 0.05, 0.25
_PEOPLE = ("dead", "injured", "missing")
_LEAST_NEWS = 0.1
"""A text that is less likely to be news, such as an insult with "false" in it, corrects nothing."""
_MOST_AT_ONCE = 3000


def find_claims(corpus: Corpus, texts: Ints) -> Claims:
    texts = np.concatenate([texts, follow_ups(corpus, texts)])
    # Pairs grow with the square, so a huge pool is taken a stretch of time at a time.
    order = np.argsort(texts)
    stretches = np.array_split(texts[order], 1 + len(texts) // _MOST_AT_ONCE)
    parts, back = [_in_time_order(Texts(corpus, each)) for each in stretches], np.argsort(order)
    starts = np.cumsum([0, *(part.facts.shape[1] for part in parts[:-1])])

    def numbered(field: str) -> Ints:
        own = (getattr(part, field) for part in parts)
        moved = [np.where(n >= 0, n + start, n) for n, start in zip(own, starts, strict=True)]
        return np.concatenate(moved)[back]

    facts, likeness = (
        sparse.csr_array(sparse.block_diag([getattr(part, field) for part in parts]))[back]
        for field in ("facts", "likeness")
    )
    gravity = np.concatenate([part.gravity for part in parts])[back]
    return Claims(
        texts, numbered("claim_of"), facts, numbered("superseded_by"), gravity, likeness[:, back]
    )


def reversal_chances(earlier: Texts, later: Texts, alike: Features) -> Floats:
    """Earlier × later: the chance that the second text takes the first back."""
    corpus = earlier.corpus
    has_sign, features = contrast(earlier, later, alike)
    is_in_order = (earlier.numbers[:, None] < later.numbers) | earlier.is_undated[:, None]
    is_possible = has_sign & is_in_order & (earlier.numbers[:, None] != later.numbers)
    # What a reply denies is the post that it answers.
    is_possible &= ~corpus.is_reply[corpus.leads[later.numbers]]
    cells = np.nonzero(is_possible & (corpus.kinds.news[later.numbers] > _LEAST_NEWS))
    signed = {name: np.broadcast_to(each, has_sign.shape)[cells] for name, each in features.items()}
    chances = np.zeros(has_sign.shape, np.float32)
    chances[cells] = probabilities(corpus, "corrections", signed)
    # The same words with a "not" put in leave no doubt.
    chances[is_possible & (alike["less covered"] > 0.999) & (features["negates"] > 0)] = 1
    return chances


def _in_time_order(texts: Texts) -> Claims:
    alike, series = compare(texts, texts), find_series(texts)
    likeness = probabilities(texts.corpus, "same", alike)
    reversing = reversal_chances(texts, texts, alike)
    is_back = returns(texts, reversing > MAY_REVERSE, likeness > _SAME_STATE)
    renewers = np.flatnonzero(is_back.any(axis=0))
    is_before = np.arange(len(texts)) < is_back[:, renewers].argmax(axis=0)[:, None]
    likeness[renewers] *= ~is_before
    likeness[:, renewers] *= ~is_before.T
    reversing[is_back] = 1
    reverses = reversing > MAY_REVERSE
    value_of, latest_of, gravity = _values(len(texts), series)
    forms = templates(texts.corpus)[texts.numbers]
    differ = (forms[:, None] == forms) & (alike["other figures"] > 0)
    differ |= (latest_of[:, None] == latest_of) & (value_of[:, None] != value_of)
    likeness[differ | reverses | reverses.T] = 0
    np.fill_diagonal(likeness, 1)
    claim_of = average_linkage(likeness, SAME_CLAIM)

    refuted, refuting = _reversals(claim_of, reversing * reverses)
    # The facts are numbered in four runs: claims, values, what is refuted, and what refutes it.
    kinds = [claim_of, value_of, refuted, refuting]
    sizes = [max(each.max() + 1, 0) for each in (claim_of, value_of, refuting, refuting)]
    facts = sparse.hstack([membership(*each).T for each in zip(kinds, sizes, strict=True)])
    is_outdated = value_of != latest_of
    superseded_by = np.select(
        [refuted >= 0, is_outdated], [sum(sizes[:3]) + refuted, sizes[0] + latest_of], -1
    )
    likely = sparse.csr_array(np.where(likeness > _FAINT, likeness, np.float32(0)))
    return Claims(texts.numbers, claim_of, sparse.csr_array(facts), superseded_by, gravity, likely)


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
    members = membership(claim_of, claim_of.max() + 1)
    sizes = members.sum(axis=1)[:, None]
    against = members @ chances / sizes
    against[claim_of, np.arange(len(claim_of))] = 0
    # One clear denial is enough, and so are several doubtful ones that agree.
    doubt = members @ np.log1p(-np.minimum(against, 0.99)).T
    is_refuted = -np.expm1(doubt[claim_of].T) > _REFUTED
    claims, texts = np.nonzero(is_refuted & (against > MAY_REVERSE))
    nodes = sum(against.shape)
    links = sparse.csr_array((np.ones(len(claims)), (claims, len(against) + texts)), (nodes, nodes))
    _, parts = connected_components(links, directed=False)
    linked, numbers = np.flatnonzero(np.bincount(parts) > 1), np.full(len(parts), -1)
    numbers[linked] = np.arange(len(linked))
    refuted, refuting = numbers[parts[claim_of]], numbers[parts[len(against) :]]
    return np.where(refuted == refuting, -1, refuted), refuting
