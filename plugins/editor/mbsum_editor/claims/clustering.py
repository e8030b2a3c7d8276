"""Grouping by what is known of each pair."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from mbsum import Floats, Ints, Sparse


def average_linkage(chances: Floats, least: float) -> Ints:
    """Groups from 0, joined while the mean chance between two of them is above ``least``."""
    is_close = chances > least - 1e-4
    np.fill_diagonal(is_close, False)
    # Only an item that is close to another can join any group.
    joining, groups = np.flatnonzero(is_close.any(axis=1)), len(chances) + np.arange(len(chances))
    if len(joining) > 1:
        pairs = squareform(chances[joining][:, joining], checks=False).astype(np.float64)
        # Rounded, so that the last bits of a matrix product cannot break a tie.
        groups[joining] = (
            fcluster(linkage((1 - pairs).round(4), "average"), 1 - least, "distance") - 1
        )
    return np.unique(groups, return_inverse=True)[1]


def components(starts: Ints, ends: Ints, count: int) -> Ints:
    """For ``count`` items, a number that they share if links join them. ``starts`` ascend."""
    edges = starts.searchsorted(np.arange(count + 1))
    links: Sparse = sparse.csr_array((np.ones(len(ends)), ends.copy(), edges), (count, count))
    return connected_components(links, directed=False)[1]
