"""VK: the posts and comments of its API."""

from typing import Any

from mbsum.formats import Derived, RecordFormat, always, reads


def _on_wall(number: str) -> Derived:
    """Each wall numbers its posts and comments from 1."""

    @reads("owner_id", number)
    def wall_and_number(wall: Any, number: Any) -> str | None:
        return None if number is None else f"{wall}_{number}"

    return wall_and_number


@reads("owner_id", "id", "post_id")
def _page_on_wall(wall: Any, number: Any, post: Any) -> str:
    return f"https://vk.com/wall{wall}_" + (f"{post}?reply={number}" if post else f"{number}")


POST = RecordFormat(
    "VK",
    "from_id & owner_id & date & id",
    {
        "id": _on_wall("id"),
        "text": "text",
        "is_plain": always,
        "time": "date",
        "author": "from_id",
        "url": _page_on_wall,
        "reposts": "reposts.count",
        "likes": "likes.count",
        "replies": "comments.count | thread.count",
        "reply_to": _on_wall("reply_to_comment | post_id"),
    },
    skip={
        "deleted": "is_deleted=True | deleted=True",
        "private": "friends_only=1 | donut.is_donut=True",
        "promoted": "marked_as_ads",
    },
)


class Vk:
    shapes = (POST,)
