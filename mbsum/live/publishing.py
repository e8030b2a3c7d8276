"""What a watch shows beyond one advance: lasting "new" marks and pseudonyms, and its removals."""

import time
from collections.abc import Iterator
from dataclasses import replace

from mbsum.core.entries import Entry
from mbsum.engine.pseudonyms import published
from mbsum.engine.states import State, marked_as_new, new_ids
from mbsum.inputs.withdrawing import are_barred
from mbsum.live.journal import Progress
from mbsum.live.timeline import Batch, Timeline
from mbsum.outputs.summary import Summary
from mbsum.pipeline.published import frame_of, withdrawal_notes
from mbsum.pipeline.stages import Stages

_NEW_FOR_SECONDS = 15 * 60


def advanced(
    timeline: Timeline, batch: Batch, stages: Stages, progress: Progress
) -> tuple[Timeline, State | None]:
    """The next timeline, and what to show of it. ``progress`` moves on too."""
    before, after = timeline.state, timeline

    def advancing() -> State | None:
        nonlocal after
        after = timeline.after(batch, stages)
        return after.state and _noted(before, after.state, progress)

    def masked(state: State) -> State:
        sections = [section.findings for section in state.sections]
        shown = [*_entries(state), *(p for each in sections for p in each.evidence.posts.values())]
        held = state.corpus.posts if isinstance(state, Summary) else state.posts
        progress.known = progress.known.showing(frame_of(shown), held)
        return state.pseudonymised(progress.known)

    state, shown = published(advancing, stages, masked)
    return replace(after, state=state), shown


def _noted(before: State | None, after: State, progress: Progress) -> State:
    """An entry is new for a quarter of an hour, and after that until another comes."""
    now, earlier = time.time(), [*_entries(before)] if before else []
    if before is None:
        added = [entry.id for entry in _entries(after)]
    else:
        added = [entry.id for entry in _entries(after) if entry.new]
        added = [id_ for id_ in added if id_ not in {entry.id for entry in earlier}]
        marked = {id_: progress.marked.get(id_, now) for id_ in new_ids(before)}
        if added:
            marked = {id_: since for id_, since in marked.items() if now - since < _NEW_FOR_SECONDS}
        progress.marked = marked | dict.fromkeys(added, now)
    progress.unannounced += dict.fromkeys(added)

    staying = {entry.id for entry in _entries(after)}
    left = frame_of({e.id: e for e in earlier if e.id not in staying}.values())
    removed = int(are_barred(left, after.config.barred).sum())
    progress.removed += removed
    notes = (note for note in after.notes if (note,) != withdrawal_notes(removed))
    after = replace(after, notes=(*notes, *withdrawal_notes(progress.removed)))
    return marked_as_new(after, progress.marked)


def _entries(state: State) -> Iterator[Entry]:
    return (entry for section in state.sections for entry in section.findings.entries)
