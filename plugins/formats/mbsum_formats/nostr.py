"""Nostr: text notes and requests to delete them. Signatures are not checked.

An id is written PUBKEY/EVENT, so that a request can delete only its own author's notes (NIP-09).
"""

from collections.abc import Iterator
from typing import Any

from mbsum.formats import Envelope, Record, RecordFormat, always, notice, reads

_EVENT = "pubkey & created_at"


def _referenced(tags: Any) -> list[list[Any]]:
    """The tags that name other events."""
    listed = tags if isinstance(tags, list) else []
    return [tag for tag in listed if isinstance(tag, list) and len(tag) > 1 and tag[0] == "e"]


@reads("pubkey", "id")
def _pubkey_and_id(author: Any, event: Any) -> str:
    return f"{author}/{event}"


@reads("tags")
def _marked_tag(tags: Any) -> str | None:
    """A tag is e, the event, a relay, a marker and the event's author (NIP-10)."""
    marked = {str(tag[3]): f"{tag[4]}/{tag[1]}" for tag in _referenced(tags) if len(tag) > 4}
    return marked.get("reply") or marked.get("root")


def _deletions(request: Record) -> Iterator[Record]:
    return (
        {"deletes": f"{request['pubkey']}/{tag[1]}"} for tag in _referenced(request.get("tags"))
    )


NOTE = RecordFormat(
    "Nostr",
    f"{_EVENT} & kind=1 | kind=1111",
    {
        "id": _pubkey_and_id,
        "text": "content",
        "is_plain": always,
        "time": "created_at",
        "author": "pubkey",
        "reply_to": _marked_tag,
    },
)


class Nostr:
    shapes = (
        NOTE,
        Envelope("", f"{_EVENT} & kind=5", _deletions),
        # Any other kind may be an encrypted message.
        notice(f"{_EVENT} & kind"),
    )
