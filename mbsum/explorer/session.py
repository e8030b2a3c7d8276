"""Summaries of any view, made by the command line's own stages, and kept for the next request."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from mbsum.core.corpus import Corpus
from mbsum.core.posts import Posts
from mbsum.core.progress import progress, quietly
from mbsum.engine.advancing import stages_for
from mbsum.engine.groups import accounts_to_hide, gathered
from mbsum.engine.reading import without_outside
from mbsum.engine.states import State, new_ids, with_marks
from mbsum.engine.streams import advance_stream, edit_stream
from mbsum.explorer.journal import Changes, Journal
from mbsum.explorer.streams import Collection, Stream, View
from mbsum.outputs import pseudonyms
from mbsum.outputs.result import Result
from mbsum.outputs.summary import Summaries, Summary
from mbsum.pipeline.analysis import Analysis
from mbsum.pipeline.config import Config
from mbsum.pipeline.editing import with_own_edits
from mbsum.pipeline.findings import Findings, Memory
from mbsum.pipeline.seen import Seen
from mbsum.pipeline.stages import Stages
from mbsum.pipeline.volume import Volume
from mbsum.plugin import stage_files
from mbsum.plugin.composing import require_room

_NARROWED_VIEWS_KEPT = 6


@dataclass(eq=False)
class Selected:
    """A view's posts, and what has been worked out about them so far."""

    stream: Stream
    around: Volume | None
    """All posts in its stretch of time, whether or not they match its search."""
    findings: Findings | None = None
    """With the latest pins and drops."""

    @property
    def analysis(self) -> Analysis | None:
        return self.findings.analysis if self.findings else None

    @cached_property
    def shown_corpus(self) -> Corpus:
        return Corpus(self.stream.shown)

    @property
    def volume(self) -> Volume | None:
        return self.around and Volume.on(self.around.axis, self.stream.real.seconds, {})


class Session:
    def __init__(self, collection: Collection, config: Config, journal: Journal) -> None:
        self.collection, self.journal = collection, journal
        self.config = replace(
            stages_for(config).config, barred=config.barred | collection.whole.barred
        )
        self._hidden = accounts_to_hide(config, collection.whole)
        self._whole = lru_cache(None)(self._select)
        self._narrowed = lru_cache(_NARROWED_VIEWS_KEPT)(self._select)

    def selected(self, view: View) -> Selected:
        return self._narrowed(view) if view.is_narrowed else self._whole(view)

    def analysis(self, view: View) -> Analysis:
        """Of the real posts. Its picks are not those of any one state of the edits."""
        return self.selected(view).analysis or self._findings(view, Changes()).analysis

    def shown(self, view: View, changes: Changes) -> Findings:
        """On the explorer's time axis, with every episode's life cycle, and safe to show."""
        selected, found = self.selected(view), self._findings(view, changes)
        if selected.around:
            seconds, labels = selected.stream.real.seconds, found.episodes.labels
            parts = {label: seconds[np.flatnonzero(labels == label)] for label in found.stories}
            volume = Volume.on(selected.around.axis, seconds, parts).explained_by(found.corpus)
            found = replace(found, evidence=replace(found.evidence, volume=volume))
        return self._masked(found, selected)

    def exported(self, view: View, changes: Changes) -> Result:
        """What ``mbsum run`` gives. Unless the view is narrowed, that holds every group."""
        if self.config.group_by and not view.is_narrowed:
            groups = self._all_groups(changes)
            return groups.pseudonymised() if self.config.pseudonymise else groups
        return Summary.of(self._masked(self._findings(view, changes), self.selected(view)))

    def edit(self, changed: Callable[[Changes], Changes]) -> None:
        def checked(before: Changes) -> Changes:
            after = changed(before)
            added = tuple(id_ for id_ in after.pin if id_ not in before.pin)
            for stream in self.collection.streams if added else ():
                if stream.rows_of(added):
                    pins = tuple(stream.rows_of(after.pin).values())
                    require_room(Corpus(stream.real), Stages(self.config).budget, pins)
            return after

        self.journal.change(checked)

    def _select(self, view: View) -> Selected:
        whole = self.collection.stream(view.group)
        stream, seconds = whole.narrowed(view), whole.real.seconds
        if view.start is not None:
            seconds = seconds[seconds >= view.start]
        if view.end is not None:
            seconds = seconds[seconds < view.end]
        return Selected(stream, Volume.of(seconds, {}, self.config.zone))

    def _config(self, view: View, changes: Changes) -> Config:
        """An edit holds in every view that has its post. Pseudonyms come after the stages."""
        config = self.config.for_one_group() if self.config.group_by else self.config
        config = replace(view.within(config), **vars(changes), pseudonymise=False)
        return with_own_edits(config, self.selected(view).stream.real)

    def _findings(self, view: View, changes: Changes) -> Findings:
        selected, config = self.selected(view), self._config(view, changes)
        found, start = selected.findings, None if view.is_narrowed else self.collection.start
        # A stage's own file would be written again for every view.
        with stage_files.withholding():
            if found is None:
                earlier = {each.name: each.findings for each in start.sections} if start else {}
                sample = without_outside(selected.stream.real)
                found = advance_stream(
                    earlier.get(selected.stream.name), sample, self._stages(config)
                )
                found = replace(found, memory=self._memory(sample.posts, start))
            elif (config.pin, config.drop) != (found.config.pin, found.config.drop):
                found = edit_stream(found, self._stages(config))
        selected.findings = found = replace(found, config=config)
        return with_marks(found, new_ids(start)) if start else found

    def _stages(self, config: Config) -> Stages:
        return Stages(config).hiding(self._hidden)

    def _memory(self, posts: Posts, start: State | None) -> Memory:
        """Posts that the summary to go on from has not seen are left for its next update."""
        return start.memory if start else Memory(Seen.of(posts.frame))

    def _masked(self, found: Findings, selected: Selected) -> Findings:
        """With the pseudonyms of the whole input, so that they are the same in every view."""
        mask = self.collection.mask
        return pseudonyms.masked_summary(found, selected.shown_corpus, mask) if mask else found

    def _all_groups(self, changes: Changes) -> Summaries:
        whole, streams, groups = self.collection.whole, self.collection.streams, {}
        config = with_own_edits(replace(self.config, **vars(changes)), whole)
        for number, stream in enumerate(streams):
            progress(f"Summarising group {number + 1} of {len(streams)}")
            with quietly():
                found = self._findings(View(number), changes)
            groups[stream.name] = replace(found, config=config.for_one_group())
        samples = {stream.name: without_outside(stream.real) for stream in streams}
        together = gathered(without_outside(whole), samples, groups, config)
        return replace(together, memory=self._memory(whole, self.collection.start))
