"""What each episode is about and how much it matters, worked out from any detector's labels."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from mbsum.data.arrays import Bools, Floats, Ints, Sparse, rank_within, sum_by
from mbsum.data.corpus import Corpus
from mbsum.data.moments import REPEAT_POWER, Draft, Moments, draft_moments
from mbsum.data.surges import SPANS, poisson_deviance

_PROSE_POWER = 1.5
_RISE_SHARE = 0.1
_STRONG_SHARE = 0.4
_OFF_BURST_WEIGHT = 0.25
_KEY_TERMS, _LEAST_EXCESS = 5, 0.005


@dataclass(frozen=True, eq=False)
class Description:
    salience: Floats
    in_burst: Bools
    terms: list[Ints]
    moments: Moments


def describe(corpus: Corpus, labels: Ints) -> Description:
    """Of episodes that are numbered from 0, given a label per post.

    An episode is as salient as its strongest moment: a geometric mean of how far the moment's
    terms surge, and how far the episode's posts rise with them. A standing topic does neither,
    however large. Size settles it where nothing surges, as in posts without times.
    """
    count, clock = labels.max() + 1, corpus.clock
    weights = _weigh_posts(corpus, labels)
    size = sum_by(labels + 1, weights, count + 1)[1:]
    is_dated = clock.bins < clock.size
    dated = np.where(is_dated, clock.bins, -1)
    # Here repeats count within a bin, or a news outlet's posts would be discounted for its past.
    tally = _tally(corpus, dated, _weigh_posts(corpus, clock.bins), clock.size)
    text_labels = labels[corpus.leads]
    drafts, moment_of = draft_moments(corpus, text_labels, tally)

    rises = _Rises(corpus, np.where(is_dated, labels, -1), weights, count)
    start, stop = rises.main_bursts()
    in_burst = (clock.bins >= np.append(start, 0)[labels]) & (
        clock.bins < np.append(stop, 0)[labels]
    )
    strength = np.zeros(count)
    for draft in drafts:
        draft.strength = draft.strength ** (1 - _RISE_SHARE) * rises.during(draft) ** _RISE_SHARE
        strength[draft.episode] = max(strength[draft.episode], draft.strength)
    for draft in drafts:
        if draft.strength > _STRONG_SHARE * strength[draft.episode]:
            during = slice(*np.searchsorted(clock.bins, [draft.start, draft.stop]))
            in_burst[during] |= labels[during] == draft.episode

    # An episode that is mostly undated is taken to be as salient as dated ones of its size.
    undated = sum_by(labels + 1, weights * ~is_dated, count + 1)[1:]
    is_lost = 2 * undated > size
    in_burst |= ~is_dated & np.append(is_lost, False)[labels]
    salience = np.log1p(size) + strength
    salience += is_lost * undated * strength.sum() / max((size - undated).sum(), 1e-9)

    terms = _key_terms(corpus, labels, weights * np.where(in_burst, 1, _OFF_BURST_WEIGHT))
    shares = np.array([draft.strength / strength[draft.episode] for draft in drafts])
    # Where no term surges, an episode's burst and key terms stand in for a moment.
    plain = np.flatnonzero((strength == 0) | is_lost)
    stand_in = np.full(count + 1, -1)
    stand_in[plain] = len(drafts) + np.arange(len(plain))
    moment_of = np.where(in_burst[corpus.leads] & (moment_of < 0), stand_in[text_labels], moment_of)
    for episode in plain:
        marks = {int(term): 1 / (2 + place) for place, term in enumerate(terms[episode])}
        drafts.append(Draft(int(episode), start[episode], stop[episode], terms=marks))
    shares = np.append(shares, np.ones(len(plain)))
    moments = Moments.of(corpus, drafts, moment_of, sum_by(corpus.text_of, weights), shares)
    return Description(salience, in_burst, terms, moments)


def _weigh_posts(corpus: Corpus, groups: Ints) -> Floats:
    """Each post's weight as evidence.

    In a group, n posts count as n^0.3 if they are one account's (or reposts of it), one thread's
    or one text's: no bot, network or quarrel makes an event. Advertisements and strings of tags
    count for little.
    """
    posts = pl.DataFrame({"group": groups, "voice": corpus.voices, "thread": corpus.threads})
    most = pl.max_horizontal(pl.len().over("group", source) for source in ("voice", "thread"))
    repeats = np.maximum(posts.select(most).to_series().to_numpy(), corpus.copies[corpus.text_of])
    prose = (corpus.prose**_PROSE_POWER)[corpus.text_of]
    weights: Floats = repeats ** (REPEAT_POWER - 1) * prose * np.where(corpus.solicits, 0.1, 1)
    return weights


def _key_terms(corpus: Corpus, labels: Ints, weights: Floats) -> list[Ints]:
    """The terms that each episode uses much more than the other posts do, rare ones first."""
    tally = _tally(corpus, labels, weights, labels.max() + 1)
    cells = (tally @ corpus.presence).tocoo()
    sizes, total = tally.sum(axis=1)[cells.row], weights.sum()
    everywhere = (sum_by(corpus.text_of, weights) @ corpus.presence)[cells.col]
    excess = cells.data / sizes - (everywhere - cells.data) / np.maximum(total - sizes, 1)
    marked = np.flatnonzero(excess > _LEAST_EXCESS)
    merit = excess[marked] * np.log1p(total / everywhere[marked])
    places = rank_within(cells.row[marked], merit.round(9))
    best = marked[np.lexsort((places, cells.row[marked]))]
    edges = np.searchsorted(cells.row[best], np.arange(1, tally.shape[0] + 1))
    return [terms[:_KEY_TERMS] for terms in np.split(cells.col[best], edges)[:-1]]


def _tally(corpus: Corpus, groups: Ints, weights: Floats, count: int) -> Sparse:
    """Groups × texts: the weight of each text's posts in each group."""
    rows = np.flatnonzero((groups >= 0) & (weights > 0))
    where = (groups[rows].astype(np.int32), corpus.text_of[rows].astype(np.int32))
    return sparse.csr_array((weights[rows], where), shape=(count, len(corpus.leads)))


