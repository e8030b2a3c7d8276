"""What a page puts where: its title, its main events, its days, and the labels on its chart."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby

from mbsum.core.entries import Entry
from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.wording import clock, counted
from mbsum.outputs import dates
from mbsum.outputs.chart import Chart, Slot, hang
from mbsum.pipeline.findings import Findings

_MAIN_EVENTS, _ENTRIES_PER_MAIN_EVENT = 4, 3
_MOST_LABELS = 6
_BEFORE_SPIKE, _AFTER_SPIKE = 3, 1
"""In bars. News comes a little before the peak of the talk about it."""
_WHOLE_POST = 0.8
_SHORTEST_HEADLINE = 5
_LINKS = re.compile(rf"{LINK_PATTERN}|^RT @\S+")
_TAGS_AFTER_THE_END = re.compile(r"(?<=[.!?])(?: #\w+\.?)+$")


@dataclass(frozen=True)
class Label:
    place: float
    height: float
    when: str
    text: str
    entry: int | None = None
    """The number of the entry that it leads to."""
    bar: int = 0
    slot: Slot = field(default_factory=Slot)


def title_of(found: Findings) -> str:
    """The given one, or else the subject and the dates between the first and last entry."""
    if found.config.title:
        return found.config.title
    subject = " and ".join(each[0].upper() + each[1:] for each in found.evidence.subject)
    times = [entry.time.astimezone(found.config.zone) for entry in found.entries if entry.time]
    if not subject and (main := main_events(found)):
        lead = min(main, key=lambda entry: entry.importance or 0)
        if headline(lead) == lead.heading:
            return f"{lead.heading}, and other news"
    kind = "Timeline" if found.is_dated else "Summary"
    return f"{subject or kind}, {dates.days(min(times), max(times))}" if times else subject or kind


def headline(entry: Entry) -> str:
    """The heading if it can stand alone, or else the post."""
    heading = entry.heading or ""
    is_whole = len(heading.split()) >= _SHORTEST_HEADLINE and not heading.endswith("…")
    return heading if is_whole else _sentence(entry)


def own_heading(entry: Entry) -> str | None:
    """None if it would only say the post twice, or break off its opening words."""
    heading, post = entry.heading or "", _sentence(entry)
    is_opening = heading.endswith("…") and heading[:-1].lower() in post.replace("#", "").lower()
    return None if is_opening or len(heading) > _WHOLE_POST * len(post) else entry.heading


def main_events(found: Findings) -> list[Entry]:
    """The most important entries that still stand, in time order. A short page needs none."""
    count = min(_MAIN_EVENTS, len(found.entries) // _ENTRIES_PER_MAIN_EVENT)
    main = {entry.id for _, entry in _by_importance(found.entries)[:count]}
    return [entry for entry in found.entries if entry.id in main]


def by_day(found: Findings) -> Iterator[tuple[datetime | None, list[tuple[int, Entry]]]]:
    """Each day's numbered entries. Undated ones come last, under None."""

    def day(numbered: tuple[int, Entry]) -> datetime | None:
        local = numbered[1].time and numbered[1].time.astimezone(found.config.zone)
        return local and datetime(local.year, local.month, local.day)

    return ((each, list(run)) for each, run in groupby(enumerate(found.entries, 1), day))


def labels_on(chart: Chart, entries: Sequence[Entry]) -> list[Label]:
    """The spikes, and then the biggest events, as far as there is room. From left to right."""
    dated = [
        (n, entry, chart.bar_at(entry.time)) for n, entry in _by_importance(entries) if entry.time
    ]
    wanted = []
    for bar, terms in chart.volume.spikes.items():
        near = [(n, e) for n, e, at in dated if -_BEFORE_SPIKE <= at - bar <= _AFTER_SPIKE]
        # An entry names a spike only if it is about what the spike's posts are.
        fits = [sum(term in e.text.lower() for term in terms) for _, e in near]
        spike = chart.bars[bar]
        when = f"{spike.name} · {counted(spike.posts, 'post')}"
        label = Label(spike.middle, chart.heights[bar], when, ", ".join(terms), bar=bar)
        if any(fits):
            number, entry = near[fits.index(max(fits))]
            label = replace(label, text=headline(entry), entry=number)
        wanted.append(label)
    for number, entry, bar in dated[:_MAIN_EVENTS]:
        text, at = headline(entry), chart.bars[bar]
        if entry.time and bar not in chart.volume.axis.folded:
            local = entry.time.astimezone(chart.zone)
            when = dates.day(local) + clock(local, ", ")
            wanted.append(Label(at.middle, chart.heights[bar], when, text, number, bar))

    labels: list[Label] = []
    for label in wanted:
        is_told = label.entry and label.entry in (each.entry for each in labels)
        more = [*labels, label]
        if not is_told and len(labels) < _MOST_LABELS and (slots := hang([x.place for x in more])):
            labels = [replace(each, slot=slot) for each, slot in zip(more, slots, strict=True)]
    return sorted(labels, key=lambda label: label.place)


def _sentence(entry: Entry) -> str:
    words = " ".join(_LINKS.sub("", entry.text).split()).rstrip(" -–:|")
    return _TAGS_AFTER_THE_END.sub("", words) or entry.text


def _by_importance(entries: Sequence[Entry]) -> list[tuple[int, Entry]]:
    """Numbered, and without the superseded. A release before 0.3 saved no importance."""
    standing = [(n, e) for n, e in enumerate(entries, 1) if e.importance and not e.superseded_by]
    return sorted(standing, key=lambda numbered: numbered[1].importance or 0)
