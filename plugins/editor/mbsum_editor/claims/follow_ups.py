"""Texts that a composer did not ask about, but that may update or correct those that it did."""

import numpy as np

from mbsum import Corpus, Floats, Ints, TokenKind
from mbsum_editor.choosing import best_few
from mbsum_editor.claims.comparing import Texts
from mbsum_editor.claims.reversals import Stances
from mbsum_editor.claims.series import find_series

_MOST_SERIES, _PER_SERIES, _CORRECTIONS = 8, 15, 150
_MOST_SEARCHED = 15_000


def follow_ups(corpus: Corpus, texts: Ints) -> Ints:
    news = corpus.kinds.news.copy()
    news[texts] = 0
    others = _best(news, _MOST_SEARCHED)
    if not len(others):
        return others
    asked, searched = Texts(corpus, texts), Texts(corpus, others)
    tokens = searched.wording.tokens
    has_figure = tokens.count(tokens.are(TokenKind.NUMBER)) > 0

    def closeness(places: Ints) -> Floats:
        shares = np.bincount(places, minlength=len(texts)).astype(np.float32) / len(places)
        cosines: Floats = searched.tfidf @ (shares @ asked.tfidf)
        return cosines * news[others]

    turning = np.flatnonzero(Stances.of(searched).may_reverse)
    cosines = searched.tfidf[turning] @ asked.tfidf.T
    nearest = np.maximum.reduceat(np.append(cosines.data, 0), cosines.indptr[:-1])
    nearest *= np.diff(cosines.indptr) > 0
    found: list[Ints] = [turning[_best(nearest * np.sqrt(news[others[turning]]), _CORRECTIONS)]]
    series = sorted(find_series(Stances.of(asked)), key=lambda each: -len(each.owners))
    for each in series[:_MOST_SERIES]:
        is_later = others > texts[each.owners[each.values == each.latest]].min()
        found.append(_best(closeness(each.owners) * (has_figure & is_later), _PER_SERIES))
    places: Ints = np.unique(np.concatenate(found))
    return others[places]


def _best(values: Floats, most: int) -> Ints:
    positive = np.flatnonzero(values > 0)
    return np.sort(positive[best_few(values[positive], most)])
