"""Bluesky: post views, feeds and threads of the API, and the events of Jetstream."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from mbsum.formats import (
    ACCOUNT,
    HIDING_LABELS,
    RESTORED,
    Derived,
    Envelope,
    Record,
    RecordFormat,
    always,
    items,
    notice,
    objects_in,
    reads,
    value_at,
)

_POSTS, _PROFILE = "app.bsky.feed.post", "app.bsky.actor.profile"
_VISIBILITY = "app.bsky.actor.contentVisibilityDeclaration"


@reads("record.text", "record.facets")
def _text_with_whole_links(text: Any, facets: Any) -> Any:
    """Clients shorten a link in the text. Its facet has the target, and its place in bytes."""
    if not facets:
        return text
    links = [
        (start, end, feature["uri"])
        for facet in objects_in(facets)
        for feature in items(facet, "features")
        if isinstance(feature.get("uri"), str)
        and isinstance(start := value_at(facet, "index.byteStart | index.byte_start"), int)
        and isinstance(end := value_at(facet, "index.byteEnd | index.byte_end"), int)
    ]
    if not links or not isinstance(text, str):
        return text
    encoded = text.encode(errors="replace")
    for start, end, target in sorted(links, reverse=True):
        shown = encoded[start:end].decode(errors="replace").removesuffix("...").removesuffix("…")
        # Words that merely carry a link are the author's, and stay.
        if "." in shown and shown in target:
            encoded = encoded[:start] + target.encode(errors="replace") + encoded[end:]
    return encoded.decode(errors="replace")


@reads("uri")
def _page_of_uri(uri: Any) -> str:
    account, _, key = str(uri).removeprefix("at://").partition(f"/{_POSTS}/")
    return f"https://bsky.app/profile/{account}/post/{key}"


@reads("author.handle | handle")
def _handle(handle: Any) -> Any:
    """Every account whose handle cannot be verified is given the same one."""
    return None if handle == "handle.invalid" else handle


@reads("uri")
def _account(uri: Any) -> str:
    return str(uri).removeprefix("at://").partition("/")[0]


def _has_expired(label: Record) -> bool:
    try:
        return datetime.fromisoformat(label["exp"]) < datetime.now(UTC)
    except (KeyError, TypeError, ValueError):
        return False


def _verdict(labels: list[Record]) -> str | None:
    """A later label with ``neg`` takes back the one before it."""
    standing = {(str(label.get("src")), str(label.get("val"))): label for label in labels}
    values = (
        value
        for (_, value), label in standing.items()
        if not label.get("neg") and not _has_expired(label)
    )
    return next(filter(None, map(HIDING_LABELS.get, values)), None)


def _is_labelled(reason: str) -> Derived:
    @reads("labels", "record.labels.values")
    def applies(given: Any, own: Any) -> bool:
        return bool(given or own) and _verdict(objects_in(given) + objects_in(own)) == reason

    return applies


@reads("author.labels")
def _account_verdict(labels: Any) -> str | None:
    return _verdict(objects_in(labels)) if labels else None


@reads("indexedAt | indexed_at", "rev")
def _version(seen: Any, revision: Any) -> str:
    """Within one second, a commit is later than a view, and commits have their revision."""
    return f"{str(seen or '')[:19]} {revision or ''}"


def _either_case(paths: str) -> str:
    """Python's clients save the same records with names such as ``created_at``."""
    return f"{paths} | {re.sub('[A-Z]', lambda capital: f'_{capital[0].lower()}', paths)}"


POST = RecordFormat(
    "Bluesky API",
    f"uri & {_either_case('record.createdAt')}",
    {
        "id": "uri",
        "text": _text_with_whole_links,
        "is_plain": always,
        "time": _either_case("record.createdAt"),
        "seen": _either_case("indexedAt"),
        "author": _handle,
        "account": _account,
        "url": _page_of_uri,
        "lang": "record.langs.0",
        "reposts": _either_case("repostCount"),
        "likes": _either_case("likeCount"),
        "replies": _either_case("replyCount"),
        "reply_to": "record.reply.parent.uri",
        "quote_of": "record.embed.record.uri | record.embed.record.record.uri",
        "version_of": "uri",
        "version": _version,
    },
    skip={reason: _is_labelled(reason) for reason in ("withheld", "opted out")},
    closes=_account_verdict,
)


