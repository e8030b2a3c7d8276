"""What a candidate needs to be an entry at all. A summary stops short rather than go below."""

from collections.abc import Callable

import numpy as np

from mbsum import Bools, Corpus, Selection
from mbsum_editor.composer.merit import WEIGHTS, Signs, weighed

NOTABLE_MOMENT, _LARGE_MOMENT = 1.0, 1.5
_LEAST_NEWS, _LEAST_NOVELTY = 0.3, 0.4
_DAY, _MONTH = 86_400, 30
BAR, BAR_BY_VOLUME = -1.7, 0.73
"""What a post needs in an update, and its rise with the log of the number of posts before it."""
_ROUTINE, _BY_MOMENT = 2.5, 1.7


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


def urgency_test(corpus: Corpus, selection: Selection) -> Callable[[Signs], Bools]:
    """Which candidates an update may add: the month's weightiest, or those of the day's moments.

    The busier the stream, the better the best of any batch looks by chance. And a stream that is
    busy for weeks has posts every day that read as weighty, such as its daily toll.
    """
    latest = float(np.nanmax(corpus.posts.seconds, initial=0))
    seconds, rows = np.nan_to_num(corpus.posts.seconds, nan=latest), selection.rows
    day, month = (seconds.searchsorted(seconds[rows] - days * _DAY) for days in (1, _MONTH))
    posted = np.append(0, np.cumsum(corpus.posts.weights))
    days_bar, months_bar = (
        BAR + BAR_BY_VOLUME * np.log(np.maximum(others, 1))
        for others in (rows - day, posted[rows] - posted[month])
    )

    def is_urgent(signs: Signs) -> Bools:
        importance = weighed(signs, WEIGHTS["importance"])
        as_a_moment = np.minimum(importance, _ROUTINE) + _BY_MOMENT * signs["moment"]
        found: Bools = (importance >= months_bar) | (as_a_moment >= days_bar)
        return found

    return is_urgent
