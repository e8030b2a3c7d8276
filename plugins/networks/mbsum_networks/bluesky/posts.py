"""Bluesky's post views: their times, their authors' wishes, and the notice of a deletion."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from mbsum import FetchedPost
from mbsum_networks.times import moment_of

Record = dict[str, Any]

OPT_OUT = "hideFromAlgorithmicRecommendations"
_COLLECTION = "app.bsky.feed.post"
_PROFILE = "/app.bsky.actor.profile/self"
_QUOTE = "app.bsky.embed.record"
_WITHHOLDING_LABELS = {
    # A file or a summary is read without signing in, whoever fetched it.
    "!no-unauthenticated": "opted out",
    "!hide": "hidden by moderators",
    "!takedown": "hidden by moderators",
    "!suspend": "hidden by moderators",
}


def parse(view: Record) -> FetchedPost | None:
    try:
        record = view["record"]
        # The author's client sets createdAt to anything, so Bluesky sorts by the earlier.
        time = min(filter(None, map(moment_of, [record["createdAt"], view.get("indexedAt")])))
        if not view["uri"].startswith("at://"):
            return None
        return FetchedPost(
            _public_part(view),
            view["uri"],
            time,
            listed=time,
            withheld=_withheld(view),
            is_reply="reply" in record,
            replies=int(view.get("replyCount") or 0),
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        return None


def deletion(uri: str) -> Record:
    """As Jetstream would send it."""
    did, _, key = uri.removeprefix("at://").partition(f"/{_COLLECTION}/")
    commit = {"operation": "delete", "collection": _COLLECTION, "rkey": key}
    return {"did": did, "time_us": time.time_ns() // 1000, "kind": "commit", "commit": commit}


def deleted_by(event: Record) -> str | None:
    match event:
        case {"did": did, "commit": {"operation": "delete", "collection": kind, "rkey": key}}:
            return f"at://{did}/{kind}/{key}"
    return None


def _withheld(view: Record) -> str | None:
    author = view["author"]
    if author.get(OPT_OUT) or (author.get("viewer") or {}).get("blockedBy"):
        return "opted out"
    values = _in_force([*(view.get("labels") or ()), *(author.get("labels") or ())])
    return next(filter(None, map(_WITHHOLDING_LABELS.get, values)), None)


def _in_force(labels: list[Record]) -> Iterator[str]:
    """A later label replaces the same source's same value on the same subject."""
    latest = {(label.get("src"), label.get("uri", ""), label["val"]): label for label in labels}
    for (_, subject, value), label in latest.items():
        end = moment_of(label.get("exp"))
        is_over = label.get("neg") or (end and end <= datetime.now(UTC))
        # Of the labels on a profile, only the author's own wish reaches the posts.
        if not is_over and (value == "!no-unauthenticated" or not subject.endswith(_PROFILE)):
            yield value


def _public_part(value: Any) -> Any:
    """Without the signed-in user's likes and mutes, or a withheld post that is quoted."""
    if isinstance(value, list):
        return [_public_part(item) for item in value]
    if not isinstance(value, dict):
        return value
    is_quote = {"uri", "author", "value"} <= value.keys()
    # The stub of a blocked quote would tell whom the user blocks.
    if (is_quote and _withheld(value)) or value.get("$type") == f"{_QUOTE}#viewBlocked":
        return {"$type": f"{_QUOTE}#viewNotFound", "uri": value["uri"], "notFound": True}
    return {key: _public_part(part) for key, part in value.items() if key != "viewer"}
