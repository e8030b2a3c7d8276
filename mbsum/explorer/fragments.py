"""The parts of the explorer's page, as HTML. They share the timeline page's templates."""

import shlex
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from mbsum.core.arrays import Ints
from mbsum.core.entries import Post, posts_at
from mbsum.core.time_axis import local_time
from mbsum.explorer.journal import Changes
from mbsum.explorer.listings import PAGE, Listing
from mbsum.explorer.session import Selected, Session
from mbsum.explorer.streams import Stream, View
from mbsum.explorer.structures import structures_in
from mbsum.outputs import dates, page
from mbsum.outputs.chart import Chart
from mbsum.pipeline.volume import Volume


class Fragments:
    def __init__(self, session: Session) -> None:
        self._session, self._zone = session, session.config.zone
        self._pages = page.environment(self._zone, Path(__file__).parent / "templates")
        self._pages.filters["as_json"] = lambda value: msgspec.json.encode(value).decode()

    def frame(self) -> str:
        streams = self._session.collection.streams
        groups = [(s.label, len(s.real)) for s in streams] if self._session.config.group_by else []
        return self._render("frame.html", groups=groups)

    def preview(self, view: View) -> str:
        """What can be shown before the summary is made."""
        return self._render(
            "preview.html", **self._scope(view, self._session.selected(view).volume)
        )

    def summary(self, view: View, changes: Changes) -> str:
        found = self._session.shown(view, changes)
        return self._render(
            "summary.html",
            **page.context(found) | self._scope(view, found.evidence.volume),
            episodes=sorted(found.stories.values(), key=lambda episode: -episode.salience),
            structures=structures_in(found.ranking),
        )

    def edits(self, view: View) -> str:
        journal, stream = self._session.journal, self._session.collection.stream(view.group)
        changes = journal.changes
        pins, drops = _shown(stream, changes.pin), _shown(stream, changes.drop)
        flags = [
            *(
                f"--{flag}={post.id}"
                for flag, posts in (("pin", pins), ("drop", drops))
                for post in posts
            ),
            *([f"--title={changes.title}"] if changes.title else []),
        ]
        return self._render(
            "edits.html", pins=pins, drops=drops, flags=shlex.join(flags), can_undo=journal.can_undo
        )

    def posts(
        self,
        selected: Selected,
        listing: Listing,
        rows: Ints,
        total: int,
        offset: int,
        swap: str | None,
    ) -> str:
        changes = self._session.journal.changes
        stream, shown = selected.stream, rows[offset : offset + PAGE]
        corpus = selected.analysis and selected.analysis.corpus
        copies = corpus.copies[corpus.text_of[shown]] if corpus else np.ones(len(shown), int)
        return self._render(
            "posts.html",
            listing=listing,
            posts=zip(posts_at(stream.shown, shown), copies.tolist(), strict=True),
            pinned={post.id for post in _shown(stream, changes.pin)},
            total=total,
            listed=len(rows),
            offset=offset,
            following=offset + len(shown),
            swap=swap,
        )

    def _scope(self, view: View, volume: Volume | None) -> dict[str, Any]:
        selected, stretch = self._session.selected(view), None
        if view.start is not None and view.end is not None:
            stretch = dates.stretch(*(local_time(at, self._zone) for at in (view.start, view.end)))
        return {
            "view": view,
            "stretch": stretch,
            "size": len(selected.stream.real),
            "label": selected.stream.label,
            "chart": volume and Chart(volume, self._zone),
            "around": selected.around.total if view.query and selected.around else None,
        }

    def _render(self, name: str, **shown: Any) -> str:
        return self._pages.get_template(name).render(**shown)


def _shown(stream: Stream, real_ids: tuple[str, ...]) -> list[Post]:
    return posts_at(stream.shown, np.array(list(stream.rows_of(real_ids).values()), np.int64))
