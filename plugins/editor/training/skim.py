"""Fitting the skim's logistic regressions."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from examples import USABLE
from labels import Labels
from mbsum import PostKind
from mbsum_editor.skim.classifier import design
from mbsum_editor.skim.model import SHIPPED, shipped_weights


def fit_skim(labels: Labels) -> None:
    matrices, kinds, values = [], [], []
    for topic, rows in labels.by_topic("kinds", "train", "tune"):
        matrices.append(design(labels.corpus(topic), labels.texts(topic, rows["id"])).matrix())
        kinds += [PostKind[kind.upper()] for kind in rows["kind"]]
        values += rows["value"].cast(int).to_list()
    features, values = sparse.vstack(matrices), np.array(values)
    # A value at either end of the scale is surer, and counts double.
    news = _weights(features, values >= USABLE, 1.5, 1.0 + (values % 3 == 0))
    weights = np.hstack([_weights(features, kinds, 4), news])
    np.savez_compressed(SHIPPED, weights=weights.astype(np.float16))
    shipped_weights.cache_clear()


def _weights(features, targets, strength: float, counts=None) -> np.ndarray:
    fitted = LogisticRegression(C=strength, max_iter=500, tol=3e-4).fit(features, targets, counts)
    return np.vstack([fitted.coef_.T, fitted.intercept_])
