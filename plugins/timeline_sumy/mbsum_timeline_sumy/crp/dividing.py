"""Dividing episodes into phases, for a timeline with more entries than the stream has events."""

import heapq

import numpy as np

from mbsum import BACKGROUND, Ints


def divide(labels: Ints, wanted: int) -> Ints:
    """Halve the largest episode until there are ``wanted``, or each is one text.

    Texts are in order of time, so the halves are an earlier and a later phase. If the episodes have
    too few texts between them, the background is divided too.
    """
    in_episodes = labels != BACKGROUND
    names = np.unique(labels[in_episodes] if in_episodes.sum() >= wanted else labels)
    if len(names) >= wanted and in_episodes.sum() >= wanted:
        return labels

    def entry(texts: Ints) -> tuple[int, int, Ints]:
        return -len(texts), texts[0], texts

    phases = sorted(entry(np.flatnonzero(labels == name)) for name in names)
    while len(phases) < min(wanted, len(labels)):
        for half in np.array_split(heapq.heappop(phases)[-1], 2):
            heapq.heappush(phases, entry(half))
    divided = np.full(len(labels), BACKGROUND)
    for number, (*_, texts) in enumerate(phases):
        divided[texts] = number
    return divided
