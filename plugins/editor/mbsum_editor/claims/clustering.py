"""Grouping by what is known of each pair."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from mbsum import Floats, Ints


def average_linkage(chances: Floats, least: float) -> Ints:
    """Groups from 0, joined while the mean chance between two of them is above ``least``."""
    if len(chances) < 2:
        return np.zeros(len(chances), np.int64)
    # Rounded, so that the last bits of a matrix product cannot break a tie.
    tree = linkage(squareform(1 - chances.astype(np.float64), checks=False).round(4), "average")
    return fcluster(tree, 1 - least, "distance").astype(np.int64) - 1


def components(starts: Ints, ends: Ints, count: int) -> Ints:
    """For ``count`` items, a number that they share if links join them. ``starts`` ascend."""
    edges = starts.searchsorted(np.arange(count + 1))
    links = sparse.csr_array((np.ones(len(ends)), ends.copy(), edges), (count, count))
    return connected_components(links, directed=False)[1]
