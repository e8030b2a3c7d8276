"""The judge ``none``, which leaves a composer its own rule and the check for near-copies."""

from collections.abc import Sequence

import numpy as np

from mbsum.core.arrays import Floats
from mbsum.core.judge import Reading, Relation, Text
from mbsum.core.kinds import PostKind


class NoJudge:
    """It leaves ``skim`` to the default judge, because detectors and rankers build on that."""

    def read(self, texts: Sequence[Text]) -> Reading:
        count, even = len(texts), np.full(len(texts), 0.5)
        kinds = np.full((count, len(PostKind)), 1 / len(PostKind))
        return Reading(kinds, even, even, np.zeros((count, 1)))

    def relate(self, pairs: Sequence[tuple[Text, Text]]) -> Floats:
        return np.eye(len(Relation))[[Relation.OTHER] * len(pairs)]

    def head(self, texts: Sequence[Text]) -> list[None]:
        return [None] * len(texts)
