"""The compiled inner loop. Tables live in numbered slots, and slot 0 is the background.

Weights are likelihood ratios against the stream as a whole. As plain products they need no
logarithm, and the loops over slots compile to vector instructions.
"""

from typing import NamedTuple

import numpy as np

from mbsum import Floats, Ints, compiled, compiled_helper


class Model(NamedTuple):
    """The arrays of `Observations` and the hyperparameters, in a form that Numba takes."""

    indptr: Ints
    features: Ints
    bins: Ints
    word_count: int
    base: Floats
    smoothing: Floats
    concentration: float


class Seating(NamedTuple):
    counts: Floats
    """Features × slots."""
    totals: Floats
    """Words or hashtags × slots."""
    sizes: Floats
    labels: Ints


@compiled_helper
def move(model: Model, seating: Seating, text: int, slot: int, change: float) -> None:
    """Add a text to a slot's tallies, or with a ``change`` of -1 take it out."""
    seating.sizes[slot] += change
    for place in range(model.indptr[text], model.indptr[text + 1]):
        feature = model.features[place]
        seating.counts[feature, slot] += change
        seating.totals[int(feature >= model.word_count), slot] += change


@compiled
def seat(model: Model, seating: Seating, timing: Floats, draws: Floats) -> None:
    """A collapsed Gibbs sweep, with one uniform number in ``draws`` for each text.

    The Dirichlet-multinomial predictive has a factor per feature: (count + mass × base) over
    (total + mass + the text's earlier features of that kind), each divided by the base.
    """
    indptr, features, bins, word_count, base, smoothing, concentration = model
    counts, totals, sizes, labels = seating
    slots = len(sizes)
    lengths, longest = np.zeros((len(labels), 2), np.int64), np.zeros(2, np.int64)
    for text in range(len(labels)):
        for place in range(indptr[text], indptr[text + 1]):
            kind = int(features[place] >= word_count)
            lengths[text, kind] += 1
            longest[kind] = max(longest[kind], lengths[text, kind])

    # The denominators depend only on a text's length, so they are kept for every length.
    discounts, weight = np.ones((2, max(longest[0], longest[1]) + 1, slots)), np.empty(slots)
    masses = np.full(len(base), smoothing[1])
    masses[:word_count] = smoothing[0]
    per_count, empty = (1 / (masses * base)).astype(np.float32), 0
    for slot in range(1, slots):
        _discount(discounts, longest, totals, smoothing, slot)
        empty += sizes[slot] == 0

    for text in range(len(labels)):
        old, words, tags = labels[text], lengths[text, 0], lengths[text, 1]
        move(model, seating, text, old, -1.0)
        _discount(discounts, lengths[text], totals, smoothing, old)
        empty += old > 0 and sizes[old] == 0
        new_table = concentration / max(empty, 1)

        time = bins[text]
        for slot in range(slots):
            prior = (sizes[slot] if sizes[slot] > 0 else new_table) * timing[time, slot]
            weight[slot] = prior * discounts[0, words, slot] * discounts[1, tags, slot]
        for place in range(indptr[text], indptr[text + 1], 4):
            _weigh_four(weight, counts, per_count, features[place : indptr[text + 1]])
        weight[0] = sizes[0] + concentration

        labels[text] = new = _draw(weight, draws[text], old)
        empty -= new > 0 and sizes[new] == 0
        move(model, seating, text, new, 1.0)
        _discount(discounts, longest, totals, smoothing, new)
        if new != old:
            _discount(discounts, longest, totals, smoothing, old)


@compiled_helper
def _weigh_four(weight: Floats, counts: Floats, per_count: Floats, features: Ints) -> None:
    """Multiply in the first four features, or as many as there are.

    So few factors cannot overflow single precision, in which twice as many are done at once.
    """
    last, none, one = len(features) - 1, np.float32(0), np.float32(1)
    a, b, c, d = features[0], features[min(1, last)], features[min(2, last)], features[min(3, last)]
    per_a, per_b = per_count[a], per_count[b] if last > 0 else none
    per_c, per_d = per_count[c] if last > 1 else none, per_count[d] if last > 2 else none
    for slot in range(len(weight)):
        first = (one + counts[a, slot] * per_a) * (one + counts[b, slot] * per_b)
        weight[slot] *= first * (one + counts[c, slot] * per_c) * (one + counts[d, slot] * per_d)


@compiled_helper
def _discount(discounts: Floats, upto: Ints, totals: Floats, smoothing: Floats, slot: int) -> None:
    for kind in range(2):
        mass, product = smoothing[kind], 1.0
        for earlier in range(upto[kind]):
            product *= mass / (mass + totals[kind, slot] + earlier)
            discounts[kind, earlier + 1, slot] = product


@compiled_helper
def _draw(weight: Floats, uniform: float, likely: int) -> int:
    """A slot, by its weight. The likely one is tried first, which mostly saves the search."""
    # Four running sums, since each addition to one must wait for the last.
    a = b = c = d = 0.0
    whole = len(weight) // 4 * 4
    for at in range(0, whole, 4):
        a, b, c, d = a + weight[at], b + weight[at + 1], c + weight[at + 2], d + weight[at + 3]
    for at in range(whole, len(weight)):
        a += weight[at]
    left = uniform * (a + b + c + d) - weight[likely]
    if left >= 0:
        for slot in range(len(weight)):
            if slot != likely:
                left -= weight[slot]
                if left < 0:
                    return slot
    return likely
