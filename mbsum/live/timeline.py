"""A summary that takes in a stream batch by batch, at a cost that does not grow with the stream."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Self

import polars as pl

from mbsum.core.digests import Digests
from mbsum.engine.advancing import advance
from mbsum.engine.groups import Name
from mbsum.engine.reading import Samples
from mbsum.engine.states import State, seen_by, shown_ids
from mbsum.inputs.withdrawing import words_of
from mbsum.live.history import Arrived, History
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.sample import Sample
from mbsum.pipeline.seen import Seen
from mbsum.pipeline.stages import Stages

_FULL_PAST, _FEW_POSTS = timedelta(minutes=15), 30
"""The first moments of a busy stream are no past to summarise, and get part of the budget."""


@dataclass(frozen=True, eq=False)
class Batch:
    """What has come in since the last one."""

    whole: Arrived = field(default_factory=Arrived)
    groups: Mapping[Name, Arrived] = field(default_factory=dict)
    barred: Digests = field(default_factory=Digests)
    seen: Seen = field(default_factory=Seen)
    """The new posts that were too many to hold."""

    def __bool__(self) -> bool:
        return bool(self.whole or any(self.groups.values()) or self.barred)


@dataclass(frozen=True, eq=False)
class Timeline:
    state: State | None = None
    whole: History = field(default_factory=History)
    groups: Mapping[Name, History] = field(default_factory=dict)
    barred: Digests = field(default_factory=Digests)

    def after(self, batch: Batch, stages: Stages) -> Self:
        whole, config = self.whole.with_posts(batch.whole), stages.config
        gone = whole.withdrawn(batch.barred)
        barred = self.barred | batch.barred | Digests.of(gone["id"]) | words_of(gone)
        whole, groups = whole.without(gone), dict(self.groups)
        for name in dict.fromkeys([*groups, *batch.groups]):
            group = groups.get(name, History())
            group = group.with_posts(arrived) if (arrived := batch.groups.get(name)) else group
            groups[name] = group.without(group.withdrawn(batch.barred))
        groups = {name: group for name, group in groups.items() if group.size}
        if self.state is None and not whole.size:
            return replace(self, whole=whole, groups=groups, barred=barred)

        def sample_of(history: History, before: History | None, arrived: Arrived) -> Sample:
            sample = history.sample(arrived, barred)
            if self.state is None:
                return replace(sample, share=_share_of_budget(whole))
            if not self.whole.size:  # The summary is a run's, or was made with other filters.
                is_new = seen_by(self.state, whole.by_time).lacks(history.held)
                return replace(sample, new_ids=history.held["id"].filter(is_new))
            return replace(sample, is_unchanged=history is before and not batch.barred)

        parts = {
            name: sample_of(group, self.groups.get(name), batch.groups.get(name, Arrived()))
            for name, group in groups.items()
        }
        samples = Samples(sample_of(whole, None, batch.whole), parts if config.group_by else None)
        state = advance(self.state, samples, stages, Workers(1))
        seen = batch.seen | (state.memory.seen or Seen())
        state = replace(state, memory=replace(state.memory, seen=seen))

        shown, room = shown_ids(state), (config.max_posts or math.inf) / (2 * len(groups) + 1)
        groups = {name: group.thinned(shown, room) for name, group in groups.items()}
        # An edit may name a post of any group, and is looked up among all.
        shown += [id_ for group in groups.values() for id_ in group.held["id"]]
        return type(self)(state, whole.thinned(shown, room), groups, barred)


def _share_of_budget(history: History) -> float:
    times: pl.Series = history.by_time["time"].drop_nulls()
    share = (times[-1] - times[0]) / _FULL_PAST if len(times) else 1
    return float(min(1, max(share, _FEW_POSTS / history.size)))
