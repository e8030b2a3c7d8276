"""The detector that detects nothing."""

import numpy as np

from mbsum.core.corpus import Corpus
from mbsum.core.episodes import Episodes


class OneEpisode:
    def detect(self, corpus: Corpus, rng: np.random.Generator) -> Episodes:
        return Episodes.from_labels(corpus, np.zeros(len(corpus), np.int64))
