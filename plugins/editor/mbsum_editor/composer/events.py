"""The composer's first pass: a post for each notable moment, that says what happened."""

import numpy as np

from mbsum import Floats, membership, unit_rows
from mbsum_editor.choosing import best
from mbsum_editor.composer.candidates import Candidates

_SIZES, _NOTABLE = (1000, 10_000), (50.0, 5.0)
"""The salience that earns an entry, by the number of texts. A small stream is read whole by the
second pass. In a large one, only moments show which of its thousands of reports mattered."""
_LEAST_FIT = 0.25
"""Below this, a text shares a word with its moment and is about something else."""
_LEAST_NEWS = 0.22
_FIT_WEIGHT = 9.0
"""Above all, an entry must say what its moment is about."""
_WORDING_WEIGHT = 0.03
"""A moment with no good post gives way only to one of about the same salience."""
_KINSHIP_WEIGHT, _NEARBY_BINS = 1.5, 30
"""One event often makes several moments, close in time and in words."""
_REASON = "It tells one of the moments at which the stream's words changed most."


def tell_events(candidates: Candidates) -> None:
    corpus, selection, moments = candidates.corpus, candidates.selection, candidates.moments
    least = np.exp(np.interp(np.log(len(corpus.leads)), np.log(_SIZES), np.log(_NOTABLE)))
    is_waiting = (candidates.salience > least) & (candidates.fit > _LEAST_FIT)
    is_waiting &= candidates.news > _LEAST_NEWS
    if not is_waiting.any():
        return
    wording = _FIT_WEIGHT * candidates.fit + _quality(candidates)
    centroids = unit_rows(membership(moments, moments.max() + 1) @ corpus.tfidf[selection.texts])
    bins, told = corpus.clock.bins[selection.rows], np.zeros(len(moments))
    newly_taken = selection.settled
    while True:
        for taken in (each for each in newly_taken if moments[each] >= 0):
            kinship = (centroids @ centroids[[moments[taken]]].toarray()[0])[moments]
            told += kinship / (1 + np.abs(bins - bins[taken]) / _NEARBY_BINS)
            is_waiting &= moments != moments[taken]
        novelty = np.log(selection.novelty + 0.01)
        worth = np.log(np.maximum(candidates.salience, 1)) - _KINSHIP_WEIGHT * told + novelty
        is_waiting &= candidates.is_waiting & (worth > np.log(least))
        if not is_waiting.any():
            return
        moment = moments[best(worth + _WORDING_WEIGHT * wording, is_waiting)]
        chosen = best(wording + novelty, is_waiting & (moments == moment))
        newly_taken = selection.take(chosen, _REASON, wording)


def _quality(candidates: Candidates) -> Floats:
    """Among posts on one moment: a whole, short report that many give and the ranker likes."""
    features, length = candidates.features, np.log(np.maximum(candidates.selection.costs, 12))
    reads_as_news = (np.minimum(features["news"], 2) + candidates.worth) / 3
    quality: Floats = (
        reads_as_news + features["support"] + candidates.ranked / 2 - 1.5 * length - features["cut"]
    )
    return quality
