"""The detector ``crp``."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator
from threadpoolctl import ThreadpoolController

from mbsum import Corpus, Episodes, Ints, option, progress, rank_within
from mbsum_timeline_sumy.crp.burn_in import seed_tables
from mbsum_timeline_sumy.crp.dividing import divide
from mbsum_timeline_sumy.crp.key_terms import KeyTerms, refine
from mbsum_timeline_sumy.crp.merging import merge_tables
from mbsum_timeline_sumy.crp.observations import Observations, Texts
from mbsum_timeline_sumy.crp.sampler import Sampler
from mbsum_timeline_sumy.crp.standing import drop_chatter, split_standing

_TEXTS_PER_OPEN_TABLE = 20
_FIRST_BACKGROUND_SHARE = 0.3
_HASHTAG_SMOOTHING = 0.1
_THREAD_POOLS = ThreadpoolController()


@dataclass(frozen=True)
class CrpDetector:
    episodes: int | None = option(
        None, "Halve the largest episodes until there are at least this many", at_least=1
    )
    sweeps: int = option(15, "Gibbs sweeps over the texts", at_least=1)
    burn_in: Literal["terms", "volume", "none"] = option(
        "terms", "Start from bursts of terms and of volume, of volume alone, or at random"
    )
    life_cycles: bool = option(True, "Seat texts by their times as well as their words")
    split_merge: bool = option(True, "Split and merge whole tables between the sweeps")
    concentration: float = option(1.0, "τ: how readily a new table opens", at_least=1e-9)
    smoothing: float | None = option(
        None, "Total Dirichlet mass η of a table's words; inferred if not given", at_least=10
    )
    merge_above: float = option(
        0.14, "Join tables more alike than this; 1 joins none", at_least=0, at_most=1
    )
    max_tables: int = option(600, "Open at most this many tables", at_least=16, at_most=4000)
    max_texts: int = option(
        24_000, "Fit on about this many texts, and assign the rest", at_least=100
    )

    def detect(self, corpus: Corpus, rng: Generator) -> Episodes:
        # The matrices are too small to gain from threads, whose number could change the rounding.
        with _THREAD_POOLS.limit(limits=1, user_api="blas"):
            progress("Finding bursts")
            sampler, fitted = self.start(corpus, rng)
            tables, notes = self.seat(sampler), tuple(_notes(sampler, len(corpus.leads)))
            del sampler  # Its counts are large.
            progress("Joining tables into episodes")
            labels = self._join(Texts.of(corpus), fitted, tables)
            labels = drop_chatter(corpus, split_standing(corpus, labels))
            if self.episodes:
                labels = divide(labels, self.episodes)
        return Episodes.from_labels(corpus, labels[corpus.text_of], notes)

    def seat(self, sampler: Sampler) -> Ints:
        """Each text's table in the likeliest of the last samples, or `BACKGROUND`."""
        best, best_labels = -np.inf, sampler.labels
        for sweep in range(self.sweeps):
            progress(f"Sampling episodes: sweep {sweep + 1} of {self.sweeps}")
            if self.split_merge:
                sampler.split_and_merge()
            sampler.sweep()
            # Earlier sweeps are still climbing, and the smoothing still moving.
            if 4 * (sweep + 1) > 3 * self.sweeps and (posterior := sampler.log_posterior()) > best:
                best, best_labels = posterior, sampler.labels.copy()
        return best_labels - 1

    def _join(self, texts: Texts, fitted: Ints, tables: Ints) -> Ints:
        """An episode for every text, from the tables of the fitted ones."""
        sample, labels = texts.take(fitted), tables
        # Refining sharpens the episodes' terms, which shows a few more of them to be alike.
        for _ in range(2):
            labels = refine(sample, merge_tables(sample, labels, self.merge_above))
        return KeyTerms.of(sample, labels).assign(texts)

    def start(self, corpus: Corpus, rng: Generator) -> tuple[Sampler, Ints]:
        """A chain after the burn-in, and the texts that it is fitted on."""
        seeds = np.full(len(corpus.leads), -1)
        if self.burn_in != "none":
            most = self.max_tables * 4 // 5
            seeds = seed_tables(corpus, most, use_terms=self.burn_in == "terms")
        fitted = _sample(seeds, self.max_texts, rng)
        labels, bursts = seeds[fitted], seeds.max() + 1

        # Most other texts start scattered over open tables, which specialise or empty sooner
        # than splits would find the topics without a burst. The rest are the background.
        is_loose = (labels < 0) & (rng.random(len(labels)) >= _FIRST_BACKGROUND_SHARE)
        room = self.max_tables // 5 if self.burn_in == "terms" else self.max_tables - bursts
        open_tables = int(np.clip(len(fitted) // _TEXTS_PER_OPEN_TABLE, 2, room))
        labels[is_loose] = bursts + rng.integers(open_tables, size=is_loose.sum())
        masses = self.smoothing and (self.smoothing, self.smoothing * _HASHTAG_SMOOTHING)
        seen = Observations.of(corpus, fitted)
        seen = seen if self.life_cycles else seen.undated()
        chain = Sampler(seen, labels + 1, self.max_tables, self.concentration, masses or None, rng)
        return chain, fitted


def _notes(sampler: Sampler, texts: int) -> Iterator[str]:
    if len(sampler.labels) < texts:
        yield (
            f"Episodes were fitted on {len(sampler.labels):,} of {texts:,} distinct texts, "
            "drawn from every burst and at random; the rest went to their likeliest episode."
        )
    if sampler.tables == sampler.max_tables:
        yield (
            f"The detector ran out of room at {sampler.max_tables:,} groups of texts, so small "
            "episodes may be mixed. Raise detector.max_tables to tell them apart."
        )


def _sample(seeds: Ints, most: int, rng: Generator) -> Ints:
    """Half the room goes to the bursts in equal parts, so that small episodes survive."""
    if len(seeds) <= most:
        return np.arange(len(seeds))
    luck = rng.random(len(seeds))
    seeded = np.flatnonzero(seeds >= 0)
    per_burst = most // 2 // max(seeds.max() + 1, 1)
    luck[seeded[rank_within(seeds[seeded], luck[seeded]) < per_burst]] = 1
    return np.sort(np.argpartition(-luck, most)[:most])
