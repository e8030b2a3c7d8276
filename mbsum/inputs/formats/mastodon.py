"""Mastodon: statuses of the API and its streams, and the account export."""

import json
import re
from functools import lru_cache
from typing import Any

from mbsum.inputs.formats.mapping import (
    Envelope,
    Getter,
    Record,
    RecordFormat,
    always,
    getter,
    notice,
)
from mbsum.inputs.values.markup import text_of

_ACTOR = re.compile(r"https?://([^/]+)/(?:users/|@)([^/]+)")
_EVERYONE = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


def _content(warning: str, body: str) -> Getter:
    def content_with_its_warning(status: Record) -> str:
        parts = getter(warning)(status), text_of(str(getter(body)(status) or ""))
        return "\n\n".join(str(part) for part in parts if part)

    return content_with_its_warning


def _account_with_its_server(status: Record) -> Any:
    """A server leaves its own name out of its own accounts'."""
    account = status.get("account")
    if not isinstance(account, dict) or not account.get("acct"):
        return None
    return _with_server(str(account["acct"]), str(account.get("url")))


@lru_cache(4096)
def _with_server(handle: str, page: str) -> str:
    home = _ACTOR.match(page)
    return f"{handle}@{home[1]}" if home and "@" not in handle else handle


def _account_verdict(status: Record) -> str | None:
    """``indexable`` is off until a person turns it on, so ``noindex`` counts if it is given."""
    account = status.get("account")
    if not isinstance(account, dict):
        return None
    if account.get("suspended"):
        return "withheld"
    noindex = account.get("noindex")
    is_out = account.get("indexable") is False if noindex is None else noindex
    return "opted out" if is_out else None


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
        "private": "visibility=private | visibility=direct | visibility=local | local_only",
        "unlisted": "visibility=unlisted",
    },
    repost="reblog",
    closes=_account_verdict,
)


def _actor(activity: Record) -> Any:
    actor = _ACTOR.match(str(getter("object.url")(activity))) or _ACTOR.match(
        str(activity["actor"])
    )
    return f"{actor[2]}@{actor[1]}" if actor else activity["actor"]


def _key_of_content_map(activity: Record) -> Any:
    versions = getter("object.contentMap")(activity)
    return next(iter(versions), None) if isinstance(versions, dict) else None


def _is_private(activity: Record) -> bool:
    """There is no flag: a post is public or unlisted if it is addressed to everyone."""
    fields = (getter(f"object.{name} | {name}")(activity) for name in ("to", "cc"))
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


SHAPES = (
    STATUS,
    notice("type=Delete & actor & object", "deletion notice", deletes="object.id | object"),
    EXPORT,
    Envelope("", "event=update | event=status.update & payload", _payload),
    notice("event=delete & payload", "deletion notice", deletes="payload"),
    notice("event & stream"),
)
