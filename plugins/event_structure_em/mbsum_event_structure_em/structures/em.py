"""Expectation maximisation for a mixture of event structures over a fixed background.

Each document belongs to one structure S. Each of its mentions comes from that structure (X = 1) or
from the background, and so does each relation (Y is vital or ok, or else irrelevant). Mentions and
relations obey the same equations, so each is a `Channel`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mbsum import Floats, Sparse

_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Channel:
    counts: Sparse
    """Documents × items."""
    background: Floats
    """β_g or γ_g."""

    @classmethod
    def of(cls, counts: Sparse) -> Self:
        uses = counts.sum(axis=0) + 0.5
        return cls(counts, uses / uses.sum())

    @cached_property
    def by_item(self) -> Sparse:
        return self.counts.T.tocsr()

    @cached_property
    def total(self) -> float:
        return float(self.counts.sum())

    @property
    def smoothing(self) -> float:
        """β and γ start from this many observations, spread as the background is."""
        return 15 + 0.03 * len(self.background)

    def anchor(self, structures: int) -> float:
        """α and δ start from this many observations, half of them foreground.

        With a weaker prior, each structure swallows the background and its share runs to 1.
        """
        return 3 * (self.total + 1) / structures


@dataclass(frozen=True, eq=False)
class Emission:
    """How the structures produce one channel's items."""

    share: Floats
    """Per structure: α, or δ_V + δ_K."""
    foreground: Floats
    """Items × structures: β_s or γ_s."""
    channel: Channel
    """The data that it is fitted on, which sets its background and priors."""

    @cached_property
    def mixed(self) -> Floats:
        """Items × structures: P(item | S)."""
        return self.share * self.foreground + np.outer(self.channel.background, 1 - self.share)

    @cached_property
    def belonging(self) -> Floats:
        """Items × structures: ψ, the chance that an item came from the structure itself."""
        return self.share * self.foreground / self.mixed

    @classmethod
    def estimate(cls, channel: Channel, own: Floats, seen: Floats) -> Self:
        """From the expected uses of each item as each structure's own, and of all items in all."""
        total = own.sum(axis=0)
        anchor, smoothing = channel.anchor(len(total)), channel.smoothing
        foreground = (own + smoothing * channel.background[:, None]) / (total + smoothing)
        return cls((total + anchor / 2) / (seen + anchor), foreground, channel)

    def log_prior(self) -> float:
        channel = self.channel
        shares = np.log(4 * self.share * (1 - self.share)).sum()
        items = (channel.background @ np.log(self.foreground / channel.background[:, None])).sum()
        return float(channel.anchor(len(self.share)) / 2 * shares + channel.smoothing * items)


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats
    """π."""
    emissions: tuple[Emission, ...]

    def __len__(self) -> int:
        return len(self.weights)

    def expect(self, channels: Sequence[Channel]) -> tuple[Floats, Floats]:
        """The E-step: φ as documents × structures, and each document's log-likelihood."""
        joint = np.log(self.weights) + sum(
            channel.counts @ np.log(emission.mixed)
            for channel, emission in zip(channels, self.emissions, strict=True)
        )
        # One exponential serves both results: this is the inner loop.
        highest = joint.max(axis=1, keepdims=True)
        odds = np.exp(joint - highest)
        total = odds.sum(axis=1, keepdims=True)
        return odds / total, (highest + np.log(total))[:, 0]

    def maximise(self, channels: Sequence[Channel], posterior: Floats) -> Self:
        """The M-step. ψ depends only on item and structure, so it factors out of the sums."""
        emissions = []
        for channel, emission in zip(channels, self.emissions, strict=True):
            uses = channel.by_item @ posterior
            own = uses * emission.belonging
            emissions.append(Emission.estimate(channel, own, uses.sum(axis=0)))
        sizes = posterior.sum(axis=0) + 1
        return type(self)(sizes / sizes.sum(), tuple(emissions))

    def largest_first(self) -> Self:
        order = np.argsort(-self.weights, kind="stable")
        emissions = (
            replace(part, share=part.share[order], foreground=part.foreground[:, order])
            for part in self.emissions
        )
        return type(self)(self.weights[order], tuple(emissions))

    def log_prior(self) -> float:
        """Up to a constant. EM raises the sum of this and the log-likelihood."""
        return float(np.log(self.weights).sum()) + sum(part.log_prior() for part in self.emissions)

    @classmethod
    def start(cls, channels: Sequence[Channel], posterior: Floats) -> Self:
        """From a guess at φ, with every ψ at one half."""
        emissions = []
        for channel in channels:
            uses = channel.by_item @ posterior
            emissions.append(Emission.estimate(channel, uses / 2, uses.sum(axis=0)))
        structures = posterior.shape[1]
        return cls(np.full(structures, 1 / structures), tuple(emissions))


@dataclass(frozen=True, eq=False)
class Fit:
    mixture: Mixture
    objectives: tuple[float, ...]
    """The log-posterior at the start and after each step."""
    converged: bool

    @property
    def steps(self) -> int:
        return len(self.objectives) - 1


def climb(mixture: Mixture, channels: Sequence[Channel], most_steps: int) -> Fit:
    objectives: list[float] = []
    while True:
        posterior, likelihoods = mixture.expect(channels)
        objectives.append(float(likelihoods.sum()) + mixture.log_prior())
        gain = objectives[-1] - objectives[-2] if len(objectives) > 1 else np.inf
        converged = gain <= _TOLERANCE * abs(objectives[-1])
        if converged or len(objectives) > most_steps:
            return Fit(mixture, tuple(objectives), converged)
        mixture = mixture.maximise(channels, posterior)
