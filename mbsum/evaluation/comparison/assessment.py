"""The sheet on which people judge summaries without knowing whose they are."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mbsum.core.errors import InputError
from mbsum.core.text import escaping
from mbsum.evaluation.topics import Topic, read_columns

HEADER = ("summary", "topic", "item", "question", "answer")
_QUALITY = "Rate its coverage of the topic and its coherence, from 1 (very poor) to 5 (very good)."
_UNIT = re.compile(r"unit (\d+) of (\d+)")
_PRESENCE = {"1": True, "yes": True, "y": True, "0": False, "no": False, "n": False}


@dataclass
class Assessment:
    """Every assessor's answers about one summary."""

    qualities: list[int] = field(default_factory=list)
    votes: list[set[int]] = field(default_factory=list)
    """The units that each assessor found, numbered from 0."""

    @property
    def units(self) -> set[int]:
        """Those that more than half found."""
        named = set().union(*self.votes)
        return {u for u in named if 2 * sum(u in vote for vote in self.votes) > len(self.votes)}


def summary_code(topic: Topic, lines: Sequence[str]) -> str:
    """Depends on just what the assessor sees, so answers follow a summary into any later run."""
    shown = repr((topic.name, topic.unit_texts, list(map(escaping.one_line, lines))))
    # The letter keeps a spreadsheet from taking the code for a number.
    return "s" + hashlib.sha256(shown.encode()).hexdigest()[:10]


def sheet_rows(topic: Topic, summaries: Iterable[Sequence[str]]) -> Iterator[tuple[str, ...]]:
    """Each distinct summary with its questions, in an order that gives nothing away."""
    units = topic.unit_texts
    for code, lines in sorted({summary_code(topic, lines): lines for lines in summaries}.items()):
        items = [("read", escaping.one_line(line)) for line in lines]
        items += [
            (
                f"unit {number} of {len(units)}",
                f"Does it say this (1 or 0)? {escaping.one_line(text)}",
            )
            for number, text in enumerate(units, 1)
        ]
        for item, question in [*items, ("quality", _QUALITY)]:
            yield code, topic.name, item, question, ""


def read_assessments(sheets: Iterable[Path]) -> dict[str, Assessment]:
    """The answers by summary code, from one sheet per assessor."""
    found: dict[str, Assessment] = defaultdict(Assessment)
    for sheet in sheets:
        answers: dict[str, dict[str, str]] = defaultdict(dict)
        for code, item, answer in read_columns(sheet, "summary", "item", "answer"):
            if answer and item != "read":
                answers[code][item] = answer.lower()
        if not answers:
            raise InputError(f"{sheet} has no answers. Fill in its column 'answer'.")
        for code, given in answers.items():
            _add(found[code], given, f"In {sheet}, summary {code}")
    return dict(found)


def _add(assessment: Assessment, answers: dict[str, str], where: str) -> None:
    present, asked = {}, 0
    for item, answer in answers.items():
        if item == "quality":
            if answer not in list("12345"):
                raise InputError(f"{where} has the quality {answer!r}. Give 1, 2, 3, 4 or 5.")
            assessment.qualities.append(int(answer))
        elif (unit := _UNIT.fullmatch(item)) and 1 <= int(unit[1]) <= int(unit[2]):
            if answer not in _PRESENCE:
                raise InputError(f"{where} has {answer!r} for {item}. Give 1 or 0.")
            present[int(unit[1]) - 1], asked = _PRESENCE[answer], int(unit[2])
        else:
            raise InputError(f"{where} has the item {item!r}. Change only the column 'answer'.")
    if len(present) < asked:
        raise InputError(f"{where} has answers for {len(present)} of {asked} units. Give the rest.")
    if present:
        assessment.votes.append({number for number, is_there in present.items() if is_there})
