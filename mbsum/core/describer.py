"""The stage that says what episodes are about, whichever detector finds them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from mbsum.core.arrays import Bools, Floats, Ints
from mbsum.core.moments import Moments

if TYPE_CHECKING:
    from mbsum.core.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Description:
    """Of episodes that are numbered from 0."""

    salience: Floats
    """For each episode."""
    in_burst: Bools
    """For each post, whether it came during its episode's burst."""
    terms: list[Ints]
    """For each episode, its key terms as columns of ``corpus.terms``."""
    moments: Moments


class Describer(Protocol):
    """A plugin's may leave out either of these, and the default describer then does that part."""

    def prepare(self, corpus: "Corpus") -> None:
        """Do ahead what needs no labels. On large streams, this runs beside the detector."""

    def describe(self, corpus: "Corpus", labels: Ints) -> Description:
        """``labels`` has each post's episode, or -1."""
