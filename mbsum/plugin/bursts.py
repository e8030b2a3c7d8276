"""Finding where a count stands out, for the stages that look for bursts."""

from collections import defaultdict

import numpy as np

from mbsum.core.arrays import Floats, Ints, Sparse, membership, sum_by
from mbsum.core.products import row_sums

_SPANS = (1, 3, 8, 24)
_LEAST_LIFT = 3.0


def poisson_deviance(seen: Floats, expected: Floats) -> Floats:
    """Half the Poisson deviance of a count above its expected value; 0 for one below."""
    seen = np.maximum(seen, 1e-9)
    expected = np.clip(expected, 1e-12, seen)
    deviance: Floats = np.maximum(seen * np.log(seen / expected) - (seen - expected), 0)
    return deviance


def rising_stretches(
    series: Sparse, usual: Floats, most: int, fewest: int, least_deviance: float = 7
) -> Ints:
    """Where a column of bins × series is far above its share of ``usual``, the strongest first.

    Each row has the column, the first bin, the first bin after, and the count, at least ``fewest``.
    """
    totals = np.ones(series.shape[0], np.float32) @ series
    columns = np.flatnonzero(totals >= fewest)
    if not len(columns):
        return np.zeros((0, 4), np.int64)
    series, rates = series[:, columns], totals[columns] / max(usual.sum(), 1)
    found = []
    for span in _SPANS:
        for shift in sorted({0, span // 2}):
            stretch = (np.arange(len(usual)) + shift) // span
            cells = row_sums(membership(stretch, stretch[-1] + 1), series)
            enough = np.flatnonzero(cells.data >= fewest)
            seen, column = cells.data[enough], cells.indices[enough]
            row = cells.indptr.searchsorted(enough, "right") - 1
            expected = sum_by(stretch, usual)[row] * rates[column]
            lifted = np.flatnonzero(seen > _LEAST_LIFT * expected)
            deviance = poisson_deviance(seen[lifted], expected[lifted])
            best = lifted[deviance > least_deviance]
            start, deviance = row[best] * span - shift, deviance[deviance > least_deviance]
            found.append([deviance, columns[column[best]], start, start + span, seen[best]])
    table = np.hstack(found).T
    stretches = table[np.argsort(-table[:, 0], kind="stable"), 1:].astype(int)
    kept = keep_apart(stretches[:, 0], stretches[:, 1], stretches[:, 2], most)
    strongest: Ints = stretches[kept]
    return strongest


def keep_apart(series: Ints, starts: Ints, stops: Ints, most: int, gap: int = 0) -> Ints:
    """The places of the first ``most`` stretches, less any within ``gap`` of a kept one.

    Give the strongest first. Stretches of different series never clash.
    """
    kept: list[int] = []
    taken: dict[int, list[tuple[int, int]]] = defaultdict(list)
    stretches = zip(series.tolist(), starts.tolist(), stops.tolist(), strict=True)
    for place, (own, start, stop) in enumerate(stretches):
        if len(kept) == most:
            break
        if all(stop + gap <= first or last + gap <= start for first, last in taken[own]):
            taken[own].append((start, stop))
            kept.append(place)
    return np.array(kept, np.int64)
