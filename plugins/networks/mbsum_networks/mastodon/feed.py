"""Tags, an account's posts, search and threads on Mastodon."""

import re
from collections import Counter
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import parse_qs, quote

from httpx2 import Response
from msgspec import Struct

from mbsum import Feed, FetchedPost, OptionError, OutageError, ServiceError, option
from mbsum_networks import logins
from mbsum_networks.client import Client, PagingLimitError, RefusalError
from mbsum_networks.mastodon import statuses
from mbsum_networks.mastodon.queries import tag_timeline
from mbsum_networks.mastodon.statuses import Record

_Shape = TypeVar("_Shape")
_Pages = Iterator[list[Record] | None]
_Place = tuple[int | str | None, int]  # In a search: the max_id and the offset.
_Awaited = Generator[None, None, _Shape]  # Yields while the limit on paging lasts.

_PAGE = 40
_MOST_EMPTY_PAGES = 5
_LOOKED_UP_AT_ONCE, _LOOKED_UP_SINGLY = 20, 3
_DELIVERY = timedelta(minutes=10)  # A status from another server gets its id when it arrives.
_GONE = (404, 410)
_HOW_TO_SIGN_IN = (
    "Make a token with the scope read under Preferences, Development on your server, "
    "and set MASTODON_SERVER and MASTODON_ACCESS_TOKEN."
)


class _Account(Struct):
    id: str


class _Results(Struct):
    statuses: list[Record]


class _Context(Struct):
    ancestors: list[Record]
    descendants: list[Record]


@dataclass(frozen=True)
class Mastodon:
    server: str | None = option(None, "Where to ask, if not MASTODON_SERVER or mastodon.social")

    @contextmanager
    def connect(self, query: str) -> Iterator[Feed]:
        server, login = logins.choose(
            self.server,
            "MASTODON_SERVER",
            ["MASTODON_ACCESS_TOKEN"],
            usual_home=None,
            public="https://mastodon.social",
        )
        with closing(Client(server, "Mastodon", secrets=login)) as client:
            yield _MastodonFeed(str(server), client, login[0] if login else None, query)


