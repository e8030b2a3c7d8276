"""Texts that a composer did not ask about, but that may update or correct those that it did."""

import numpy as np

from mbsum import Corpus, Floats, Ints, TokenKind, max_by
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
    vectors, tokens = corpus.tfidf[others], corpus.tokens.take(others)
    has_figure = tokens.count(tokens.are(TokenKind.NUMBER)) > 0

    def closeness(to: Ints) -> Floats:
        cosines: Floats = vectors @ corpus.tfidf[to].mean(axis=0)
        return cosines * news[others]

    stances = Stances.of(Texts(corpus, others))
    turning = np.flatnonzero(
        stances.denies | stances.undoes.any(axis=1) | (stances.negated.sum(axis=1) > 0)
    )
    cosines = (vectors[turning] @ corpus.tfidf[texts].T).tocoo()
    nearest = np.nan_to_num(max_by(cosines.row, cosines.data, len(turning)))
    found: list[Ints] = [turning[_best(nearest * np.sqrt(news[others[turning]]), _CORRECTIONS)]]
    series = sorted(find_series(Texts(corpus, texts)), key=lambda each: -len(each.owners))
    for each in series[:_MOST_SERIES]:
        is_later = others > texts[each.owners[each.values == each.latest]].min()
        found.append(_best(closeness(texts[each.owners]) * (has_figure & is_later), _PER_SERIES))
    places: Ints = np.unique(np.concatenate(found))
    return others[places]


def _best(values: Floats, most: int) -> Ints:
    positive = np.flatnonzero(values > 0)
    return np.sort(positive[np.argsort(-values[positive].round(6), kind="stable")[:most]])
