"""Calling any composer: the host holds it to the budget and applies the user's edits around it."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mbsum.core.arrays import Bools
from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.episodes import Episodes
from mbsum.core.errors import OptionError
from mbsum.core.picks import Edits, Pick
from mbsum.core.scores import Scores
from mbsum.plugin.claims.links import with_checked_links
from mbsum.plugin.configured import ConfiguredStage
from mbsum.plugin.options import Choice
from mbsum.plugin.selection import Selection, dropped_texts

PINNED, _EARLIER = "It was pinned.", "It was in the earlier summary."
_AFRESH = "It would be in a summary that was made afresh."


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
    spent = cost_of(corpus, budget, tuple(pick.row for pick in picks))
    composer.require(spent <= budget.limit, f"at most {budget}, not {spent}")
    return with_checked_links(corpus, picks, {})


def compose_news(
    composer: ConfiguredStage,
    corpus: Corpus,
    episodes: Episodes,
    scores: Scores,
    budget: Budget,
    cap: Budget,
    edits: Edits,
    is_new: Bools,
) -> tuple[Pick, ...]:
    """What the new posts add to the kept ones. ``budget`` is that of a first run.

    A composer without ``update`` adds the new posts that it would choose if it started afresh.
    """
    if hasattr(composer.stage, "update"):
        with composer.origin.blamed():
            chosen = composer.stage.update(corpus, lambda: scores, cap, edits, is_new)
            picks = _checked(composer, list(chosen), corpus, None)
        rows = np.array([pick.row for pick in picks if pick.row not in edits.kept], np.int64)
        composer.require(not np.isin(rows, edits.drops).any(), "from update no dropped post")
        spent = cost_of(corpus, cap, (*edits.kept, *rows))
        composer.require(spent <= cap.limit, f"at most {cap}, not {spent}")
        return tuple(picks)
    afresh = compose(composer, corpus, episodes, scores, budget, Edits(drops=edits.drops))
    texts = corpus.text_of[np.array([pick.row for pick in afresh], np.int64)]
    if not len(texts := texts[is_new[corpus.leads[texts]]]):
        return ()
    selection = Selection(corpus, texts, cap, edits)
    selection.is_open &= is_new[selection.rows]
    for candidate in range(len(texts)):
        if selection.is_open[candidate]:
            selection.take(candidate, _AFRESH)
    return tuple(selection.picks)


def load_composer(choice: str | Mapping[str, Any]) -> Any:
    """A composer for another to build on: by name, or by ``name`` and options."""
    return ConfiguredStage.of("composer", Choice("").updated(choice)).stage


def require_room(corpus: Corpus, budget: Budget, kept: tuple[int, ...]) -> int:
    """What these rows use of the budget."""
    if (used := cost_of(corpus, budget, kept)) > budget.limit:
        raise OptionError(
            f"The entries that must stay take {used} {budget.unit}, over the budget of "
            f"{budget}. Raise the budget, or drop one."
        )
    return used


def _checked(
    composer: ConfiguredStage, chosen: list[Any], corpus: Corpus, scores: Scores | None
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
    if scores is not None and not any(isinstance(each, Pick) for each in chosen):
        picks.sort(key=lambda pick: (-scores.values[pick.row], pick.row))
    return [replace(pick, row=int(pick.row)) for pick in picks]


def cost_of(corpus: Corpus, budget: Budget, rows: tuple[int, ...]) -> int:
    return int(budget.costs(corpus.posts, np.array(rows, np.int64)).sum())
