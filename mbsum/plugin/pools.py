"""Composing from a pool of the best texts, and from further pools if that one runs dry."""

from collections.abc import Callable

import numpy as np

from mbsum.core.arrays import Ints
from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.picks import Pick
from mbsum.core.scores import Scores
from mbsum.plugin.selection import Selection, best_first

_ROUNDS = 4
_MOST_FLOODS = 50
_FULL_ENOUGH = 0.8
_TIGHT_WORDS = 60


def select_from_pools(
    corpus: Corpus,
    scores: Scores,
    budget: Budget,
    too_similar: float,
    select: Callable[[Ints], Selection],
) -> list[Pick]:
    """The rows that ``select`` takes, given texts in order of score.

    A flood of near-duplicates can fill its whole pool. It then starts again without them.
    """
    texts = best_first(corpus, scores)
    if budget.unit == "words" and budget.limit < _TIGHT_WORDS:
        texts = texts[budget.costs(corpus.posts, corpus.leads[texts]) <= budget.limit]
    if not len(texts):
        return []
    for _ in range(_ROUNDS):
        selection = select(texts)
        if selection.spent >= _FULL_ENOUGH * budget.limit or len(selection.leads) == len(texts):
            break
        chosen = corpus.text_of[np.array(selection.rows, np.int64)]
        is_spent = np.isin(corpus.leads, selection.leads)
        for text in chosen[:_MOST_FLOODS]:
            is_spent |= corpus.tfidf @ corpus.tfidf[[text]].toarray()[0] > too_similar
        is_spent[chosen] = False
        if not len(texts := texts[~is_spent[texts]]):
            break
    return selection.picks
