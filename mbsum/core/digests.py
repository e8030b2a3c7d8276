"""Sets of strings that are kept only as short hashes: they tell whether, but not which."""

import base64
import zlib
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import polars as pl

from mbsum.core.arrays import Bools, Ints
from mbsum.core.numbering import stable_hashes

_BYTES = 5
"""Among a million digests, another string is mistaken for one about once in a million times."""


def digests_of(strings: pl.Series) -> Ints:
    return stable_hashes(strings, salt=3) >> np.uint64(64 - 8 * _BYTES)


@dataclass(frozen=True, eq=False)
class Digests:
    values: Ints = field(default_factory=lambda: np.zeros(0, np.uint64))
    """Ascending and distinct."""

    @classmethod
    def of(cls, strings: pl.Series) -> Self:
        strings = strings.drop_nulls()
        return cls.gathering(digests_of(strings)) if len(strings) else cls()

    @classmethod
    def gathering(cls, *values: Ints) -> Self:
        return cls(pl.Series(np.concatenate(values)).sort().unique(maintain_order=True).to_numpy())

    def __len__(self) -> int:
        return len(self.values)

    def __or__(self, other: Self) -> Self:
        return self.gathering(self.values, other.values) if self and other else self or other

    def has(self, strings: pl.Series) -> Bools:
        if not (self and strings.count()):
            return np.zeros(len(strings), bool)
        found: Bools = self.holds(digests_of(strings)) & strings.is_not_null().to_numpy()
        return found

    def holds(self, values: Ints) -> Bools:
        return pl.Series(values).is_in(pl.Series(self.values).implode()).to_numpy()

    def encoded(self) -> str:
        """The gaps between the values, byte by byte from the lowest, deflated, in Base64."""
        gaps = np.diff(self.values, prepend=np.uint64(0)).astype("<u8")
        planes = gaps.view(np.uint8).reshape(-1, 8)[:, :_BYTES].T.tobytes()
        return base64.b64encode(zlib.compress(planes, 1)).decode() if self else ""

    @classmethod
    def decoded(cls, text: str) -> Self:
        try:
            planes = zlib.decompress(base64.b64decode(text)) if text else b""
        except zlib.error:
            raise ValueError("its state is damaged") from None
        gaps = np.zeros((len(planes) // _BYTES, 8), np.uint8)
        gaps[:, :_BYTES] = np.frombuffer(planes, np.uint8).reshape(_BYTES, -1).T
        return cls(gaps.view("<u8").ravel().cumsum())
