"""The stage that says what posts and episodes are about, whichever stages find and choose them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # The package imports this module, and must load no numerical library.
    from mbsum.core.arrays import Bools, Floats, Ints
    from mbsum.core.claims import Claims, Trace
    from mbsum.core.corpus import Corpus
    from mbsum.core.kinds import Kinds
    from mbsum.core.moments import Moments


@dataclass(frozen=True, eq=False)
class Description:
    """Of episodes that are numbered from 0."""

    salience: "Floats"
    """For each episode."""
    in_burst: "Bools"
    """For each post, whether it came during its episode's burst."""
    terms: "list[Ints]"
    """For each episode, its key terms as columns of ``corpus.terms``."""
    moments: "Moments"


class Describer(Protocol):
    """A plugin's may leave out any of these, and the default describer then does that part."""

    def classify(self, corpus: "Corpus") -> "Kinds":
        """The kind of every text."""

    def prepare(self, corpus: "Corpus") -> None:
        """Do ahead what needs no labels. On large streams, this runs beside the detector."""

    def describe(self, corpus: "Corpus", labels: "Ints") -> Description:
        """``labels`` has each post's episode, or -1."""

    def find_claims(self, corpus: "Corpus", texts: "Ints") -> "Claims":
        """Among a composer's candidates, which are at most some thousands."""

    def trace(self, corpus: "Corpus", texts: "Ints") -> "list[Trace]":
        """For each of a summary's texts."""


default: Callable[[], Describer]
"""Makes the describer of a corpus that is given none. The package sets it on import, because only
a higher layer can find plugins."""
