"""What a composer is told beforehand, and what it returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from mbsum.core.errors import OptionError
from mbsum.core.posts import Posts


@dataclass(frozen=True)
class Pick:
    row: int
    reason: str | None = None
    """Why it was chosen, in a sentence for the summary's readers."""
    superseded_by: int | None = None
    """The row of the pick that corrects or updates it."""
    is_sure: bool = True
    """If not, that pick only comes along with this one, and readers are shown no link."""


@dataclass(frozen=True)
class Edits:
    """What is settled before the composer starts, as rows of posts."""

    pins: tuple[int, ...] = ()
    """Must be in the summary."""
    drops: tuple[int, ...] = ()
    """Must not be in it, and nor should a post that says the same."""
    earlier: tuple[int, ...] = ()
    """The entries of an earlier summary. They stay unless dropped."""

    @classmethod
    def of(
        cls,
        posts: Posts,
        *,
        pins: Iterable[str] = (),
        drops: Iterable[str] = (),
        earlier: Iterable[str] = (),
    ) -> Self:
        """From the posts' ids."""

        def row(id_: str) -> int:
            if (found := posts["id"].index_of(id_)) is None:
                raise OptionError(f"No post has the id {id_!r}. Copy it from a summary's JSON.")
            return found

        edits = cls(*(tuple(map(row, dict.fromkeys(ids))) for ids in (pins, drops, earlier)))
        if both := set(edits.pins) & set(edits.drops):
            raise OptionError(f"The post {posts['id'][min(both)]!r} is both pinned and dropped.")
        return edits

    @property
    def kept(self) -> tuple[int, ...]:
        """The rows that every composer's summary holds. They count against the budget."""
        staying = (row for row in self.earlier if row not in self.drops)
        return tuple(dict.fromkeys([*staying, *self.pins]))


NO_EDITS = Edits()
