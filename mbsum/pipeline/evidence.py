"""From the stages' results to `Findings`: the entries, what backs them and what was left out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from mbsum.core.arrays import Floats, Ints, dense_row
from mbsum.core.entries import Entry, Post, Support, posts_at
from mbsum.core.episodes import BACKGROUND, Episode
from mbsum.core.judge import Written
from mbsum.core.picks import Pick
from mbsum.core.text.wording import counted, ordinal
from mbsum.pipeline.analysis import Analysis
from mbsum.pipeline.config import Config
from mbsum.pipeline.findings import (
    Coverage,
    Evidence,
    Findings,
    InputCounts,
    current_versions,
    stories_among,
)
from mbsum.pipeline.overview import overview_of
from mbsum.pipeline.published import as_published
from mbsum.pipeline.subject import subject_of
from mbsum.pipeline.volume import Volume
from mbsum.plugin.claims.support import supporting_rows

_RELATED_POSTS = 3
_LEAST_RELATED, _RETELLING = 0.1, 0.8
_MOST_LEFT_OUT = 10


def findings_of(analysis: Analysis, config: Config) -> Findings:
    gatherer, corpus = _Gatherer(analysis), analysis.corpus
    entries = gatherer.entries(analysis.picks)
    counts = InputCounts(
        posts=len(corpus),
        texts=len(corpus.leads),
        skipped=corpus.posts.skipped,
        fingerprint=analysis.input_posts.fingerprint,
    )
    found = Findings(
        entries,
        replace(config, barred=config.barred | corpus.posts.barred),
        analysis.notes,
        analysis.episodes,
        counts,
        gatherer.coverage(),
        analysis.scores.details,
        gatherer.evidence(config, entries),
        current_versions(),
        analysis,
    )
    found = as_published(found, analysis.earlier) if analysis.earlier else found
    return replace(found, overview=overview_of(analysis, found.entries))


class _Gatherer:
    """Measures on the posts, labels and scores, so that it holds for any stages."""

    def __init__(self, analysis: Analysis) -> None:
        self._corpus, self._episodes = analysis.corpus, analysis.episodes
        self._labels, self._scores = analysis.episodes.labels, analysis.scores.values
        self._rows, self._edits = analysis.rows, analysis.edits
        self._stories = stories_among(analysis.episodes.items, len(analysis.corpus))
        labels = dict.fromkeys(self._labels[self._rows].tolist())
        self._told = [self._stories[label] for label in labels if label in self._stories]
        untold = (story for label, story in self._stories.items() if label not in labels)
        self._left_out = sorted(untold, key=lambda story: -story.salience)
        self._is_chosen = np.zeros(len(analysis.corpus.leads), bool)
        self._is_chosen[analysis.corpus.text_of[self._rows]] = True
        self._is_dropped = np.zeros(len(analysis.corpus.leads), bool)
        self._is_dropped[analysis.corpus.text_of[[*analysis.edits.drops]]] = True
        self._is_dropped &= ~self._is_chosen
        self._quoted: list[int] = []
        self._earlier = analysis.earlier

    def entries(self, picks: Sequence[Pick]) -> tuple[Entry, ...]:
        corpus, rows = self._corpus, self._rows
        places = {pick.row: (pick, place) for place, pick in enumerate(picks, 1)}
        among_rivals = dict(self._among_rivals())
        posts = dict(zip(rows.tolist(), posts_at(corpus.posts, rows), strict=True))
        known = self._known_headings(posts.values())
        headings = {row: known[post.id] for row, post in posts.items() if post.id in known}
        asked = [row for row in posts if row not in headings]
        headings |= zip(asked, corpus.answers.head(np.array(asked, np.int64)), strict=True)
        return tuple(
            self._entry(*places[row], post, headings[row], *among_rivals[row])
            for row, post in posts.items()
        )

    def _known_headings(self, posts: Iterable[Post]) -> dict[str, str | None]:
        """A costly judge is not asked again about the earlier summary's entries."""
        if not (self._earlier and self._earlier.has_same_judge and self._corpus.judge.is_costly):
            return {}
        texts = {post.id: post.text for post in posts}
        return {e.id: e.heading for e in self._earlier.entries if texts.get(e.id) == e.text}

    def _entry(
        self,
        pick: Pick,
        importance: int,
        post: Post,
        heading: str | None,
        related: Ints,
        standing: str,
    ) -> Entry:
        corpus, row, label = self._corpus, pick.row, int(self._labels[pick.row])
        supporting = supporting_rows(corpus, int(corpus.text_of[row]))
        supporting = self._undropped(supporting)
        later = pick.superseded_by if pick.is_sure else None
        return Entry(
            **vars(post),
            episode=None if label == BACKGROUND else label,
            copies=int(corpus.copies[corpus.text_of[row]]),
            score=round(float(self._scores[row]), 4),
            first_report=self._quote(supporting[:1])[0] if corpus.clock.size else None,
            related=self._quote(related),
            why=" ".join(filter(None, [pick.reason, standing])),
            importance=importance,
            heading=heading and str(heading),
            heading_by_model=isinstance(heading, Written),
            support=Support.of(corpus, supporting),
            superseded_by=None if later is None else corpus.posts["id"][later],
            pinned=row in self._edits.pins,
            new=bool(self._edits.earlier) and row not in self._edits.earlier,
        )

    def coverage(self) -> Coverage:
        told, left_out = (sum(each.size for each in part) for part in (self._told, self._left_out))
        chosen = self._corpus.copies[self._is_chosen]
        return Coverage(told, left_out, len(self._corpus) - told - left_out, int(chosen.sum()))

    def evidence(self, config: Config, entries: Sequence[Entry]) -> Evidence:
        """Call it after `entries`, whose quoted posts it holds."""
        posts, left_out = self._corpus.posts, self._left_out[:_MOST_LEFT_OUT]
        rows = {story.id: self._rows_of(story.id) for story in (*self._told, *left_out)}
        times, seconds = posts["time"].drop_nulls(), posts.seconds
        volume = Volume.of(seconds, {n: seconds[at] for n, at in rows.items()}, config.zone)
        offered = {story.id: self._undropped(rows[story.id]) for story in left_out}
        best_left_out = {label: self._best_post(at) for label, at in offered.items() if len(at)}
        return Evidence(
            posts={post.id: post for post in posts_at(posts, np.array(self._quoted, np.int64))},
            accounts=Support.of(self._corpus, np.arange(len(posts))).accounts,
            start=times[0] if len(times) else None,
            end=times[-1] if len(times) else None,
            undated=len(posts) - len(times),
            subject=subject_of(
                self._corpus, self._rows, " ".join(e.heading or "" for e in entries)
            ),
            episode_accounts={
                label: Support.of(self._corpus, at).accounts for label, at in rows.items()
            },
            left_out=best_left_out,
            volume=volume and volume.explained_by(self._corpus),
        )

    def _rows_of(self, label: int) -> Ints:
        return np.flatnonzero(self._labels == label)

    def _undropped(self, rows: Ints) -> Ints:
        return rows[~self._is_dropped[self._corpus.text_of[rows]]]

    def _among_rivals(self) -> Iterator[tuple[int, tuple[Ints, str]]]:
        """For each entry's row: its related posts and its standing, among its episode's texts."""
        corpus, labels = self._corpus, self._labels[self._rows]
        for label in set(labels.tolist()):
            rows, story = self._rows_of(label), self._stories.get(label)
            texts, firsts = np.unique(corpus.text_of[rows], return_index=True)
            vectors = corpus.tfidf[texts]
            for row in self._rows[labels == label].tolist():
                is_other = texts != corpus.text_of[row]
                rivals = rows[firsts[is_other]]
                cosines = (vectors @ dense_row(corpus.tfidf, corpus.text_of[row]))[is_other]
                yield row, (self._related(row, rivals, cosines), self._standing(row, story, rivals))

    def _quote(self, rows: Ints) -> tuple[str, ...]:
        self._quoted += rows.tolist()
        return tuple(map(self._corpus.posts["id"].item, rows.tolist()))

    def _best_post(self, rows: Ints) -> str:
        """The ranker's favourite, from the burst if there is one."""
        order = np.lexsort((-self._scores[rows], ~self._episodes.in_burst[rows]))
        return self._quote(rows[order[:1]])[0]

    def _related(self, row: int, rivals: Ints, cosines: Floats) -> Ints:
        """The nearest posts in wording, each from another account, and retellings last."""
        corpus, cosines = self._corpus, cosines.round(5)
        is_fit = (cosines >= _LEAST_RELATED) & (corpus.voices[rivals] != corpus.voices[row])
        is_fit &= ~(self._is_chosen | self._is_dropped)[corpus.text_of[rivals]]
        nearest = rivals[is_fit][np.lexsort((-cosines[is_fit], cosines[is_fit] > _RETELLING))]
        _, first_of_voice = np.unique(corpus.voices[nearest], return_index=True)
        return np.sort(nearest[np.sort(first_of_voice)[:_RELATED_POSTS]])

    def _standing(self, row: int, story: Episode | None, rivals: Ints) -> str:
        higher = int((self._scores[rivals] > self._scores[row]).sum())
        ties = ", with ties" if (self._scores[rivals] == self._scores[row]).any() else ""
        place = f"{ordinal(higher + 1)} of {counted(len(rivals) + 1, 'distinct text')}"
        elsewhere = "outside the episodes" if self._stories else "in the stream"
        return f"The ranker placed it {place} {'in its episode' if story else elsewhere}{ties}."
