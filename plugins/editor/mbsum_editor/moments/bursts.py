"""The stretch in which each episode's posts rise most."""

import numpy as np

from mbsum import Corpus, Floats, Ints, poisson_deviance, rank_within, sum_by
from mbsum_editor.moments.surges import SPANS, running_total


class Rises:
    """How far an episode's posts exceed an even spread over the stream's ordinary volume."""

    def __init__(self, corpus: Corpus, labels: Ints, weights: Floats, count: int) -> None:
        clock, rows = corpus.clock, np.flatnonzero(labels >= 0)
        volume = sum_by(clock.bins, weights, clock.size + 1)[:-1]
        elapsed = running_total(clock.ordinary(volume))
        self._elapsed = elapsed / max(elapsed[-1], 1e-9)
        self._stride = clock.size + max(SPANS)
        cells = labels[rows] * self._stride + clock.bins[rows]
        self._cells, cell_of = np.unique(cells, return_inverse=True)
        self._running = running_total(sum_by(cell_of, weights[rows]))
        self._sizes = sum_by(labels[rows], weights[rows], count)

    def main_bursts(self) -> tuple[Ints, Ints]:
        """The first bin of each episode's steepest rise, and the first after it."""
        episodes, firsts = np.divmod(self._cells, self._stride)
        spans = np.array(SPANS)[:, None]
        rise, seen = self._measure(self._cells, spans)
        # Sudden beats long. The small term picks the busiest stretch if none stands out.
        strength = (rise + 1e-3 * seen / spans**0.5) / spans**0.5
        best = np.flatnonzero(rank_within(episodes, strength.max(axis=0)) == 0)
        start, stop = np.zeros((2, len(self._sizes)), np.int64)
        start[episodes[best]] = firsts[best]
        stop[episodes[best]] = firsts[best] + spans[strength[:, best].argmax(axis=0), 0]
        return start, np.minimum(stop, len(self._elapsed) - 1)

    def _measure(self, cells: Ints, spans: Ints) -> tuple[Floats, Floats]:
        """The deviance and the weight of the posts in the spans that start at these cells."""
        episodes, firsts = np.divmod(cells, self._stride)
        before, after = (self._running[self._cells.searchsorted(c)] for c in (cells, cells + spans))
        stops = np.minimum(firsts + spans, len(self._elapsed) - 1)
        expected = self._sizes[episodes] * (self._elapsed[stops] - self._elapsed[firsts])
        return poisson_deviance(after - before, expected), after - before