class _MastodonFeed:
    parse = staticmethod(statuses.parse)
    deletion = staticmethod(statuses.deletion)
    deleted_by = staticmethod(statuses.deleted_by)

    def __init__(self, server: str, client: Client, token: str | None, query: str) -> None:
        self.server, self._client, self._token, self._query = server, client, token, query
        self._tags = tag_timeline(query) if query.startswith("#") else None
        self._is_search = not self._tags and not re.fullmatch(r"@\S+", query)
        if self._is_search and not token:
            raise OptionError(
                f"Mastodon searches words only with a login. Ask for a '#tag', or sign in. "
                f"{_HOW_TO_SIGN_IN}"
            )
        self._known_tags: set[str] = set()
        self._has_checked_tags = self._has_searched = False
        self._looks_up_several = True

    def pages(self, since: datetime | None, until: datetime | None) -> _Pages:
        # No id is as late as a time to come.
        until = until if until and until < datetime.now(UTC) else None
        if self._is_search:
            return self._search(until)
        if self._tags:
            return self._tagged(*self._tags, until)
        return self._timeline(self._account_path, {"exclude_reblogs": True}, until)

    def _tagged(
        self, wanted: list[str], mode: str, unwanted: list[str], until: datetime | None
    ) -> _Pages:
        """The server drops a tag that it has never seen, and lists nothing if that comes first."""
        if not self._has_checked_tags:
            self._check_tags_are_open()
            self._has_checked_tags = True
        known = [tag for tag in wanted if len(wanted) == 1 or self._is_known(tag)]
        if known and (known == wanted or mode == "any[]"):
            params = {mode: known[1:], "none[]": unwanted}
            yield from self._timeline(_tag_path(known[0]), params, until)

    def _is_known(self, tag: str) -> bool:
        if tag in self._known_tags:
            return True
        if sample := self._if_there(_tag_path(tag), list[Record], limit=1):
            self._known_tags.add(tag)
        return bool(sample)

    @cached_property
    def _account_path(self) -> str:
        if not (
            account := self._if_there("api/v1/accounts/lookup", _Account, acct=self._query[1:])
        ):
            raise ServiceError(
                f"{self._client.host} knows no account {self._query}. "
                "Write it as @name@server, or give its own server as --server."
            )
        return f"api/v1/accounts/{quote(account.id, safe='')}/statuses"

    def _check_tags_are_open(self) -> None:
        """A closed timeline may simply be empty. Servers before 4.5 do not say."""
        instance: Record = {}
        with suppress(RefusalError):
            response = self._client.request("GET", "api/v2/instance", token=self._token)
            instance = self._client.decode(response, Record)
        match instance:
            case {"configuration": {"timelines_access": {"hashtag_feeds": dict(access)}}}:
                barred = ["disabled"] if self._token else ["disabled", "authenticated"]
                closed = [part for part in ("local", "remote") if access.get(part) in barred]
                remedy = "Choose another --server."
                if not self._token and "authenticated" in access.values():
                    remedy = f"Choose another --server, or sign in. {_HOW_TO_SIGN_IN}"
                host = self._client.host
                if len(closed) == 2:
                    raise ServiceError(f"{host} has closed its tag timelines. {remedy}")
                if closed:
                    logins.LOGGER.warning(f"{host} keeps {closed[0]} posts out of tags. {remedy}")

    def _timeline(self, path: str, params: Mapping[str, Any], until: datetime | None) -> _Pages:
        max_id = None
        while True:
            response = yield from self._page(path, {**params, "max_id": max_id})
            page = self._client.decode(response, list[Record])
            yield page
            # Only the id is taken from the link, which may name any host.
            link = response.links.get("next", {}).get("url", "")
            following = parse_qs(link.partition("?")[2]).get("max_id", [None])[0]
            if following in (None, max_id):
                return
            arrived = statuses.time_in_id(page[-1]) if page else None
            is_early = until and arrived and arrived > until + _DELIVERY + timedelta(seconds=1)
            max_id = str(statuses.id_after(until + _DELIVERY)) if until and is_early else following

    def _search(self, until: datetime | None) -> _Pages:
        """Offsets end at some thousands, so they serve only to get through one crowded second."""
        max_id: int | str | None = None
        answered: _Place | None = None
        offset, last_ids = 0, list[Any]()
        while True:
            offset, page = yield from self._next_results(max_id, offset, answered)
            answered = max_id, offset
            if not page and not self._has_searched:
                logins.LOGGER.warning(
                    f"{self._client.host} found nothing. Not every server can search words: "
                    "try a '#tag'."
                )
            self._has_searched = True
            ids = [status.get("id") for status in page]
            if not page or (offset and ids == last_ids):
                return
            yield page
            following: int | str = str(ids[-1])
            if arrived := statuses.time_in_id(page[-1]):
                following = statuses.id_after(min(arrived, until or arrived))
                following = min(following, max_id) if isinstance(max_id, int) else following
            offset = offset + _PAGE if following == max_id else 0
            max_id, last_ids = following, ids

    def _next_results(
        self, max_id: int | str | None, offset: int, answered: _Place | None
    ) -> _Awaited[tuple[int, list[Record]]]:
        """A page is also empty if the user mutes all its authors, or if the index is failing."""
        for ahead in range(offset, offset + _MOST_EMPTY_PAGES * _PAGE, _PAGE):
            if page := (yield from self._results(max_id, ahead)):
                break
        else:
            if answered and not (yield from self._results(*answered)):
                raise OutageError(f"The search of {self._client.host} has stopped finding posts.")
            ahead = offset + _PAGE
        # The index may have come back only just now.
        for passed in range(offset, ahead, _PAGE):
            if missed := (yield from self._results(max_id, passed)):
                return passed, missed
        return ahead, page

    def _results(self, max_id: int | str | None, offset: int) -> _Awaited[list[Record]]:
        # Without this, the user's own private posts and bookmarks are searched too.
        params = {"q": f"{self._query} in:public", "type": "statuses", "offset": offset}
        response = yield from self._page("api/v2/search", {**params, "max_id": max_id})
        return self._client.decode(response, _Results).statuses

    def _page(self, path: str, params: Mapping[str, Any]) -> _Awaited[Response]:
        while True:
            try:
                return self._get(path, {**params, "limit": _PAGE})
            except PagingLimitError:
                yield from self._client.wait_for_paging()

    def thread(self, post: FetchedPost) -> list[Record]:
        """A server cuts a context short, so ask again wherever a parent or replies are missing."""
        found, asked = {post.id: post}, set[str]()
        records: dict[str, Record] = {}
        wanting = [post]
        while wanting:
            anchor = min(wanting, key=lambda member: member.time).id
            asked.add(anchor)
            if context := self._if_there(f"{_status_path(anchor)}/context", _Context):
                for record in (*context.ancestors, *context.descendants):
                    if member := statuses.parse(record):
                        found[member.id], records[member.id] = member, record
            parents = {id: member.record.get("in_reply_to_id") for id, member in found.items()}
            children = Counter(parents.values())
            wanting = [
                member
                for id, member in found.items()
                if id not in asked
                and (
                    children[id] < member.replies or (member.is_reply and parents[id] not in found)
                )
            ]
        return list(records.values())

    def look_up(self, ids: Sequence[str]) -> dict[str, Record | None]:
        if self._looks_up_several:
            wanted = list(ids[:_LOOKED_UP_AT_ONCE])
            several = self._if_there("api/v1/statuses", list[Record], **{"id[]": wanted})
            if several is not None:
                shown = {status.get("id"): status for status in several}
                found = {id: shown.get(id) for id in wanted if id in shown or not self._token}
                # The list leaves out whom the user mutes or blocks, but a status's own address
                # does not. A few at a time, to leave requests for the news.
                doubtful = [id for id in wanted if id not in found][:_LOOKED_UP_SINGLY]
                return found | {id: self._if_there(_status_path(id), Record) for id in doubtful}
            self._looks_up_several = False  # It came with Mastodon 4.3.
        return {ids[0]: self._if_there(_status_path(ids[0]), Record)}

    def _if_there(self, path: str, shape: type[_Shape], **params: Any) -> _Shape | None:
        try:
            return self._client.decode(self._get(path, params), shape)
        except RefusalError as refusal:
            if refusal.status in _GONE:
                return None
            raise

    def _get(self, path: str, params: Mapping[str, Any]) -> Response:
        try:
            is_paging = params.get("max_id") is not None
            return self._client.request("GET", path, params, token=self._token, is_paging=is_paging)
        except RefusalError as refusal:
            # 422 answers a token that is an application's, and no user's.
            if refusal.status not in (401, 403) and "authenticated" not in refusal.name:
                raise
            advice = "The token does not do" if self._token else "It wants a login"
            raise ServiceError(f"{refusal.cause} {advice}. {_HOW_TO_SIGN_IN}") from None


def _tag_path(tag: str) -> str:
    return f"api/v1/timelines/tag/{quote(tag, safe='')}"


def _status_path(id: str) -> str:
    return f"api/v1/statuses/{quote(id, safe='')}"
