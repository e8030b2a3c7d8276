"""A summary that takes in a stream batch by batch, at a cost that follows the batch."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Self

import polars as pl

from mbsum.core.budget import Budget
from mbsum.core.posts import SCHEMA, Posts, with_blanks
from mbsum.core.text.wording import counted
from mbsum.live.history import ACCOUNTS, History
from mbsum.pipeline.findings import Findings
from mbsum.pipeline.published import emptied, withdrawal_note
from mbsum.pipeline.stages import Stages
from mbsum.pipeline.updating import Update

_FULL_PAST, _FEW_POSTS = timedelta(minutes=15), 30
"""The first moments of a busy stream are no past to summarise, and get part of the budget."""


def _no_ids() -> pl.Series:
    return pl.Series("id", [], pl.String)


@dataclass(frozen=True, eq=False)
class Batch:
    """What has come in since the last one."""

    new: pl.DataFrame
    edited: pl.DataFrame | None = None
    withdrawn: pl.Series = field(default_factory=_no_ids)
    closed: pl.Series = field(default_factory=_no_ids)
    """The accounts that were withdrawn with all their posts."""


@dataclass(frozen=True, eq=False)
class Timeline:
    summary: Findings | None = None
    history: History = field(default_factory=History)
    removed: int = 0
    """How many entries have been withdrawn so far."""

    def after(self, batch: Batch, stages: Stages) -> Self:
        """An entry stays marked as new until a later batch brings another."""
        columns = {**SCHEMA, **ACCOUNTS}
        new, edited = (
            with_blanks(frame, columns).select(*columns)
            for frame in (batch.new, batch.new.clear() if batch.edited is None else batch.edited)
        )
        history = self.history.with_posts(new, edited)
        is_gone = pl.any_horizontal(
            pl.col("id", "repost_of").is_in(batch.withdrawn.implode()),
            pl.col(*ACCOUNTS).is_in(batch.closed.implode()),
        ).fill_null(False)
        withdrawn = pl.concat([batch.withdrawn, history.sample.filter(is_gone)["id"]])
        history = history.without(is_gone)
        posts = Posts(history.sample.select(*SCHEMA), withdrawn=withdrawn)
        fill, news = self._fill(history, new, stages.budget), new["id"]
        if self.summary is None:
            news = news.clear()
        elif not self.history.size and (end := self.summary.last_time):
            fill, news = None, new.filter(pl.col("time") > end)["id"]
        update = Update(stages, self.summary, posts, news, fill=fill)
        removed = self.removed + update.withdrawn
        if update.is_empty:
            summary = self.summary and emptied(replace(self.summary, config=stages.config), removed)
            return replace(self, summary=summary, history=history, removed=removed)
        summary = self._summary(update, history, removed)
        spared = [*summary.evidence.posts, *(e.id for e in summary.entries), *stages.config.drop]
        return replace(self, summary=summary, history=history.thinned(spared), removed=removed)

    def _summary(self, update: Update, history: History, removed: int) -> Findings:
        before = self.summary
        if before is not None and not update.changes_entries:
            return history.counted(replace(before, config=update.stages.config), update.corpus)
        found, notes = update.findings(), [withdrawal_note(removed)] * bool(removed)
        if before is not None and not any(entry.new for entry in found.entries):
            marked = {entry.id for entry in before.entries if entry.new}
            entries = tuple(replace(entry, new=entry.id in marked) for entry in found.entries)
            found = replace(found, entries=entries)
        if found.input.posts < history.size:
            sample = counted(found.input.posts, "post")
            notes.append(f"Episodes and support are from a sample of {sample}.")
            found = history.counted(found, update.corpus)
        return replace(found, notes=tuple(notes), _analysis=None)

    def _fill(self, history: History, new: pl.DataFrame, budget: Budget) -> Budget | None:
        """The budget is for the past: the first batch, and any that reaches further back."""
        known = self.history.volume["time"].drop_nulls()
        if self.summary is not None and not (len(known) and (new["time"] < known[0]).any()):
            return None
        times = history.volume["time"].drop_nulls()
        share = (times[-1] - times[0]) / _FULL_PAST if len(times) else 1
        share = min(1, max(share, _FEW_POSTS / max(history.size, 1)))
        return replace(budget, limit=max(round(budget.limit * share), 1))
