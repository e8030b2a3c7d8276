"""The points at which something happens in an episode."""

from dataclasses import dataclass

from mbsum.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Moments:
    """An episode is a story, and a long one has several moments: a revelation, a resignation.

    A moment holds the texts that use its terms at its time, even if the detector put some of them
    in another episode. Where no term surges, an episode's burst and key terms stand in for one.
    """

    of_text: Ints
    """For each text, its moment, or -1."""
    fit: Floats
    """For each text, how well it says what its moment is about, from 0 to 1."""
    episodes: Ints
    """For each moment, the episode that holds most of it, or -1 if all of it is background."""
    salience: Floats
    terms: tuple[tuple[str, ...], ...]
    """For each moment, its terms, the strongest first."""
