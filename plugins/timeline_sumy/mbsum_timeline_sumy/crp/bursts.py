"""Finding bursts in many time series at once.

A quick test finds where a series stands out, and the group lasso is solved only in a window around
each such place.
"""

from dataclasses import dataclass

import numpy as np

from mbsum import (
    Corpus,
    Floats,
    Sparse,
    membership,
    rising_stretches,
    row_sums,
)
from mbsum_timeline_sumy.crp import group_lasso

FEWEST_TEXTS = 4
_WINDOW, _LEAD_IN, _STEPS_PER_SPAN = 32, 8, 8
_PENALTY, _ITERATIONS = 0.1, 40


@dataclass(frozen=True)
class Burst:
    series: int
    start: int
    stop: int
    """The first bin after it."""


def find_bursts(corpus: Corpus, uses: Sparse, most: int, *, as_share: bool = False) -> list[Burst]:
    """The strongest bursts in the columns of ``uses``, texts × series.

    A burst stands out from the stream's ordinary volume, or with ``as_share`` from its actual one.
    """
    clock = corpus.clock
    if clock.size < 2 or uses.nnz < FEWEST_TEXTS:
        return []
    bins = clock.bins[corpus.leads]
    series = row_sums(membership(np.where(bins < clock.size, bins, -1), clock.size), uses)
    volume = clock.volume(corpus.leads)
    ordinary = clock.ordinary(volume)
    stretches = rising_stretches(series, volume if as_share else ordinary, most, FEWEST_TEXTS)
    return _fit_bursts(series, [Burst(*each) for each in stretches[:, :3].tolist()], ordinary)


def _fit_bursts(series: Sparse, suspects: list[Burst], ordinary: Floats) -> list[Burst]:
    """The stretch around each suspect's peak in which the fitted bursts outweigh the baseline."""
    if not suspects:
        return []
    starts, stops = np.array([(suspect.start, suspect.stop) for suspect in suspects]).T
    strides = -((starts - stops) // _STEPS_PER_SPAN)
    edges = starts[:, None] + strides[:, None] * (np.arange(_WINDOW + 1) - _LEAD_IN)
    edges = np.clip(edges, 0, len(ordinary))

    def windows(rows: Floats) -> Floats:
        reached = np.zeros((len(rows), rows.shape[1] + 1), rows.dtype)
        np.cumsum(rows, axis=1, out=reached[:, 1:])
        return np.diff(np.take_along_axis(reached, edges, axis=1)).astype(np.float64)

    counts = windows(series[:, [suspect.series for suspect in suspects]].T.toarray())
    basis = group_lasso.gamma_basis(_WINDOW)
    weights, baseline = group_lasso.fit(
        counts, windows(ordinary[None]), basis, _PENALTY, _ITERATIONS
    )
    excess = np.tensordot(weights, basis, 2)
    # Neighbouring onsets merge into one burst, which ends where it has all but died away.
    is_burst = excess > np.maximum(baseline, 0.05 * excess.max(axis=1, keepdims=True))
    peaks = _LEAD_IN + np.argmax((excess * (edges[:, :-1] < stops[:, None]))[:, _LEAD_IN:], axis=1)
    bursts = []
    for suspect, flags, peak, edge in zip(suspects, is_burst, peaks, edges, strict=True):
        if flags[peak]:
            calm = np.flatnonzero(~flags)
            first = calm[calm < peak].max(initial=-1) + 1
            last = calm[calm > peak].min(initial=_WINDOW)
            bursts.append(Burst(suspect.series, edge[first], edge[last]))
    return bursts
