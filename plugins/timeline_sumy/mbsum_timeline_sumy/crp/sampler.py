"""Collapsed Gibbs sampling under a Chinese restaurant process (the paper's algorithm 1).

A new table has no life cycle to score a text with, which the paper passes over. Here every empty
slot holds one drawn from the prior, and the empty slots share the weight of a new table. Sweeps
and split-merge moves both leave unchanged the posterior over partitions that fit in the slots.
Slots are added as they fill and never taken away, so in the long run that means all partitions
with at most ``max_tables`` tables.
"""

import numpy as np
from numpy.random import Generator
from scipy.special import digamma, gammaln

from mbsum import Floats, Ints, membership, row_sums
from mbsum_timeline_sumy.crp import life_cycles
from mbsum_timeline_sumy.crp.observations import Observations
from mbsum_timeline_sumy.crp.split_merge import split_or_merge
from mbsum_timeline_sumy.crp.sweep import Model, Seating, seat

_FIRST_SMOOTHING = (500.0, 50.0)
_LEAST_SMOOTHING, _MOST_SMOOTHING = 10.0, 3000.0
_MOST_SMOOTHING_PER_USE = 0.1
"""Under more, no small table could keep words of its own."""
_CAUTION = 3.0
"""Posts that reword one headline make a table's words look narrower than they are, and at the
likeliest smoothing each headline gets a table. The sampler smooths this many times more."""
_FIRST_STEPS, _STEPS = 10, 2
_SPARE_SLOTS = 16
_TEXTS_PER_PROPOSAL, _FEWEST_PROPOSALS, _MOST_PROPOSALS = 20, 4, 400
_USUAL_PROPOSAL_SIZE = 200


