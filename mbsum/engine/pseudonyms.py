"""The stages always see real posts. Pseudonyms are given to what they found, or taken off first."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import polars as pl

from mbsum.core.entries import Entry, Sentence, posts_at
from mbsum.core.errors import InputError
from mbsum.core.posts import Posts
from mbsum.engine.states import State
from mbsum.outputs.summary import Summaries, Summary
from mbsum.pipeline.config import Config
from mbsum.pipeline.editing import with_real_ids
from mbsum.pipeline.findings import Evidence, Findings
from mbsum.pipeline.stages import Stages
from mbsum.plugin import stage_files

_Perhaps = TypeVar("_Perhaps", bound=State | None)
_WORD, _MASKED = re.compile(r"\w+"), re.compile(r"user\d+|\[\w+\]")


def published(
    advanced: Callable[[], _Perhaps],
    stages: Stages,
    masked: Callable[[State], State] = lambda state: state.pseudonymised(),
) -> tuple[_Perhaps, State | _Perhaps]:
    """The state, and what may be shown of it."""
    if not stages.config.pseudonymise:
        return (state := advanced()), state
    with stage_files.withholding() as withheld:
        state = advanced()
        shown = state if state is None else masked(state)
    if withheld and isinstance(shown, Summary):
        # No file of an unknown layout can be masked, but one made from masked posts is safe.
        stages.with_edits(replace(stages.config, pin=(), drop=())).analyse(shown.corpus)
    return state, shown


def reidentified(state: State, posts: Posts, config: Config) -> tuple[State, Config]:
    """A pseudonymised summary with its real posts again, and the config with their real ids."""
    entries = {e.id: e for section in state.sections for e in section.findings.entries}
    rows = pl.Series([_row_of(entry, posts) for entry in entries.values()], dtype=pl.Int64)
    real = dict(zip(entries, posts_at(posts, rows.to_numpy()), strict=True))

    def restored(found: Findings) -> Findings:
        own = tuple(
            replace(
                entry,
                **vars(real[entry.id]),
                heading=entry.heading if entry.heading_by_model else None,
                first_report=None,
                related=(),
                superseded_by=entry.superseded_by and real[entry.superseded_by].id,
            )
            for entry in found.entries
        )
        overview = (Sentence(s.text, tuple(real[i].id for i in s.entries)) for s in found.overview)
        return replace(found, entries=own, evidence=Evidence(), overview=tuple(overview))

    pin, drop = (
        tuple(real[i].id if i in real else i for i in ids) for ids in (config.pin, config.drop)
    )
    config = with_real_ids(replace(config, pin=pin, drop=drop, pseudonymise=True), posts["id"])
    if isinstance(state, Summary):
        return Summary.of(restored(state)), config
    return Summaries.gathering(state, {n: restored(each) for n, each in state.items()}), config


def _row_of(entry: Entry, posts: Posts) -> int:
    """The first post of its minute that has all its words, and the fewest others."""
    rows = posts["time"].dt.truncate("1m").eq_missing(entry.time).arg_true()
    words = set(_WORD.findall(_MASKED.sub(" ", entry.text)))
    offered = (set(_WORD.findall(text)) for text in posts["text"].gather(rows))
    fitting = [(len(own), row) for own, row in zip(offered, rows, strict=True) if words <= own]
    if not fitting:
        raise InputError(
            f"The pseudonymised summary's entry {entry.id} is not among these posts. "
            "Give the input that it was made from, or start a new summary."
        )
    return int(min(fitting)[1])
