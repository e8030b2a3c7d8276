"""Telegram: the desktop program's export, and messages as Telethon saves them."""

from collections.abc import Iterator
from typing import Any

from mbsum.inputs.formats.mapping import Envelope, RecordFormat, always, notice
from mbsum.inputs.formats.paths import Derived, Record, items, reads


def joined(text: Any) -> Any:
    """Rich text is a list of plain strings and of objects with a style and a text."""
    if not isinstance(text, list):
        return text
    parts = (part.get("text") if _is_standing(part) else part for part in text)
    return "".join(part for part in parts if isinstance(part, str))


def _is_standing(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") != "strikethrough"


@reads("text")
def _text(text: Any) -> Any:
    return joined(text)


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
        "original_author": "forwarded_from",
        "reply_to": _in_chat("in_chat.id", "reply_to_message_id"),
        "version_of": _in_chat("in_chat.id", "id"),
        "version": "edited_unixtime",
    },
    skip={"private": "in_chat.is_private", "not a post": "type=service"},
)


def _messages(chat: Record) -> Iterator[Record]:
    about = {"id": chat.get("id"), "is_private": not str(chat["type"]).startswith("public_")}
    return ({**message, "in_chat": about} for message in items(chat, "messages"))


_CHAT_TYPES = (
    "saved_messages replies personal_chat bot_chat verification_codes private_group"
    " private_supergroup public_supergroup private_channel public_channel"
)
_CHANNEL = "peer_id.channel_id | to_id.channel_id"
TELETHON = RecordFormat(
    "Telethon",
    "_=Message & date",
    {
        "id": _in_chat(_CHANNEL, "id"),
        "text": "message",
        "is_plain": always,
        "time": "date",
        "author": "post_author",
        "account": "from_id.user_id",
        "original_author": "fwd_from.from_name",
        "reposts": "forwards",
        "replies": "replies.replies",
        "reply_to": _in_chat(_CHANNEL, "reply_to.reply_to_msg_id"),
        "version_of": _in_chat(_CHANNEL, "id"),
        "version": "edit_date",
    },
    skip={"private": "peer_id.user_id | peer_id.chat_id | to_id.user_id | to_id.chat_id"},
)

SHAPES = (
    EXPORTED,
    Envelope("", "messages & " + " | ".join(f"type={t}" for t in _CHAT_TYPES.split()), _messages),
    Envelope(
        "",
        "chats.list | left_chats.list",
        lambda export: items(export, "chats.list") + items(export, "left_chats.list"),
    ),
    TELETHON,
    notice("_=MessageService | _=MessageEmpty"),
)
