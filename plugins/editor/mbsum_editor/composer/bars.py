"""What a candidate needs to be an entry at all. A summary stops short rather than go below."""

import numpy as np

from mbsum import Bools, Corpus, Floats, Selection
from mbsum_editor.composer.merit import Signs

NOTABLE_MOMENT, _LARGE_MOMENT = 1.0, 1.5
_LEAST_NEWS, _LEAST_NOVELTY = 0.3, 0.4
_DAY = 86_400
BAR, BAR_BY_VOLUME = -1.7, 0.73
"""The importance that a post needs in an update, and its rise with the log of the day's posts."""


def is_news(selection: Selection, signs: Signs) -> Bools:
    """A notable moment is told even if the crowd only reacts. The best post is always let in."""
    news = selection.reading.news
    best = news[selection.costs <= selection.limit].max(initial=0)
    found: Bools = (news >= min(_LEAST_NEWS, best)) | (signs["moment"] > NOTABLE_MOMENT)
    return found


def is_fresh(selection: Selection, signs: Signs) -> Bools:
    """A large moment is a new event even if it reads like an earlier one, as a second goal does.

    A near-copy is left to the judge, since one name or figure can make it other news.
    """
    found: Bools = (selection.novelty > _LEAST_NOVELTY) | (signs["moment"] > _LARGE_MOMENT)
    return found | selection.is_near_copy


def bar_for_news(corpus: Corpus, selection: Selection) -> Floats:
    """The busier the stream, the better the best of any batch looks by chance."""
    latest = float(np.nanmax(corpus.posts.seconds, initial=0))
    seconds = np.nan_to_num(corpus.posts.seconds, nan=latest)
    others_that_day = selection.rows - seconds.searchsorted(seconds[selection.rows] - _DAY)
    bar: Floats = BAR + BAR_BY_VOLUME * np.log(np.maximum(others_that_day, 1))
    return bar
