"""From tables to episodes.

Sampled tables are pure but narrow: one event is split by language, by headline and by phase.
Tables that share their leading terms and their time are joined, the most alike first.
"""

import numpy as np

from mbsum import BACKGROUND, Floats, Ints, membership
from mbsum_timeline_sumy.crp.observations import Texts

_MOST_TERMS = 4000
_SHARPNESS = 1.5
_TIME_POWER = 0.25
_COINCIDENCE, _COINCIDENCE_POWER = 50.0, 4


class _Profiles:
    """What sets each table apart, and when it is active."""

    def __init__(self, texts: Texts, tables: Ints) -> None:
        members = membership(tables, tables.max() + 1)
        uses = texts.presence.sum(axis=0)
        terms = np.argsort(-uses, kind="stable")[: min(_MOST_TERMS, np.count_nonzero(uses))]
        self._uses, self._usual = uses[terms], uses[terms] / len(tables)
        self._counts = (members @ texts.presence)[:, terms].toarray()
        self._sizes = members.sum(axis=1)
        self._histograms = texts.histograms(members)
        self._volume = np.maximum(texts.histograms(membership(tables * 0, 1))[0], 1e-12)
        self._what, self._owned = np.zeros((2, *self._counts.shape), np.float32)
        self._when, self._held = np.zeros((2, *self._histograms.shape), np.float32)
        self._update(np.arange(len(self._sizes)))

    def likeness(self, rows: Ints) -> Floats:
        """Of these tables to every table, from 0 to 1.

        It is a cosine of leading terms, in which a term counts by the share of its uses that the
        pair holds: two tables are not one event for sharing a word that the whole stream uses.
        It falls if their times differ. It rises if the pair holds most of what was posted in its
        time, and little of the rest, as when one event is told in two languages.
        """
        shared = self._owned[rows] @ self._what.T + self._what[rows] @ self._owned.T
        held = self._held[rows] @ self._when.T + self._when[rows] @ self._held.T
        coincidence = np.maximum(held, 0) ** _COINCIDENCE_POWER
        overlap = self._when[rows] @ self._when.T
        timing = overlap**_TIME_POWER * (1 + _COINCIDENCE * coincidence)
        likeness: Floats = np.minimum(shared * timing, 1)
        likeness[np.arange(len(rows)), rows] = 0
        return likeness

    def join(self, kept: int, gone: int) -> None:
        for tally in (self._counts, self._sizes, self._histograms):
            tally[kept] += tally[gone]
            tally[gone] = 0
        self._update(np.array([kept, gone]))

    def _update(self, rows: Ints) -> None:
        shares = (self._counts[rows] - 0.5) / np.maximum(self._sizes[rows], 1)[:, None]
        excess = np.maximum(shares - self._usual, 0)
        self._what[rows] = _unit(excess**_SHARPNESS * np.log(1 / self._usual))
        self._owned[rows] = self._what[rows] * self._counts[rows] / self._uses
        self._when[rows] = _unit(np.sqrt(self._histograms[rows]))
        overall = self._sizes[rows, None] / self._volume.sum()
        self._held[rows] = self._when[rows] * (self._histograms[rows] / self._volume - overall)


def merge_tables(texts: Texts, tables: Ints, threshold: float) -> Ints:
    """An episode for each text. ``tables`` numbers them from 0, with `BACKGROUND` for none."""
    used = np.unique(tables[tables != BACKGROUND])
    if not len(used):
        return tables
    tables = np.where(tables == BACKGROUND, BACKGROUND, np.searchsorted(used, tables))
    episode_of = np.arange(len(used))
    profiles = _Profiles(texts, tables)
    likeness = profiles.likeness(episode_of)
    while likeness.max() > threshold:
        kept, gone = sorted(divmod(int(likeness.argmax()), len(episode_of)))
        profiles.join(kept, gone)
        episode_of[episode_of == gone] = kept
        likeness[kept] = likeness[:, kept] = profiles.likeness(np.array([kept]))[0]
        likeness[gone] = likeness[:, gone] = 0
    return np.append(episode_of, BACKGROUND)[tables]


def _unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return scaled
