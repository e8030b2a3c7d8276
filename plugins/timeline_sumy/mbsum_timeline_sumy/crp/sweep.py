"""The compiled inner loop. Tables live in numbered slots, and slot 0 is the background.

Weights are likelihood ratios against the stream as a whole. As plain products they need no
logarithm, and the loops over slots compile to vector instructions.
"""

import numpy as np

from mbsum import Floats, Ints
from mbsum_timeline_sumy.compiling import compiled


@compiled
def seat(
    indptr: Ints,
    features: Ints,
    bins: Ints,
    word_count: int,
    base: Floats,
    smoothing: Floats,
    concentration: float,
    timing: Floats,
    counts: Floats,
    totals: Floats,
    sizes: Floats,
    labels: Ints,
    draws: Floats,
) -> None:
    """Give each text a table by its conditional probability.

    With ``draws``, one uniform number per text, this is a collapsed Gibbs sweep: it updates
    ``counts`` (features × slots), ``totals`` (words or hashtags × slots) and ``sizes``. With none,
    each text goes to its likeliest table, and the tables learn nothing from it.
    """
    slots = len(sizes)
    is_sampling = len(draws) > 0
    weight, scale = np.empty(slots), np.empty(slots)

    def move(text: int, slot: int, change: int) -> None:
        sizes[slot] += change
        for place in range(indptr[text], indptr[text + 1]):
            counts[features[place], slot] += change
            totals[int(features[place] >= word_count), slot] += change

    for text in range(len(labels)):
        new_table = 0.0
        if is_sampling:
            move(text, labels[text], -1)
            empty = 0
            for slot in range(1, slots):
                empty += sizes[slot] == 0
            new_table = concentration / max(empty, 1)

        time = bins[text]
        for slot in range(slots):
            weight[slot] = (sizes[slot] if sizes[slot] > 0 else new_table) * timing[time, slot]
            scale[slot] = 1.0

        # The Dirichlet-multinomial predictive, a factor per feature: (count + mass × base) over
        # (total + mass + the text's earlier features of that kind), each divided by the base.
        kind, earlier = 0, 0
        for place in range(indptr[text], indptr[text + 1]):
            feature = features[place]
            if kind == 0 and feature >= word_count:
                kind, earlier = 1, 0
            per_total = 1.0 / smoothing[kind]
            per_count = per_total / base[feature]
            start = 1.0 + earlier * per_total
            for slot in range(slots):
                weight[slot] *= 1.0 + counts[feature, slot] * per_count
                scale[slot] *= start + totals[kind, slot] * per_total
            earlier += 1
        for slot in range(slots):
            weight[slot] /= scale[slot]
        weight[0] = sizes[0] + concentration

        chosen = 0
        if is_sampling:
            for slot in range(1, slots):
                weight[slot] += weight[slot - 1]
            target = draws[text] * weight[slots - 1]
            while chosen < slots - 1 and weight[chosen] <= target:
                chosen += 1
            move(text, chosen, 1)
        else:
            best = weight[0]
            for slot in range(1, slots):
                if weight[slot] > best:
                    chosen, best = slot, weight[slot]
        labels[text] = chosen
