"""Pins and drops that change only what they name, however many follow one another."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.judge import Relation
from mbsum.core.picks import Edits, Pick
from mbsum.core.posts import Posts
from mbsum.pipeline.config import Config
from mbsum.plugin.claims.follow_ups import FollowUps, is_sure
from mbsum.plugin.composing import PINNED, cost_of, require_room
from mbsum.plugin.selection import FOLLOWS_UP, Selection, dropped_texts

Picks = tuple[Pick, ...]
Drafts = dict[tuple[int, ...], Picks]
"""What the composer has chosen without any pin, by the drops so far."""

_PSEUDONYM = re.compile(r"post([1-9]\d{0,11})")


def with_real_ids(config: Config, ids: pl.Series) -> Config:
    """A pseudonymised summary shows only ids such as ``post7``, so edits may use those."""

    def real(id_: str) -> str:
        serial = _PSEUDONYM.fullmatch(id_) if config.pseudonymise else None
        return ids[int(serial[1]) - 1] if serial and int(serial[1]) <= len(ids) else id_

    return replace(config, pin=tuple(map(real, config.pin)), drop=tuple(map(real, config.drop)))


def edits_of(
    config: Config, posts: Posts, optional: Collection[str] = ()
) -> tuple[Edits, tuple[str, ...]]:
    """The config's edits, and notes. An edit may outlive a withdrawn or ``optional`` post."""
    absent = [id_ for id_ in (*config.pin, *config.drop) if id_ not in posts["id"]]
    ids = pl.Series(absent, dtype=pl.String)
    gone = {*ids.filter(config.barred.has(ids) | posts.barred.has(ids))}
    passed = {id_ for id_ in absent if id_ in gone or id_ in optional}
    pins, drops = ([id_ for id_ in ids if id_ not in passed] for ids in (config.pin, config.drop))
    notes = ["A pinned post has been withdrawn, and is left out."] * bool(gone & {*config.pin})
    return Edits.of(posts, pins=pins, drops=drops), tuple(notes)


def with_own_edits(config: Config, posts: Posts, entries: Collection[str] = ()) -> Config:
    """An edit holds in every group or view that has its post, if only among its ``entries``."""
    pin, drop = (
        tuple(id_ for id_ in ids if id_ in entries or id_ in posts["id"])
        for ids in (config.pin, config.drop)
    )
    return replace(config, pin=pin, drop=drop)


def edited(
    corpus: Corpus,
    budget: Budget,
    edits: Edits,
    drafts: Drafts,
    compose: Callable[[Budget, Edits], Picks],
    refill: Budget,
) -> Picks:
    """One more drop only adds to the other entries, and one more pin only takes from them.

    For that to hold in any order, the summary with j pins and k drops starts from that with one
    drop fewer, and is filled up from that with one pin fewer. ``drafts`` gains what is composed,
    within ``refill``.
    """
    require_room(corpus, budget, edits.pins)
    steps = [edits.drops[:count] for count in range(len(edits.drops) + 1)]
    for drops in steps:
        if drops not in drafts:
            drafts[drops] = (
                _refilled(corpus, drafts[drops[:-1]], drops, refill, compose)
                if drops
                else compose(refill, Edits())
            )
    if not edits.pins:
        return drafts[edits.drops]

    picks = {pin: Pick(pin) for pin in edits.pins}
    picks |= {pick.row: pick for drops in steps for pick in drafts[drops]}
    costs = dict(zip(picks, budget.costs(corpus.posts, np.array([*picks])).tolist(), strict=True))
    refills = picks.keys() - {pick.row for pick in drafts[()]}
    twins = _repeating(corpus, sorted(refills - {*edits.pins}), edits.pins)
    by_pins: list[list[int]] = [[] for _ in edits.pins]
    for drops in steps:
        rows = [pick.row for pick in drafts[drops] if pick.row not in twins]
        for count, before in enumerate(by_pins, 1):
            kept = [*edits.pins[:count], *(row for row in before if row in rows)]
            rows = by_pins[count - 1] = _filled(kept, rows, picks, costs, budget.limit)
    drafted = [pick.row for pick in drafts[edits.drops]]
    added = [pin for pin in edits.pins if pin not in drafted]
    chosen = [picks[row] for row in (*added, *drafted) if row in rows]
    chosen = [replace(p, reason=PINNED) if p.row in edits.pins else p for p in chosen]
    return linked(corpus, chosen, added)


