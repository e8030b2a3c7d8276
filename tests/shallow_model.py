"""A stand-in for the judge's transformer, for tests that hold whatever the judge says.

It compares words, and takes microseconds where the transformer takes milliseconds.
"""

import zlib
from functools import cache

import numpy as np

from mbsum import PostKind, Relation
from mbsum_editor.judge.transformer import PostAnswers

_DIMENSIONS = 128


class ShallowModel:
    @cache  # noqa: B019
    def read(self, text):
        words = text.lower().split()
        slots = [zlib.crc32(word.encode(errors="replace")) % _DIMENSIONS for word in words]
        vector = np.bincount(slots or [0], minlength=_DIMENSIONS)
        heading = " ".join(text.split()[:4]) if len(words) > 8 else None
        report = np.eye(len(PostKind))[PostKind.REPORT]
        return PostAnswers(report, 0.9, 0.5, vector / np.linalg.norm(vector), heading)

    def relate(self, pair):
        first, second = (self.read(text).vector for text in pair)
        return np.eye(len(Relation))[Relation.SAME if first @ second > 0.7 else Relation.OTHER]
