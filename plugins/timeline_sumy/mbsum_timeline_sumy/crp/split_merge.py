"""Splitting a table in two, or merging two, in one Metropolis-Hastings step.

Gibbs sweeps move one text at a time, and a table of one text attracts no other, so they hardly
ever open a table. This is the move of Jain and Neal (2004). Two texts are the anchors of two sides,
and Gibbs scans restricted to those sides propose how to divide the rest. The first side keeps its
slot, which may be the background's. The second takes an empty slot, chosen by how well that slot's
life cycle fits it.
"""

from math import exp, log

import numpy as np
from numpy.random import Generator

from mbsum import Floats, Ints, compiled, compiled_helper
from mbsum_timeline_sumy.crp.sweep import Model, Seating, move

_SCANS = 2
"""Before the one that makes the proposal. The first of them seats the texts one by one."""
_ANY_PARTNER = 0.1
_FIRST, _SECOND, _BOTH = range(3)


@compiled
def split_or_merge(
    model: Model,
    seating: Seating,
    users_indptr: Ints,
    users: Ints,
    log_timing: Floats,
    proposals: int,
    usual_size: int,
    rng: Generator,
) -> None:
    """Make so many proposals. ``users`` lists the texts of each feature.

    One that concerns more than ``usual_size`` texts is made less often, which bounds the mean cost.
    A split and the merge that undoes it concern the same texts, so neither is favoured.
    """
    labels, sizes = seating.labels, seating.sizes
    texts = len(labels)
    # The two sides and their union are tallied as three tables of a scratch seating.
    scratch = Seating(
        np.zeros((len(model.base), 3), np.float32), np.zeros((2, 3)), np.zeros(3), labels.copy()
    )
    sides, found = scratch.labels, np.empty(texts, np.int64)
    for _ in range(proposals):
        first, is_split = _below(texts, rng), rng.random() < 0.5
        second = first if is_split else _partner(model, users_indptr, users, first, rng)
        home, away = labels[first], labels[second]
        size = int(sizes[home] + (0 if is_split else sizes[away]))
        if size < 2 or (not is_split and (away == home or away == 0)):
            continue
        if rng.random() * size > usual_size:
            continue
        members = _gather(labels, first, second, found, rng)
        second = members[1]
        # How much likelier these anchors are drawn for a merge than for a split.
        log_odds = log(_partner_chance(model, users_indptr, first, second) * (size - 1))
        luck = log(1 - rng.random())
        if is_split:
            log_odds -= _divide(model, scratch, members, home, labels, True, rng)
        else:
            for text in members:
                sides[text] = labels[text] == away
        fit, slot = _choose_slot(model, log_timing, sizes, members, sides, home, away, rng)
        if slot == 0:
            continue
        log_odds += fit + _log_gain(model, scratch, members, home)
        if is_split and luck < log_odds:
            for text in members:
                if sides[text] == _SECOND:
                    _reseat(model, seating, text, slot)
        # The scans can only lower a merge's chance, so most merges are refused without them.
        elif (
            not is_split
            and luck < -log_odds
            and luck < _divide(model, scratch, members, home, labels, False, rng) - log_odds
        ):
            for text in members:
                _reseat(model, seating, text, home)


@compiled_helper
def _below(limit: int, rng: Generator) -> int:
    return int(rng.random() * limit)


@compiled_helper
def _partner(model: Model, users_indptr: Ints, users: Ints, text: int, rng: Generator) -> int:
    """The second anchor of a merge: mostly a text that shares a feature, or else any."""
    start, stop = model.indptr[text], model.indptr[text + 1]
    if start == stop or rng.random() < _ANY_PARTNER:
        return _below(len(model.bins), rng)
    feature = model.features[start + _below(stop - start, rng)]
    start, stop = users_indptr[feature], users_indptr[feature + 1]
    return int(users[start + _below(stop - start, rng)])


@compiled_helper
def _partner_chance(model: Model, users_indptr: Ints, text: int, partner: int) -> float:
    own = model.features[model.indptr[text] : model.indptr[text + 1]]
    if not len(own):
        return 1 / len(model.bins)
    chance = _ANY_PARTNER / len(model.bins)
    for feature in model.features[model.indptr[partner] : model.indptr[partner + 1]]:
        if feature in own:
            uses = users_indptr[feature + 1] - users_indptr[feature]
            chance += (1 - _ANY_PARTNER) / len(own) / uses
    return chance


