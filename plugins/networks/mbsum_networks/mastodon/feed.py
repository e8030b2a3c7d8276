"""Tags, an account's posts, search and threads on Mastodon."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import parse_qs, quote

from httpx2 import Response
from msgspec import Struct

from mbsum import Feed, FetchedPost, OptionError, ServiceError, option
from mbsum_networks import logins
from mbsum_networks.client import Client, RefusalError
from mbsum_networks.mastodon import statuses
from mbsum_networks.mastodon.queries import tag_timeline
from mbsum_networks.mastodon.statuses import Record

_Shape = TypeVar("_Shape")

_PAGE = 40
_LOOKED_UP_AT_ONCE = 20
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
        self._has_searched = False
        self._looks_up_several = True

    def pages(self, since: datetime | None, until: datetime | None) -> Iterator[list[Record]]:
        # No id is as late as a time to come.
        until = until if until and until < datetime.now(UTC) else None
        return self._search(until) if self._is_search else self._timeline(until)

    @cached_property
    def _listing(self) -> tuple[str, Mapping[str, Any]]:
        if self._tags:
            self._check_tags_are_open()
            return f"api/v1/timelines/tag/{quote(self._tags[0], safe='')}", self._tags[1]
        if not (
            account := self._if_there("api/v1/accounts/lookup", _Account, acct=self._query[1:])
        ):
            raise ServiceError(
                f"{self._client.host} knows no account {self._query}. "
                "Write it as @name@server, or give its own server as --server."
            )
        return f"api/v1/accounts/{quote(account.id, safe='')}/statuses", {"exclude_reblogs": True}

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

    def _timeline(self, until: datetime | None) -> Iterator[list[Record]]:
        path, params = self._listing
        max_id = None
        while True:
            response = self._get(path, {**params, "limit": _PAGE, "max_id": max_id})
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

    def _search(self, until: datetime | None) -> Iterator[list[Record]]:
        """Offsets end at some thousands, so they serve only to get through one crowded second."""
        # Without this, the user's own private posts and bookmarks are searched too.
        params = {"q": f"{self._query} in:public", "type": "statuses", "limit": _PAGE}
        max_id: int | str | None = None
        offset, last_ids = 0, list[Any]()
        while True:
            response = self._get("api/v2/search", {**params, "max_id": max_id, "offset": offset})
            page = self._client.decode(response, _Results).statuses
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
                found = {status.get("id"): status for status in several}
                return {id: found.get(id) for id in wanted}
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
            return self._client.request("GET", path, params, token=self._token)
        except RefusalError as refusal:
            # 422 answers a token that is an application's, and no user's.
            if refusal.status not in (401, 403) and "authenticated" not in refusal.name:
                raise
            advice = "The token does not do" if self._token else "It wants a login"
            raise ServiceError(f"{refusal.cause} {advice}. {_HOW_TO_SIGN_IN}") from None


def _status_path(id: str) -> str:
    return f"api/v1/statuses/{quote(id, safe='')}"