class Sampler:
    """The state of one chain. Slot 0 is the background, whose words and times are the stream's."""

    def __init__(
        self,
        observations: Observations,
        labels: Ints,
        max_tables: int,
        concentration: float,
        smoothing: tuple[float, float] | None,
        rng: Generator,
    ) -> None:
        self.observations, self.max_tables, self.rng = observations, max_tables, rng
        self.slots = 1 + min(int(labels.max()) + _SPARE_SLOTS, max_tables)
        self._users = observations.features.tocsc()
        self.concentration = float(concentration)
        self.learns_smoothing = smoothing is None
        affordable = _MOST_SMOOTHING_PER_USE * observations.features.nnz
        self._most_smoothing = np.clip(affordable, _LEAST_SMOOTHING, _MOST_SMOOTHING)
        first = np.minimum(_FIRST_SMOOTHING, self._most_smoothing)
        self.smoothing = np.array(smoothing or first, np.float64)
        self.timing = np.ones((len(observations.volume) + 1, self.slots), np.float32)
        self.labels = labels.astype(np.int32)
        self.sizes = np.bincount(labels, minlength=self.slots).astype(np.float64)
        self.counts = row_sums(membership(labels, self.slots), observations.features).T.toarray(
            order="C"
        )
        kinds = np.split(self.counts, [observations.word_count])
        self.totals = np.array([kind.sum(axis=0, dtype=np.float64) for kind in kinds])
        self.life_cycles = life_cycles.guess(self._histograms())
        self._resample_life_cycles(_FIRST_STEPS)

    def sweep(self) -> None:
        seat(*self._state(), self.timing, self.rng.random(len(self.labels)))
        self._resample_life_cycles(_STEPS)
        if self.learns_smoothing:
            self._learn_smoothing()

    def split_and_merge(self) -> None:
        """Add slots if few are empty, and then propose splits and merges."""
        self._make_room()
        wanted = len(self.labels) // _TEXTS_PER_PROPOSAL
        split_or_merge(
            *self._state(),
            self._users.indptr.astype(np.int64),
            self._users.indices.astype(np.int32, copy=False),
            np.log(self.timing),
            min(max(wanted, _FEWEST_PROPOSALS), _MOST_PROPOSALS),
            _USUAL_PROPOSAL_SIZE,
            self.rng,
        )

    @property
    def tables(self) -> int:
        return int(np.count_nonzero(self.sizes[1:]))

    def log_posterior(self) -> float:
        """Up to a constant, given the life cycles."""
        background, tables = self.sizes[0], self.sizes[1:][self.sizes[1:] > 0]
        total = gammaln(background + self.concentration)
        total += len(tables) * np.log(self.concentration) + gammaln(tables).sum()
        total += np.log(self.timing[self.observations.bins, self.labels], dtype=np.float64).sum()
        for mass, (counts, base, totals) in zip(self.smoothing, self._evidence(), strict=True):
            total += (gammaln(counts + mass * base) - gammaln(mass * base)).sum()
            total -= (gammaln(totals + mass) - gammaln(mass)).sum() + (counts * np.log(base)).sum()
        return float(total)

    def _state(self) -> tuple[Model, Seating]:
        data = self.observations
        model = Model(
            data.features.indptr.astype(np.int64),
            data.features.indices.astype(np.int32, copy=False),
            data.bins.astype(np.int32),
            data.word_count,
            data.base,
            self.smoothing,
            self.concentration,
        )
        return model, Seating(self.counts, self.totals, self.sizes, self.labels)

    def _make_room(self) -> None:
        tables = self.tables
        more = min(tables + tables // 4 + _SPARE_SLOTS, self.max_tables) + 1 - self.slots
        if self.slots - tables > _SPARE_SLOTS or more <= 0:
            return
        self.slots += more
        self.sizes = np.pad(self.sizes, (0, more))
        self.counts, self.totals = (
            np.pad(tally, ((0, 0), (0, more))) for tally in (self.counts, self.totals)
        )
        self.timing = np.pad(self.timing, ((0, 0), (0, more)), constant_values=1)
        self.life_cycles = np.pad(self.life_cycles, ((0, more), (0, 0)))
        self._resample_life_cycles(0)

    def _histograms(self) -> Floats:
        """Slots × bins, without the undated texts."""
        width = len(self.timing)
        cells = self.labels.astype(np.int64) * width + self.observations.bins
        return np.bincount(cells, minlength=self.slots * width).reshape(-1, width)[:, :-1] * 1.0

    def _resample_life_cycles(self, steps: int) -> None:
        volume = self.observations.volume
        if not len(volume):
            return
        is_table = self.sizes > 0
        is_table[0] = False
        self.life_cycles[is_table] = life_cycles.resample(
            self.life_cycles[is_table], self._histograms()[is_table], volume, steps, self.rng
        )
        self.life_cycles[~is_table] = life_cycles.draw((~is_table).sum(), len(volume), self.rng)
        self.timing[:-1, 1:] = life_cycles.ratios(self.life_cycles[1:], volume).T

    def _evidence(self) -> list[tuple[Floats, Floats, Floats]]:
        """For words and for hashtags: the tables' non-zero counts, their bases, and the totals."""
        data = self.observations
        cells = row_sums(membership(self.labels - 1, self.slots), data.features)
        is_word = cells.indices < data.word_count
        return [
            (cells.data[kind].astype(np.float64), data.base[cells.indices[kind]], totals[1:])
            for kind, totals in zip((is_word, ~is_word), self.totals, strict=True)
        ]

    def _learn_smoothing(self) -> None:
        """One fixed-point step towards the masses under which the tables are likeliest."""
        for kind, (counts, base, totals) in enumerate(self._evidence()):
            if len(counts):
                mass = self.smoothing[kind] / _CAUTION
                support = (base * (digamma(counts + mass * base) - digamma(mass * base))).sum()
                mass *= support / (digamma(totals + mass) - digamma(mass)).sum()
                self.smoothing[kind] = np.clip(
                    mass * _CAUTION, _LEAST_SMOOTHING, self._most_smoothing
                )