def _refilled(
    corpus: Corpus,
    draft: Picks,
    drops: tuple[int, ...],
    budget: Budget,
    compose: Callable[[Budget, Edits], Picks],
) -> Picks:
    """The draft without its last drop. What takes the room is the least important.

    An entry that it corrected gets another correction, or else leaves too. One that it only may
    have updated stays, since no link was shown.
    """
    gone = [pick.row for pick in draft if corpus.text_of[pick.row] == corpus.text_of[drops[-1]]]
    if not gone:
        return draft
    staying = {pick.row: pick for pick in linked(corpus, draft, gone)}
    closed = drops
    while gone:
        staying = {row: pick for row, pick in staying.items() if row not in gone}
        uncorrected = [row for row, pick in staying.items() if pick.superseded_by in gone]
        misleading = [row for row in uncorrected if _needs_correction(corpus, staying[row])]
        staying = corrected_again(corpus, staying, uncorrected, closed, budget)
        gone = [row for row in misleading if staying[row].superseded_by is None]
        closed += tuple(gone)
    again = {p.row: p for p in compose(budget, Edits(drops=closed, earlier=tuple(staying)))}
    for row, pick in staying.items():
        if pick.superseded_by is None and again[row].superseded_by not in staying:
            staying[row] = _linked_as(pick, again[row])
    return (*staying.values(), *(pick for row, pick in again.items() if row not in staying))


def _needs_correction(corpus: Corpus, pick: Pick) -> bool:
    [chances] = corpus.answers.relate(*corpus.text_of[np.array([pick.row, pick.superseded_by])])
    return pick.is_sure or bool(chances[Relation.CONTRADICTS] > chances[Relation.UPDATES])


def corrected_again(
    corpus: Corpus, picks: dict[int, Pick], rows: Sequence[int], drops: Sequence[int], cap: Budget
) -> dict[int, Pick]:
    """These rows have lost their correction. Each gets another, if one is found that fits."""
    picks, is_allowed = dict(picks), np.ones(len(corpus.leads), bool)
    is_allowed[corpus.text_of[np.array(drops, np.int64)]] = False
    for row in rows:
        entries = {int(corpus.text_of[each]): each for each in picks}
        likely = np.union1d([*entries], dropped_texts(corpus, Edits(drops=tuple(drops))))
        text = int(corpus.text_of[row])
        wordings = FollowUps(corpus, likely, is_allowed).last_word(text)
        offered = [entries[each] for each in wordings if each in entries]
        offered += corpus.leads[np.array(wordings, np.int64)].tolist()
        fitting = (r for r in offered if cost_of(corpus, cap, tuple({*picks, r})) <= cap.limit)
        if (later := next(fitting, None)) is None:
            picks[row] = _linked_as(picks[row], None)
            continue
        picks.setdefault(later, Pick(later, FOLLOWS_UP))
        link = Pick(row, None, later, is_sure(corpus, text, int(corpus.text_of[later])))
        picks[row] = _linked_as(picks[row], link)
    return picks


def uncorrected_note(corpus: Corpus, drafts: Drafts, edits: Edits) -> tuple[str, ...]:
    staying = {*edits.pins, *(pick.row for pick in drafts[edits.drops])}
    dropped = corpus.text_of[np.array(edits.drops, np.int64)]
    if all(pick.row in staying or corpus.text_of[pick.row] in dropped for pick in drafts[()]):
        return ()
    return ("An entry was left out because its correction was dropped. Pin it to keep it.",)


def _filled(
    kept: Iterable[int],
    offered: Sequence[int],
    picks: Mapping[int, Pick],
    costs: Mapping[int, int],
    limit: int,
) -> list[int]:
    """The kept rows, and those offered that fit. None comes without what corrects it."""
    rows = dict.fromkeys(kept)
    for row in offered:
        chain = [row]
        later = picks[row].superseded_by
        while later is not None and later in offered and later not in chain:
            chain.append(later)
            later = picks[later].superseded_by
        if sum(costs[each] for each in {*rows, *chain}) <= limit:
            rows |= dict.fromkeys(chain)
    return list(rows)


def _selection(corpus: Corpus, rows: Sequence[int], kept: Sequence[int]) -> Selection:
    texts = np.unique(corpus.text_of[np.array(rows, np.int64)])
    return Selection(corpus, texts, Budget.unlimited(), Edits(pins=tuple(kept)))


def _repeating(corpus: Corpus, rows: Sequence[int], pins: Sequence[int]) -> set[int]:
    if not rows:
        return set()
    selection = _selection(corpus, rows, pins)
    return {row for row in rows if selection.repeats(int(corpus.text_of[row]))}


def linked(corpus: Corpus, picks: Sequence[Pick], added: Sequence[int]) -> Picks:
    """A post that was added may correct an entry, or be corrected by one."""
    rows = [pick.row for pick in picks]
    found = _selection(corpus, rows, rows).picks if added else []
    links = {pick.row: pick for pick in found if pick.row in added or pick.superseded_by in added}
    return tuple(p if p.superseded_by in rows else _linked_as(p, links.get(p.row)) for p in picks)


def _linked_as(pick: Pick, other: Pick | None) -> Pick:
    return replace(other or Pick(pick.row), reason=pick.reason)
