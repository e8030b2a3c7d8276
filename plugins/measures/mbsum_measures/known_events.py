"""The measure ``known-events``: events that are on record, and whether an entry names each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np
from scipy.optimize import linear_sum_assignment

from mbsum import InputError, Post, Topic

FILE = "known-events.csv"
_USUAL_MINUTES = 3 * 24 * 60


@dataclass(frozen=True)
class Event:
    start: datetime
    span: timedelta
    pattern: re.Pattern[str]

    def is_named_by(self, entry: Post) -> bool:
        is_timely = entry.time is not None and timedelta(0) <= entry.time - self.start < self.span
        return is_timely and bool(self.pattern.search(entry.text))


class KnownEvents:
    title, needs = "Known events", (FILE,)
    labels = {"events-named": "Named"}  # noqa: RUF012

    def score(self, entries: Sequence[Post], topic: Topic) -> dict[str, float]:
        events = events_of(topic)
        return {"events-named": len(naming(entries, events)) / len(events)}


def events_of(topic: Topic) -> list[Event]:
    events = []
    for date, pattern, minutes in topic.table(FILE, "date", "pattern", optional=["minutes"]):
        try:
            start = datetime.fromisoformat(date)
            span = timedelta(minutes=float(minutes or _USUAL_MINUTES))
            start = start.replace(tzinfo=start.tzinfo or UTC)
            events.append(Event(start, span, re.compile(pattern or "(?!)", re.IGNORECASE)))
        except (ValueError, OverflowError, re.error) as error:
            raise InputError(
                f"{topic.folder / FILE}: {error}. Give a date such as 2024-11-06 16:40, a regular "
                "expression, and any minutes as a number."
            ) from None
    if not events:
        raise InputError(f"{topic.folder / FILE} lists no event. Fill it in or remove it.")
    return events


def naming(entries: Sequence[Post], events: Sequence[Event]) -> dict[int, Post]:
    """By the number of each event that is named, its entry. An entry counts for one event."""
    if not (dated := sorted((e for e in entries if e.time), key=lambda entry: entry.time or 0)):
        return {}
    matches = np.array([[event.is_named_by(entry) for event in events] for entry in dated])
    earliness = np.linspace(1 + 0.5 / len(dated), 1, len(dated))[:, None]
    pairs = zip(*linear_sum_assignment(matches * earliness, maximize=True), strict=True)
    return {int(event): dated[entry] for entry, event in pairs if matches[entry, event]}
