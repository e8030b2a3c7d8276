"""A summary as the state that the engine goes on from."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TypeAlias

import polars as pl

from mbsum.core.errors import InputError
from mbsum.core.files import expand_home
from mbsum.outputs.saved import read_saved
from mbsum.outputs.summary import Summaries, Summary
from mbsum.pipeline.config import UNNAMED, Config
from mbsum.pipeline.findings import MODEL, Findings, current_versions
from mbsum.pipeline.seen import Seen, SeenByCounts

State: TypeAlias = Summary | Summaries


def load_state(path: str | os.PathLike[str], text: str | None = None) -> State:
    whole, groups = read_saved(path, text)
    return Summary.of(groups[None]) if whole is None else Summaries.gathering(whole, groups)


def to_update(source: str | os.PathLike[str] | State) -> State:
    state = source if isinstance(source, Summary | Summaries) else load_state(source)
    if state.config.pseudonymise:
        raise InputError(
            "A pseudonymised summary has no ids by which to notice deleted posts. "
            "Update one that was saved without --pseudonymise, and add that flag then."
        )
    return state


def to_repeat(config: Config) -> State | None:
    """The summary that the config was read from, if no fresh run could give its entries again.

    That is so after an update, in another release, or with a language model. Other settings ask
    for other entries.
    """
    if config.saved_in is None:
        return None
    free = ("input", "title", "pin", "drop", "pseudonymise", "timezone", "max_posts")
    saved = replace(Config.load(config.saved_in), **{k: getattr(config, k) for k in free})
    if saved.without_secrets() != config.without_secrets():
        return None
    state = load_state(config.saved_in)
    is_older = state.versions.get("mbsum") != current_versions()["mbsum"]
    return state if state.memory.is_updated or is_older or MODEL in state.versions else None


def is_own_input(state: State, paths: Sequence[str | os.PathLike[str]] | None) -> bool:
    """Whether an updated summary is asked for with no posts, or with just its own files."""
    if not state.memory.is_updated or state.is_masked:
        return False
    own = remaining_inputs(state)
    return paths is None or (0 < len(paths) == len(own) and not earlier_inputs(state, paths))


def is_of(state: State, by_time: pl.DataFrame) -> bool:
    """Whether the posts that are counted here are as many as the state's, and end when they did."""
    last, end = by_time["time"].max(), _end(state)
    is_as_many = by_time["posts"].sum() == state.input.posts
    return is_as_many and last == (end and end.replace(second=0, microsecond=0))


def seen_by(state: State, by_time: pl.DataFrame) -> Seen | SeenByCounts:
    if state.memory.seen is not None:
        return state.memory.seen
    chart = state.volume if isinstance(state, Summaries) else state.evidence.volume
    return SeenByCounts.of(state.input.posts, _end(state), chart, by_time)


def remaining_inputs(state: State) -> list[str]:
    """Those that are still there. They show what is usual in the stream, and so what is new."""
    is_there = os.path.isfile, os.path.isdir  # A pipe cannot be read again.
    names = [name for name in state.config.input if name != UNNAMED]
    return [name for name in names if any(test(expand_home(name)) for test in is_there)]


def earlier_inputs(state: State, given: Sequence[str | os.PathLike[str]]) -> list[str]:
    """The remaining ones that are not among those given."""
    places = {expand_home(path).resolve() for path in given}
    return [name for name in remaining_inputs(state) if expand_home(name).resolve() not in places]


def marked_as_new(state: State, ids: Collection[str]) -> State:
    """With just these entries marked."""
    if isinstance(state, Summary):
        return with_marks(state, ids)
    return Summaries.gathering(state, {name: with_marks(own, ids) for name, own in state.items()})


def with_marks(found: Findings, ids: Collection[str]) -> Summary:
    entries = tuple(replace(entry, new=entry.id in ids) for entry in found.entries)
    return Summary.of(replace(found, entries=entries))


def new_ids(state: State) -> set[str]:
    return {e.id for section in state.sections for e in section.findings.entries if e.new}


def shown_ids(state: State) -> list[str]:
    """Of the entries, the posts beside them, and those that edits name."""
    shown = (section.findings for section in state.sections)
    ids = [id_ for each in shown for id_ in (*each.evidence.posts, *(e.id for e in each.entries))]
    return [*ids, *state.config.pin, *state.config.drop]


def _end(state: State) -> datetime | None:
    return max(filter(None, (each.findings.last_time for each in state.sections)), default=None)
