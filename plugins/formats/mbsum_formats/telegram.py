"""Telegram: the desktop program's export, and messages as Telethon saves them."""

from collections.abc import Iterator
from typing import Any

from mbsum.formats import (
    Derived,
    Envelope,
    Record,
    RecordFormat,
    always,
    items,
    joined,
    notice,
    reads,
    value_at,
)


@reads("text | message", "rich_message.blocks")
def _text(text: Any, blocks: Any) -> Any:
    """A long post has its words only in blocks."""
    return joined(text) or _words_in(blocks, "\n\n")


def _words_in(part: Any, between: str = "") -> str:
    if isinstance(part, list):
        return between.join(filter(None, map(_words_in, part)))
    if not isinstance(part, dict) or part.get("_") == "TextStrike":
        return part if isinstance(part, str) else ""
    spans, lines = value_at(part, "text | texts"), value_at(part, "blocks | items")
    return _words_in(spans) or _words_in(lines, "\n")


def _in_chat(chat: str, message: str) -> Derived:
    """Each chat numbers its messages from 1."""

    @reads(chat, message)
    def chat_and_number(chat: Any, number: Any) -> str | None:
        return None if number is None else f"{chat}/{number}"

    return chat_and_number


EXPORTED = RecordFormat(
    "Telegram export",
    "in_chat",
    {
        "id": _in_chat("in_chat.id", "id"),
        "text": _text,
        "is_plain": always,
        "time": "date_unixtime | date",
        "author": "from | from_id",
        "original_author": "forwarded_from | forwarded_from_id",
        "reply_to": _in_chat("replied_chat | in_chat.id", "reply_to_message_id"),
        "version_of": _in_chat("in_chat.id", "id"),
        "version": "edited_unixtime",
    },
    skip={"private": "in_chat.is_private", "not a post": "type=service"},
)


def _messages(chat: Record) -> Iterator[Record]:
    about = {"id": chat.get("id"), "is_private": not str(chat["type"]).startswith("public_")}
    for message in items(chat, "messages"):
        other = str(message.get("reply_to_peer_id", "")).removeprefix("channel")
        yield {**message, "in_chat": about, "replied_chat": other}


_CHAT_TYPES = (
    "saved_messages replies personal_chat bot_chat verification_codes private_group"
    " private_supergroup public_supergroup private_channel public_channel"
)
_CHANNEL = "peer_id.channel_id | to_id.channel_id"


@reads("fwd_from")
def _forwarded_from(header: Any) -> Any:
    """Even with no name, the words are not the forwarder's."""
    origins = "from_name | post_author | from_id.channel_id | from_id.user_id"
    return (value_at(header, origins) or "unknown") if isinstance(header, dict) else None


TELETHON = RecordFormat(
    "Telethon",
    "_=Message & date",
    {
        "id": _in_chat(_CHANNEL, "id"),
        "text": _text,
        "is_plain": always,
        "time": "date",
        "author": "post_author",
        "account": "from_id.user_id",
        "original_author": _forwarded_from,
        "reposts": "forwards",
        "replies": "replies.replies",
        "reply_to": _in_chat(
            f"reply_to.reply_to_peer_id.channel_id | {_CHANNEL}", "reply_to.reply_to_msg_id"
        ),
        "version_of": _in_chat(_CHANNEL, "id"),
        "version": "edit_date",
    },
    skip={"private": "peer_id.user_id | peer_id.chat_id | to_id.user_id | to_id.chat_id"},
)


class Telegram:
    shapes = (
        EXPORTED,
        Envelope(
            "", "messages & " + " | ".join(f"type={t}" for t in _CHAT_TYPES.split()), _messages
        ),
        Envelope(
            "",
            "chats.list | left_chats.list",
            lambda export: items(export, "chats.list") + items(export, "left_chats.list"),
        ),
        TELETHON,
        notice("_=MessageService | _=MessageEmpty"),
    )
