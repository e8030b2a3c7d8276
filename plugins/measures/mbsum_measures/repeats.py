"""The measure ``repeats``: entries that tell nothing new."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from mbsum import Post, Topic
from mbsum_measures.developments import FILE, Ranks, lists_of
from mbsum_measures.texts import texts_of


class Repeats:
    title, needs, lower_is_better = "Repeats", (FILE, "pyramid.json"), True
    labels = {"repeats": "Repeats"}  # noqa: RUF012

    def applies(self, topic: Topic) -> bool:
        return any(_lists(topic))

    def score(self, entries: Sequence[Post], topic: Topic) -> dict[str, float]:
        in_order = sorted(entries, key=lambda entry: (entry.time is None, entry.time))
        texts = texts_of(topic, (entry.id for entry in in_order)).tolist()
        return {"repeats": fmean(_repeating(units, texts) for units in _lists(topic))}


def _lists(topic: Topic) -> list[Ranks]:
    if topic.has(FILE) or topic.pyramid is None:
        return lists_of(topic)
    listed = [(str(id_), n) for n, unit in enumerate(topic.pyramid.units) for id_ in unit.posts]
    units: Ranks = defaultdict(set)
    for (_, number), text in zip(listed, texts_of(topic, (i for i, _ in listed)), strict=True):
        units[int(text)].add(number)
    return [{text: own for text, own in units.items() if text >= 0}]


def _repeating(units: Ranks, texts: Sequence[int]) -> float:
    told, repeats = set[int](), 0
    for own in filter(None, map(units.get, texts)):
        repeats += own <= told
        told |= own
    return repeats / max(len(texts), 1)
