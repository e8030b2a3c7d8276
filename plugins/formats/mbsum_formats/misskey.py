"""Misskey and its forks: notes from the API, and from an account's export."""

from typing import Any

from mbsum.formats import Envelope, RecordFormat, always, reads


@reads("cw", "text")
def _text_with_its_warning(warning: Any, text: Any) -> Any:
    return f"{warning}\n\n{text}" if warning and text else text


@reads("user.username", "user.host")
def _account_with_its_server(name: Any, server: Any) -> Any:
    return f"{name}@{server}" if name and server else name


@reads("text", "renote")
def _renote_without_words(text: Any, renote: Any) -> Any:
    """With words of its own, it is a quote."""
    return None if text else renote


@reads("text", "renoteId")
def _renote_with_words(text: Any, renote: Any) -> Any:
    return renote if text else None


@reads("visibility", "localOnly")
def _is_private(visibility: Any, is_local: Any) -> bool:
    return visibility not in ("public", "home") or bool(is_local)


NOTE = RecordFormat(
    "Misskey",
    "fileIds & createdAt & visibility",
    {
        "id": "id",
        "text": _text_with_its_warning,
        "is_plain": always,
        "time": "createdAt",
        "author": _account_with_its_server,
        "account": "userId",
        "url": "url | uri",
        "reposts": "renoteCount",
        "likes": "reactionCount",
        "replies": "repliesCount",
        "reply_to": "replyId",
        "quote_of": _renote_with_words,
    },
    skip={"deleted": "deletedAt", "private": _is_private, "unlisted": "visibility=home"},
    repost=_renote_without_words,
)


class Misskey:
    shapes = (
        NOTE,
        Envelope("", "type=channel & body.type=note", lambda f: [f["body"].get("body")]),
    )
