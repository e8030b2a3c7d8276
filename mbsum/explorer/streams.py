"""The posts that are explored, as they are and as they are shown, and narrowing them to a view."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, timedelta
from typing import Self
from zoneinfo import ZoneInfo

import numpy as np

from mbsum.core.errors import InputError, OptionError
from mbsum.core.masking import Mask
from mbsum.core.posts import Posts
from mbsum.core.progress import progress
from mbsum.core.text.folding import DOUBLE_QUOTES
from mbsum.core.time_axis import local_time
from mbsum.engine.states import State
from mbsum.inputs.grouping import groups_in
from mbsum.inputs.loading import Input, Records, read_posts
from mbsum.inputs.settings import ReadSettings
from mbsum.outputs import pseudonyms
from mbsum.pipeline.config import Config
from mbsum.pipeline.published import with_shown

_OR = re.compile(r"\sOR\s(?=(?:[^Q]*[Q][^Q]*[Q])*[^Q]*$)".replace("Q", DOUBLE_QUOTES))


@dataclass(frozen=True)
class View:
    """A group's posts, perhaps within a stretch of time and matching a search."""

    group: int = 0
    start: int | None = None
    end: int | None = None
    """Like ``start`` a Unix time, but the first that is outside."""
    query: str = ""

    @property
    def is_narrowed(self) -> bool:
        return self != View(self.group)

    def filters(self) -> ReadSettings:
        def written(seconds: int | None, less: int) -> str | None:
            if seconds is None:
                return None
            moment = local_time(seconds, ZoneInfo("UTC")).astimezone(UTC)
            return (moment - timedelta(microseconds=less)).isoformat()

        query = (self.query,) if self.query else ()
        return ReadSettings(since=written(self.start, 0), until=written(self.end, 1), query=query)

    def within(self, config: Config) -> Config:
        """The config with which ``mbsum run`` reads the same posts."""
        own = self.filters()
        # Several queries mean any of them, so a search within a query is spelled out.
        both = [
            f"{outer} {inner}"
            for query in config.query
            for outer in _OR.split(query)
            for inner in _OR.split(self.query)
            if inner
        ]
        query = both or own.query or None
        return config.updated({"since": own.since, "until": own.until, "query": query})


@dataclass(frozen=True, eq=False)
class Stream:
    real: Posts
    shown: Posts
    """The same rows, with pseudonyms if those are asked for. Only these reach the browser."""
    name: str | None = None
    label: str | None = None

    def narrowed(self, view: View) -> Self:
        """A search sees what is shown, so that it cannot test a guess at a hidden handle."""
        if not view.is_narrowed:
            return self
        progress("Searching")
        try:
            shown = read_posts(self.shown, view.filters())
        except InputError:
            raise InputError("No post matches. Try other words, or a longer stretch.") from None
        if self.real is self.shown:
            return replace(self, real=shown, shown=shown)
        frame = self.real.frame.filter(self.shown["id"].is_in(shown["id"].implode()))
        real = replace(self.real, frame=frame, skipped=shown.skipped)
        return replace(self, real=real, shown=shown)

    def row_of(self, shown_id: str) -> int:
        if (row := self.shown["id"].index_of(shown_id)) is None:
            raise OptionError(f"No post here has the id {shown_id[:80]!r}. Reload the page.")
        return row

    def rows_of(self, real_ids: tuple[str, ...]) -> dict[str, int]:
        """In the order given, for those that are here."""
        rows = np.flatnonzero(self.real["id"].is_in(real_ids).to_numpy())
        found = dict(zip(self.real["id"].gather(rows), rows.tolist(), strict=True))
        return {id_: found[id_] for id_ in real_ids if id_ in found}


@dataclass(frozen=True, eq=False)
class Collection:
    whole: Posts
    streams: list[Stream]
    """One, or one for each group."""
    mask: Mask | None
    start: State | None = None
    """The summary to go on from, where the view is not narrowed."""

    @classmethod
    def read(cls, posts: Input, config: Config, start: State | None = None) -> Self:
        if config.group_by:
            known = [section.name for section in start.sections] if start else None
            whole, groups = groups_in(Records.of(posts, config), config, known)
        else:
            whole = read_posts(posts, config)
            groups = {None: whole}
        for section in start.sections if start else ():
            own = groups.get(section.name, Posts(whole.frame.clear()))
            groups[section.name] = with_shown(own, section.findings, config.barred | whole.barred)
        whole = whole if config.group_by else groups[None]
        mask, shown, names = None, groups, [(name, name) for name in groups]
        if config.pseudonymise:
            progress("Replacing handles, links and ids")
            mask = pseudonyms.mask_of_groups(whole, groups)
            masked = pseudonyms.masked_posts(list(groups.values()), mask)
            shown = dict(zip(groups, masked, strict=True))
            names = list(pseudonyms.masked_names(groups, str(config.group_by), mask))
        unnamed = config.group_by and f"(no {config.group_by})"
        streams = [Stream(groups[n], shown[n], n, label or unnamed) for n, label in names]
        return cls(whole, streams, mask, start)

    def stream(self, group: int) -> Stream:
        if not 0 <= group < len(self.streams):
            raise OptionError(f"There is no group {group}. Reload the page.")
        return self.streams[group]
