"""The picks of a summary that was published before. Its entries stay, and news is added."""

from dataclasses import replace
from functools import partial

import numpy as np

from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.picks import Edits, Pick
from mbsum.pipeline.analysis import Analysis, Earlier
from mbsum.pipeline.editing import Picks, corrected_again, edited
from mbsum.pipeline.published import withdrawal_notes
from mbsum.plugin.composing import compose, compose_news, cost_of
from mbsum.plugin.configured import ConfiguredStage


def updated(
    analysis: Analysis, earlier: Earlier, composer: ConfiguredStage, budget: Budget, edits: Edits
) -> Picks:
    """A drop frees room only for its like, and a pin pushes nothing out unless there is a cap."""
    corpus, drafts = analysis.corpus, analysis.drafts
    if () not in drafts:
        drafts[()] = _with_news(analysis, earlier, composer, budget, edits)
    rows = tuple(pick.row for pick in drafts[()])
    spent = cost_of(corpus, budget, rows)
    pinned = cost_of(corpus, budget, tuple({*edits.pins} - {*rows}))
    limit = max(spent, budget.limit) if earlier.is_capped else spent + pinned
    refill = replace(budget, limit=max(spent, budget.limit * earlier.is_capped))
    composing = partial(compose, composer, corpus, analysis.episodes, analysis.scores)
    return edited(corpus, replace(budget, limit=limit), edits, drafts, composing, refill)


def _with_news(
    analysis: Analysis, earlier: Earlier, composer: ConfiguredStage, budget: Budget, edits: Edits
) -> Picks:
    corpus, ids = analysis.corpus, analysis.corpus.posts["id"]
    found = ids.is_in([entry.id for entry in earlier.entries]).arg_true()
    rows = dict(zip(ids.gather(found), found, strict=True))
    staying = sorted((e for e in earlier.entries if e.id in rows), key=lambda e: e.importance or 0)
    picks = {rows[e.id]: Pick(rows[e.id], None, rows.get(e.superseded_by or "")) for e in staying}
    cap = budget if earlier.is_capped else Budget.unlimited()
    uncorrected = [rows[e.id] for e in staying if e.superseded_by not in (None, *rows)]
    picks = corrected_again(corpus, picks, uncorrected, edits.drops, cap)

    is_new = (ids.is_in(earlier.new_ids.implode()) | ids.is_in(analysis.added_ids)).to_numpy()
    dropped = corpus.text_of[np.array(edits.drops, np.int64)]
    so_far = replace(edits, earlier=tuple(r for r in picks if corpus.text_of[r] not in dropped))
    if not is_new.any() or cost_of(corpus, cap, so_far.kept) >= cap.limit:
        return tuple(picks.values())
    news = compose_news(
        composer, corpus, analysis.episodes, analysis.scores, budget, cap, so_far, is_new
    )
    added = [pick for pick in news if pick.row not in picks]
    for pick in news:
        if pick.row in picks and picks[pick.row].superseded_by is None:
            picks[pick.row] = replace(pick, reason=None)
    return (*picks.values(), *added)


def notes_on(earlier: Earlier, corpus: Corpus, budget: Budget) -> tuple[str, ...]:
    rows = corpus.posts["id"].is_in([entry.id for entry in earlier.entries]).arg_true()
    notes = withdrawal_notes(len(earlier.entries) - len(rows))
    is_full = cost_of(corpus, budget, tuple(rows)) >= budget.limit
    if earlier.is_capped and is_full and len(earlier.new_ids):
        no_room = f"The earlier entries stay, and leave no room in {budget}."
        return (*notes, f"{no_room} Raise --budget, or leave it out.")
    return notes
