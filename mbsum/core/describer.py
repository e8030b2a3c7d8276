"""The stage that says what a corpus's episodes are about, whichever detector found them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # The package imports this module, and must load no numerical library.
    from mbsum.core.arrays import Bools, Floats, Ints
    from mbsum.core.corpus import Corpus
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
    def describe(self, corpus: "Corpus", labels: "Ints") -> Description:
        """``labels`` has each post's episode, or -1."""


default: Callable[[], Describer]
"""Makes the describer of a corpus that is given none. The package sets it on import, because only
a higher layer can find plugins."""
