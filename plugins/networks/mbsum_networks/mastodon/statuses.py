"""Mastodon's statuses: their times, their authors' wishes, and the notice of a deletion."""

from datetime import UTC, datetime, timedelta
from typing import Any

from mbsum import FetchedPost
from mbsum_networks.times import moment_of

Record = dict[str, Any]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SEQUENCE_BITS = 16
_CLOCK_ERROR = timedelta(days=1)
_OF_THE_SIGNED_IN_USER = {
    *("bookmarked", "favourited", "filtered", "muted", "pinned", "reblogged"),
    *("current_user", "own_votes", "voted"),
}
# Any other state is that of an accepted quote whose author the user mutes or blocks.
_PUBLIC_QUOTE_STATES = ("accepted", "deleted", "pending", "rejected", "revoked", "unauthorized")


def parse(status: Record) -> FetchedPost | None:
    try:
        if not (time := moment_of(status["created_at"])) or not isinstance(status["id"], str):
            return None
        return FetchedPost(
            _public_part(status),
            status["id"],
            time,
            listed=time_in_id(status) or time,
            withheld=_withheld(status),
            version=str(status.get("edited_at") or ""),
            is_reply=bool(status.get("in_reply_to_id")),
            replies=int(status.get("replies_count") or 0),
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        return None


def time_in_id(status: Record) -> datetime | None:
    """When it reached the server, if that numbers statuses as stock Mastodon does."""
    try:
        arrived = _EPOCH + timedelta(milliseconds=int(status["id"]) >> _SEQUENCE_BITS)
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    written = moment_of(status.get("created_at"))
    is_likely = written and max(written - arrived, arrived - datetime.now(UTC)) < _CLOCK_ERROR
    return arrived if is_likely else None


def id_after(moment: datetime) -> int:
    """The first id of the next whole second, since search drops the fraction from an id's time."""
    return max((moment - _EPOCH) // timedelta(seconds=1) + 1, 1) * 1000 << _SEQUENCE_BITS


def deletion(id: str) -> Record:
    """As the streaming API would send it."""
    return {"stream": ["public"], "event": "delete", "payload": id}


def deleted_by(event: Record) -> str | None:
    match event:
        case {"event": "delete", "payload": str(id)}:
            return id
    return None


def _withheld(status: Record) -> str | None:
    account = status["account"]
    if status.get("visibility") == "unlisted":
        return "unlisted"
    if status.get("visibility") != "public" or status.get("local_only"):
        return "private"
    if account.get("suspended") or account.get("limited"):
        return "hidden by moderators"
    # Stricter than the reader of files: Mastodon asks any tool that searches to obey `indexable`.
    if account.get("indexable") is False or account.get("noindex"):
        return "opted out"
    return _withheld(status["reblog"]) if status.get("reblog") else None


def _public_part(value: Any) -> Any:
    """Without the signed-in user's likes, votes, filters and blocks, or a quoted withheld post."""
    if not isinstance(value, dict):
        return value
    is_quote = "quoted_status" in value or "quoted_status_id" in value
    if is_quote and value.get("state", "accepted") not in _PUBLIC_QUOTE_STATES:
        value = {**value, "state": "accepted"}
    if (quoted := value.get("quoted_status")) and _withheld(quoted):
        return {"state": value.get("state"), "quoted_status_id": quoted["id"]}
    # Other servers put the quoted status itself under "quote".
    if (quoted := value.get("quote")) and "account" in quoted and _withheld(quoted):
        value = {**value, "quote": None}
    kept = value.keys() - _OF_THE_SIGNED_IN_USER
    return {key: _public_part(part) for key, part in value.items() if key in kept}
