"""How well found episodes match true ones."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment
from scipy.stats import entropy
from sklearn.metrics.cluster import contingency_matrix, mutual_info_score

from mbsum.core.arrays import Ints
from mbsum.core.errors import InputError


def episode_scores(labels: Ints, truth: Sequence[str | None]) -> dict[str, float]:
    """``micro-f1``, ``macro-f1`` and ``nmi`` over the judged posts.

    The background is one more class on each side. A true class left without a partner has F1 0.
    """
    judged, true = numbered(truth)
    if len(truth) != len(labels) or not len(judged):
        raise InputError(
            f"The truth judges {len(judged)} of {len(truth)} posts, and there are {len(labels)} "
            "labels. Give an episode or None for each post, and judge at least one."
        )
    return agreement(true, np.asarray(labels)[judged])


def numbered(truth: Sequence[str | None]) -> tuple[Ints, Ints]:
    """The rows that are judged, and a number for the class of each."""
    names = pl.Series(list(truth), strict=False)
    return np.flatnonzero(names.is_not_null()), names.drop_nulls().rank("dense").to_numpy()


def agreement(true: Ints, found: Ints) -> dict[str, float]:
    shared = contingency_matrix(true, found)
    sizes = shared.sum(axis=1), shared.sum(axis=0)
    f1 = 2 * shared / np.add.outer(*sizes)
    information = mutual_info_score(None, None, contingency=shared)
    mean_entropy = sum(map(entropy, sizes)) / 2
    # Worth less than one post in all, F1 only breaks ties, so the classes' order cannot matter.
    pairs = linear_sum_assignment(shared + f1 / (len(shared) + 1), maximize=True)
    return {
        "micro-f1": float(shared[pairs].sum() / len(true)),
        "macro-f1": float(f1[pairs].sum() / len(shared)),
        "nmi": float(min(information / mean_entropy, 1)) if mean_entropy else 1.0,
    }
