"""Posts as a summary quotes them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

import numpy as np
import polars as pl

from mbsum.core import tweet_ids
from mbsum.core.arrays import Ints
from mbsum.core.corpus import Corpus
from mbsum.core.posts import Posts
from mbsum.core.text.wording import counted


@dataclass(frozen=True)
class Post:
    """One post, word for word."""

    id: str
    text: str
    time: datetime | None
    author: str | None
    """Whose words these are. For a repost, that is not who posted it."""
    reposted_by: str | None
    url: str | None


@dataclass(frozen=True)
class Support:
    posts: int
    accounts: int | None
    """Distinct authors, or None if the posts name none."""

    @classmethod
    def of(cls, corpus: Corpus, rows: Ints) -> Self:
        is_named = corpus.posts["author"].is_not_null().to_numpy()
        has_posted = np.zeros(len(corpus), bool)
        has_posted[corpus.accounts[rows[is_named[rows]]]] = True
        return cls(len(rows), int(np.count_nonzero(has_posted)) or None)

    def __str__(self) -> str:
        by = f" from {counted(self.accounts, 'account')}" if self.accounts else ""
        return counted(self.posts, "post") + by


@dataclass(frozen=True)
class Entry(Post):
    """A chosen post. A summary saved by an earlier release lacks the fields with a default."""

    episode: int | None
    """An index into the summary's episodes, or None for the background."""
    copies: int
    """How many posts have this text, reposts and this one included."""
    score: float
    first_report: str | None
    """The id of the first post to give this news."""
    related: tuple[str, ...]
    why: str
    heading: str | None = None
    importance: int | None = None
    """Its place among the entries: 1 is the most important."""
    support: Support | None = None
    """The posts and accounts that give this news."""
    superseded_by: str | None = None
    """The id of the entry that corrects or updates it."""
    pinned: bool = False
    new: bool = False
    """Whether it was added to an earlier summary."""
    heading_by_model: bool = False
    """Whether a language model wrote the heading, which is otherwise cut from the post."""


@dataclass(frozen=True)
class Sentence:
    """Of an overview, which a language model wrote."""

    text: str
    entries: tuple[str, ...]
    """The ids of those that it cites."""


def posts_at(posts: Posts, rows: Ints) -> list[Post]:
    chosen = posts.frame[rows].with_columns(is_tweet=tweet_ids.agrees(pl.col("id"), pl.col("time")))
    return [
        Post(
            id=post["id"],
            text=post["text"],
            time=post["time"],
            author=post["original_author"] or (None if post["repost_of"] else post["author"]),
            reposted_by=post["author"] if post["original_author"] or post["repost_of"] else None,
            url=_url(post),
        )
        for post in chosen.iter_rows(named=True)
    ]


def _url(post: dict[str, Any]) -> str | None:
    """The post's own web address, or else a tweet's, which its id gives."""
    if (post["url"] or "").lower().startswith(("https://", "http://")):
        return str(post["url"])
    return f"https://x.com/i/status/{post['id']}" if post["is_tweet"] else None
