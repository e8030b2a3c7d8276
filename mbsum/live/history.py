"""What a watch remembers of its stream: counts of all posts, and a bounded sample of them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Self

import numpy as np
import polars as pl

from mbsum.core.arrays import Floats, Ints
from mbsum.core.corpus import Corpus
from mbsum.core.entries import Support
from mbsum.core.posts import SCHEMA
from mbsum.core.time_axis import TimeAxis
from mbsum.pipeline.findings import Coverage, Findings
from mbsum.pipeline.volume import Volume

ACCOUNTS = {"account": pl.String(), "original_account": pl.String()}
"""Beside the columns of `Posts`: whose withdrawal takes a post along."""
_WHOLE, _OLDEST = 1500, 150_000
"""The latest posts are all kept. One that n posts have followed has a chance of `_WHOLE` in n."""
_BY_THE_MINUTE, _BY_THE_HOUR = timedelta(days=7), timedelta(days=400)
_FITTED_POSTS = 20_000
_VOLUME = pl.Schema({"time": SCHEMA["time"], "posts": pl.Int64()})


@dataclass(frozen=True, eq=False)
class History:
    sample: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema={**SCHEMA, **ACCOUNTS})
    )
    volume: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_VOLUME))
    """The number of posts by their time, rounded more as it recedes."""

    @property
    def size(self) -> int:
        return int(self.volume["posts"].sum())

    def with_posts(self, new: pl.DataFrame, edited: pl.DataFrame) -> Self:
        staying = self.sample.join(edited, on=["id", "time"], how="anti")
        edited = edited.join(self.sample, on=["id", "time"], how="semi")
        sample = pl.concat([staying, edited, new]).sort("time", "id", nulls_last=True)
        return replace(self, sample=sample.rechunk())._counting(new["time"], 1)

    def without(self, is_gone: pl.Expr) -> Self:
        """A post that has left the sample still counts."""
        gone = self.sample.filter(is_gone)["time"]
        return replace(self, sample=self.sample.remove(is_gone))._counting(gone, -1)

    def thinned(self, spared: Sequence[str]) -> Self:
        """Each post's luck comes from its id, so a restart changes nothing."""
        if self.size <= _WHOLE:
            return self
        times, volume = self.sample["time"], self.volume.drop_nulls()
        later = np.append(volume["posts"].cum_sum(reverse=True).to_numpy(), 0)
        by_time = later[volume["time"].search_sorted(times.drop_nulls(), "right").to_numpy()]
        ages = np.arange(len(times), dtype=float)[::-1]
        ages[: len(by_time)] = np.maximum(by_time, np.arange(len(by_time))[::-1])
        luck = np.array([zlib.crc32(id_.encode()) for id_ in self.sample["id"]]) / 2**32
        is_kept = pl.Series((luck * ages < _WHOLE) & (ages < _OLDEST))
        return replace(self, sample=self.sample.filter(is_kept | self.sample["id"].is_in(spared)))

    def counted(self, found: Findings, sample: Corpus) -> Findings:
        """With the counts of the whole stream. Texts and coverage are scaled up from the sample."""
        volume = self.volume.drop_nulls()
        texts = round(len(sample.leads) * self.size / len(sample))
        counts, evidence = replace(found.input, posts=self.size, texts=texts), found.evidence
        accounts = Support.of(sample, np.arange(len(sample))).accounts
        ratio = self.size / max(found.input.posts, 1)
        told, left_out = (
            int(ratio * part)
            for part in (found.coverage.in_episodes_told, found.coverage.in_episodes_left_out)
        )
        chosen = sum(entry.copies for entry in found.entries)
        coverage = Coverage(told, left_out, self.size - told - left_out, chosen)
        last = self.sample["time"].drop_nulls().tail(1)
        evidence = replace(
            evidence,
            accounts=accounts if len(sample) >= self.size else None,
            start=next(iter(volume["time"]), None),
            end=next(iter(last), None),
            undated=self.size - int(volume["posts"].sum()),
            volume=self._chart(found, sample),
        )
        return replace(found, input=counts, coverage=coverage, evidence=evidence)

    def _chart(self, found: Findings, sample: Corpus) -> Volume | None:
        """The total is exact. Each episode has the share of it that it had of the sample."""
        volume = self.volume.drop_nulls()
        seconds, counts = volume["time"].dt.epoch("s").to_numpy(), volume["posts"].to_numpy()
        repeats = np.ceil(counts * min(_FITTED_POSTS / max(self.size, 1), 1)).astype(np.int64)
        if (axis := TimeAxis.fit(np.repeat(seconds * 1.0, repeats), found.config.zone)) is None:
            return None

        def heights(weights: Floats) -> Ints:
            return np.histogram(seconds, axis.edges, weights=weights)[0].round().astype(np.int64)

        parts = {}
        if old := found.evidence.volume:
            bars = np.searchsorted(old.axis.edges[1:-1], seconds, "right")
            for number, part in old.parts.items():
                parts[number] = heights(counts * (part / np.maximum(old.total, 1))[bars]).tolist()
        return Volume.counted(axis, heights(counts), parts).explained_by(sample)

    def _counting(self, times: pl.Series, each: int) -> Self:
        if times.is_empty():
            return self
        time = pl.col("time")
        added = times.to_frame("time").with_columns(posts=pl.lit(each, pl.Int64))
        every = pl.concat([self.volume, added])
        age = time.dt.truncate("1d").max() - time.dt.truncate("1d")
        rounded = (
            pl.when(age > _BY_THE_HOUR)
            .then(time.dt.truncate("1d"))
            .when(age > _BY_THE_MINUTE)
            .then(time.dt.truncate("1h"))
            .otherwise(time.dt.truncate("1m"))
        )
        volume = every.with_columns(rounded).group_by("time").sum().filter(pl.col("posts") > 0)
        return replace(self, volume=volume.select(*_VOLUME).sort("time", nulls_last=True))