@compiled_helper
def _gather(labels: Ints, first: int, second: int, room: Ints, rng: Generator) -> Ints:
    """The anchors, then the rest of their tables in random order.

    If the anchors are one text, the first of the rest serves as the second.
    """
    room[0], room[1] = first, second
    count = anchors = 1 if first == second else 2
    home, away = labels[first], labels[second]
    for text in range(len(labels)):
        if (labels[text] == home or labels[text] == away) and text != first and text != second:
            at = anchors + _below(count - anchors + 1, rng)
            room[count] = room[at]
            room[at] = text
            count += 1
    return room[:count]


@compiled_helper
def _divide(
    model: Model,
    scratch: Seating,
    members: Ints,
    home: int,
    labels: Ints,
    is_split: bool,
    rng: Generator,
) -> float:
    """Give each member a side, and return the log chance that the last scan gives those sides.

    For a merge, the last scan is made to end in the two tables as they are.
    """
    sides, log_chance = scratch.labels, 0.0
    for side in range(2):
        sides[members[side]] = side
        move(model, scratch, members[side], side, 1.0)
    for scan in range(_SCANS + 1):
        for text in members[2:]:
            if scan:
                move(model, scratch, text, sides[text], -1.0)
            stay = _weight(model, scratch, text, _FIRST, home)
            leave = _weight(model, scratch, text, _SECOND, home)
            sides[text] = rng.random() * (stay + leave) < leave
            if scan == _SCANS:
                if not is_split:
                    sides[text] = labels[text] != home
                log_chance += log((leave if sides[text] else stay) / (stay + leave))
            move(model, scratch, text, sides[text], 1.0)
    for text in members:
        move(model, scratch, text, sides[text], -1.0)
    return log_chance


@compiled_helper
def _log_gain(model: Model, scratch: Seating, members: Ints, home: int) -> float:
    """The log posterior of the two sides less that of their union, leaving the times aside."""
    sides, gain = scratch.labels, 0.0
    for text in members:
        apart = _weight(model, scratch, text, sides[text], home)
        gain += log(apart / _weight(model, scratch, text, _BOTH, home))
        move(model, scratch, text, sides[text], 1.0)
        move(model, scratch, text, _BOTH, 1.0)
    for text in members:
        move(model, scratch, text, sides[text], -1.0)
        move(model, scratch, text, _BOTH, -1.0)
    return gain


@compiled_helper
def _weight(model: Model, scratch: Seating, text: int, side: int, home: int) -> float:
    """A text's weight for one side, as in a sweep but without its time."""
    size = scratch.sizes[side]
    if home == 0 and side != _SECOND:
        return float(size + model.concentration)
    above, under = size if size else model.concentration, 1.0
    kind, earlier = 0, 0
    for place in range(model.indptr[text], model.indptr[text + 1]):
        feature = model.features[place]
        if kind == 0 and feature >= model.word_count:
            kind, earlier = 1, 0
        mass, base = model.smoothing[kind], model.base[feature]
        above *= mass * base + scratch.counts[feature, side]
        under *= base * (mass + scratch.totals[kind, side] + earlier)
        earlier += 1
    return float(above / under)


@compiled_helper
def _choose_slot(
    model: Model,
    log_timing: Floats,
    sizes: Floats,
    members: Ints,
    sides: Ints,
    home: int,
    away: int,
    rng: Generator,
) -> tuple[float, int]:
    """The second side's log mean likelihood in the free slots over that at home, and a slot.

    A slot is free if it is empty when the sides are merged. The slot is 0 if none is.
    """
    fits = np.zeros(len(sizes))
    for text in members:
        if sides[text] == _SECOND:
            row = log_timing[model.bins[text]]
            for slot in range(len(sizes)):
                fits[slot] += row[slot]
    free, best, total, chosen = 0, -np.inf, 0.0, 0
    for slot in range(1, len(sizes)):
        if sizes[slot] == 0 or slot == away != home:
            free += 1
            if fits[slot] > best:
                total, best = total * exp(best - fits[slot]), fits[slot]
            likelihood = exp(fits[slot] - best)
            total += likelihood
            if rng.random() * total < likelihood:
                chosen = slot
    return (best + log(total / free) - fits[home] if free else 0.0), chosen


@compiled_helper
def _reseat(model: Model, seating: Seating, text: int, slot: int) -> None:
    move(model, seating, text, seating.labels[text], -1.0)
    move(model, seating, text, slot, 1.0)
    seating.labels[text] = slot
