"""Scoring with LightGBM's saved trees.

Importing LightGBM takes longer than summarising a few thousand posts, so only training does.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from mbsum import Floats, Ints, compiled, in_threads

# The bits of a node's decision_type.
_MISSING_GOES_LEFT, _KNOWS_MISSING = 2, 8
_AT_ONCE = 1000
"""So many rows stay in the processor's cache from one tree to the next."""


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of all trees, numbered together. The number ~n stands for leaf n."""

    feature_names: list[str]
    roots: Ints
    features: Ints
    thresholds: Floats
    children: Ints
    """For each node: at most the threshold, above it, and missing."""
    leaves: Floats

    @classmethod
    def parse(cls, text: str) -> Self:
        header, *blocks = (
            dict(line.partition("=")[::2] for line in block.splitlines())
            for block in text.partition("end of trees")[0].split("\nTree=")
        )

        def column(key: str, kind: type) -> Ints:
            return np.array([kind(word) for tree in blocks for word in tree[key].split()], kind)

        sizes = np.array([int(tree["num_leaves"]) for tree in blocks])
        first_leaf, first_node = np.cumsum(sizes) - sizes, np.cumsum(sizes - 1) - (sizes - 1)
        left, right = (
            np.where(child < 0, -first_leaf.repeat(sizes - 1), first_node.repeat(sizes - 1)) + child
            for child in (column("left_child", int), column("right_child", int))
        )
        thresholds, kinds = column("threshold", float), column("decision_type", int)
        # A node that saw no missing value in training takes one as 0.
        goes_left = np.where(kinds & _KNOWS_MISSING, kinds & _MISSING_GOES_LEFT, thresholds >= 0)
        return cls(
            header["feature_names"].split(),
            np.where(sizes > 1, first_node, ~first_leaf),
            column("split_feature", int),
            thresholds.astype(np.float64),
            np.column_stack([left, right, np.where(goes_left, left, right)]),
            column("leaf_value", float).astype(np.float64),
        )

    def predict(self, table: pl.DataFrame) -> Floats:
        rows = np.array(table.select(self.feature_names).to_numpy(), np.float64, order="C")
        forest = self.roots, self.features, self.thresholds, self.children, self.leaves
        parts = np.array_split(rows, 1 + len(rows) // _AT_ONCE)
        return np.concatenate(in_threads(lambda part: _sum_leaves(part, *forest), parts))


@compiled
def _sum_leaves(
    rows: Floats, roots: Ints, features: Ints, thresholds: Floats, children: Ints, leaves: Floats
) -> Floats:
    sums = np.zeros(len(rows))
    for root in roots:
        for row in range(len(rows)):
            node = root
            while node >= 0:
                value = rows[row, features[node]]
                node = children[node, (value > thresholds[node]) + 2 * np.isnan(value)]
            sums[row] += leaves[~node]
    return sums
