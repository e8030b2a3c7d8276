"""Loops over rows of unequal length, in which row i is ``ids[offsets[i]:offsets[i + 1]]``.

They check no bounds.
"""

import numpy as np

from mbsum.core.arrays import Ints
from mbsum.core.compiling import compiled


def offsets_of(lengths: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


@compiled
def take(ids: Ints, offsets: Ints, rows: Ints) -> tuple[Ints, Ints]:
    edges = np.zeros(len(rows) + 1, np.int64)
    for place, row in enumerate(rows):
        edges[place + 1] = edges[place] + offsets[row + 1] - offsets[row]
    taken = np.empty(edges[-1], np.int32)
    for place, row in enumerate(rows):
        for step in range(edges[place + 1] - edges[place]):
            taken[edges[place] + step] = ids[offsets[row] + step]
    return taken, edges


@compiled
def sums(ids: Ints, offsets: Ints, values: Ints) -> Ints:
    sums = np.zeros(len(offsets) - 1, np.int64)
    for text in range(len(sums)):
        total = 0
        for token in ids[offsets[text] : offsets[text + 1]]:
            total += values[np.uint32(token)]
        sums[text] = total
    return sums


@compiled
def translate(ids: Ints, offsets: Ints, numbers: Ints) -> tuple[Ints, Ints]:
    """Memory that is never written to costs nothing, so the result has room for every token."""
    kept, edges, size = np.empty(len(ids) + 1, np.int32), np.zeros(len(offsets), np.int64), 0
    for text in range(len(offsets) - 1):
        for token in ids[offsets[text] : offsets[text + 1]]:
            kept[np.uint64(size)] = number = numbers[np.uint32(token)]
            size += number >= 0
        edges[text + 1] = size
    return kept[:size], edges
