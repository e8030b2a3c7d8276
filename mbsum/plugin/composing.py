"""Calling any composer: the host holds it to the budget and applies the user's edits around it."""

import inspect
from dataclasses import replace
from typing import Any

import numpy as np

from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.episodes import Episodes
from mbsum.core.errors import OptionError
from mbsum.core.picks import Edits, Pick
from mbsum.core.scores import Scores
from mbsum.plugin.configured import ConfiguredStage
from mbsum.plugin.selection import dropped_texts

PINNED, _EARLIER = "It was pinned.", "It was in the earlier summary."


def compose(
    composer: ConfiguredStage,
    corpus: Corpus,
    episodes: Episodes,
    scores: Scores,
    budget: Budget,
    edits: Edits,
) -> tuple[Pick, ...]:
    """The picks, with the most important first."""
    used = require_room(corpus, budget, edits.kept)
    settled = corpus.text_of[np.array([*edits.kept, *edits.drops], np.int64)]
    with composer.origin.blamed():
        if "edits" in inspect.signature(composer.stage.compose).parameters:
            chosen = composer.stage.compose(corpus, episodes, scores, budget, edits=edits)
        elif used < budget.limit:
            settled = np.concatenate([settled, dropped_texts(corpus, edits)])
            is_settled = np.isin(corpus.text_of, settled)
            lowered = np.where(is_settled, scores.values.min() - 1, scores.values)
            rest = replace(budget, limit=budget.limit - used)
            chosen = composer.stage.compose(corpus, episodes, replace(scores, values=lowered), rest)
        else:
            chosen = []
        picks = _checked(composer, list(chosen), corpus, scores)
    own = {p.row: p for p in picks if p.row in edits.kept or corpus.text_of[p.row] not in settled}
    reasons = {row: PINNED if row in edits.pins else _EARLIER for row in edits.kept}
    picks = [*(Pick(row) for row in edits.kept if row not in own), *own.values()]
    picks = [replace(pick, reason=reasons.get(pick.row, pick.reason)) for pick in picks]
    spent = _cost(corpus, budget, tuple(pick.row for pick in picks))
    composer.require(spent <= budget.limit, f"at most {budget}, not {spent}")
    return tuple(picks)


def require_room(corpus: Corpus, budget: Budget, kept: tuple[int, ...]) -> int:
    """What these rows use of the budget."""
    if (used := _cost(corpus, budget, kept)) > budget.limit:
        raise OptionError(
            f"The entries that must stay take {used} {budget.unit}, over the budget of "
            f"{budget}. Raise the budget, or drop one."
        )
    return used


def _checked(
    composer: ConfiguredStage, chosen: list[Any], corpus: Corpus, scores: Scores
) -> list[Pick]:
    """Bare rows come in any order, so their scores stand for their importance."""
    picks = [each if isinstance(each, Pick) else Pick(each) for each in chosen]
    rows = [pick.row for pick in picks]
    composer.require(
        all(isinstance(row, int | np.integer) and 0 <= row < len(corpus) for row in rows)
        and len(set(rows)) == len(rows),
        "distinct row numbers of posts",
    )
    composer.require(all(isinstance(p.reason, str | None) for p in picks), "reasons that are text")
    composer.require(
        {p.superseded_by for p in picks} <= {None, *rows}, "successors among its picks"
    )
    if not any(isinstance(each, Pick) for each in chosen):
        picks.sort(key=lambda pick: (-scores.values[pick.row], pick.row))
    return [replace(pick, row=int(pick.row)) for pick in picks]


def _cost(corpus: Corpus, budget: Budget, rows: tuple[int, ...]) -> int:
    return int(budget.costs(corpus.posts, np.array(rows, np.int64)).sum())
