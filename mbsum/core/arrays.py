"""Array types, and the few grouped operations that most stages need."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mbsum.core.compiling import compiled

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = "sparse.csr_array[Any, tuple[int, int]]"

_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    """Lock an array that stages share."""
    array.flags.writeable = False
    return array


def membership(groups: Ints, count: int) -> Sparse:
    """A groups × items matrix of ones, so that ``membership @ x`` sums rows of x by group.

    Items with a negative group are left out.
    """
    items, edges = _sorted_by_group(np.array(groups, np.int64), int(count))
    return sparse.csr_array((np.ones(len(items), np.float32), items, edges), (count, len(groups)))


@compiled
def _sorted_by_group(groups: Ints, count: int) -> tuple[Ints, Ints]:
    edges = np.zeros(count + 2, np.int32)
    for group in groups:
        if group >= count:
            raise ValueError("a group's number is not below the count")
        edges[max(group, -1) + 2] += group >= 0
    for group in range(count):
        edges[group + 2] += edges[group + 1]
    items = np.empty(edges[-1], np.int32)
    for item, group in enumerate(groups):
        if group >= 0:
            items[edges[group + 1]] = item
            edges[group + 1] += 1
    return items, edges[:-1]


def sum_by(groups: Ints, values: Floats | Ints, count: int = 0) -> Floats:
    """The sum of the values in each of at least ``count`` groups, numbered from 0."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def max_by(groups: Ints, values: Floats | Ints, count: int = 0) -> Floats:
    """As `sum_by`, for the highest value. NaN is passed over, and stands where there is none."""
    highest = np.full(len(np.bincount(groups, minlength=count)), np.nan)
    np.fmax.at(highest, groups, values.astype(np.float64, copy=False))
    return highest


def rank_within(groups: Ints, values: Floats | Ints) -> Ints:
    """Each item's place in its group, 0 for the highest value. Ties go to the earlier item."""
    order = np.lexsort((-values, groups))
    in_order = groups[order]
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(in_order, in_order)
    return ranks


def percentiles(values: Floats | Ints, among: Floats | Ints | None = None) -> Floats:
    """The share of ``among``, or else of the values, that is below each value. Ties count half."""
    ladder = np.sort(values if among is None else among)
    # Searching for the values in order is several times faster.
    distinct, which = np.unique(values, return_inverse=True)
    below, up_to = np.searchsorted(ladder, distinct), np.searchsorted(ladder, distinct, "right")
    return ((below + up_to) / (2 * len(ladder)))[which]


def unit_rows(matrix: Sparse) -> Sparse:
    """Scale rows to length 1, so that their dot products are cosines. Empty rows stay empty."""
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    data = matrix.data / np.repeat(np.maximum(lengths, 1e-12), np.diff(matrix.indptr))
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def dense_row(matrix: Sparse, row: int) -> Floats:
    """``matrix[[row]].toarray()[0]``, without the cost of making a matrix."""
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    dense: Floats = np.zeros(matrix.shape[1], matrix.dtype)
    np.add.at(dense, matrix.indices[cells], matrix.data[cells])
    return dense


def follow(pointers: Ints) -> Ints:
    """Where each chain of pointers ends. An end points to itself; a cycle stays within itself."""
    for _ in range(len(pointers).bit_length()):
        further = pointers[pointers]
        if np.array_equal(further, pointers):
            break
        pointers = further
    return pointers
