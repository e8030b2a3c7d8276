"""Random walks on undirected graphs that are too big to store."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mbsum import Floats, Sparse

Graph: TypeAlias = Callable[[Floats], Floats]
"""Multiplies a vector by the graph's symmetric matrix of weights."""

_TOLERANCE = 1e-7
_NO_LINKS = 1e-6
_DIVRANK_DAMPING, _DIVRANK_LEAVING = 0.9, 0.25
_DIVRANK_STEPS = 10  # Left to converge, the walk settles in small cliques of stray posts.


def cosine_graph(vectors: Sparse) -> Graph:
    """The cosines of all pairs of unit rows. That matrix is a product, so it is never formed."""
    return lambda values: vectors @ (values @ vectors)


def pagerank(graph: Graph, size: int, damping: float) -> Floats:
    """The stationary distribution, times ``size``. From a node without links, the walk jumps."""
    per_link = _inverse_degrees(graph, size)
    visits: Floats = np.ones(size)
    change = np.inf
    while change > _TOLERANCE:
        walked = damping * graph(visits * per_link)
        before = visits
        visits = walked + (1 - walked.mean())
        change = np.abs(visits - before).mean()
    return visits


def divrank(graph: Graph, size: int) -> Floats:
    """Pointwise DivRank (Mei, Guo and Radev 2010), times ``size``, on a graph without loops.

    The walk favours nodes that it has visited, so one node of a cluster drains its neighbours.
    """
    per_link = _DIVRANK_LEAVING * _inverse_degrees(graph, size)
    staying = 1 - _DIVRANK_LEAVING
    visits: Floats = np.ones(size)
    for _ in range(_DIVRANK_STEPS):
        # Otherwise a node without links would keep all its visits and outrank the linked ones.
        leaving = (per_link > 0) * visits / (staying * visits + per_link * graph(visits))
        walked = _DIVRANK_DAMPING * visits * (staying * leaving + graph(per_link * leaving))
        visits = walked + (1 - walked.mean())
    return visits


def _inverse_degrees(graph: Graph, size: int) -> Floats:
    degrees = graph(np.ones(size))
    return np.divide(1, degrees, out=np.zeros(size), where=degrees > _NO_LINKS)
