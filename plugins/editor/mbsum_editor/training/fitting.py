"""Logistic regression, once for each fold left out and once on everything."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from mbsum import Bools, Floats, Ints, Sparse

_NEVER = -50


@dataclass(frozen=True, eq=False)
class Examples:
    features: Sparse
    targets: Ints
    weights: Floats
    folds: Ints

    @classmethod
    def of(
        cls,
        features: "Sparse | Floats",
        targets: Ints | Bools,
        fold: int,
        weight: float | Floats = 1,
    ) -> Self:
        ones = np.ones(len(targets), np.int64)
        return cls(sparse.csr_array(features), targets * ones, ones * 1.0 * weight, ones * fold)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        features, *rest = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(sparse.csr_array(sparse.vstack(features)), *map(np.concatenate, rest))


def table(features: Mapping[str, Floats], *where: Ints) -> Floats:
    """A column for each feature, of the cells at these indices."""
    return np.column_stack([each[where] for each in np.broadcast_arrays(*features.values())])


def fit(examples: Examples, folds: int, strength: float) -> Floats:
    """Folds × features and intercept × outputs. ``strength`` is the inverse of the penalty."""
    members = []
    for fold in range(folds + 1):
        kept = examples.folds != fold
        fitted = LogisticRegression(C=strength, max_iter=500, tol=3e-4).fit(
            examples.features[kept], examples.targets[kept], examples.weights[kept]
        )
        weights = np.vstack([fitted.coef_.T, fitted.intercept_])
        if (classes := examples.targets.max() + 1) > 2:
            # A class that only the left-out fold has is never predicted.
            full = np.zeros((len(weights), classes))
            full[-1] = _NEVER
            full[:, fitted.classes_] = weights
            weights = full
        members.append(weights)
    return np.array(members, np.float32)


def held_out(examples: Examples, weights: Floats) -> Floats:
    """Each example's logits, from the weights that left its fold out."""
    found = np.zeros((len(examples.targets), weights.shape[2]))
    for fold in np.unique(examples.folds):
        own = examples.folds == fold
        found[own] = examples.features[own] @ weights[fold, :-1] + weights[fold, -1]
    return found
