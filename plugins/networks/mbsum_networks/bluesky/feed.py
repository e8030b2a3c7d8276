"""Search, an account's posts and threads on Bluesky."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from httpx2 import URL
from msgspec import Struct

from mbsum import Feed, FetchedPost, OutageError, ServiceError, option
from mbsum_networks import logins
from mbsum_networks.bluesky import posts
from mbsum_networks.bluesky.declarations import Declarations
from mbsum_networks.bluesky.posts import Record
from mbsum_networks.bluesky.session import Session
from mbsum_networks.client import TRIES, Client, RefusalError

_HOME = "https://bsky.social/"
_PUBLIC = ("https://api.bsky.app/", "https://public.api.bsky.app/")
_PAGE = 100
_LOOKED_UP_AT_ONCE = 25
_THREAD_LEVELS = 50
_INSTANT = timedelta(milliseconds=1)
_ALMOST_AN_INSTANT = timedelta(microseconds=999)


class _Posts(Struct):
    posts: list[Record]
    cursor: str | None = None


class _Item(Struct):
    post: Record
    reason: Record | None = None


class _Items(Struct):
    feed: list[_Item]
    cursor: str | None = None


class _Node(Struct):
    """One that is deleted or blocked has no post. One that is blocked has an author."""

    post: Record | None = None
    author: Record | None = None
    parent: "_Node | None" = None
    replies: "list[_Node] | None" = None


class _Thread(Struct):
    thread: _Node


@dataclass(frozen=True)
class Bluesky:
    server: str | None = option(None, "Where to ask, if not BLUESKY_SERVER or Bluesky's own")

    @contextmanager
    def connect(self, query: str) -> Iterator[Feed]:
        server, login = logins.choose(
            self.server,
            "BLUESKY_SERVER",
            ["BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD"],
            usual_home=_HOME,
            public=_PUBLIC[0],
        )
        with ExitStack() as stack:
            client = home = stack.enter_context(closing(Client(server, "Bluesky", login[1:])))
            if str(server) in _PUBLIC:  # These keep no declarations.
                home = stack.enter_context(closing(Client(URL(_HOME), "Bluesky")))
            yield _BlueskyFeed(str(server), Session(client, login), Declarations(home), query)


class _BlueskyFeed:
    parse = staticmethod(posts.parse)
    deletion = staticmethod(posts.deletion)
    deleted_by = staticmethod(posts.deleted_by)

    def __init__(self, server: str, session: Session, wishes: Declarations, query: str) -> None:
        self.server, self._session, self._query = server, session, query
        self._marked = wishes.mark

    def pages(self, since: datetime | None, until: datetime | None) -> Iterator[list[Record]]:
        if account := re.fullmatch(r"@(\S+)", self._query):
            return map(self._marked, self._account(account[1]))
        return map(self._marked, self._search(since, until))

    def _account(self, actor: str) -> Iterator[list[Record]]:
        cursor = None
        while True:
            try:
                page = self._session.get(
                    "app.bsky.feed.getAuthorFeed", _Items, actor=actor, limit=_PAGE, cursor=cursor
                )
            except RefusalError as refusal:
                if refusal.status != 400 or cursor:
                    raise
                raise ServiceError(
                    f"{refusal.cause} Give an open account's whole handle, as in @name.bsky.social."
                ) from None
            # An item with a reason is another's post, reposted, or one pinned out of its order.
            yield [item.post for item in page.feed if not item.reason]
            if not page.cursor or page.cursor == cursor:
                return
            cursor = page.cursor

    def _search(self, since: datetime | None, until: datetime | None) -> Iterator[list[Record]]:
        """Cursors end after some thousands of posts, so search again from the oldest so far."""
        oldest: datetime | None = None
        failure: ServiceError | None = None
        while True:
            before, found, was_cut_short, failure = oldest, 0, bool(failure), None
            try:
                for page in self._by_cursor(since, until):
                    times = [post.time for post in map(posts.parse, page) if post]
                    if before and until and times and min(times) > until and not was_cut_short:
                        return  # This server ignores ``until``, and has listed all that it will.
                    yield page
                    found += len(page)
                    # By its place in the listing: the least time might be one post's out of order.
                    oldest = min(times[-1], before or times[-1]) if times else oldest
            except _CursorError as error:
                failure = error.failure
            if oldest and oldest != before:
                until = oldest + _INSTANT  # Others may share that instant.
            elif oldest and until != oldest and found >= _PAGE:
                until = oldest  # So many share it that the cursor never gets past them.
            elif failure:
                raise failure
            else:
                return

    def _by_cursor(self, since: datetime | None, until: datetime | None) -> Iterator[list[Record]]:
        params: dict[str, Any] = {"q": self._query, "sort": "latest", "limit": _PAGE}
        params |= {
            "since": _written(since),
            "until": _written(until and until + _ALMOST_AN_INSTANT),
        }
        cursor = None
        while True:
            try:
                page = self._session.get(
                    "app.bsky.feed.searchPosts",
                    _Posts,
                    2 if cursor else TRIES,
                    cursor=cursor,
                    **params,
                )
            except (OutageError, RefusalError) as error:
                if cursor:
                    raise _CursorError(error) from None
                raise
            yield page.posts
            if not page.cursor or page.cursor == cursor:
                return
            cursor = page.cursor

    def thread(self, post: FetchedPost) -> list[Record]:
        """From the root down, and from the post itself in case a deletion has cut it off."""
        found: dict[str, Record] = {}
        match post.record["record"]:
            case {"reply": {"root": {"uri": str(root)}}}:
                self._descend(root, found)
        if post.id not in found:
            self._descend(post.id, found)
        return self._marked(list(found.values()))

    def _descend(self, start: str, found: dict[str, Record]) -> None:
        """A server cuts a thread at some depth, so ask again wherever replies are missing."""
        anchors, asked = [start], {start}
        while anchors:
            nodes = self._nodes(anchors.pop(), parents=_THREAD_LEVELS if len(asked) == 1 else 0)
            while nodes:
                node = nodes.pop()
                nodes += filter(None, [node.parent, *(node.replies or ())])
                if post := node.post and posts.parse(node.post):
                    is_new = post.id not in found
                    found[post.id] = node.post
                    if post.replies and not node.replies and is_new and post.id not in asked:
                        anchors.append(post.id)
                        asked.add(post.id)

    def _nodes(self, uri: str, parents: int, depth: int = _THREAD_LEVELS) -> list[_Node]:
        levels: dict[str, Any] = {"depth": depth, "parentHeight": parents}
        try:
            return [
                self._session.get("app.bsky.feed.getPostThread", _Thread, uri=uri, **levels).thread
            ]
        except RefusalError as refusal:
            # The post is gone, or a client wrote a root that is no address.
            if refusal.status == 400:
                return []
            raise

    def look_up(self, ids: Sequence[str]) -> dict[str, Record | None]:
        uris = list(ids[:_LOOKED_UP_AT_ONCE])
        views = self._session.get("app.bsky.feed.getPosts", _Posts, uris=uris).posts
        found = {view.get("uri"): view for view in self._marked(views)}
        return {uri: found.get(uri) or self._unlisted(uri) for uri in uris}

    def _unlisted(self, uri: str) -> Record | None:
        """getPosts also leaves out whom the user blocks. Their threads say so."""
        match self._nodes(uri, parents=0, depth=0) if self._session.has_login else []:
            case [_Node(author={"viewer": {"blockedBy": True}})]:
                return None
            case [node] if node.author or node.post:
                return {}
        return None


class _CursorError(Exception):
    """A failure after the first page, which is one of the ways in which a cursor ends."""

    def __init__(self, failure: ServiceError) -> None:
        self.failure = failure


def _written(moment: datetime | None) -> str | None:
    """Rounded down to the millisecond."""
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z") if moment else None
