"""How well found episodes match true ones."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix, normalized_mutual_info_score

from mbsum.data.arrays import Ints
from mbsum.data.episodes import Episodes
from mbsum.errors import InputError


def episode_f1(found: Episodes, truth: Sequence[str | None]) -> float:
    """Micro-F1: the share of judged posts in pairs of episodes matched one to one."""
    return episode_scores(found.labels, truth)["micro-f1"]


def episode_scores(labels: Ints, truth: Sequence[str | None]) -> dict[str, float]:
    """``micro-f1``, ``macro-f1`` and ``nmi`` over the judged posts.

    The background is one more class on each side. A true class left without a partner has F1 0.
    """
    judged = [row for row, name in enumerate(truth) if name is not None]
    if len(truth) != len(labels) or not judged:
        raise InputError(
            f"The truth judges {len(judged)} of {len(truth)} posts, and there are {len(labels)} "
            "labels. Give an episode or None for each post, and judge at least one."
        )
    true, found = np.array([truth[row] for row in judged]), np.asarray(labels)[judged]
    shared = contingency_matrix(true, found)
    f1 = 2 * shared / np.add.outer(shared.sum(axis=1), shared.sum(axis=0))
    # Worth less than one post in all, F1 only breaks ties, so the classes' order cannot matter.
    pairs = linear_sum_assignment(shared + f1 / (len(shared) + 1), maximize=True)
    return {
        "micro-f1": float(shared[pairs].sum() / len(judged)),
        "macro-f1": float(f1[pairs].sum() / len(shared)),
        "nmi": float(normalized_mutual_info_score(true, found)),
    }
