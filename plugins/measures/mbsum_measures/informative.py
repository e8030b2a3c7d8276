"""The measure ``informative``: what people made of each entry."""

from collections.abc import Sequence

import numpy as np

from mbsum import Post, Topic

_UNJUDGED, _IRRELEVANT, _VITAL = -1, 0, 2


class Informative:
    title, needs = "Informative entries", ("labels.csv",)
    labels = {"informative": "Informative", "vital": "Vital", "judged": "Judged"}  # noqa: RUF012

    def applies(self, topic: Topic) -> bool:
        return topic.relevance is not None

    def score(self, entries: Sequence[Post], topic: Topic) -> dict[str, float]:
        assert topic.relevance is not None
        is_entry = topic.corpus.posts["id"].is_in([entry.id for entry in entries]).to_numpy()
        grades = topic.relevance[is_entry]
        counted = (grades != _IRRELEVANT, grades == _VITAL, grades != _UNJUDGED)
        return {
            name: int(np.sum(each)) / max(len(entries), 1)
            for name, each in zip(self.labels, counted, strict=True)
        }
