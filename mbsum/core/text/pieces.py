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
        hashes, stops, offsets = _split(joined, lengths)
        ids, firsts = numbered(hashes)
        distinct = _spelled(joined, stops[firsts]).tobytes().decode()
        return cls(pl.Series([distinct]).str.split(" ").explode()[:-1], ids, offsets)


@compiled
def _split(joined: Ints, lengths: Ints) -> tuple[Ints, Ints, Ints]:
    """Each piece's hash and end, and each text's first piece. A space ends every text."""
    room = len(joined) // 2 + 1
    hashes, stops = np.empty(room, np.uint64), np.empty(room, np.uint32)
    offsets, count, end = np.zeros(len(lengths) + 1, np.int64), np.uint64(0), np.uint64(0)
    for text in range(len(lengths)):
        hashed, was_inside, end = MIXER, False, end + np.uint64(lengths[text] + 1)
        # Without a branch, since no processor can predict where a word ends.
        for place in range(end - np.uint64(lengths[text] + 1), end):
            is_inside = joined[place] > _SPACE
            hashes[count], stops[count] = hashed, place
            count += np.uint64(was_inside > is_inside)
            hashed = (hashed ^ joined[place]) * MIXER if is_inside else MIXER
            was_inside = is_inside
        offsets[text + 1] = count
    return hashes[:count], stops[:count], offsets


@compiled
def _spelled(joined: Ints, stops: Ints) -> Ints:
    """The pieces that end here, with a space after each."""
    spelled, size = np.empty(len(joined), np.uint8), 0
    for stop in stops:
        place = np.int64(stop)
        while place and joined[place - 1] > _SPACE:
            place -= 1
        while joined[place] > _SPACE:
            spelled[size] = joined[place]
            size, place = size + 1, place + 1
        spelled[size] = _SPACE
        size += 1
    return spelled[:size]
