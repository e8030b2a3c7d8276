"""Adding to a published summary: what corrects its entries, and the new `stories`."""

from collections.abc import Callable
from functools import cache

import numpy as np

from mbsum import Bools, Budget, Corpus, Edits, Floats, Ints, Pick, Selection
from mbsum_editor.choosing import best, best_few
from mbsum_editor.composer.candidates import gives_other_news
from mbsum_editor.composer.stories import Newsdesk
from mbsum_editor.composer.worth import news_odds

_UNLIKE = 0.3
_FIT_WEIGHT, _HEADLINE_WORDS = 12.0, 14
_RELATED, _LEAST_NEWS, _MOST_RELATED = 0.15, 0.15, 100
_CORRECTION_SHARE, _FIGURE_SHARE = 0.002, 0.008
"""The accounts that must give a denial, or a figure's next value, for each post of that day."""
_FOLLOWS_UP = "It corrects or updates an earlier entry."


def tell_news(
    corpus: Corpus,
    ranked: Callable[[], Floats],
    budget: Budget,
    edits: Edits,
    is_new: Bools,
    too_similar: float,
) -> list[Pick]:
    """``ranked`` gives each text's standing with the ranker. It is costly, and seldom needed."""
    settled = np.array([*edits.kept, *edits.drops], np.int64)
    desk = Newsdesk(corpus, is_new, settled)
    stories = desk.stories()
    related = _related(corpus, desk.is_eligible, np.array(edits.kept, np.int64))
    pool = np.unique(np.concatenate([related, *(story.texts for story in stories)]))
    if not len(pool):
        return []
    selection = Selection(corpus, pool, budget, edits, too_similar)
    selection.is_open &= desk.is_eligible[selection.texts]
    places = {text: place for place, text in enumerate(selection.texts.tolist())}
    quality = cache(lambda: _quality(corpus, selection) + ranked()[selection.texts] / 4)

    # These come first, or a story could say as much without marking the entry.
    for number in range(len(edits.kept)):
        if len(givers := _follow_ups(selection, desk, number)):
            selection.take(givers[best(quality()[givers])], _FOLLOWS_UP)
    for story in stories:
        own = np.array([places[text] for text in story.texts.tolist()])
        told = np.concatenate([settled, selection.rows[selection.taken[len(edits.kept) :]]])
        is_waiting = gives_other_news(selection)[own]
        if story.rise and desk.is_outburst(story.rise):
            since = corpus.text_of[[*told[told >= story.rise.start], *edits.drops]]
            likeness = selection.claims.likeness[own][:, [places[text] for text in since.tolist()]]
            is_waiting |= (likeness.sum(axis=1) < _UNLIKE) & (
                selection.costs[own] <= selection.left
            )
        # Where its best wordings repeat an entry, the rest are the same news told worse.
        is_waiting &= (is_waiting.mean() >= 0.5) & (corpus.kinds.news[story.texts] > _LEAST_NEWS)
        is_waiting &= ~np.isin(own, selection.taken)
        if is_waiting.any() and desk.is_due(story, told):
            merit = quality()[own] + _FIT_WEIGHT * story.fit
            selection.take(own[best(merit, is_waiting)], story.reason)
    return selection.picks


def _related(corpus: Corpus, is_eligible: Bools, entries: Ints) -> Ints:
    """The new texts that might follow up an entry."""
    texts = np.flatnonzero(is_eligible & (corpus.kinds.news > _LEAST_NEWS))
    if not len(entries) or not len(texts):
        return texts[:0]
    cosines = corpus.tfidf[texts] @ corpus.tfidf[corpus.text_of[entries]].T
    nearest = cosines.max(axis=1).toarray()
    texts, nearest = texts[nearest > _RELATED], nearest[nearest > _RELATED]
    related: Ints = texts[best_few(nearest * corpus.kinds.news[texts], _MOST_RELATED)]
    return related


def _follow_ups(selection: Selection, desk: Newsdesk, number: int) -> Ints:
    """The candidates that overtake this pick, if none is taken and enough accounts give them."""
    fact, none = selection.claims.superseded_by[selection.taken[number]], np.zeros(0, np.int64)
    if fact < 0 or (pick := selection.picks[number]).superseded_by is not None:
        return none
    givers = selection.claims.facts[:, [fact]].nonzero()[0]
    waiting = givers[selection.is_open[givers] & (selection.rows[givers] > pick.row)]
    if not len(waiting):
        return none
    is_figure = selection.claims.gravity[selection.taken[number]] > 0
    share = _FIGURE_SHARE if is_figure else _CORRECTION_SHARE
    needed = round(share * desk.day_before(selection.rows[waiting].max()))
    return waiting if desk.accounts_giving(selection.texts[givers]) >= needed else none


def _quality(corpus: Corpus, selection: Selection) -> Floats:
    """A short report that many give."""
    texts = selection.texts
    support = selection.claims.likeness @ np.sqrt(corpus.copies[texts])
    words = np.maximum(corpus.tokens.lengths[texts], _HEADLINE_WORDS)
    quality: Floats = np.minimum(news_odds(corpus)[texts], 2) / 2 + np.log(support / words)
    return quality
