"""Following each entry's news through the corpus: who else gives it, and who gave it first."""

import numpy as np

from mbsum import Bools, Corpus, Ints, Trace
from mbsum_editor.claims.comparing import Features, Texts, compare
from mbsum_editor.claims.headings import Headings
from mbsum_editor.claims.reversals import MAY_REVERSE, Stances, reversal_chances
from mbsum_editor.model import probabilities

_LEAST_COSINE, _LEAST_COVERED = 0.2, 0.6
_SUPPORTS, _SURELY_SUPPORTS = 0.5, 0.6
"""The first report is held to the higher chance, since it is shown as a fact."""
_REACH_BINS = 100
"""Further apart, the model gives even the same words less than an even chance."""
_AT_ONCE, _WORDINGS, _BLOCK = 40, 12, 20_000


def trace(corpus: Corpus, texts: Ints) -> list[Trace]:
    batches = np.array_split(texts, 1 + len(texts) // _AT_ONCE)
    return [found for batch in batches if len(batch) for found in _trace(corpus, batch)]


def _trace(corpus: Corpus, texts: Ints) -> list[Trace]:
    entries = Texts(corpus, texts)
    others = Texts(corpus, np.union1d(texts, _near(entries)))
    near, own = others.numbers, others.numbers.searchsorted(texts)
    alike = compare(entries, others)
    chances = probabilities(corpus, "same", alike)
    # One toll is no support for another, and nor are a few of an entry's words for all of them.
    chances[(alike["other figures"] > 0) | (alike["less covered"] < _LEAST_COVERED)] = 0
    chances[np.arange(len(texts)), own] = 1
    # Only the few that are left need a closer look.
    left = np.flatnonzero((chances > _SUPPORTS).any(axis=0))
    backers = Texts(corpus, near[left])
    near, own, chances = near[left], left.searchsorted(own), chances[:, left]
    alike = {name: each[:, left] for name, each in alike.items()}
    chances[_is_reversal(Stances.of(backers), own, alike)] = 0

    is_sure = chances > _SURELY_SUPPORTS
    is_sure &= (alike["same figure"] > 0) | ~entries.has_figure[:, None]
    headings, traces = Headings(backers), []
    for place, row, sure in zip(own, chances, map(np.flatnonzero, is_sure), strict=True):
        supporting = np.flatnonzero(row > _SUPPORTS)
        closest = np.argsort(-(row[sure] * corpus.kinds.news[near[sure]]).round(4), kind="stable")
        heading = headings.of(place, supporting, sure[closest[:_WORDINGS]])
        traces.append(Trace(heading, near[supporting], int(near[sure.min(initial=place)])))
    return traces


def _near(entries: Texts) -> Ints:
    """The texts that are close to any entry, in words and in time."""
    corpus, bins = entries.corpus, entries.corpus.clock.bins[entries.corpus.leads]
    starts = bins.searchsorted(bins[entries.numbers] - _REACH_BINS)
    stops = bins.searchsorted(bins[entries.numbers] + _REACH_BINS, "right")
    weights, found = np.sqrt(entries.shares.toarray()), []
    for start in range(starts.min(), stops.max(), _BLOCK):
        stop = min(start + _BLOCK, stops.max())
        reaching = np.flatnonzero((starts < stop) & (stops > start))
        cosines = corpus.tfidf[start:stop][:, entries.terms] @ weights[reaching].T
        places, which = np.divmod(np.flatnonzero(cosines > _LEAST_COSINE), len(reaching) or 1)
        texts, entry = start + places, reaching[which]
        found.append(texts[(texts >= starts[entry]) & (texts < stops[entry])])
    return np.concatenate(found)


def _is_reversal(stances: Stances, entries: Ints, alike: Features) -> Bools:
    """Entries × texts: whether either takes the other back. A rumour does not back its denial."""
    everyone, swapped = np.arange(len(stances.texts)), {n: each.T for n, each in alike.items()}
    reversed_by = reversal_chances(stances, entries, everyone, alike)
    reverses = reversal_chances(stances, everyone, entries, swapped).T
    is_reversal: Bools = np.maximum(reversed_by, reverses) > MAY_REVERSE
    return is_reversal
