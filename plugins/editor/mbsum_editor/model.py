"""The editor's learned weights: a few linear models, in one file of plain arrays.

The file holds them once as trained on all topics, and once more for each fold of topics left out.
A corpus that is a judged topic gets the weights that never saw it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from mbsum import Corpus, Floats

SHIPPED = Path(__file__).with_name("model.npz")
FORMAT = 1
ALL_TOPICS = -1
"""The fold that leaves nothing out. Its weights come last."""


@dataclass(frozen=True, eq=False)
class EditorModel:
    folds: dict[str, int]
    """The fold of each topic that was trained on, by the topic's name."""
    weights: dict[str, Floats]
    """By part: folds × features × outputs. The last feature is the intercept."""

    def save(self) -> None:
        names, folds = np.array(list(self.folds)), np.array(list(self.folds.values()))
        halved = {part: weights.astype(np.float16) for part, weights in self.weights.items()}
        np.savez_compressed(
            SHIPPED, allow_pickle=False, format=FORMAT, topics=names, folds=folds, **halved
        )


@cache
def shipped_model() -> EditorModel:
    """Training changes it in place, so that each part builds on the new ones before it."""
    with np.load(SHIPPED) as saved:
        folds = dict(zip(saved["topics"].tolist(), saved["folds"].tolist(), strict=True))
        parts = set(saved) - {"format", "topics", "folds"}
        return EditorModel(folds, {part: saved[part].astype(np.float32) for part in parts})


def weights_for(corpus: Corpus, part: str) -> Floats:
    model = shipped_model()
    weights: Floats = model.weights[part][model.folds.get(corpus.topic or "", ALL_TOPICS)]
    return weights


def logits(corpus: Corpus, part: str, features: Mapping[str, Floats]) -> Floats:
    """Of a part with one output, whose features are arrays that broadcast together."""
    *weights, intercept = weights_for(corpus, part)[:, 0]
    total = np.full(np.broadcast(*features.values()).shape, intercept)
    for weight, feature in zip(weights, features.values(), strict=True):
        total += weight * feature
    return total


def probabilities(corpus: Corpus, part: str, features: Mapping[str, Floats]) -> Floats:
    found: Floats = expit(logits(corpus, part, features))
    return found
