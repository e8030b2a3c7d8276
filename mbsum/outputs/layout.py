"""What a page puts where: its title, its main events, its days, and the labels on its chart."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby

from mbsum.core.entries import Entry
from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.wording import clock, counted
from mbsum.core.time_axis import HOUR, local_time
from mbsum.outputs import dates
from mbsum.outputs.chart import Chart, Slot, hang
from mbsum.pipeline.findings import Findings

_MAIN_EVENTS, _ENTRIES_PER_MAIN_EVENT = 4, 3
_MOST_LABELS = 6
_BARS_BEFORE_SPIKE, _LONGEST_BEFORE_SPIKE = 3, 12 * HOUR
"""News comes a little before the peak of the talk about it."""
_WHOLE_POST = 0.8
_SHORTEST_HEADLINE = 5
_LINKS = re.compile(rf"{LINK_PATTERN}|^RT @\S+")
_TAGS_AFTER_THE_END = re.compile(r"(?<=[.!?])(?: #\w+\.?)+$")


@dataclass(frozen=True)
class Label:
    bar: int
    when: str
    text: str
    entry: int | None = None
    """The number of the entry that it leads to."""
    slot: Slot = field(default_factory=Slot)


def title_of(found: Findings) -> str:
    """The given one, or else the subject or the biggest news, and the dates."""
    if found.config.title:
        return found.config.title
    subject = " and ".join(each[0].upper() + each[1:] for each in found.evidence.subject)
    if not subject and (main := main_events(found)):
        lead = min(main, key=lambda entry: entry.importance or 0)
        if headline(lead) == lead.heading and not lead.heading_by_model:
            return f"{lead.heading}, and other news"
    subject = subject or ("Timeline" if found.is_dated else "Summary")
    span = _busy_span(found)
    return f"{subject}, {dates.days(*span)}" if span else subject


def headline(entry: Entry) -> str:
    """The heading if it can stand alone, or else the post."""
    heading = entry.heading or ""
    is_long_enough = entry.heading_by_model or len(heading.split()) >= _SHORTEST_HEADLINE
    is_whole = is_long_enough and not heading.endswith("…")
    return heading if is_whole else _sentence(entry)


def own_heading(entry: Entry) -> str | None:
    """None if it would only say the post twice, or break off its opening words."""
    heading, post = entry.heading or "", _sentence(entry)
    is_opening = heading.endswith("…") and _letters(heading) in _letters(post)
    return None if is_opening or len(heading) > _WHOLE_POST * len(post) else entry.heading


def main_events(found: Findings) -> list[Entry]:
    """The most important entries that still stand, in time order. A short page needs none."""
    count = min(_MAIN_EVENTS, len(found.entries) // _ENTRIES_PER_MAIN_EVENT)
    main = {entry.id for _, entry in _by_importance(found.entries)[:count]}
    return [entry for entry in found.entries if entry.id in main and count > 1]


def by_day(found: Findings) -> Iterator[tuple[datetime | None, list[tuple[int, Entry]]]]:
    """Each day's numbered entries. Undated ones come last, under None."""

    def day(numbered: tuple[int, Entry]) -> datetime | None:
        local = numbered[1].time and numbered[1].time.astimezone(found.config.zone)
        return local and datetime(local.year, local.month, local.day)

    return ((each, list(run)) for each, run in groupby(enumerate(found.entries, 1), day))


def labels_on(chart: Chart, entries: Sequence[Entry]) -> list[Label]:
    """The spikes, and then the biggest events, as far as there is room. From left to right."""
    standing = _by_importance(entries)
    wanted = [_spike_label(chart, bar, standing) for bar in chart.volume.spikes]
    for number, entry in standing[:_MAIN_EVENTS]:
        if entry.time and (bar := chart.bar_at(entry.time)) not in chart.volume.axis.folded:
            local = entry.time.astimezone(chart.zone)
            when = dates.day(local) + f" {local.year}" * chart.spans_years + clock(local, ", ")
            wanted.append(Label(bar, when, headline(entry), number))

    labels: list[Label] = []
    for label in wanted:
        is_told = any(x.bar == label.bar or (x.entry and x.entry == label.entry) for x in labels)
        more = [*labels, label]
        places = [chart.bars[each.bar].middle for each in more]
        if not is_told and len(more) <= _MOST_LABELS and (slots := hang(places)):
            labels = [replace(each, slot=slot) for each, slot in zip(more, slots, strict=True)]
    return sorted(labels, key=lambda label: label.bar)


def _spike_label(chart: Chart, bar: int, entries: Sequence[tuple[int, Entry]]) -> Label:
    """An entry of its time names a spike only if it has the words that set the spike apart."""
    spike, terms = chart.bars[bar], chart.volume.spikes[bar]
    reach = min(_BARS_BEFORE_SPIKE * chart.volume.axis.period, _LONGEST_BEFORE_SPIKE)
    since, until = spike.start - reach, spike.end + reach / _BARS_BEFORE_SPIKE
    near = [(n, e) for n, e in entries if e.time and since <= e.time.timestamp() < until]
    fits = [sum(term in entry.text.lower() for term in terms) for _, entry in near]
    when = f"{spike.name} · {counted(spike.posts, 'post')}"
    if not any(fits):
        return Label(bar, when, ", ".join(terms))
    number, entry = near[fits.index(max(fits))]
    return Label(bar, when, headline(entry), number)


def _busy_span(found: Findings) -> tuple[datetime, datetime] | None:
    """The first and last time, leaving out the folded ends of the chart."""
    zone, evidence = found.config.zone, found.evidence
    times = [entry.time.timestamp() for entry in found.entries if entry.time]
    if evidence.volume and evidence.start and evidence.end:
        runs = list(Chart(evidence.volume, zone).unfolded())
        times.append(max(runs[0][0], evidence.start.timestamp()))
        times.append(min(runs[-1][1] - 1, evidence.end.timestamp()))
    return (local_time(min(times), zone), local_time(max(times), zone)) if times else None


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def _sentence(entry: Entry) -> str:
    words = " ".join(_LINKS.sub("", entry.text).split()).rstrip(" -–:|")
    return _TAGS_AFTER_THE_END.sub("", words) or entry.text


def _by_importance(entries: Sequence[Entry]) -> list[tuple[int, Entry]]:
    """Numbered, and without the superseded. A release before 0.3 saved no importance."""
    standing = [(n, e) for n, e in enumerate(entries, 1) if e.importance and not e.superseded_by]
    return sorted(standing, key=lambda numbered: numbered[1].importance or 0)
