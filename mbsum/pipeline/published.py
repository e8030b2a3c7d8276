"""What an update carries over from the summary that was published."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from mbsum.core.corpus import Corpus
from mbsum.core.digests import Digests
from mbsum.core.entries import Entry, Post
from mbsum.core.episodes import Episodes
from mbsum.core.picks import NO_EDITS
from mbsum.core.posts import BARE_ID, SCHEMA, Posts
from mbsum.core.scores import Scores
from mbsum.core.text.wording import counted
from mbsum.inputs.withdrawing import are_barred, words_of
from mbsum.pipeline.analysis import Analysis, Earlier
from mbsum.pipeline.findings import Coverage, Evidence, Findings, InputCounts

_UNKNOWN_POST = "unknown"
_WORD = re.compile(r"\w+")


def withdrawal_notes(count: int) -> tuple[str, ...]:
    return (f"Removed {counted(count, 'earlier post')}, since deleted or withdrawn.",) * bool(count)


def emptied(summary: Findings, nothing: Corpus) -> Findings:
    """When every post has been withdrawn."""
    episodes, notes = Episodes.without_posts(()), withdrawal_notes(len(summary.entries))
    return replace(
        summary,
        entries=(),
        overview=(),
        notes=notes,
        episodes=episodes,
        input=InputCounts(posts=0, texts=0, skipped={}, fingerprint=nothing.posts.fingerprint),
        coverage=Coverage(0, 0, 0, 0),
        ranking={},
        evidence=Evidence(),
        _analysis=Analysis(nothing, episodes, Scores(np.zeros(0)), (), NO_EDITS, notes),
    )


def with_shown(posts: Posts, earlier: Findings, barred: Digests) -> Posts:
    """With the posts that were shown, unless withdrawn, since their files may be gone."""
    known = frame_of(
        {post.id: post for post in (*earlier.evidence.posts.values(), *earlier.entries)}.values()
    )
    # An id that is barred but still at hand is another post's, in a file that numbers its rows.
    is_gone = are_barred(known, barred) & ~known["id"].is_in(posts["id"].implode()).to_numpy()
    words, frame = words_of(known.filter(is_gone)), posts.frame
    frame = frame.filter(~are_barred(frame, words)) if words else frame
    frame = _under_published_ids(frame, known.filter(~is_gone))
    return replace(posts, frame=frame, barred=posts.barred | words)


def frame_of(shown: Iterable[Post]) -> pl.DataFrame:
    rows = [
        {
            **{"id": post.id, "text": post.text, "time": post.time, "url": post.url},
            "author": post.reposted_by or post.author,
            "original_author": post.reposted_by and post.author,
            "repost_of": _UNKNOWN_POST if post.reposted_by and not post.author else None,
        }
        for post in shown
    ]
    return pl.DataFrame(rows, SCHEMA)


def _under_published_ids(frame: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Even where files number their rows alike."""
    if known.is_empty():
        return frame
    id_, saved = pl.col("id"), pl.col("id_saved")
    rows = frame.with_row_index("row").with_columns(stem=BARE_ID)
    pairs = rows.join(known.with_columns(stem=BARE_ID), on="stem", suffix="_saved")
    # The same time with other words is an edit.
    is_reworded = (pl.col("time") == pl.col("time_saved")) & pl.col("author").eq_missing(
        pl.col("author_saved")
    )
    is_same = pl.col("text") == pl.col("text_saved")
    pairs = pairs.filter(is_same | is_reworded).sort(is_same.not_(), id_ != saved, "row")
    pairs = pairs.unique("id_saved", keep="first", maintain_order=True).unique("row", keep="first")
    ids = frame.select(
        pl.when(id_.is_in(known["id"].implode())).then(id_ + "~new").otherwise(id_)
    ).to_series()
    frame = frame.with_columns(id=ids.scatter(pairs["row"], pairs["id_saved"]))
    absent = known.filter(~id_.is_in(pairs["id_saved"].implode()))
    return pl.concat([frame, absent], how="diagonal").sort("time", "id", nulls_last=True).rechunk()


def as_published(found: Findings, earlier: Earlier) -> Findings:
    """An entry keeps its wording, and the backing that only earlier posts showed."""
    analysis, corpus = found.analysis, found.corpus
    rows = corpus.posts["id"].is_in([*earlier.quoted]).arg_true().to_numpy()
    rows = rows[~np.isin(corpus.text_of[rows], corpus.text_of[[*analysis.edits.drops]])]
    texts = dict(corpus.posts.frame[rows].select("id", "text").iter_rows())
    quoted = {id_: post for id_, post in earlier.quoted.items() if texts.get(id_) == post.text}
    before = {entry.id: entry for entry in earlier.entries}
    entries = _ranked([_entry(entry, before.get(entry.id), quoted) for entry in found.entries])
    return with_quoted(replace(found, entries=entries), quoted)


def with_quoted(found: Findings, more: dict[str, Post]) -> Findings:
    """With just the posts that are quoted, from among its own and these."""
    wanted = {id_ for entry in found.entries for id_ in (entry.first_report, *entry.related)}
    wanted.update(found.evidence.left_out.values())
    posts = {id_: post for id_, post in (more | found.evidence.posts).items() if id_ in wanted}
    return replace(found, evidence=replace(found.evidence, posts=posts))


def _entry(entry: Entry, before: Entry | None, quoted: dict[str, Post]) -> Entry:
    if before is None or before.text != entry.text:
        return replace(entry, new=before is None)
    # Before 0.5, a heading could be cut from another post, which may since have been withdrawn.
    if before.heading and (before.heading_by_model or _words(before.heading) <= _words(entry.text)):
        entry = replace(entry, heading=before.heading, heading_by_model=before.heading_by_model)
    entry = replace(entry, new=False, score=before.score, why=before.why)
    entry = replace(entry, copies=max(entry.copies, before.copies))
    if before.support is None or _backing(entry) > _backing(before):
        return entry
    return replace(
        entry,
        support=before.support,
        first_report=before.first_report if before.first_report in quoted else entry.first_report,
        related=tuple(id_ for id_ in before.related if id_ in quoted),
    )


def _ranked(entries: Sequence[Entry]) -> tuple[Entry, ...]:
    """The earlier entries keep their order. A new one is placed by how many have more support."""
    order = sorted(entries, key=lambda entry: entry.importance or 0)
    ids = [entry.id for entry in order if not entry.new]
    for entry in sorted((e for e in order if e.new), key=lambda each: -_backing(each)):
        ahead = sum(e.id in ids and _backing(e) >= _backing(entry) for e in order)
        ids.insert(ahead, entry.id)
    return tuple(replace(entry, importance=ids.index(entry.id) + 1) for entry in entries)


def _backing(entry: Entry) -> int:
    return entry.support.posts if entry.support else 0


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
