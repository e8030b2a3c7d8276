"""The stage that answers questions about meaning, on plain strings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import TYPE_CHECKING, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from mbsum.core.arrays import Floats
from mbsum.core.kinds import Kinds, PostKind

if TYPE_CHECKING:
    from mbsum.core.corpus import Corpus


class Text(str):
    """A post's text. A plain string, which also has its time and author if they are known."""

    time: datetime | None = None
    author: str | None = None
    _mask: Callable[[str], str] = str

    @classmethod
    def of(
        cls,
        text: str,
        time: datetime | None = None,
        author: str | None = None,
        mask: Callable[[str], str] = str,
    ) -> Self:
        made = cls(text)
        made.time, made.author, made._mask = time, author, mask
        return made

    @property
    def shareable(self) -> str:
        """What may leave this computer. In a pseudonymised run, it has no handle, link or id."""
        return self._mask(str(self))


class Written(str):
    """A heading in a model's own words, not cut from its post. Readers are told so."""


class Relation(IntEnum):
    """How a later post stands to an earlier one."""

    SAME = 0
    """It gives the same news, so that either could stand for the other."""
    UPDATES = 1
    """It gives a newer value of the same figure, or says that the state has changed."""
    CONTRADICTS = 2
    """It says that the earlier post was wrong."""
    OTHER = 3


@dataclass(frozen=True, eq=False)
class Reading(Kinds):
    """What a judge makes of some posts, each read alone."""

    worth: Floats
    """For each post, the probability that it tells one of its stream's main developments."""
    vectors: Floats | None = None
    """Posts × numbers, in rows of length 1. Posts on one development have a high cosine."""

    @classmethod
    def from_kinds(cls, kinds: Sequence[PostKind], worth: ArrayLike) -> Self:
        """From one kind for each post, and its worth as news from 0 to 1."""
        values = np.asarray(worth, np.float64)
        return cls(np.eye(len(PostKind))[list(kinds)], values, values)


class Judge(Protocol):
    """A plugin's may leave out any of these, and the default judge then answers that question.

    It may also have ``screen`` and ``overview``: see docs/reference/plugin-api.md.
    """

    def skim(self, corpus: "Corpus") -> Kinds:
        """A quick guess at every text's kind, to show where to look. There may be millions."""

    def read(self, texts: Sequence[Text]) -> Reading:
        """What each post is, and its worth as news."""

    def relate(self, pairs: Sequence[tuple[Text, Text]]) -> ArrayLike:
        """For each earlier and later post, a row with the chance of each `Relation`."""

    def head(self, texts: Sequence[Text]) -> Sequence[str | None]:
        """For each post, a heading that tells its news, or None."""
