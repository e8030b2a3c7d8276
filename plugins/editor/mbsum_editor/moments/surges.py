"""Stretches of time in which a term is used far more than just before and after."""

from dataclasses import dataclass

import numpy as np

from mbsum import Corpus, Floats, Ints, Sparse, keep_apart, poisson_deviance, row_sums

SPANS = (1, 2, 3, 4, 6, 8, 12, 16, 24)
"""The lengths, in bins, that a burst may have."""
_REACH = 150
"""The bins on either side that give a term's usual rate."""
_PRIOR_BINS, _PRIOR_USES = 4, 0.2
_FEWEST_AT_START, _FEWEST_USES = 1.2, 3.0
_MOST_STARTS, _MOST_SURGES = 30_000, 1500
_COLLECTING_POWER, _CROWD_POWER = 0.35, 0.2
_BY_CHANCE = 2.0
"""The deviance that some stretch of an ordinary term reaches anyway."""
_TERMS_AT_ONCE = 500
_APART = 2
_SUDDENNESS = 0.6
"""A deviance is divided by this power of its span, so that sudden beats long."""


@dataclass(frozen=True)
class Surge:
    term: int
    start: int
    stop: int
    """The first bin after it."""
    strength: float


def find_surges(corpus: Corpus, tally: Sparse) -> list[Surge]:
    """The strongest first. ``tally`` is bins × texts: the weight of the dated posts.

    Rates are shares of the volume, so no term surges because more was collected. Nor does one
    that rises and stays, as when the collecting takes in a new search word.
    """
    uses, volume = row_sums(tally, corpus.presence), tally @ np.ones(tally.shape[1])
    starts, terms = _likely_starts(corpus, uses, volume)
    if not len(starts):
        return []
    distinct, rows = np.unique(terms, return_inverse=True)
    series, strengths, stops = (
        uses[:, distinct].T.tocsr(),
        np.empty(len(rows)),
        np.empty_like(starts),
    )
    for first in range(0, len(distinct), _TERMS_AT_ONCE):
        at = np.flatnonzero((rows >= first) & (rows < first + _TERMS_AT_ONCE))
        block = series[first : first + _TERMS_AT_ONCE].toarray()
        strengths[at], stops[at] = _best_spans(block, volume, starts[at], rows[at] - first)
    # The same event draws more posts in a stretch where more are being collected.
    ordinary = corpus.clock.ordinary(volume)
    strengths /= _collecting_rate(ordinary)[starts] ** _COLLECTING_POWER
    # A great event also draws more posts in all, which its share of them hides.
    actual, usual = (
        total[stops] - total[starts] for total in map(running_total, (volume, ordinary))
    )
    strengths *= (actual / usual) ** _CROWD_POWER

    order = np.argsort(-strengths.round(6), kind="stable")[: (strengths > 1).sum()]
    kept = order[keep_apart(terms[order], starts[order], stops[order], _MOST_SURGES, _APART)]
    return [Surge(int(terms[at]), int(starts[at]), int(stops[at]), strengths[at]) for at in kept]


def _likely_starts(corpus: Corpus, uses: Sparse, volume: Floats) -> tuple[Ints, Ints]:
    """The bins and terms that stand out most alone. Figures change daily, and are left out."""
    cells, totals = uses.tocoo(), uses.sum(axis=0)
    may_surge = (totals >= _FEWEST_USES) & ~corpus.terms.are_figures
    kept = (cells.data >= _FEWEST_AT_START) & may_surge[cells.col]
    bins, terms = cells.row[kept], cells.col[kept]
    promise = poisson_deviance(cells.data[kept], totals[terms] * volume[bins] / volume.sum())
    best = np.argsort(-promise.round(6), kind="stable")[:_MOST_STARTS]
    return bins[best], terms[best]


def _best_spans(uses: Floats, volume: Floats, starts: Ints, rows: Ints) -> tuple[Floats, Ints]:
    """For each start in a row of terms × bins: the strength of its best span, and the stop."""
    last = len(volume)
    used, actual = running_total(uses), running_total(volume)
    prior = _PRIOR_BINS * volume.mean()
    spans = np.array(SPANS)[:, None]
    stops = np.minimum(starts + spans, last)
    seen = used[rows, stops] - used[rows, starts]
    during = actual[stops] - actual[starts]
    elsewhere = (used[rows, last] - seen + 1) / np.maximum(actual[last] - during, 1)

    def rate(first: Ints, stop: Ints) -> Floats:
        found = used[rows, stop] - used[rows, first] + elsewhere * prior
        return np.asarray(found / (actual[stop] - actual[first] + prior))

    # A tail as long as the surge itself is left out of the rate after it.
    calm = np.minimum(stops + spans, last)
    before = rate(np.maximum(starts - _REACH, 0), starts)
    after = rate(calm, np.minimum(calm + _REACH, last))
    deviance = poisson_deviance(seen, (before + after) / 2 * during + _PRIOR_USES)
    strengths = (deviance - _BY_CHANCE) / spans**_SUDDENNESS
    return strengths.max(axis=0), np.take_along_axis(stops, strengths.argmax(axis=0)[None], 0)[0]


def _collecting_rate(ordinary: Floats) -> Floats:
    """The ordinary volume around each bin, relative to that around the typical post."""
    bins, elapsed = np.arange(len(ordinary)), running_total(ordinary)
    before, after = np.maximum(bins - max(SPANS), 0), np.minimum(bins + max(SPANS), len(bins))
    rate = (elapsed[after] - elapsed[before]) / (after - before)
    relative: Floats = rate / np.average(rate, weights=rate)
    return relative


def running_total(per_bin: Floats) -> Floats:
    """The total before each bin edge."""
    totals = np.zeros((*per_bin.shape[:-1], per_bin.shape[-1] + 1))
    np.cumsum(per_bin, axis=-1, out=totals[..., 1:])
    return totals
