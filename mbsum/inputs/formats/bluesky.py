"""Bluesky: post views, feeds and threads of the API, and the events of Jetstream."""

from collections.abc import Iterator
from typing import Any

from mbsum.inputs.formats.mapping import (
    Envelope,
    Record,
    RecordFormat,
    always,
    getter,
    items,
    notice,
)

_POSTS = "app.bsky.feed.post"


def _text_with_whole_links(post: Record) -> Any:
    """Clients shorten a link in the text. Its facet has the target, and its place in bytes."""
    text = getter("record.text")(post)
    links = [
        (span["byteStart"], span["byteEnd"], feature["uri"])
        for facet in items(post, "record.facets")
        for feature in items(facet, "features")
        if isinstance(span := facet.get("index"), dict)
        and all(isinstance(span.get(end), int) for end in ("byteStart", "byteEnd"))
        and isinstance(feature.get("uri"), str)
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


def _page_of_uri(post: Record) -> str:
    account, _, key = str(post["uri"]).removeprefix("at://").partition(f"/{_POSTS}/")
    return f"https://bsky.app/profile/{account}/post/{key}"


POST = RecordFormat(
    "Bluesky API",
    "uri & record.createdAt",
    {
        "id": "uri",
        "text": _text_with_whole_links,
        "is_plain": always,
        "time": "record.createdAt",
        "author": "author.handle | author.did",
        "url": _page_of_uri,
        "lang": "record.langs.0",
        "reposts": "repostCount",
        "likes": "likeCount",
        "replies": "replyCount",
        "reply_to": "record.reply.parent.uri",
        "quote_of": "record.embed.record.uri | record.embed.record.record.uri",
        "version_of": "uri",
        "version": "rev | indexedAt",
    },
)


def _thread(item: Record) -> Iterator[Any]:
    """A thread is all posts. A feed's ``reply`` and ``reason`` only say why a post is shown."""
    yield item["post"]
    if isinstance(item.get("parent"), dict):
        yield item["parent"]
    yield from items(item, "replies")


def _commit(event: Record) -> Iterator[Record]:
    """The newer stream has a commit's fields directly in its payload."""
    event = event["payload"] if isinstance(event.get("payload"), dict) else event
    commit = event["commit"] if isinstance(event.get("commit"), dict) else event
    if commit.get("collection") == _POSTS:
        uri = f"at://{event.get('did')}/{_POSTS}/{commit.get('rkey')}"
        yield {**commit, "uri": uri, "author": {"did": event.get("did")}}
    elif commit.get("collection") == "app.bsky.feed.repost" and "record" in commit:
        yield {"bare_repost": True}


SHAPES = (
    POST,
    Envelope("", "post.uri & post.record", _thread),
    Envelope("", "thread.post", lambda page: [page["thread"]]),
    notice("uri & notFound | blocked"),
    notice("uri & operation=delete", "deletion notice", deletes="uri"),
    notice("bare_repost", "repost without text"),
    Envelope("Bluesky Jetstream", "time_us | payload.did & kind | payload", _commit),
)
