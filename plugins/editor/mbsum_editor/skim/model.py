"""The skim's weights: two linear models, in one file of plain arrays."""

from functools import cache
from pathlib import Path

import numpy as np

from mbsum import Floats

SHIPPED = Path(__file__).with_name("model.npz")


@cache
def shipped_weights() -> Floats:
    """Features and the intercept × the logits of each kind and of being news."""
    with np.load(SHIPPED) as saved:
        weights: Floats = saved["weights"].astype(np.float32)
    return weights
