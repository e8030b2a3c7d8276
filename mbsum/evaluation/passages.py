"""A summary or a reference as the measures see it: lines, with their dates and sources."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
import polars as pl

from mbsum.core.arrays import Ints
from mbsum.core.entries import Post, posts_at
from mbsum.core.posts import Posts

_DATED = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ]\d\d:\d\d[\d:.]*Z?)?(?::?\s+|:?$)(.*)")
_RULE = re.compile(r"-{3,}")


@dataclass(frozen=True)
class Passage:
    text: str
    day: date | None = None
    posts: tuple[str, ...] = ()
    """The ids of the posts that it quotes word for word."""

    @classmethod
    def of_posts(cls, posts: Posts, rows: Ints) -> list[Self]:
        chosen = posts.frame[rows].select("id", "text", pl.col("time").dt.date()).iter_rows()
        return [cls(text, day, (id_,)) for id_, text, day in chosen]


def parse_passages(text: str) -> list[Passage]:
    """A passage a line. In a timeline, each line starts with a date or stands under one."""
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    timeline, heading = [], None
    for line in lines:
        day, rest = _split_date(line)
        if day and not rest:
            heading = day
        elif not _RULE.fullmatch(line):
            timeline.append(Passage(rest, day or heading))
    # One post that happens to start with a date does not make a timeline.
    return timeline if is_dated(timeline) else list(map(Passage, lines))


def is_dated(passages: Sequence[Passage]) -> bool:
    return all(passage.day for passage in passages)


class PostFinder:
    """Recognises the lines that are posts, which gives them ids and dates."""

    def __init__(self, posts: Posts) -> None:
        self._posts = posts
        self._spellings = pl.Series(map(_spelling, posts["text"]), dtype=pl.String)

    def trace(self, passage: Passage) -> Passage:
        if not (rows := (self._spellings == _spelling(passage.text)).arg_true().to_list()):
            return passage
        first = self._posts["time"][rows[0]]
        day = passage.day or (first and first.date())
        return replace(passage, day=day, posts=tuple(self._posts["id"].gather(rows)))

    def entries(self, passages: Sequence[Passage]) -> list[Post] | None:
        """A traced line that is no post has an empty id. None if no line is a post."""

        def entry(passage: Passage) -> Post:
            if not passage.posts:
                return Post("", passage.text, None, None, None, None)
            row = self._posts["id"].index_of(passage.posts[0])
            return posts_at(self._posts, np.array([row]))[0]

        return list(map(entry, passages)) if any(each.posts for each in passages) else None


def _spelling(text: str) -> str:
    return " ".join(html.unescape(text).split())


def _split_date(line: str) -> tuple[date | None, str]:
    match = _DATED.fullmatch(line)
    try:
        return (date.fromisoformat(match[1]), match[2]) if match else (None, line)
    except ValueError:
        return None, line
