"""Counting each entry's posts in the whole stream.

The judge found its supporting texts in the sample, and their copies are counted in every partition.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from mbsum.core.corpus import Corpus
from mbsum.core.entries import Entry, Post, Support, posts_at
from mbsum.core.posts import SCHEMA, Posts
from mbsum.core.text.tokenising import UNSPACED
from mbsum.pipeline.config import Config
from mbsum.pipeline.findings import Findings
from mbsum.pipeline.partitions.stream import Accounts, Stream, in_order, posts_in
from mbsum.pipeline.published import with_quoted
from mbsum.plugin.claims.support import supporting_texts


def traced(found: Findings, stream: Stream) -> Findings:
    traces = [_Traced.nothing(entry) for entry in found.entries]
    handles: set[str] = set()
    searching = stream.each("Tracing the entries", _search, _wordings(found), _shown_text(found))
    for more, named in searching:
        traces = [so_far + own for so_far, own in zip(traces, more, strict=True)]
        handles.update(named)
    entries = tuple(map(_entry, found.entries, traces))
    analysis = replace(found.analysis, other_handles=tuple(sorted(handles)))
    firsts = {trace.first.id: trace.first for trace in traces}
    return with_quoted(replace(found, entries=entries, _analysis=analysis), firsts)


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
    dropped = corpus.text_of[[*found.analysis.edits.drops]]
    texts = (supporting_texts(corpus, text) for text in corpus.text_of[found.rows].tolist())
    rows = [
        [row, *corpus.leads[np.setdiff1d(own, dropped)].tolist()]
        for row, own in zip(found.rows.tolist(), texts, strict=True)
    ]
    entries = pl.Series([entry for entry, own in enumerate(rows) for _ in own], dtype=pl.Int64)
    posts = corpus.posts.frame[np.array([row for own in rows for row in own], np.int64)]
    return posts.select(*SCHEMA).with_columns(entry=entries)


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
    frame = in_order([own.select(*SCHEMA), chosen.drop("entry")])
    corpus, ids = Corpus(Posts(frame)), frame["id"]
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


def _entry(entry: Entry, trace: _Traced) -> Entry:
    """It keeps any backing that only an earlier run's files showed."""
    entry = replace(entry, copies=max(trace.copies, entry.copies))
    if entry.support and entry.support.posts > trace.posts:
        return entry
    first_report = trace.first.id if trace.first.time else None
    return replace(
        entry, support=Support(trace.posts, trace.accounts.count), first_report=first_report
    )
