"""The posts of one stream, in columns."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from mbsum.core.arrays import Floats, read_only
from mbsum.core.digests import Digests

COUNTS = ("followers", "reposts", "likes", "replies")
LINKS = ("repost_of", "reply_to", "quote_of")
SCHEMA = pl.Schema(
    {
        "id": pl.String(),
        "text": pl.String(),
        "time": pl.Datetime("us", "UTC"),
        "author": pl.String(),
        "original_author": pl.String(),
        "url": pl.String(),
        "lang": pl.String(),
        **dict.fromkeys(COUNTS, pl.Int64()),
        **dict.fromkeys(LINKS, pl.String()),
    }
)
ACCOUNTS = {"account": pl.String(), "original_account": pl.String()}
"""Beside a post's own columns: the ids of the accounts whose withdrawal takes it along."""
BARE_ID = pl.col("id").str.replace(r"~\d+$", "")
"""Without the suffix that tells apart different posts with one id."""


def with_blanks(frame: pl.DataFrame, schema: Mapping[str, pl.DataType]) -> pl.DataFrame:
    """With any missing column all null. Those of one type share their memory."""
    missing = {name: dtype for name, dtype in schema.items() if name not in frame.columns}
    blanks = {t: pl.repeat(None, frame.height, dtype=t, eager=True) for t in set(missing.values())}
    return frame.hstack([blanks[dtype].alias(name) for name, dtype in missing.items()])


@dataclass(frozen=True, eq=False)
class Posts:
    """Posts in time order, undated ones last. Build them with `mbsum.read`.

    Ids are unique strings. Whatever is unknown is null, so a missing count is not a zero.
    ``original_author`` is set on reposts and names whose words they are.
    """

    frame: pl.DataFrame
    skipped: Mapping[str, int] = field(default_factory=dict)
    """How many records were left out, by reason."""
    notes: tuple[str, ...] = ()
    withdrawn: pl.Series = field(default_factory=lambda: pl.Series("id", [], pl.String))
    """The ids that their authors or the service withdrew, even if only a notice names them."""
    unmatched: pl.DataFrame | None = None
    """The posts that only a query left out. One of them may correct a post that it kept."""
    barred: Digests = field(default_factory=Digests)
    """The withdrawn ids, and the opening words by which a repost without a link is known."""

    def __len__(self) -> int:
        return self.frame.height

    def __getitem__(self, column: str) -> pl.Series:
        return self.frame[column]

    def numbers(self, column: str) -> Floats:
        """A count column as floats, NaN where it is unknown."""
        return read_only(self.frame[column].cast(pl.Float64).to_numpy())

    @cached_property
    def weights(self) -> Floats:
        """How many of the stream's posts each stands for: 1, unless these are a sample.

        A post that was brought into a sample only to be read stands for none.
        """
        given = self.frame.get_column("weight", default=None)
        return read_only(np.ones(len(self)) if given is None else given.fill_null(0).to_numpy())

    @cached_property
    def seconds(self) -> Floats:
        """Unix time, NaN where it is unknown."""
        return read_only((self.frame["time"].dt.epoch("us") / 1e6).to_numpy())

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the ids and texts, the same whatever files they came from."""
        digest = hashlib.sha256()
        for part in self.frame.select("id", "text").iter_slices(10_000):
            digest.update(
                part.select(pl.format("{}\0{}\0", "id", "text").str.join().cast(pl.Binary)).item()
            )
        return digest.hexdigest()[:16]
