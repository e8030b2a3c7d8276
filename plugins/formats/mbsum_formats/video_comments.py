"""yt-dlp's info files, in which the posts are the comments and not the video's description."""

from collections.abc import Iterator

from mbsum.formats import Envelope, Record, items


def _comments(video: Record) -> Iterator[Record]:
    is_public = video.get("availability") in (None, "public")
    for comment in items(video, "comments"):
        parent = comment.get("parent")
        yield {
            **comment,
            "reply_to": None if parent == "root" else parent,
            "private": not is_public,
        }


class VideoComments:
    shapes = (Envelope("", "comments.0.text & extractor | formats | _type=video", _comments),)
