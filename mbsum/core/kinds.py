"""What kind of post each text is."""

from dataclasses import dataclass
from enum import IntEnum

from mbsum.core.arrays import Floats


class PostKind(IntEnum):
    REPORT = 0
    """Says what happened, and can be understood alone."""
    WARNING = 1
    """Also an appeal: what is coming, what to do, where to get or give help."""
    CORRECTION = 2
    """Denies, takes back or reverses something."""
    REACTION = 3
    PROMOTION = 4
    MACHINE = 5
    """A template that a program fills."""
    FRAGMENT = 6


@dataclass(frozen=True, eq=False)
class Kinds:
    probabilities: Floats
    """Texts × `PostKind`, in rows that sum to 1."""
    news: Floats
    """For each text, the probability that an editor could use it as an entry."""

    def of(self, *kinds: PostKind) -> Floats:
        """For each text, the probability that it is of one of these kinds."""
        total: Floats = self.probabilities[:, kinds].sum(axis=1)
        return total
