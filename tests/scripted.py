"""A judge that knows the planted truth, so that what the host makes of answers can be tested alone.

Posts are on one story if they open with the same word. Within a story, "denied" contradicts,
another figure updates, and anything else is the same news. "Perhaps" makes the judge less sure.
"""

import re
from collections import Counter

import numpy as np

import mbsum
from mbsum import PostKind, Relation
from mbsum.plugin.registry import Registered, installed


class Scripted:
    asked = Counter()  # noqa: RUF012

    def __init__(self):
        self.asked["built"] += 1

    def read(self, texts):
        self.asked.update(("read", str(text)) for text in texts)
        is_news = [text.split()[0].endswith(":") for text in texts]
        kinds = [PostKind.REPORT if each else PostKind.REACTION for each in is_news]
        return mbsum.Reading.from_kinds(kinds, 0.9 * np.array(is_news))

    def relate(self, pairs):
        self.asked.update(("relate", *map(str, pair)) for pair in pairs)
        return [chances(*pair) for pair in pairs]

    def head(self, texts):
        return [text.split()[0] for text in texts]


def chances(earlier, later):
    figures = [re.findall(r"\d+", text) for text in (earlier, later)]
    if earlier.split()[0] != later.split()[0] or ("denied" in earlier and "denied" not in later):
        relation = Relation.OTHER
    elif "denied" in later and "denied" not in earlier:
        relation = Relation.CONTRADICTS
    else:
        relation = Relation.SAME if figures[0] == figures[1] else Relation.UPDATES
    sureness, rows = 0.7 if "perhaps" in later else 1, np.eye(len(Relation))
    return sureness * rows[relation] + (1 - sureness) * rows[Relation.OTHER]


def register(monkeypatch, judge=Scripted):
    """As the judge ``scripted``, until the test ends."""
    stage = Registered("judge", mbsum.Stage("scripted", "", judge), "tests")
    monkeypatch.setattr(installed(), "stages", [*installed().stages, stage])
    Scripted.asked.clear()
