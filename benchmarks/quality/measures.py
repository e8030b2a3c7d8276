"""The measures of a summary that `mbsum compare` does not have. None uses mbsum's own models."""

import csv
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

import mbsum
from mbsum import Post

_DEATH = (
    r"(?:dead|deaths?|die[ds]?|kill\w*|toll|fatalit\w+|lives|bodies"
    r"|muert\w+|fallecid\w+|mort[ieo]|vittime|v[ií]ctimas|patay)"
)
_SPELT = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "sei": 6, "sette": 7}
_NUMBER = rf"(?<![\w.,:#])(\d{{1,3}}(?:,\d{{3}})*|{'|'.join(_SPELT)})(?![\w]|[.,:]\d)"
_TOLL = re.compile(
    rf"{_NUMBER}\W+(?:[^\W\d]+\s+){{0,3}}{_DEATH}\b|\b{_DEATH}\W+(?:[^\W\d]+\W+){{0,7}}{_NUMBER}"
)
_MOST_TOLLS = 4


def share_named(entries: Sequence[Post], events_file: Path) -> tuple[int, int]:
    """The known events that are named in time, and all. Each entry counts for one."""
    events = known_events(events_file)
    return len(naming(entries, events)), len(events)


def known_events(events_file: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(events_file.read_text(encoding="utf-8").splitlines()))


def naming(entries: Sequence[Post], events: Sequence[dict[str, str]]) -> dict[int, Post]:
    """By the number of each event that is named in time, its entry: the earliest that is free."""

    def names(entry: Post, event: dict[str, str]) -> bool:
        age = entry.time - datetime.fromisoformat(event["date"]).replace(tzinfo=UTC)
        is_timely = timedelta(0) <= age < timedelta(minutes=int(event.get("minutes", 3 * 24 * 60)))
        return is_timely and bool(re.search(event["pattern"], entry.text, re.IGNORECASE))

    entries = _in_time_order(entries)
    matches = np.array([[names(entry, event) for event in events] for entry in entries])
    earliness = np.linspace(1 + 0.5 / len(entries), 1, len(entries))[:, None]
    pairs = zip(*linear_sum_assignment(matches * earliness, maximize=True), strict=True)
    return {int(event): entries[entry] for entry, event in pairs if matches[entry, event]}


def tolls_in(entries: Sequence[Post]) -> list[int]:
    found = (_TOLL.search(entry.text.lower()) for entry in _in_time_order(entries))
    spelt = [match[1] or match[2] for match in found if match]
    return [_SPELT.get(toll) or int(toll.replace(",", "")) for toll in spelt]


def is_told_right(tolls: Sequence[int], least: int, most: int) -> bool:
    return 0 < len(set(tolls)) == len(tolls) <= _MOST_TOLLS and least <= tolls[-1] <= most


def pyramid_score(entries: Sequence[Post], topic: mbsum.Topic) -> float:
    """The modified score in 250 words, from the assessors' own lists of posts."""
    ids, units = {entry.id for entry in entries}, topic.pyramid.units
    words = mbsum.Budget(1, "words").costs(topic.corpus.posts, np.arange(len(topic.corpus)))
    best = sorted((unit.weight for unit in units), reverse=True)[
        : max(1, round(250 / words.mean()))
    ]
    return min(sum(unit.weight for unit in units if ids & set(map(str, unit.posts))) / sum(best), 1)


def share_informing(entries: Sequence[Post], topic: mbsum.Topic) -> float:
    grades = dict(zip(topic.corpus.posts["id"], topic.relevance, strict=True))
    return float(np.mean([grades[entry.id] != 0 for entry in entries]))


def rouge_2(entries: Sequence[Post], references: Sequence[str]) -> float:
    return mbsum.rouge([e.text for e in _in_time_order(entries)], references)["rouge-2"].f


def _in_time_order(entries: Sequence[Post]) -> list[Post]:
    return sorted(entries, key=lambda entry: (entry.time is None, entry.time))
