"""What stands behind a summary's entries, and what it leaves out.

All of it is measured on the posts, labels and scores, so it holds for any stages.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mbsum.data.arrays import Ints
from mbsum.data.episodes import BACKGROUND, Episode
from mbsum.data.summary import Entry, Summary, entries_for
from mbsum.render.wording import counted, ordinal

_RELATED_POSTS = 3
_LEAST_RELATED, _RETELLING = 0.1, 0.8
_LONGEST_LULL_BINS = 2


@dataclass(frozen=True)
class Crowd:
    posts: int
    accounts: int | None
    """Distinct authors, or None if the posts name none."""

    def __str__(self) -> str:
        by = f" from {counted(self.accounts, 'account')}" if self.accounts else ""
        return counted(self.posts, "post") + by


@dataclass(frozen=True)
class Backing:
    number: int
    entry: Entry
    episode: Episode | None
    """None for the background, and for an episode that is simply the whole stream."""
    in_episode: Crowd | None
    same_text: Crowd
    first_report: Entry | None
    related: tuple[Entry, ...]
    why: str


@dataclass(frozen=True)
class Coverage:
    """Numbers of posts. The first three add up to the stream."""

    in_episodes_told: int
    in_episodes_left_out: int
    in_background: int
    with_a_chosen_text: int


class Evidence:
    def __init__(self, summary: Summary) -> None:
        self._summary, self._corpus = summary, summary.corpus
        self._labels, self._scores = summary.episodes.labels, summary.scores.values
        self._rows = summary.rows
        self.episodes = [e for e in summary.episodes.items if e.size < len(self._corpus)]
        """Without one that is the whole stream, which tells nothing apart."""

    @cached_property
    def backings(self) -> list[Backing]:
        """One for each entry."""
        return [self._backing(place) for place in range(len(self._rows))]

    @cached_property
    def told(self) -> dict[int, list[int]]:
        """The numbers of the entries that each episode has, if it has any."""
        told: dict[int, list[int]] = {}
        for number, label in enumerate(self._labels[self._rows].tolist(), 1):
            if label != BACKGROUND and self.episodes:
                told.setdefault(label, []).append(number)
        return told

    @cached_property
    def left_out(self) -> list[Episode]:
        """The episodes without an entry, the most salient first."""
        untold = [episode for episode in self.episodes if episode.id not in self.told]
        return sorted(untold, key=lambda episode: -episode.salience)

    @cached_property
    def coverage(self) -> Coverage:
        told = sum(self.episodes[label].size for label in self.told)
        left_out = sum(episode.size for episode in self.left_out)
        chosen = self._corpus.copies[np.unique(self._corpus.text_of[self._rows])]
        return Coverage(told, left_out, len(self._corpus) - told - left_out, int(chosen.sum()))

    def rows_of(self, label: int) -> Ints:
        return np.flatnonzero(self._labels == label)

    def crowd(self, rows: Ints) -> Crowd:
        authors = self._corpus.posts["author"].gather(rows).drop_nulls()
        return Crowd(len(rows), authors.n_unique() or None)

    def best_post(self, episode: Episode) -> Entry:
        """The ranker's favourite, from the burst if there is one."""
        rows = self.rows_of(episode.id)
        order = np.lexsort((-self._scores[rows], ~self._summary.episodes.in_burst[rows]))
        return self._posts(rows[order[:1]])[0]

    def _backing(self, place: int) -> Backing:
        corpus, entry, row = self._corpus, self._summary.entries[place], self._rows[place]
        label = self._labels[row]
        episode = self.episodes[label] if label in self.told else None
        rows = self.rows_of(label)
        _, first_of_text = np.unique(corpus.text_of[rows], return_index=True)
        rivals = rows[first_of_text]
        rivals = rivals[corpus.text_of[rivals] != corpus.text_of[row]]
        return Backing(
            number=place + 1,
            entry=entry,
            episode=episode,
            in_episode=self.crowd(rows) if episode else None,
            same_text=self.crowd(np.flatnonzero(corpus.text_of == corpus.text_of[row])),
            first_report=self._first_report(episode, rows) if episode else None,
            related=self._posts(self._related(row, rivals)),
            why=self._why(place + 1, episode, rivals),
        )

    def _first_report(self, episode: Episode, rows: Ints) -> Entry | None:
        """The start of the unbroken run of posts that leads to the peak, so no stray post."""
        if episode.peak is None:
            return None
        corpus = self._corpus
        rising = rows[corpus.posts.seconds[rows] <= episode.peak.timestamp() + 1e-3]
        lulls = np.diff(corpus.clock.bins[rising]) > _LONGEST_LULL_BINS
        lulls &= ~self._summary.episodes.in_burst[rising[:-1]]
        run = rising[np.flatnonzero(lulls).max(initial=-1) + 1 :]
        subject = np.flatnonzero(corpus.terms.names.is_in(episode.terms[:1]).to_numpy())
        on_subject = corpus.presence[corpus.text_of[run]][:, subject].sum(axis=1) > 0
        candidates = [*(run[on_subject] if on_subject.any() else run)[:1]]
        candidates.append(self._rows[self.told[episode.id][0] - 1])
        return self._posts(np.array([min(candidates)]))[0]

    def _related(self, row: int, rivals: Ints) -> Ints:
        """The nearest posts in wording, each from another account, and retellings last."""
        corpus = self._corpus
        vector = corpus.tfidf[[corpus.text_of[row]]].toarray()[0]
        cosines = (corpus.tfidf[corpus.text_of[rivals]] @ vector).round(5)
        is_fit = (cosines >= _LEAST_RELATED) & (corpus.voices[rivals] != corpus.voices[row])
        is_fit &= ~np.isin(corpus.text_of[rivals], corpus.text_of[self._rows])
        nearest = rivals[is_fit][np.lexsort((-cosines[is_fit], cosines[is_fit] > _RETELLING))]
        _, first_of_voice = np.unique(corpus.voices[nearest], return_index=True)
        return np.sort(nearest[np.sort(first_of_voice)[:_RELATED_POSTS]])

    def _why(self, number: int, episode: Episode | None, rivals: Ints) -> str:
        row = self._rows[number - 1]
        higher = int((self._scores[rivals] > self._scores[row]).sum())
        ties = ", with ties" if (self._scores[rivals] == self._scores[row]).any() else ""
        standing = f"{ordinal(higher + 1)} of {counted(len(rivals) + 1, 'distinct text')}"
        if episode is None:
            where = "outside the episodes" if self.episodes else "in the stream"
            return f"The ranker placed it {standing} {where}{ties}."
        if moment := self._moment_told(number):
            reason = moment
        elif (first := self.told[episode.id][0]) != number:
            reason = f"It adds to entry {first}, from the same episode."
        else:
            place = ordinal(1 + int((self._summary.episodes.salience > episode.salience).sum()))
            measure = "how sharply its words surged" if episode.peak else "size"
            reason = f"Its episode is {place} of {len(self.episodes):,} by {measure}."
        timing = ", and it came during the burst" if self._summary.episodes.in_burst[row] else ""
        return f"{reason} The ranker placed this post {standing} in its episode{ties}{timing}."

    def _moment_told(self, number: int) -> str | None:
        """Where the moment says more than the episode: it is a further one, or another's."""
        episodes, row = self._summary.episodes, self._rows[number - 1]
        moments, salience = episodes.moments, episodes.moment_salience
        told = moments.of_text[self._corpus.text_of[self._rows]].tolist()
        moment = told[number - 1]
        if moment < 0 or (
            moments.episodes[moment] == self._labels[row] and moments.shares[moment] == 1
        ):
            return None
        if (first := told.index(moment) + 1) != number:
            return f"It adds to entry {first}, on the same surge of words."
        place, terms = ordinal(1 + int((salience > salience[moment]).sum())), moments.terms[moment]
        return (
            f"It is part of the stream's {place} strongest surge of words: {', '.join(terms[:3])}."
        )

    def _posts(self, rows: Ints) -> tuple[Entry, ...]:
        return entries_for(self._corpus, self._summary.episodes, self._summary.scores, rows)
