"""The composer ``llm``. The model gives numbers from a shortlist, so it can invent no post."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, zip_longest
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

import mbsum
from mbsum import Bools, Budget, Corpus, Edits, Episodes, Pick, Scores, Selection
from mbsum_language_model import prompts, shortlist
from mbsum_language_model.prompts import Candidate
from mbsum_language_model.server.chat import TooLong
from mbsum_language_model.server.model import LanguageModel, Question, halves

_REASON = "A language model chose it from a shortlist."
_RESERVES = 1.5
"""The model lists more than fit, since some will repeat others or be dropped."""
_ENTRIES_RECALLED = 15


class ModelComposer:
    def __init__(self) -> None:
        self._coverage = mbsum.load_composer("coverage")
        self._chosen: WeakKeyDictionary[mbsum.Usage, dict[Budget, pl.Series]] = WeakKeyDictionary()

    def compose(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget, edits: Edits
    ) -> list[Pick]:
        """The model is asked once for a summary, and is not told of edits, so an edit is free."""
        chosen, ids = self._chosen.setdefault(mbsum.usage(), {}), corpus.posts["id"]
        if budget not in chosen:
            chosen[budget] = ids.gather(self._choice(corpus, episodes, scores, budget))
        rows = [row for id_ in chosen[budget] if (row := ids.index_of(id_)) is not None]
        picks = _taken(Selection(corpus, _texts(corpus, rows), budget, edits), len(rows))
        return _last_words_first(picks)

    def update(
        self,
        corpus: Corpus,
        rank: Callable[[], Scores],
        budget: Budget,
        edits: Edits,
        is_new: Bools,
    ) -> list[Pick]:
        """The model is asked only if `coverage` would add a post. Sure corrections always go in."""
        offered = self._coverage.update(corpus, rank, Budget.unlimited(), edits, is_new)
        rows = sorted(pick.row for pick in offered if pick.row not in edits.kept)
        if rows:
            latest = np.array(sorted(edits.kept)[-_ENTRIES_RECALLED:], np.int64)
            told = list(map(prompts.quoted, corpus.answers.texts(latest)))
            candidates = shortlist.candidates_at(corpus, rows)
            rows = _ranked(LanguageModel(), candidates, partial(prompts.adding, told=told))
        selection = Selection(corpus, _texts(corpus, rows), budget, edits)
        selection.follow_up(mbsum.sum_by(corpus.text_of, is_new * 1) > 0)
        return _taken(selection, len(rows))

    def _choice(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget
    ) -> list[int]:
        model = LanguageModel()
        mbsum.progress("Drawing up the shortlist")
        long_budget = shortlist.long_budget(budget)
        picks = self._coverage.compose(corpus, episodes, scores, long_budget, Edits())
        rows = shortlist.topped_up(corpus, [pick.row for pick in picks], budget)
        if not len(rows):
            return []
        candidates = shortlist.candidates_at(corpus, rows.tolist())
        candidates = shortlist.affordable(candidates, budget, model.settings.max_tokens)
        wanted = round(_RESERVES * shortlist.entries_in(budget))
        question = partial(prompts.choosing, length=f"{budget.limit} {budget.unit}", wanted=wanted)
        return _ranked(model, candidates, question)


def _ranked(
    model: LanguageModel,
    candidates: Sequence[Candidate],
    question: Callable[[Sequence[Candidate]], Question],
) -> list[int]:
    """The chosen rows, the most important first. Too long a list is played off in halves."""

    def ask(offered: Sequence[Candidate]) -> list[int]:
        numbers = [each["post"] for each in model.ask(question(offered))["developments"]]
        return [offered[number - 1].row for number in dict.fromkeys(numbers)]

    try:
        return ask(candidates)
    except TooLong:
        parts = [_ranked(model, half, question) for half in halves(candidates)]
    in_turn = [row for row in chain.from_iterable(zip_longest(*parts)) if row is not None]
    try:
        return ask([each for each in candidates if each.row in in_turn]) if in_turn else []
    except TooLong:
        return in_turn


def _texts(corpus: Corpus, rows: Sequence[int]) -> mbsum.Ints:
    return np.array([*dict.fromkeys(corpus.text_of[[*rows]].tolist())], np.int64)


def _taken(selection: Selection, count: int) -> list[Pick]:
    """The default judge would take many of the model's picks for repeats, nearly all wrongly."""
    for candidate in range(min(count, len(selection.texts))):
        if selection.is_open[candidate]:
            selection.take(candidate, _REASON, is_fresh=not selection.is_near_copy[candidate])
    return selection.picks


def _last_words_first(picks: list[Pick]) -> list[Pick]:
    """A correction follows its claim among the picks, and so takes that claim's place."""
    return sorted(picks, key=lambda pick: pick.superseded_by is not None and pick.is_sure)
