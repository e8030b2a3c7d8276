"""Finding equal values by their 64-bit hashes, without sorting."""

import numpy as np
import polars as pl

from mbsum.core.arrays import Ints, read_only
from mbsum.core.compiling import compiled

MIXER = np.uint64(0x9E3779B97F4A7C15)
"""Multiplying by this spreads every bit of a number over the higher bits."""


def warm_up() -> None:
    """Numba takes half a second to start, which a spare thread can spend."""
    numbered(np.zeros(1, np.uint64))


def first_rows(values: pl.Series) -> Ints:
    """The row in which each value first appears. A missing value appears only in its own row."""
    numbers, firsts = numbered(values.hash().to_numpy())
    return read_only(np.where(values.is_null().to_numpy(), np.arange(len(values)), firsts[numbers]))


def stable_hashes(texts: pl.Series, salt: int = 0) -> Ints:
    """Unlike Polars' own, these are the same in every version and on every machine."""
    return _hashed(*utf8(texts.fill_null("")), salt)


def utf8(texts: pl.Series) -> tuple[Ints, Ints]:
    """The texts' bytes with a space after each, and how many bytes each text has."""
    joined = np.frombuffer(texts.str.join(" ").cast(pl.Binary).item() + b" ", np.uint8)
    return joined, texts.str.len_bytes().to_numpy().astype(np.int64)


def numbered(*columns: Ints) -> tuple[Ints, Ints]:
    """Number the distinct rows by first appearance, and say where each first appears."""
    keys = np.require(columns[0], np.uint64, ["C", "W"])
    for column in columns[1:]:
        keys = keys * MIXER + column.astype(np.uint64)
    return _numbered(keys, max(3 * len(keys) // 2, 2).bit_length())


def alphabetical(words: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct words in order, and each word's place among them."""
    numbers, firsts = numbered(words.hash().to_numpy())
    order = words.gather(firsts).arg_sort().to_numpy()
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return words.gather(firsts[order]), places[numbers]


def group_sizes(*columns: Ints) -> Ints:
    """For each row, how many rows have its values in all these columns."""
    numbers, _ = numbered(*columns)
    return np.bincount(numbers)[numbers]


def occurrences(numbers: Ints, count: int) -> Ints:
    """How often each of ``count`` numbers occurs. Unlike bincount, this copies none of them."""
    found = np.zeros(count, np.int64)
    np.add.at(found, numbers, 1)
    return found


@compiled
def _hashed(joined: Ints, lengths: Ints, salt: int) -> Ints:
    hashes, start = np.empty(len(lengths), np.uint64), 0
    for text, length in enumerate(lengths):
        hashed = np.uint64(salt + 1) * MIXER
        for byte in joined[start : start + length]:
            hashed = (hashed ^ byte) * MIXER
        for _ in range(2):  # Or ids that differ only in their last digit would have like hashes.
            hashed = (hashed ^ hashed >> np.uint64(29)) * MIXER
        hashes[text], start = hashed ^ hashed >> np.uint64(32), start + length + 1
    return hashes


@compiled
def _numbered(keys: Ints, bits: int) -> tuple[Ints, Ints]:
    """A hash table of 2^bits slots, which holds each key's first row plus one."""
    slots, last = np.zeros(1 << bits, np.int32), (1 << bits) - 1
    numbers, firsts, count = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32), 0
    for row in range(len(keys)):
        slot = np.int64(keys[row] * MIXER >> np.uint64(64 - bits))
        while slots[slot] and keys[slots[slot] - 1] != keys[row]:
            slot = (slot + 1) & last
        if slots[slot]:
            numbers[row] = numbers[slots[slot] - 1]
        else:
            slots[slot], numbers[row], firsts[count] = row + 1, count, row
            count += 1
    return numbers, firsts[:count].copy()
