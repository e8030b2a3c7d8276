"""How sure a mean or a difference is, with topics as the sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
SIGNIFICANT = 0.05
RESAMPLES = 10_000


@dataclass(frozen=True)
class Estimate:
    """A mean with its percentile bootstrap interval, which a single topic does not have."""

    mean: float
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        if len(values) < 2:
            return cls(float(values[0]))
        resamples = np.random.default_rng(0).choice(values, (RESAMPLES, len(values)))
        low, high = np.quantile(
            resamples.mean(axis=1), [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
        )
        return cls(float(np.mean(values)), float(low), float(high))


@dataclass(frozen=True)
class Difference:
    """One system's score less another's, paired by topic."""

    estimate: Estimate
    p: float | None
    """From a two-sided permutation test: exact up to 13 topics, sampled beyond."""
    wins: int
    losses: int

    @classmethod
    def of(cls, ours: Sequence[float], theirs: Sequence[float]) -> Self:
        # Rounded, so that a tie stays one whatever the order of a sum.
        gaps = np.subtract(ours, theirs).round(12)
        p = None
        if len(gaps) > 1:
            test = stats.permutation_test(
                (gaps,), np.mean, permutation_type="samples", n_resamples=RESAMPLES, rng=0
            )
            p = float(test.pvalue)
        return cls(Estimate.of(gaps.tolist()), p, int((gaps > 0).sum()), int((gaps < 0).sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    """Raise each p-value so that the chance of any false finding among them keeps to the level."""
    order = np.argsort(p_values)
    raised = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(1.0, float(p)) for p in raised[np.argsort(order)]]


def fewest_topics(tests: int) -> int:
    """With n topics no p-value is below 2 / 2**n, and `holm` multiplies that by the tests."""
    return next(topics for topics in count(2) if tests * 2 / 2**topics < SIGNIFICANT)
