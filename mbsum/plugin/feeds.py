"""What a source does: it speaks to one service. The host follows, resumes and writes."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol, TypeAlias

Record: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class FetchedPost:
    """A service's record of a post, and the little that the host must know of it."""

    record: Record
    """What is written: the service's own record, less anything private in it."""
    id: str
    time: datetime
    listed: datetime
    """The time that the service orders its listings by, which may be that of its arrival."""
    withheld: str | None = None
    """Why it must not be written, such as "private"."""
    version: str = ""
    """Sorts higher after each edit."""
    is_reply: bool = False
    replies: int = 0


class Feed(Protocol):
    """One query on one server."""

    @property
    def server(self) -> str:
        """Where the ids mean something."""

    def pages(
        self, since: datetime | None, until: datetime | None
    ) -> Iterable[Sequence[Record] | None]:
        """The matches, newest first, asked for a page at a time. ``until`` is exclusive.

        Pages may overlap and may overstep the times: the host filters, and stops asking.
        None, between short pauses, says that the next page must wait. The host may poll meanwhile.
        """

    def thread(self, post: FetchedPost) -> Iterable[Record]:
        """The posts of its conversation."""

    def look_up(self, ids: Sequence[str]) -> Mapping[str, Record | None]:
        """As many of the first ids as one request allows, with None for a post that is gone.

        An empty record stands for a post that exists, but is not shown to this user.
        """

    def parse(self, record: Record) -> FetchedPost | None:
        """None if the record is no post of this service."""

    def deletion(self, id: str) -> Record:
        """The record that tells a reader to take this post back."""

    def deleted_by(self, record: Record) -> str | None:
        """The id in a record that `deletion` made, and None for any other."""


class Fetcher(Protocol):
    def connect(self, query: str) -> AbstractContextManager[Feed]:
        """Check the query. Leave the first request to the feed's methods."""
