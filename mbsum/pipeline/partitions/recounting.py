"""From what was found in a sample to what holds for the whole stream.

The judge found each entry's supporting texts in the sample, and their copies are counted in every
partition. Episodes exist only in the sample, so their sizes are estimates.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from mbsum.core.arrays import Floats, Ints, sum_by
from mbsum.core.corpus import Corpus
from mbsum.core.entries import Entry, Post, Support, posts_at
from mbsum.core.episodes import Episode
from mbsum.core.numbering import group_sizes
from mbsum.core.posts import SCHEMA, Posts
from mbsum.core.text.tokenising import UNSPACED
from mbsum.core.time_axis import TimeAxis
from mbsum.pipeline.config import Config
from mbsum.pipeline.findings import Coverage, Findings, InputCounts, stories_among
from mbsum.pipeline.partitions.sampling import Sample
from mbsum.pipeline.partitions.stream import Accounts, Stream, in_order, posts_in
from mbsum.pipeline.volume import Volume
from mbsum.plugin.claims.support import supporting_texts


def recounted(
    found: Findings, sample: Sample, stream: Stream, published: Collection[str] = ()
) -> Findings:
    """The ``published`` entries keep any backing that only an earlier run's files showed."""
    census, posts, labels = stream.census, found.corpus.posts, found.episodes.labels
    chosen = _wordings(found)
    traces = [_Traced.nothing(entry) for entry in found.entries]
    handles: set[str] = set()
    for more, named in stream.each("Tracing the entries", _search, chosen, _shown_text(found)):
        traces = [so_far + own for so_far, own in zip(traces, more, strict=True)]
        handles.update(named)
    entries = tuple(
        _entry(entry, trace, entry.id in published)
        for entry, trace in zip(found.entries, traces, strict=True)
    )

    weights = sample.weights_in(posts)
    items = _estimated(found, weights)
    stories = stories_among(items, census.posts)
    told = sum(stories[label].size for label in stories.keys() & {e.episode for e in entries})
    left_out = sum(story.size for story in stories.values()) - told
    _, distinct = np.unique(found.corpus.text_of[found.rows], return_index=True)
    copies = sum(entries[place].copies for place in distinct)
    quoted = {id_ for entry in entries for id_ in (entry.first_report, *entry.related)}
    quoted.update(found.evidence.left_out.values())
    at_hand = found.evidence.posts | {trace.first.id: trace.first for trace in traces}
    evidence = replace(
        found.evidence,
        posts={id_: post for id_, post in at_hand.items() if id_ in quoted},
        accounts=census.accounts.count,
        start=min(census.span, default=None),
        end=max(census.span, default=None),
        undated=census.posts - int(census.by_minute["posts"].sum()),
        episode_accounts={
            label: accounts and items[label].accounts
            for label, accounts in found.evidence.episode_accounts.items()
        },
        volume=_volume(found, weights, stream),
    )
    note = (
        f"The entries were chosen among {len(labels):,} of the {census.posts:,} posts: an even "
        "sample, and more from every rise of a term. The sizes of episodes are estimates. "
        "To hold more posts in memory, raise --max-posts."
    )
    return replace(
        found,
        entries=entries,
        notes=(note, *found.notes),
        episodes=replace(found.episodes, items=items),
        input=InputCounts(
            posts=census.posts,
            sampled=len(labels),
            skipped=posts.skipped,
            fingerprint=f"{census.digest:016x}",
        ),
        coverage=Coverage(told, left_out, census.posts - told - left_out, copies),
        evidence=evidence,
        _analysis=replace(found.analysis, other_handles=tuple(sorted(handles))),
    )


@dataclass(frozen=True, eq=False)
class _Traced:
    """What some partitions hold of one entry's news."""

    copies: int
    posts: int
    accounts: Accounts
    first: Post

    @classmethod
    def nothing(cls, entry: Entry) -> Self:
        post = Post(**{name: getattr(entry, name) for name in Post.__annotations__})
        return cls(0, 0, Accounts(np.zeros(0, np.uint64)), post)

    def __add__(self, other: Self) -> Self:
        dated = [post for post in (self.first, other.first) if post.time]
        return type(self)(
            self.copies + other.copies,
            self.posts + other.posts,
            self.accounts + other.accounts,
            min(dated, key=lambda post: (post.time, post.id), default=self.first),
        )


def _wordings(found: Findings) -> pl.DataFrame:
    """For each ``entry``, its own post and then one for each text that supports it."""
    corpus = found.corpus
    rows = [
        [row, *corpus.leads[supporting_texts(corpus, int(corpus.text_of[row]))].tolist()]
        for row in found.rows.tolist()
    ]
    entries = pl.Series([entry for entry, own in enumerate(rows) for _ in own], dtype=pl.Int64)
    posts = corpus.posts.frame[np.array([row for own in rows for row in own], np.int64)]
    return posts.with_columns(luck=pl.lit(0.0), entry=entries)