class _Rises:
    """How far an episode's posts exceed an even spread over the stream's ordinary volume."""

    def __init__(self, corpus: Corpus, labels: Ints, weights: Floats, count: int) -> None:
        clock, rows = corpus.clock, np.flatnonzero(labels >= 0)
        volume = sum_by(clock.bins, weights, clock.size + 1)[:-1]
        elapsed = np.append(0, np.cumsum(clock.ordinary(volume)))
        self._elapsed = elapsed / max(elapsed[-1], 1e-9)
        self._stride = clock.size + max(SPANS)
        cells = labels[rows] * self._stride + clock.bins[rows]
        self._cells, cell_of = np.unique(cells, return_inverse=True)
        self._running = np.append(0, np.cumsum(sum_by(cell_of, weights[rows])))
        self._sizes = sum_by(labels[rows], weights[rows], count)

    def during(self, draft: Draft) -> float:
        span = np.array(draft.stop - draft.start)
        cell = np.array(draft.episode * self._stride + draft.start)
        return float((self._measure(cell, span)[0] + 1) / span**0.5)

    def main_bursts(self) -> tuple[Ints, Ints]:
        """The first bin of each episode's steepest rise, and the first after it."""
        episodes, firsts = np.divmod(self._cells, self._stride)
        spans = np.array(SPANS)[:, None]
        rise, seen = self._measure(self._cells, spans)
        # Sudden beats long. The small term picks the busiest stretch if none stands out.
        strength = (rise + 1e-3 * seen / spans**0.5) / spans**0.5
        best = np.flatnonzero(rank_within(episodes, strength.max(axis=0)) == 0)
        start, stop = np.zeros((2, len(self._sizes)), np.int64)
        start[episodes[best]] = firsts[best]
        stop[episodes[best]] = firsts[best] + spans[strength[:, best].argmax(axis=0), 0]
        return start, np.minimum(stop, len(self._elapsed) - 1)

    def _measure(self, cells: Ints, spans: Ints) -> tuple[Floats, Floats]:
        """The deviance and the weight of the posts in the spans that start at these cells."""
        episodes, firsts = np.divmod(cells, self._stride)
        before, after = (self._running[self._cells.searchsorted(c)] for c in (cells, cells + spans))
        stops = np.minimum(firsts + spans, len(self._elapsed) - 1)
        expected = self._sizes[episodes] * (self._elapsed[stops] - self._elapsed[firsts])
        return poisson_deviance(after - before, expected), after - before
