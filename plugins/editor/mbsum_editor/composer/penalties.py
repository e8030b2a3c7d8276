"""What counts against a text, whatever the ranker makes of it."""

import numpy as np

from mbsum import Bools, Corpus, Floats, Ints, sum_by

_REPLY_PENALTY = 3.0
"""A post addressed to someone seldom makes sense alone."""
_SOLICITING_PENALTY = 8.0
_TAGGING_PENALTY, _ENOUGH_PROSE = 6.0, 0.8
_RECURRING_PENALTY, _RECURRING_LAG = 8.0, 0.2
_FOREIGN_PENALTY = 8.0
"""Posts in another language mostly repeat the news, and no cosine can tell."""


def penalties(corpus: Corpus, texts: Ints) -> Floats:
    rows = corpus.leads[texts]
    total: Floats = (
        _REPLY_PENALTY * corpus.is_reply[rows]
        + _SOLICITING_PENALTY * corpus.solicits[rows]
        + _RECURRING_PENALTY * _recurs(corpus)[texts]
        + _FOREIGN_PENALTY * corpus.is_foreign[rows]
        - _TAGGING_PENALTY * np.log(np.minimum(corpus.prose[texts] / _ENOUGH_PROSE, 1))
    )
    return total


def _recurs(corpus: Corpus) -> Bools:
    """Whether a text is posted afresh all through the stream, as an advertisement is."""
    clock, is_fresh = corpus.clock, corpus.posts["original_author"].is_null().to_numpy()
    lags = clock.bins - clock.bins[corpus.leads][corpus.text_of]
    is_late = is_fresh & (clock.bins < clock.size) & (lags > _RECURRING_LAG * clock.size)
    return sum_by(corpus.text_of, is_late * 1) >= np.maximum(corpus.copies / 2, 2)
