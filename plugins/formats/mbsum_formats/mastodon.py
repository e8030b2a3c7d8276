"""Mastodon: statuses of the API and its streams, and the account export."""

import json
import re
from typing import Any

from mbsum.formats import Derived, Envelope, Record, RecordFormat, always, notice, reads, text_of

_ACTOR = re.compile(r"https?://([^/]+)/(?:users/|@)([^/]+)")
_EVERYONE = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


def _content(warning: str, body: str) -> Derived:
    @reads(warning, body)
    def content_with_its_warning(warning: Any, body: Any) -> str:
        text = text_of(str(body or ""))
        return f"{warning}\n\n{text}" if warning and text else str(warning or text)

    return content_with_its_warning


@reads("account.acct", "account.url")
def _account_with_its_server(handle: Any, page: Any) -> str | None:
    """A server leaves its own name out of its own accounts'."""
    if not handle:
        return None
    home = "@" not in str(handle) and _ACTOR.match(str(page))
    return f"{handle}@{home[1]}" if home else str(handle)


@reads("account.suspended", "account.noindex", "account.indexable")
def _account_verdict(suspended: Any, noindex: Any, indexable: Any) -> str | None:
    """``indexable`` is off until a person turns it on, so ``noindex`` counts if it is given."""
    if suspended:
        return "withheld"
    is_out = indexable is False if noindex is None else noindex
    return "opted out" if is_out else None


@reads("visibility", "local_only")
def _has_limited_audience(visibility: Any, is_local: Any) -> bool:
    """Other servers have audiences of their own, such as lists and mutuals."""
    return visibility not in (None, "public", "unlisted") or bool(is_local)


STATUS = RecordFormat(
    "Mastodon API",
    "account.acct & created_at",
    {
        "id": "id",
        "text": _content("spoiler_text", "content"),
        "is_plain": always,
        "time": "created_at",
        "author": _account_with_its_server,
        "account": _account_with_its_server,
        "url": "reblog.url | url | uri",
        "lang": "language | reblog.language",
        "followers": "account.followers_count",
        "reposts": "reblogs_count",
        "likes": "favourites_count",
        "replies": "replies_count",
        "reply_to": "in_reply_to_id",
        "quote_of": "quote.quoted_status.id | quote.quoted_status_id",
        # Each server has an id of its own for one post.
        "version_of": "uri",
        "version": "edited_at",
    },
    skip={
        "private": _has_limited_audience,
        "unlisted": "visibility=unlisted",
    },
    repost="reblog",
    closes=_account_verdict,
)


@reads("object.url", "actor")
def _actor(page: Any, address: Any) -> Any:
    actor = _ACTOR.match(str(page)) or _ACTOR.match(str(address))
    return f"{actor[2]}@{actor[1]}" if actor else address


@reads("object.contentMap")
def _key_of_content_map(versions: Any) -> Any:
    return next(iter(versions), None) if isinstance(versions, dict) else None


@reads("object.to | to", "object.cc | cc")
def _is_private(*fields: Any) -> bool:
    """There is no flag: a post is public or unlisted if it is addressed to everyone."""
    audience = [one for field in fields for one in (field if isinstance(field, list) else [field])]
    return not any(address in _EVERYONE for address in audience)


EXPORT = RecordFormat(
    "Mastodon export",
    "actor & object & type",
    {
        "id": "object.id",
        "text": _content("object.summary", "object.content"),
        "is_plain": always,
        "time": "object.published",
        "author": _actor,
        "url": "object.url | object.id",
        "lang": _key_of_content_map,
        "reposts": "object.shares.totalItems",
        "likes": "object.likes.totalItems",
        "reply_to": "object.inReplyTo",
        "quote_of": "object.quote | object.quoteUri | object.quoteUrl | object._misskey_quote",
        "version_of": "object.id",
        "version": "object.updated",
    },
    skip={"repost without text": "type=Announce", "private": _is_private},
)


def _payload(event: Record) -> list[Any]:
    """A stream sends each status as JSON inside JSON."""
    try:
        return [json.loads(event["payload"])]
    except TypeError:
        return [event["payload"]]
    except (ValueError, RecursionError):
        return [None]


class Mastodon:
    shapes = (
        STATUS,
        notice("type=Delete & actor & object", "deletion notice", deletes="object.id | object"),
        EXPORT,
        Envelope("", "event=update | event=status.update & payload", _payload),
        notice("event=delete & payload", "deletion notice", deletes="payload"),
        notice("event & stream"),
    )
