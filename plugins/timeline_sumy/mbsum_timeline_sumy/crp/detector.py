"""The detector ``crp``."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator
from threadpoolctl import threadpool_limits

from mbsum import Corpus, Episodes, Ints, option, progress, rank_within
from mbsum_timeline_sumy.crp.burn_in import seed_tables
from mbsum_timeline_sumy.crp.merging import merge_tables
from mbsum_timeline_sumy.crp.observations import Observations
from mbsum_timeline_sumy.crp.sampler import Sampler
from mbsum_timeline_sumy.crp.standing import drop_chatter, split_standing

_TEXTS_PER_OPEN_TABLE = 20
_SPARE_SLOTS = 8
_FIRST_BACKGROUND_SHARE = 0.3
_HASHTAG_SMOOTHING = 0.1


@dataclass(frozen=True)
class CrpDetector:
    sweeps: int = option(20, "Gibbs sweeps over the texts", at_least=1)
    burn_in: Literal["terms", "volume", "none"] = option(
        "terms", "Start from bursts of terms and of volume, of volume alone, or at random"
    )
    concentration: float = option(1.0, "τ: how readily a new table opens", at_least=1e-9)
    smoothing: float | None = option(
        None, "Total Dirichlet mass η of a table's words; inferred if not given", at_least=10
    )
    merge_above: float = option(
        0.1, "Join tables more alike than this; 1 joins none", at_least=0, at_most=1
    )
    max_tables: int = option(480, "Room for this many tables", at_least=16, at_most=4000)
    max_texts: int = option(
        24_000, "Fit on about this many texts, and assign the rest", at_least=100
    )

    def detect(self, corpus: Corpus, rng: Generator) -> Episodes:
        # The matrices are too small to gain from threads, whose number could change the rounding.
        with threadpool_limits(1, user_api="blas"):
            tables, notes = self._seat_texts(corpus, rng)
            progress("Joining tables into episodes")
            labels = merge_tables(corpus, tables, self.merge_above)
            labels = drop_chatter(corpus, split_standing(corpus, labels))
        return Episodes.from_labels(corpus, labels[corpus.text_of], notes)

    def _seat_texts(self, corpus: Corpus, rng: Generator) -> tuple[Ints, tuple[str, ...]]:
        """Each text's table in the likeliest of the last samples, and any note for the user."""
        progress("Finding bursts")
        observations = Observations.of(corpus)
        sampler, fitted = self.start(corpus, observations, rng)
        best, best_labels = -np.inf, sampler.labels
        for sweep in range(self.sweeps):
            progress(f"Sampling episodes: sweep {sweep + 1} of {self.sweeps}")
            sampler.sweep()
            # Earlier sweeps are still climbing, and the smoothing still moving.
            if 4 * (sweep + 1) > 3 * self.sweeps and (posterior := sampler.log_posterior()) > best:
                best, best_labels = posterior, sampler.labels.copy()

        if len(fitted) == len(observations):
            return best_labels - 1, ()
        progress("Assigning the remaining posts")
        sampler.reseat(best_labels)
        slots = sampler.assign(observations)
        slots[fitted] = best_labels
        note = (
            f"Episodes were fitted on {len(fitted):,} of {len(observations):,} distinct texts, "
            "drawn from every burst and at random; the rest went to their likeliest episode."
        )
        return slots - 1, (note,)

    def start(
        self, corpus: Corpus, observations: Observations, rng: Generator
    ) -> tuple[Sampler, Ints]:
        """A chain after the burn-in, and the texts that it is fitted on."""
        seeds = np.full(len(observations), -1)
        if self.burn_in != "none":
            most = self.max_tables * 4 // 5
            seeds = seed_tables(corpus, most, use_terms=self.burn_in == "terms")
        fitted = _sample(seeds, self.max_texts, rng)
        labels, bursts = seeds[fitted], seeds.max() + 1

        # A topic with no burst would hardly ever grow from one text, so most other texts start
        # scattered over open tables, which soon specialise or empty. The rest are the background.
        is_loose = (labels < 0) & (rng.random(len(labels)) >= _FIRST_BACKGROUND_SHARE)
        room = self.max_tables // 5 if self.burn_in == "terms" else self.max_tables - bursts
        open_tables = int(np.clip(len(fitted) // _TEXTS_PER_OPEN_TABLE, 2, room))
        labels[is_loose] = bursts + rng.integers(open_tables, size=is_loose.sum())
        slots = 1 + min(bursts + open_tables + _SPARE_SLOTS, self.max_tables)
        masses = self.smoothing and (self.smoothing, self.smoothing * _HASHTAG_SMOOTHING)
        chain = Sampler(
            observations.take(fitted), labels + 1, slots, self.concentration, masses or None, rng
        )
        return chain, fitted


def _sample(seeds: Ints, most: int, rng: Generator) -> Ints:
    """Half the room goes to the bursts in equal parts, so that small episodes survive."""
    if len(seeds) <= most:
        return np.arange(len(seeds))
    luck = rng.random(len(seeds))
    seeded = np.flatnonzero(seeds >= 0)
    per_burst = most // 2 // max(seeds.max() + 1, 1)
    luck[seeded[rank_within(seeds[seeded], luck[seeded]) < per_burst]] = 1
    return np.sort(np.argpartition(-luck, most)[:most])
