"""What a detector returns."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from mbsum.core.arrays import Bools, Floats, Ints, read_only
from mbsum.core.corpus import Corpus
from mbsum.core.moments import Moments

BACKGROUND = -1
"""The label of posts that belong to no episode."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Episode:
    id: int
    """Its label. Episodes are numbered from 0 in the order of their peaks."""
    onset: datetime | None
    peak: datetime | None
    end: datetime | None
    size: int
    """Posts, reposts included."""
    accounts: int
    salience: float
    """How far its words rose above their usual rate. Comparable within one stream only."""
    terms: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Episodes:
    labels: Ints
    """For each post, an index into ``items``, or `BACKGROUND`."""
    items: tuple[Episode, ...]
    in_burst: Bools
    """For each post, whether it falls in its episode's main burst, or in a strong moment."""
    moments: Moments
    notes: tuple[str, ...] = ()
    """What the user should know about this result, such as that it comes from a sample."""

    def __len__(self) -> int:
        return len(self.items)

    @property
    def salience(self) -> Floats:
        return np.array([episode.salience for episode in self.items], np.float64)

    @property
    def moment_salience(self) -> Floats:
        return self.moments.salience

    @classmethod
    def without_posts(cls, items: tuple[Episode, ...]) -> Self:
        """As a saved summary has them."""
        none = np.zeros(0, np.int64)
        return cls(none, items, none > 0, Moments(none, none * 1.0, none, none * 1.0, ()))

    @classmethod
    def from_labels(cls, corpus: Corpus, labels: ArrayLike, notes: tuple[str, ...] = ()) -> Self:
        """Describe the episodes that a whole number per post defines; negative is background."""
        given = np.asarray(labels)
        if given.shape != (len(corpus),) or given.dtype.kind not in "iu":
            raise ValueError(
                f"expected a whole number for each of {len(corpus)} posts, "
                f"got {given.dtype} values of shape {given.shape}"
            )
        used = np.unique(given[given >= 0])
        dense = np.where(given >= 0, np.searchsorted(used, given), BACKGROUND)
        found = corpus.describer.describe(corpus, dense)
        table = _tabulate(corpus, dense, found.in_burst)
        names = corpus.terms.names
        items = tuple(
            Episode(
                number,
                _time(row["onset"]),
                _time(row["peak"]),
                _time(row["end"]),
                row["size"],
                row["accounts"],
                round(float(found.salience[row["label"]]), 2),
                tuple(names[int(term)] for term in found.terms[row["label"]]),
            )
            for number, row in enumerate(table.iter_rows(named=True))
        )
        renumbered = np.append(np.argsort(table["label"].to_numpy()), BACKGROUND)
        moments = replace(found.moments, episodes=read_only(renumbered[found.moments.episodes]))
        return cls(read_only(renumbered[dense]), items, read_only(found.in_burst), moments, notes)


def _tabulate(corpus: Corpus, labels: Ints, in_burst: Bools) -> pl.DataFrame:
    """A row per episode, in the order of their peaks."""
    posts = pl.DataFrame(
        {
            "label": labels,
            "seconds": pl.Series(corpus.posts.seconds, nan_to_null=True),
            "bin": corpus.clock.bins,
            "account": corpus.accounts,
            "in_burst": in_burst,
        }
    ).with_row_index()
    seconds = pl.col("seconds")
    peaks = (
        posts.filter("in_burst")
        .group_by("label", "bin")
        .agg(pl.len(), peak=seconds.quantile(0.5, "lower"))
        .sort("len", "bin", descending=[True, False])
        .unique("label", keep="first")
    )
    # Quantiles, so that a stray post does not stretch an episode.
    spans = (
        posts.filter(pl.col("label") >= 0)
        .group_by("label")
        .agg(
            onset=seconds.quantile(0.05, "lower"),
            end=seconds.quantile(0.95, "higher"),
            size=pl.len(),
            accounts=pl.col("account").n_unique(),
            first=pl.col("index").min(),
        )
    )
    return (
        spans.join(peaks, on="label", how="left")
        .with_columns(
            onset=pl.min_horizontal("onset", "peak"), end=pl.max_horizontal("end", "peak")
        )
        .sort("peak", "first", nulls_last=True)
    )


def _time(seconds: float | None) -> datetime | None:
    return None if seconds is None else _EPOCH + timedelta(seconds=seconds)
