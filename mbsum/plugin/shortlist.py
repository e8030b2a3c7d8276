"""Drawing up the shortlist of texts from which a composer chooses."""

from collections.abc import Callable

import numpy as np

from mbsum.core.arrays import Floats, Ints, dense_row
from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.picks import NO_EDITS, Edits, Pick
from mbsum.plugin.selection import Selection

_WORDS_PER_POST = 16
_CANDIDATES_PER_ENTRY = 10
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 400, 10_000
_MOST_POOLS, _FULL_ENOUGH, _MOST_FLOODS = 4, 0.8, 50
_TIGHT_WORDS = 60


def select(
    corpus: Corpus,
    promise: Floats,
    budget: Budget,
    choose: Callable[[Selection], None],
    edits: Edits = NO_EDITS,
    too_similar: float = 0.6,
) -> list[Pick]:
    """What ``choose`` takes from a pool of the texts with the most ``promise``.

    A flood of near-duplicates can fill a whole pool. It then starts again without them.
    """
    has_words = corpus.word_counts > 0
    texts = np.flatnonzero(has_words | ~has_words.any())
    room = budget.limit // (1 if budget.unit == "posts" else _WORDS_PER_POST)
    size = min(max(room * _CANDIDATES_PER_ENTRY, _FEWEST_CANDIDATES), _MOST_CANDIDATES)
    picks: list[Pick] = []
    for _ in range(_MOST_POOLS):
        if not len(pool := _pool(corpus, texts, promise[texts], budget, size)):
            break
        choose(selection := Selection(corpus, pool, budget, edits, too_similar))
        picks = selection.picks
        is_full = selection.left <= (1 - _FULL_ENOUGH) * budget.limit
        is_last = len(pool) < size or len(texts) == size
        is_unspent = selection.is_open & ~selection.is_near_copy
        if is_full or is_last or is_unspent[:size].mean() > 1 - _FULL_ENOUGH:
            break
        chosen = corpus.text_of[np.array([pick.row for pick in picks], np.int64)]
        is_spent = np.zeros(len(promise), bool)
        is_spent[selection.texts[~is_unspent]] = True
        for text in chosen[:_MOST_FLOODS]:
            is_spent |= corpus.tfidf @ dense_row(corpus.tfidf, text) > too_similar
        is_spent[chosen] = False
        texts = texts[~is_spent[texts]]
    return picks


def _pool(corpus: Corpus, texts: Ints, promise: Floats, budget: Budget, size: int) -> Ints:
    """So many of the best. Under a tight budget, those that are too long are passed over."""
    is_tight, searched = budget.unit == "words" and budget.limit < _TIGHT_WORDS, size
    while True:
        pool = _most_promising(texts, promise, searched)
        if is_tight:
            pool = pool[budget.costs(corpus.posts, corpus.leads[pool]) <= budget.limit]
        if len(pool) >= size or searched >= len(texts):
            return pool[:size]
        searched *= 8


def _most_promising(texts: Ints, promise: Floats, size: int) -> Ints:
    """The best first. Only those that may be among them are sorted."""
    if len(texts) > size:
        # Written with "not" so that NaN, which sorts last, can still fill the pool.
        is_near = ~(-promise > np.partition(-promise, size)[size])
        texts, promise = texts[is_near], promise[is_near]
    return texts[np.argsort(-promise, kind="stable")[:size]]
