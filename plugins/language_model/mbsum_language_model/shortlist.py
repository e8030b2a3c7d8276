"""The posts that the model is shown: a long summary by `coverage`, and other news beside it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from scipy.special import logit

from mbsum import Budget, Corpus, Floats, Ints, Selection
from mbsum_language_model import prompts
from mbsum_language_model.prompts import Candidate
from mbsum_language_model.server.tokens import most_tokens

_WORDS_PER_ENTRY, _SIMILAR = 14, 0.5
_LONGER, _CANDIDATES_PER_ENTRY, _FEWEST_CANDIDATES, _READ = 2.5, 4, 180, 1000
_SUPPORT, _LENGTH, _LIKENESS, _HEADLINE_WORDS = 0.8, 1.5, 8.0, 10
"""The weights that got most of the main developments of the tuning topics onto the shortlist."""
_TOKENS_PER_ENTRY, _USUAL_ENTRIES = 1000, 30
_LINE_TOKENS, _INSTRUCTION_TOKENS = 14, 2000
_READINGS_OF_AN_ENTRY = 4
"""Twice in pairs, for its heading, and for the overview."""


def entries_in(budget: Budget) -> int:
    return budget.limit if budget.unit == "posts" else budget.limit // _WORDS_PER_ENTRY + 1


def long_budget(budget: Budget) -> Budget:
    return replace(budget, limit=round(_LONGER * budget.limit))


def topped_up(corpus: Corpus, rows: Sequence[int], budget: Budget) -> Ints:
    """With the weightiest posts that are least like those so far. The model is a finer judge."""
    promise = _log_odds(corpus.kinds.news) + np.log(corpus.copies)
    promising = np.argsort(-promise.round(4), kind="stable")[:_READ].tolist()
    first = dict.fromkeys(corpus.text_of[np.array(rows, np.int64)].tolist())
    texts = np.array([*(first | dict.fromkeys(promising))], np.int64)
    pool = Selection(corpus, texts, Budget(budget.limit, "words"))
    likeness = pool.likeness(texts)
    merit = _log_odds(pool.reading.worth) - _LENGTH * np.log(pool.costs.clip(_HEADLINE_WORDS))
    merit += _SUPPORT * np.log(likeness @ (1 + np.log(corpus.copies[texts])))

    is_open = budget.costs(corpus.posts, pool.rows) <= budget.limit
    chosen = np.flatnonzero(is_open[: len(first)]).tolist()
    is_open[chosen], nearest = False, likeness[chosen].max(axis=0, initial=0)
    wanted = max(_CANDIDATES_PER_ENTRY * entries_in(budget), _FEWEST_CANDIDATES)
    while len(chosen) < wanted and is_open.any():
        best = int(np.where(is_open, (merit - _LIKENESS * nearest).round(4), -np.inf).argmax())
        chosen.append(best)
        is_open[best], nearest = False, np.maximum(nearest, likeness[best])
    found: Ints = pool.rows[np.array(chosen, np.int64)]
    return found


def candidates_at(corpus: Corpus, rows: Sequence[int]) -> list[Candidate]:
    places = np.array(rows, np.int64)
    words = Budget(1, "words").costs(corpus.posts, places).tolist()
    return [
        Candidate(row, prompts.minute(text), count, _similar(corpus, row), prompts.quoted(text))
        for row, text, count in zip(rows, corpus.answers.texts(places), words, strict=True)
    ]


def affordable(candidates: Sequence[Candidate], budget: Budget, cap: int) -> list[Candidate]:
    """The first of them, which leave enough tokens for the judge. They come back in time order."""
    sizes = [most_tokens(each.text) + _LINE_TOKENS for each in candidates]
    planned = min(cap, _TOKENS_PER_ENTRY * max(entries_in(budget), _USUAL_ENTRIES))
    entries = sorted(sizes, reverse=True)[: entries_in(budget)]
    allowed = max(planned - _READINGS_OF_AN_ENTRY * sum(entries) - _INSTRUCTION_TOKENS, planned / 4)
    count = max(sum(total <= allowed for total in accumulate(sizes)), 1)
    return sorted(candidates[:count], key=lambda each: each.row)


def _log_odds(chances: Floats) -> Floats:
    odds: Floats = logit(np.clip(chances, 1e-3, 1 - 1e-3))
    return odds


def _similar(corpus: Corpus, row: int) -> int:
    text = corpus.text_of[row]
    cosines = corpus.tfidf[[text]] @ corpus.postings
    return int(corpus.copies[np.union1d(cosines.indices[cosines.data > _SIMILAR], [text])].sum())
