"""Grouping by a probability for each pair."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from mbsum import Floats, Ints


def average_linkage(chances: Floats, least: float) -> Ints:
    """Groups from 0, joined while the mean chance between two of them is above ``least``."""
    if len(chances) < 2:
        return np.zeros(len(chances), np.int64)
    # Rounded, so that the last bits of a matrix product cannot break a tie.
    tree = linkage(squareform(1 - chances.astype(np.float64), checks=False).round(4), "average")
    return fcluster(tree, 1 - least, "distance").astype(np.int64) - 1
