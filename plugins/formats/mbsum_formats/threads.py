"""Threads: the posts of its web client, alone or as Zeeschuimer captures them."""

from typing import Any

from mbsum.formats import Envelope, RecordFormat, always, reads


@reads("user.username", "code")
def _page_of_code(author: Any, code: Any) -> str | None:
    return f"https://www.threads.com/@{author}/post/{code}" if author and code else None


POST = RecordFormat(
    "Threads",
    "taken_at & text_post_app_info",
    {
        "id": "pk | id",
        "text": "caption.text",
        "is_plain": always,
        "time": "taken_at",
        "author": "user.username",
        "account": "user.pk | user.id",
        "url": _page_of_code,
        "reposts": "text_post_app_info.repost_count",
        "likes": "like_count",
        "replies": "text_post_app_info.direct_reply_count",
        "quote_of": "text_post_app_info.share_info.quoted_post.pk",
    },
    skip={"private": "user.text_post_app_is_private=True | user.is_private=True"},
    repost="text_post_app_info.share_info.reposted_post",
)


class Threads:
    shapes = (
        POST,
        Envelope(
            "Zeeschuimer",
            "source_platform=threads.net | source_platform=threads.com & data",
            lambda capture: [capture["data"]],
        ),
    )
