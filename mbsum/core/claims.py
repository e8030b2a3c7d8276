"""Which texts give the same news, and which news has been overtaken."""

from dataclasses import dataclass

from mbsum.core.arrays import Floats, Ints, Sparse


@dataclass(frozen=True, eq=False)
class Claims:
    """Among some candidate texts.

    A *claim* is one piece of news in any wording. A *fact* is a claim, or one value of a figure
    that changes. Claims come first among the facts, so a claim's number is also its fact's.
    """

    texts: Ints
    """The candidates as they were given, and then any other texts that follow them up."""
    claim_of: Ints
    """For each candidate."""
    facts: Sparse
    """Candidates × facts. Two candidates that share a fact repeat each other."""
    superseded_by: Ints
    """For each candidate, the fact that corrects or updates it, or -1."""
    gravity: Floats
    """For each candidate, from 0 to 1: how grave a figure it gives, a death toll being 1."""
    likeness: Sparse
    """Candidates × candidates: the probability that two give the same news, unless it is tiny."""


@dataclass(frozen=True, eq=False)
class Trace:
    """One post's news, followed through the whole corpus."""

    heading: str | None
    texts: Ints
    """All that give this news, in time order. Its own is one."""
    first: int
    """The text that broke the news."""