def _shown_text(found: Findings) -> str:
    """With every recurring term, since any may come to name a spike of the chart."""
    posts = (*found.entries, *found.evidence.posts.values())
    often = found.corpus.terms.names.filter(found.corpus.term_uses > 1)
    terms = (term for episode in found.episodes.items for term in episode.terms)
    return " ".join([*(post.text for post in posts), *terms, *often]).lower()


def _search(
    partition: Path, _: Config, chosen: pl.DataFrame, shown: str
) -> tuple[list[_Traced], list[str]]:
    own = posts_in(partition)
    return _trace(own, chosen) if chosen.height else [], _handles_in(shown, own)


def _handles_in(shown: str, posts: pl.DataFrame) -> list[str]:
    """Pseudonyms must hide a handle that is written without its @, in the sample or not."""
    mentions = posts["text"].str.extract_all(r"[@＠]\w+").explode().str.slice(1)
    handles = pl.concat([posts["author"], posts["original_author"], mentions]).drop_nulls().unique()
    # A name is found by its first word, or in a script without spaces by its first character.
    word = rf"[{UNSPACED}]|[\w--{UNSPACED}]+"
    words = pl.Series([shown]).str.extract_all(word)
    return handles.filter(handles.str.to_lowercase().str.extract(word, 0).is_in(words)).to_list()


def _trace(own: pl.DataFrame, chosen: pl.DataFrame) -> list[_Traced]:
    frame = in_order([own, chosen.drop("entry")])
    corpus, ids = Corpus(Posts(frame.select(*SCHEMA))), frame["id"]
    is_own = ~ids.is_in(chosen["id"].filter(~chosen["id"].is_in(own["id"].implode())).implode())
    chosen = chosen.join(frame.select("id").with_row_index("row"), "id", maintain_order="left")
    found, text_of = [], corpus.text_of
    for wordings in chosen.partition_by("entry", maintain_order=True):
        texts = text_of[wordings["row"].to_numpy()]
        giving = np.flatnonzero(np.isin(text_of, texts))
        supporting = giving[is_own.to_numpy()[giving]]
        copies = int((text_of[supporting] == texts[0]).sum())
        accounts = Accounts.of(frame["author"].gather(supporting))
        found.append(
            _Traced(copies, len(supporting), accounts, *posts_at(corpus.posts, giving[:1]))
        )
    return found


def _entry(entry: Entry, trace: _Traced, is_published: bool) -> Entry:
    copies = max(trace.copies, entry.copies * is_published)
    if is_published and entry.support and entry.support.posts > trace.posts:
        return replace(entry, copies=copies)
    return replace(
        entry,
        copies=copies,
        support=Support(trace.posts, trace.accounts.count),
        first_report=trace.first.id if trace.first.time else None,
    )


def _estimated(found: Findings, weights: Floats) -> tuple[Episode, ...]:
    """No episode is smaller than what was seen of it."""
    items, labels = found.episodes.items, found.episodes.labels + 1
    seen = np.bincount(labels, minlength=len(items) + 1)
    unseen = np.maximum(sum_by(labels, weights, len(seen)) - seen, 0)
    sizes = seen + _apportioned(round(weights.sum()) - len(labels), unseen)
    # An account that was seen once stands for others. One that was seen again is only itself.
    is_seen_once = group_sizes(labels, found.corpus.accounts) == 1
    new_accounts = sum_by(labels, is_seen_once * 1, len(seen)) / np.maximum(seen, 1)
    more = (new_accounts * (sizes - seen)).astype(int)
    return tuple(
        replace(item, size=int(sizes[item.id + 1]), accounts=item.accounts + int(more[item.id + 1]))
        for item in items
    )


def _apportioned(total: int, shares: Floats) -> Ints:
    """Whole numbers that add up to the total."""
    reached = np.cumsum(shares) / max(shares.sum(), 1e-9)
    return np.diff(np.append(0, (total * reached).round())).astype(np.int64)


def _volume(found: Findings, weights: Floats, stream: Stream) -> Volume | None:
    """The total is exact. Each episode gets its share of a bar's sampled posts."""
    minutes, counts = stream.census.by_minute
    seconds, is_even = found.corpus.posts.seconds, weights > 0
    ends = [time.timestamp() for time in stream.census.span]
    axis = TimeAxis.fit(np.append(seconds[is_even], ends), found.config.zone)
    if axis is None or found.evidence.volume is None:
        return None
    reached = np.append(0, np.cumsum(counts.to_numpy()))
    total = np.diff(reached[minutes.dt.epoch("s").to_numpy().searchsorted(axis.edges)])
    scale = total / np.maximum(axis.heights(seconds[is_even]), 1)
    parts: dict[int, list[int]] = {}
    for label in found.evidence.volume.parts:
        own = seconds[is_even & (found.episodes.labels == label)]
        parts[label] = (axis.heights(own) * scale).astype(int).tolist()
    return Volume.counted(axis, total, parts).explained_by(found.corpus)
