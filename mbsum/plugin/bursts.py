"""Finding where a count stands out, for the stages that look for bursts."""

from collections import defaultdict

import numpy as np

from mbsum.core.arrays import Floats, Ints


def poisson_deviance(seen: Floats, expected: Floats) -> Floats:
    """Half the Poisson deviance of a count above its expected value; 0 for one below."""
    seen = np.maximum(seen, 1e-9)
    expected = np.clip(expected, 1e-12, seen)
    deviance: Floats = np.maximum(seen * np.log(seen / expected) - (seen - expected), 0)
    return deviance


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
