"""What to ask a feed for, and what to write: the past, new posts, threads and deletions.

The steps yield batches of records. No request comes between entering a batch in the ledger and
yielding it, and a span is covered only after its batches, so a failure anywhere loses nothing.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from statistics import median_high
from typing import Literal, TypeAlias

from mbsum.core.errors import OutageError, ServiceError
from mbsum.core.progress import LOGGER, progress
from mbsum.core.text.wording import counted, tallied
from mbsum.inputs.sources.ledger import Ledger, Span
from mbsum.plugin.feeds import Feed, FetchedPost, Record

Batches: TypeAlias = Iterator[list[Record]]

# A post can enter a listing below its top. Most are a little late, and a few very late.
_LATE, _VERY_LATE = timedelta(minutes=2), timedelta(hours=1)
_POLLS_PER_LONG_LOOK = 20
# Requests that look for deletions, among the newest posts and those checked longest ago.
_CHECKS_PER_POLL, _CHECKS_PER_RUN = (2, 4), (10, 30)
_IDS_OFFERED = 100
_INSTANT = timedelta(milliseconds=1)
_EVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Request:
    query: str
    since: datetime | None
    until: datetime | None
    """Exclusive."""
    limit: int | None
    threads: bool
    follow: bool
    every: float

    @property
    def key(self) -> str:
        """Equal for requests that write the same of any page."""
        return f"{self.query!a} {self.since} {self.until} {self.threads}"

    def spans(self, moment: datetime) -> bool:
        return not (self.since and moment < self.since) and not (
            self.until and moment >= self.until
        )


@dataclass
class Tally:
    posts: int = 0
    edits: int = 0
    deletions: int = 0
    left_out: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        others = {"edit": self.edits, "deletion": self.deletions}
        parts = [
            counted(self.posts, "new post"),
            *(counted(n, of) for of, n in others.items() if n),
        ]
        left_out = f" Left out: {tallied(self.left_out)}." if self.left_out else ""
        return f"{', '.join(parts)}.{left_out}"


class Collector:
    def __init__(self, request: Request, feed: Feed, ledger: Ledger, tally: Tally) -> None:
        self._request, self._feed, self._ledger, self._tally = request, feed, ledger, tally
        self._matches: set[str] = set()  # Only with a limit.
        self._has_answered = False
        self._just_listed: str | None = None
        self._can_check = True
        self._owed: datetime | None = None  # The floor that a poll could not wait to reach.

    def batches(self) -> Batches:
        if self._request.follow:
            yield from self._follow()
        else:
            yield from self._past()
            yield from self._check(*_CHECKS_PER_RUN)
        yield []

    @property
    def _is_full(self) -> bool:
        return len(self._matches) == self._request.limit

    def _follow(self) -> Batches:
        """Polls come between the pages of the past, so that a long past delays no news."""
        until, past, is_past_done = self._request.until, self._past(), False
        for poll in count():
            due = time.monotonic() + self._request.every
            is_last = until is not None and datetime.now(UTC) > until + _LATE
            try:
                if poll:
                    self._ledger.next_round()
                    yield from self._news(_LATE if poll % _POLLS_PER_LONG_LOOK else _VERY_LATE)
                    yield from self._check(*_CHECKS_PER_POLL)
                # What the rate limit still allows goes to the news first.
                for batch in [] if self._owed else past:
                    yield batch
                    if not batch and time.monotonic() > due:
                        break
                else:
                    if not (is_past_done or is_last or self._is_full or self._owed):
                        progress(f"Caught up, and following. So far: {self._tally}", slow=True)
                    is_past_done |= not self._owed
            except OutageError as error:
                if not self._has_answered:
                    raise
                LOGGER.warning(f"{error.cause} Still following.")
                # A poll that was cut short has left a gap too.
                past, is_past_done = self._past(), False
            if self._is_full or (is_last and is_past_done and not self._owed):
                return
            time.sleep(max(due - time.monotonic(), 0))

    def _past(self) -> Batches:
        """All that no earlier run has covered. A limit counts from the top, so it skips nothing."""
        top = self._request.until
        for span in [] if self._request.limit else self._ledger.spans(self._request.key):
            yield from self._walk(top, span.newest - _VERY_LATE)
            top = span.oldest + _INSTANT
        if not (top and self._request.since and top <= self._request.since):
            yield from self._walk(top, None)

    def _news(self, lateness: timedelta) -> Batches:
        spans = self._ledger.spans(self._request.key)
        self._just_listed = None
        floor = spans[0].newest - lateness if spans else _EVER
        floor, self._owed = min(floor, self._owed or floor), None
        return self._walk(self._request.until, floor, waits=False)

    def _walk(self, top: datetime | None, floor: datetime | None, *, waits: bool = True) -> Batches:
        """Down a listing, until it ends or passes the floor. An empty batch ends each page."""
        since, started = self._request.since, datetime.now(UTC)
        floor = max(filter(None, [floor, since]), default=None)
        newest, oldest = top, None
        for page in self._feed.pages(since, top):
            self._has_answered = True
            if page is None and not waits:
                self._owed = floor
                return
            if not (posts := self._parsed(page or ())):
                yield []
                continue
            self._just_listed = posts[0].id
            yield from self._with_threads(self._within_request(posts))
            if self._is_full:
                return
            times = [post.listed for post in posts]
            # The middle of the page, since one post out of order must not end the walk.
            reached, oldest = median_high(times), min(times)
            newest = min(newest or max(times), started)
            self._ledger.cover(self._request.key, Span(reached, newest))
            yield []
            if floor and reached < floor:
                return
        self._has_answered = True
        if newest and oldest:
            # Not down to the floor, since a listing can seem to end before it does.
            self._ledger.cover(self._request.key, Span(oldest, newest))
        yield []

    def _parsed(self, records: Iterable[Record]) -> list[FetchedPost]:
        posts = [self._feed.parse(record) for record in records]
        if unreadable := sum(post is None for post in posts):
            self._tally.left_out["malformed"] += unreadable
        return [post for post in posts if post]

    def _within_request(self, posts: list[FetchedPost]) -> list[FetchedPost]:
        wanted = []
        for post in posts:
            if self._request.spans(post.time) and not self._is_full:
                wanted.append(post)
                if self._request.limit and not post.withheld:
                    self._matches.add(post.id)
        return wanted

    def _with_threads(self, posts: list[FetchedPost]) -> Batches:
        yield from self._entered(posts)
        for post in posts if self._request.threads else ():
            if (post.is_reply or post.replies) and self._ledger.lacks_thread(post):
                thread = self._parsed(self._feed.thread(post))
                yield from self._entered(thread)
                for member in (post, *thread):
                    self._ledger.note_thread(member)

    def _entered(self, posts: Iterable[FetchedPost], gone: Iterable[str] = ()) -> Batches:
        batch, withdrawn = [], list(gone)
        for post in posts:
            if post.withheld:
                withdrawn.append(post.id)
                self._tally.left_out[post.withheld] += self._ledger.pass_over(post.id)
                continue
            if (status := self._ledger.add(post)) != "known":
                batch.append(post.record)
                self._tally.posts += status == "new"
                self._tally.edits += status == "edited"
            self._ledger.confirm(post.id)
        deletions = [self._feed.deletion(id) for id in withdrawn if self._ledger.withdraw(id)]
        self._tally.deletions += len(deletions)
        if batch or deletions:
            yield batch + deletions
            progress(f"So far: {self._tally}")

    def _check(self, among_newest: int, among_stalest: int) -> Batches:
        """Ask after written posts that no listing has just shown."""
        turns: list[Literal["newest", "stalest"]] = ["newest"] * among_newest
        turns += ["stalest"] * among_stalest
        for first in turns if self._can_check and not self._is_full else ():
            if not (ids := self._ledger.unconfirmed(first, _IDS_OFFERED)):
                return
            try:
                found = self._feed.look_up(ids)
                gone = [id for id, record in found.items() if record is None]
                if gone and not self._finds_what_it_lists():
                    return
            except OutageError:
                raise
            except ServiceError as error:
                LOGGER.warning(f"Deletions will go unnoticed. {error}")
                self._can_check = False
                return
            for id in found.keys() - gone:
                self._ledger.confirm(id)
            yield from self._entered([], gone)
            yield from self._with_threads(self._parsed(filter(None, found.values())))

    def _finds_what_it_lists(self) -> bool:
        """A deletion cannot be undone, so a server that finds nothing at all is not believed."""
        known = self._just_listed
        return known is None or self._feed.look_up([known]).get(known) is not None
