"""The result of a run."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl

from mbsum.config import Config
from mbsum.data.arrays import Ints
from mbsum.data.corpus import Corpus
from mbsum.data.episodes import BACKGROUND, Episodes
from mbsum.data.scores import Scores
from mbsum.files import write_whole
from mbsum.readers.values import tweet_ids
from mbsum.render import FORMATS


@dataclass(frozen=True)
class Entry:
    """One chosen post, word for word."""

    id: str
    text: str
    time: datetime | None
    author: str | None
    """Whose words these are. For a repost, that is not who posted it."""
    reposted_by: str | None
    url: str | None
    episode: int | None
    """An index into the summary's episodes, or None for the background."""
    copies: int
    """How many posts have this text, reposts and this one included."""
    score: float


class Result(ABC):
    """What one summary and a summary per group have in common."""

    config: Config

    @property
    def zone(self) -> ZoneInfo:
        """The time zone in which to show times to people. The times themselves are in UTC."""
        return ZoneInfo(self.config.timezone or "UTC")

    @abstractmethod
    def to_polars(self) -> pl.DataFrame: ...

    def to_pandas(self) -> Any:
        """`to_polars` as a pandas frame. Its types allow gaps, so no count becomes a float."""
        return self.to_polars().to_pandas(use_pyarrow_extension_array=True)

    @abstractmethod
    def render(self, format: str = "text") -> str: ...

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write it in the format that the extension names, unless one is given."""
        write_whole({Path(path): self.render(FORMATS.choose(Path(path), format))})

    def __str__(self) -> str:
        return self.render()


@dataclass(frozen=True, eq=False)
class Summary(Result):
    entries: tuple[Entry, ...]
    """In time order."""
    config: Config
    """With every default filled in: ``mbsum.run(posts, config=summary.config)`` repeats the run.

    It names only the posts that were given as paths. How a `Corpus` or `Posts` was read and
    filtered beforehand is not in it, nor is anything that `pseudonymised` hides.
    """
    notes: tuple[str, ...]
    corpus: Corpus = field(repr=False)
    episodes: Episodes = field(repr=False)
    scores: Scores = field(repr=False)

    @property
    def rows(self) -> Ints:
        """Where the entries are in ``corpus.posts``."""
        ids = pl.Series([entry.id for entry in self.entries], dtype=pl.String)
        return self.corpus.posts["id"].is_in(ids.implode()).arg_true().to_numpy()

    def assignments(self) -> pl.DataFrame:
        """Every post's ``id`` and ``episode``, in the order of ``corpus.posts``."""
        episode = pl.Series(self.episodes.labels).cast(pl.String).replace("-1", "background")
        return pl.DataFrame({"id": self.corpus.posts["id"], "episode": episode})

    def pseudonymised(self) -> "Summary":
        """The same choice of posts without handles, mentions, links and ids, in any format."""
        from mbsum.render.pseudonyms import pseudonymised

        return pseudonymised(self)

    def to_polars(self) -> pl.DataFrame:
        """A row for each entry, with the columns of the CSV format."""
        from mbsum.render.data import as_frame

        return as_frame(self)

    def render(self, format: str = "text") -> str:
        return FORMATS.render(self, format)

    def _repr_html_(self) -> str:
        from mbsum.render.page import as_fragment

        return as_fragment(self)


def entries_for(
    corpus: Corpus, episodes: Episodes, scores: Scores, rows: Ints
) -> tuple[Entry, ...]:
    chosen = corpus.posts.frame[rows].with_columns(
        is_tweet=tweet_ids.agrees(pl.col("id"), pl.col("time"))
    )
    return tuple(
        Entry(
            id=post["id"],
            text=post["text"],
            time=post["time"],
            author=post["original_author"] or (None if post["repost_of"] else post["author"]),
            reposted_by=post["author"] if post["original_author"] or post["repost_of"] else None,
            url=_url(post),
            episode=None if episodes.labels[row] == BACKGROUND else int(episodes.labels[row]),
            copies=int(corpus.copies[corpus.text_of[row]]),
            score=round(float(scores.values[row]), 4),
        )
        for row, post in zip(rows, chosen.iter_rows(named=True), strict=True)
    )


def _url(post: dict[str, Any]) -> str | None:
    """The post's own web address, or else a tweet's, which its id gives."""
    if (post["url"] or "").lower().startswith(("https://", "http://")):
        return str(post["url"])
    return f"https://x.com/i/status/{post['id']}" if post["is_tweet"] else None