def _thread(top: Record) -> Iterator[Any]:
    """A thread is all posts. A feed's ``reply`` and ``reason`` only say why a post is shown."""
    waiting = [top]
    while waiting:
        item = waiting.pop()
        yield item.get("post", item)
        waiting += items(item, "replies")[::-1]
        if isinstance(item.get("parent"), dict):
            waiting.append(item["parent"])


def _time_of(event: Record) -> Any:
    try:
        moment = datetime.fromtimestamp(event["time_us"] / 1e6, UTC)
    except (KeyError, TypeError, ValueError, OverflowError, OSError):
        return event.get("time")
    return moment.isoformat()


def _event(event: Record) -> Iterator[Record]:
    """The newer stream has an event's fields directly in its payload."""
    event = event["payload"] if isinstance(event.get("payload"), dict) else event
    commit = event["commit"] if isinstance(event.get("commit"), dict) else event
    did, collection = event.get("did"), commit.get("collection")
    if collection == _POSTS:
        uri = f"at://{did}/{_POSTS}/{commit.get('rkey')}"
        yield {**commit, "uri": uri, "indexedAt": _time_of(event)}
    elif collection == "app.bsky.feed.repost" and "record" in commit:
        yield {"bare_repost": True}
    elif collection == _PROFILE:
        if verdict := _verdict(items(commit, "record.labels.values")):
            yield {"ruled_account": did, "verdict": verdict}
    elif collection == _VISIBILITY:
        is_out = value_at(commit, "record.hideFromAlgorithmicRecommendations")
        verdict = "opted out" if is_out else RESTORED
        yield {
            "ruled_account": did,
            "verdict": verdict,
            "matter": collection,
            "at": _time_of(event),
        }
    elif (is_active := value_at(event, "account.active | active")) is not None:
        is_deleted = value_at(event, "account.status | status") in ("deleted", "deactivated")
        verdict = RESTORED if is_active else "deleted" if is_deleted else "withheld"
        yield {"ruled_account": did, "verdict": verdict, "matter": "hosting", "at": _time_of(event)}
    elif handle := value_at(event, "identity.handle | handle"):
        yield {"known_account": did, "handle": handle}


def _label(label: Record) -> Iterator[Record]:
    """From a labelling service. One on a list or a feed says nothing of its owner's posts."""
    account, collection, *_ = *str(label["uri"]).removeprefix("at://").split("/"), _PROFILE
    subjects = {_POSTS: {"ruled_post": label["uri"]}, _PROFILE: {"ruled_account": account}}
    if (verdict := HIDING_LABELS.get(str(label["val"]))) and collection in subjects:
        yield {
            **subjects[collection],
            "verdict": RESTORED if label.get("neg") or _has_expired(label) else verdict,
            "matter": f"{label['src']} {label['val']}",
            "at": label.get("cts"),
        }


class Bluesky:
    shapes = (
        POST,
        Envelope("", "post.uri & post.record", _thread),
        Envelope("", "thread.post", lambda page: [page["thread"]]),
        Envelope("", "thread.0.value", lambda page: items(page, "thread")),
        Envelope(
            "", "uri & depth & value", lambda item: filter(None, [value_at(item, "value.post")])
        ),
        notice("uri & notFound | not_found", deletes="uri"),
        notice("uri & blocked"),
        notice("uri & operation=delete", "deletion notice", deletes="uri"),
        notice("bare_repost", "repost without text"),
        notice("known_account", ACCOUNT, account="known_account", author=_handle),
        Envelope("", "src & uri & val", _label),
        Envelope("Bluesky export", "in_repository", _event),
        Envelope(
            "Bluesky Jetstream", "time_us | payload.did | payload.$type & kind | payload", _event
        ),
    )
