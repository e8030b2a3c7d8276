"""Splitting texts at their spaces.

A stream has some twenty times fewer distinct pieces than pieces, and no token spans two of them.
So the slow work of tokenising is done once for each distinct piece.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from mbsum.core.arrays import Ints
from mbsum.core.compiling import compiled
from mbsum.core.numbering import MIXER, numbered, utf8

_SPACE = ord(" ")


@dataclass(frozen=True, eq=False)
class Pieces:
    """Text i is ``distinct[ids[offsets[i]:offsets[i + 1]]]``."""

    distinct: pl.Series
    ids: Ints
    offsets: Ints

    @classmethod
    def of(cls, texts: pl.Series) -> Self:
        joined, lengths = utf8(texts)
        hashes, starts, offsets = _split(joined, lengths)
        ids, firsts = numbered(hashes)
        distinct = _spelled(joined, starts[firsts]).tobytes().decode()
        return cls(pl.Series([distinct]).str.split(" ").explode()[:-1], ids, offsets)


@compiled
def _split(joined: Ints, lengths: Ints) -> tuple[Ints, Ints, Ints]:
    """Each piece's hash and first byte, and each text's first piece. A space ends every text."""
    hashes, starts = np.empty(len(joined) // 2, np.uint64), np.empty(len(joined) // 2, np.int64)
    offsets, count, start = np.zeros(len(lengths) + 1, np.int64), 0, 0
    for text in range(len(lengths)):
        hashed = MIXER
        for place in range(start, start + lengths[text] + 1):
            if joined[place] > _SPACE:
                hashed = (hashed ^ joined[place]) * MIXER
                continue
            if place > start:
                hashes[count], starts[count] = hashed, start
                count += 1
            hashed, start = MIXER, place + 1
        offsets[text + 1] = count
    return hashes[:count], starts[:count], offsets


@compiled
def _spelled(joined: Ints, starts: Ints) -> Ints:
    """The pieces that start here, with a space after each."""
    spelled, size = np.empty(len(joined), np.uint8), 0
    for place in starts:
        while joined[place] > _SPACE:
            spelled[size] = joined[place]
            size, place = size + 1, place + 1
        spelled[size] = _SPACE
        size += 1
    return spelled[:size]
