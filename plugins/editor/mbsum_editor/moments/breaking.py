"""The moments among the newest posts, made from the terms that are rising there."""

import numpy as np

from mbsum import Bools, Corpus, Edits, Moments
from mbsum_editor.moments.rises import find_rises
from mbsum_editor.moments.weights import variety, voices, weigh_posts

_HOUR = 3600
_SAME_MOMENT = 0.4
"""The share of a rise's posts that must use a stronger rise's term."""
_MOST_RISES = 60


def breaking_moments(corpus: Corpus, is_new: Bools, edits: Edits) -> Moments:
    """Without those that a kept or dropped post already tells. ``is_new`` is per post."""
    seconds = np.nan_to_num(corpus.posts.seconds)
    weights = weigh_posts(corpus, (seconds // _HOUR).astype(np.int64))
    rises = find_rises(corpus, weights, is_new)[:_MOST_RISES]
    strengths = np.array([rise.strength for rise in rises])
    uses = corpus.presence[:, np.array([rise.term for rise in rises], np.int64)]
    users, is_founder = uses[corpus.text_of].tocsc(), np.zeros(len(rises), bool)
    of_text, fit = np.full(len(corpus.leads), -1), np.zeros(len(corpus.leads))
    salience, voice_of = np.zeros(len(rises)), voices(corpus)
    told = np.array([*edits.kept, *edits.drops], np.int64)

    for number, rise in enumerate(rises):
        every = users.indices[users.indptr[number] : users.indptr[number + 1]]
        rows = every[(every >= rise.start) & (every < rise.stop)]
        texts, shares = corpus.text_of[rows], weights[rows] / max(weights[rows].sum(), 1e-9)
        together = shares @ uses[texts]
        if (together[is_founder] > _SAME_MOMENT).any():
            continue
        is_founder[number] = True
        start, stop = seconds[rise.start], seconds[rise.stop - 1]
        if np.isin(told[np.abs(seconds[told] - start) <= stop - start], every).any():
            continue
        salience[number] = rise.strength * variety(voice_of[rows], weights[rows])
        typical, free = shares @ corpus.tfidf[texts], np.unique(texts[of_text[texts] < 0])
        rising = uses[free] @ (together * strengths) / max(together @ strengths, 1e-9)
        fit[free] = (rising + corpus.tfidf[free] @ typical / max(np.linalg.norm(typical), 1e-9)) / 2
        of_text[free] = number
    terms = tuple((corpus.terms.names[rise.term],) for rise in rises)
    return Moments(of_text, fit, np.full(len(rises), -1), salience, terms)
