"""The measure ``developments``: how much of what an editor would list a summary tells."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from mbsum import InputError, Post, Topic
from mbsum_measures.texts import texts_of

FILE = "developments.csv"
_MAIN, _TOP, _LEADING = 15, 5, 3
Ranks = dict[int, set[int]]
"""By text, the ranks of the developments that it tells."""


class Developments:
    title, needs = "Developments", (FILE,)
    labels = {"developments-told": "Told", "developments-leading": "Leading"}  # noqa: RUF012

    def score(self, entries: Sequence[Post], topic: Topic) -> dict[str, float]:
        texts, lists = texts_of(topic, (entry.id for entry in entries)).tolist(), lists_of(topic)
        return {
            "developments-told": fmean(_told(ranks, texts) for ranks in lists),
            "developments-leading": fmean(_leading(ranks, texts[:_LEADING]) for ranks in lists),
        }


def lists_of(topic: Topic) -> list[Ranks]:
    """One for each editor."""
    rows = topic.table(FILE, "id", "rank", optional=["editor"])
    if wrong := [rank for _, rank, _ in rows if not (rank.isdecimal() and int(rank))]:
        raise InputError(f"{topic.folder / FILE} has the rank {wrong[0]!r}. Count from 1.")
    lists: dict[str, Ranks] = defaultdict(lambda: defaultdict(set))
    for (_, rank, editor), text in zip(rows, texts_of(topic, (r[0] for r in rows)), strict=True):
        if text >= 0:
            lists[editor][int(text)].add(int(rank))
    if not lists:
        raise InputError(f"{topic.folder / FILE} lists none of the posts beside it. Check its ids.")
    return [dict(ranks) for ranks in lists.values()]


def _told(ranks: Ranks, texts: Sequence[int]) -> float:
    main = {rank for own in ranks.values() for rank in own if rank <= _MAIN}
    return len(main & {rank for text in texts for rank in ranks.get(text, ())}) / max(len(main), 1)


def _leading(ranks: Ranks, texts: Sequence[int]) -> float:
    on_top = sum(any(rank <= _TOP for rank in ranks.get(text, ())) for text in texts)
    return on_top / max(len(texts), 1)
