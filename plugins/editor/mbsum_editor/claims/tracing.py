"""Following each entry's news through the corpus: who else gives it, and who gave it first."""

import numpy as np

from mbsum import Corpus, Floats, Ints, Trace
from mbsum_editor.claims.comparing import Texts, compare
from mbsum_editor.claims.grouping import MAY_REVERSE, reversal_chances
from mbsum_editor.claims.headings import heading
from mbsum_editor.model import probabilities

_LEAST_COSINE, _LEAST_COVERED = 0.2, 0.6
_SUPPORTS, _SURELY_SUPPORTS = 0.5, 0.6
"""The first report is held to the higher chance, since it is shown as a fact."""
_REACH_BINS = 100
"""Further apart, the model gives even the same words less than an even chance."""
_AT_ONCE, _WORDINGS = 40, 12


def trace(corpus: Corpus, texts: Ints) -> list[Trace]:
    batches = np.array_split(texts, 1 + len(texts) // _AT_ONCE)
    return [found for batch in batches if len(batch) for found in _trace(corpus, batch)]


def _trace(corpus: Corpus, texts: Ints) -> list[Trace]:
    bins = corpus.clock.bins[corpus.leads]
    near = np.unique(np.concatenate([texts, *(_near(corpus, text, bins) for text in texts)]))
    entries, others = Texts(corpus, texts), Texts(corpus, near)
    alike = compare(entries, others)
    chances = probabilities(corpus, "same", alike)
    # A rumour is no support for its denial, and nor is one toll for another.
    chances[
        (reversal_chances(entries, others, alike) > MAY_REVERSE) | (alike["other figures"] > 0)
    ] = 0
    swapped = {name: each.T for name, each in alike.items()}
    chances[reversal_chances(others, entries, swapped).T > MAY_REVERSE] = 0
    # A few words that an entry also has are no support for all that it says.
    chances[alike["less covered"] < _LEAST_COVERED] = 0
    chances[np.arange(len(texts)), near.searchsorted(texts)] = 1
    has_figure = entries.figures.sum(axis=1) > 0
    is_sure = (chances > _SURELY_SUPPORTS) & ((alike["same figure"] > 0) | ~has_figure[:, None])
    return [
        _traced(corpus, text, near[own > _SUPPORTS], near[sure], own[sure])
        for text, own, sure in zip(texts.tolist(), chances, is_sure, strict=True)
    ]


def _near(corpus: Corpus, text: int, bins: Ints) -> Ints:
    start, stop = bins.searchsorted([bins[text] - _REACH_BINS, bins[text] + _REACH_BINS + 1])
    cosines: Floats = corpus.tfidf[start:stop] @ corpus.tfidf[[text]].toarray()[0]
    near: Ints = start + np.flatnonzero(cosines > _LEAST_COSINE)
    return near


def _traced(corpus: Corpus, text: int, supporting: Ints, sure: Ints, chances: Floats) -> Trace:
    closest = sure[np.argsort(-(chances * corpus.kinds.news[sure]).round(4), kind="stable")]
    title = heading(corpus, text, supporting, closest[:_WORDINGS])
    return Trace(title, supporting, int(sure.min(initial=text)))
