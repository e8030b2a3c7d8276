"""Bringing a published summary up to date. Its entries stay, and the composer adds what is news."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.entries import Entry, Post
from mbsum.core.episodes import Episodes
from mbsum.core.picks import Edits, Pick
from mbsum.core.posts import Posts
from mbsum.core.scores import Scores
from mbsum.pipeline.analysis import Analysis
from mbsum.pipeline.editing import edits_of, linked, with_real_ids
from mbsum.pipeline.evidence import findings_of
from mbsum.pipeline.findings import Findings
from mbsum.pipeline.published import as_published, ranked, with_posts, withdrawal_note
from mbsum.pipeline.stages import Stages
from mbsum.plugin.composing import PINNED, cost_of


@dataclass(frozen=True, eq=False)
class Update:
    """Nothing is worked out until it is asked for, so finding no news is cheap."""

    stages: Stages
    saved: Findings | None
    posts: Posts
    new_ids: pl.Series
    is_capped: bool = False
    """Whether the budget holds for the whole result."""
    fill: Budget | None = None
    """Up to this, posts are chosen as in a first run, whether or not they are news."""

    @cached_property
    def corpus(self) -> Corpus:
        shown, gone = self._shown, self.posts.withdrawn
        gone_ids = set(gone.filter(gone.is_in([post.id for post in shown])))
        standing = {post.id: post for post in shown if post.id not in gone_ids}
        posts = replace(self.posts, frame=with_posts(self.posts.frame, standing.values()))
        return self.stages.described(Corpus(posts))

    @property
    def is_empty(self) -> bool:
        return not len(self.corpus)

    @property
    def changes_entries(self) -> bool:
        """If not, the saved summary is still right in all but its counts."""
        if self.saved is None:
            return True
        return (
            not all(map(self._is_unchanged, self._shown))
            or {pick.row for pick in self._picks} != self._earlier.keys()
            or {*self._edits.pins} != {row for row, e in self._earlier.items() if e.pinned}
        )

    @cached_property
    def withdrawn(self) -> int:
        """How many entries have left because their posts were withdrawn."""
        return len(self.saved.entries) - len(self._earlier) if self.saved else 0

    def findings(self) -> Findings:
        notes = (*self.posts.notes, *self._episodes.notes, *self._scores.notes, *self._notes())
        analysis = Analysis(
            self.corpus, self._episodes, self._scores, self._picks, self._edits, notes
        )
        found = findings_of(analysis, self.stages.config)
        counts = replace(found.input, fingerprint=self.posts.fingerprint)
        if self.saved is None:
            return replace(found, input=counts)
        before = {entry.id: entry for entry in self.saved.entries}
        quoted = {id_: p for id_, p in self.saved.evidence.posts.items() if self._is_unchanged(p)}
        entries = ranked([as_published(e, before.get(e.id), quoted) for e in found.entries])
        quoted |= found.evidence.posts
        wanted = {id_ for entry in entries for id_ in (entry.first_report, *entry.related)}
        wanted |= {*found.evidence.left_out.values()}
        spans = (found.evidence, self.saved.evidence)
        evidence = replace(
            found.evidence,
            posts={id_: post for id_, post in quoted.items() if id_ in wanted},
            end=max(filter(None, (each.end for each in spans)), default=None),
        )
        return replace(found, entries=entries, evidence=evidence, input=counts)

    def _is_unchanged(self, post: Post) -> bool:
        row = self._rows.get(post.id)
        return row is not None and self.corpus.posts["text"][row] == post.text

    @cached_property
    def _shown(self) -> list[Post]:
        return [*self.saved.evidence.posts.values(), *self.saved.entries] if self.saved else []

    @cached_property
    def _rows(self) -> dict[str, int]:
        """Of the posts that the saved summary shows, unless they have been withdrawn."""
        ids = self.corpus.posts["id"]
        rows = ids.is_in([post.id for post in self._shown]).arg_true()
        return dict(zip(ids.gather(rows), rows, strict=True))

    @cached_property
    def _episodes(self) -> Episodes:
        return self.stages.detect(self.corpus)

    @cached_property
    def _scores(self) -> Scores:
        return self.stages.rank(self.corpus, self._episodes)

    @cached_property
    def _earlier(self) -> dict[int, Entry]:
        """The saved entries that have not been withdrawn, by row, the most important first."""
        entries = sorted(self.saved.entries if self.saved else (), key=lambda e: e.importance or 0)
        return {self._rows[entry.id]: entry for entry in entries if entry.id in self._rows}

    @cached_property
    def _edits(self) -> Edits:
        """A saved edit may name a post that is no longer at hand. A new one may not."""
        config, posts = self.stages.config, self.corpus.posts
        saved = (*self.saved.config.pin, *self.saved.config.drop) if self.saved else ()
        pin, drop = (
            tuple(id_ for id_ in ids if id_ in posts["id"] or id_ not in saved)
            for ids in (config.pin, config.drop)
        )
        edits, _ = edits_of(with_real_ids(replace(config, pin=pin, drop=drop), posts["id"]), posts)
        text_of = self.corpus.text_of
        dropped = text_of[np.array(edits.drops, np.int64)]
        staying = (r for r in self._earlier if r in edits.pins or text_of[r] not in dropped)
        return replace(edits, earlier=tuple(staying))

    @cached_property
    def _picks(self) -> tuple[Pick, ...]:
        corpus, edits, budget = self.corpus, self._edits, self.stages.budget
        if self.saved is None and self.fill == budget:
            return self.stages.choose(corpus, self._episodes, self._scores).picks
        rows = {entry.id: row for row, entry in self._earlier.items() if row in edits.kept}
        picks = {
            row: Pick(row, superseded_by=rows.get(self._earlier[row].superseded_by or ""))
            for row in edits.earlier
        }
        if added := [pin for pin in edits.pins if pin not in picks]:
            with_pins = [*(Pick(pin, PINNED) for pin in added), *picks.values()]
            picks = {pick.row: pick for pick in linked(corpus, with_pins, added)}

        def analysed() -> tuple[Episodes, Scores]:
            return self._episodes, self._scores

        def add(chosen: Iterable[Pick]) -> None:
            later = {pick.row: pick for pick in chosen}
            for row in (row for row in later if row in picks):
                successor = later[row].superseded_by
                if picks[row].superseded_by is None and successor not in picks:
                    picks[row] = replace(later[row], reason=picks[row].reason)
            picks.update({row: pick for row, pick in later.items() if row not in picks})

        def has_room(limit: Budget) -> bool:
            return cost_of(corpus, limit, tuple(picks)) < limit.limit

        freed = cost_of(corpus, budget, tuple(self._earlier.keys() - picks.keys()))
        refill = replace(budget, limit=cost_of(corpus, budget, edits.earlier) + freed)
        if freed and self.is_capped:
            refill = replace(budget, limit=min(refill.limit, budget.limit))
        for limit in (refill if freed else None, self.fill):
            if limit and has_room(limit):
                so_far = replace(edits, earlier=tuple(picks))
                add(self.stages.pick(corpus, *analysed(), limit, so_far))
        is_new = corpus.posts["id"].is_in(self.new_ids.implode()).to_numpy()
        cap = budget if self.is_capped else None
        if is_new.any() and (cap is None or has_room(cap)):
            so_far = replace(edits, earlier=tuple(picks))
            add(self.stages.pick_news(corpus, analysed, cap, so_far, is_new))
        return tuple(picks.values())

    def _notes(self) -> list[str]:
        notes = [withdrawal_note(self.withdrawn)] * bool(self.withdrawn)
        budget = self.stages.budget
        if self.is_capped and cost_of(self.corpus, budget, self._edits.kept) >= budget.limit:
            notes.append(
                f"The earlier entries stay, and leave no room in {budget}. "
                "Raise --budget, or leave it out."
            )
        return notes
