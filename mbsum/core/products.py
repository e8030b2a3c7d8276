"""Products with a matrix that has a row for each text, in one pass over it and with no copy."""

import numpy as np
from scipy import sparse

from mbsum.core.arrays import Floats, Ints, Sparse, membership
from mbsum.core.compiling import compiled
from mbsum.core.threads import in_threads

_WORTH_TWO_THREADS = 200_000
_Cells = tuple[Ints, Ints, Floats]


def row_sums(members: Sparse, rows: Sparse) -> Sparse:
    """``members @ rows``: for each group, the weighted sum of its members' rows."""
    if members.shape[1] != rows.shape[0]:
        raise ValueError(f"cannot multiply {members.shape} by {rows.shape}")
    edges, member_rows, weights = _cells(members)
    cells, width, lengths = _cells(rows), rows.shape[1], np.diff(rows.indptr)

    def summed(own: Ints) -> Sparse:
        most = min((len(own) - 1) * width, int(lengths[member_rows[own[0] : own[-1]]].sum()))
        found = _row_sums((own, member_rows, weights), cells, width, most)
        return sparse.csr_array(found, (len(own) - 1, width))

    if len(member_rows) < _WORTH_TWO_THREADS:
        return summed(edges)
    middle = edges.searchsorted(edges[-1] // 2)
    halves = in_threads(summed, [edges[: middle + 1], edges[middle:]])
    return sparse.csr_array(sparse.vstack(halves, format="csr"))


def row_products(rows: Sparse, profiles: Sparse, chosen: Ints) -> Floats:
    """Each row's dot product with the profile chosen for it, or 0 where that is -1."""
    if rows.shape != (len(chosen), profiles.shape[1]):
        raise ValueError(f"expected a choice for each of {rows.shape} rows, and profiles as wide")
    members = membership(chosen, profiles.shape[0])
    return _row_products(_cells(members), _cells(rows), _cells(profiles), rows.shape[1])


def products_between(rows: Sparse, these: Ints, those: Ints) -> Floats:
    """``rows[these] @ rows[those].T`` as an array. SciPy takes longer to pick out a few rows."""
    ends = (np.array(each, np.int64) for each in (these, those))
    return _products_between(_cells(rows), rows.shape[1], *ends)


def sum_of_rows(rows: Sparse, chosen: Ints, weights: Floats) -> Floats:
    """``weights @ rows[chosen]``, likewise."""
    picked = np.array(chosen, np.int64), np.array(weights, np.float32)
    return _sum_of_rows(_cells(rows), rows.shape[1], *picked)


def centroid_cosines(vectors: Sparse, groups: Ints, weights: Floats | None = None) -> Floats:
    """Each unit row's cosine with the weighted mean of its group, or 0 if its group is -1."""
    members = membership(groups, groups.max(initial=0) + 1)
    if weights is not None:
        members.data[:] = weights[members.indices]
    sums = row_sums(members, vectors)
    lengths = np.sqrt(row_products(sums, sums, np.arange(sums.shape[0])))
    cosines: Floats = row_products(vectors, sums, groups) / np.maximum(lengths, 1e-12)[groups]
    return cosines


def _cells(matrix: Sparse) -> _Cells:
    """Always of the same types, so that each loop is compiled once."""
    matrix = matrix.tocsr()
    edges, columns = (np.asarray(part, np.int32) for part in (matrix.indptr, matrix.indices))
    return edges, columns, np.asarray(matrix.data, np.float32)


@compiled
def _row_sums(members: _Cells, rows: _Cells, width: int, most: int) -> tuple[Floats, Ints, Ints]:
    (groups, member_rows, weights), (edges, columns, values) = members, rows
    sums, used = np.empty(most + 1, np.float32), np.empty(most + 1, np.int32)
    ends, totals, size = np.zeros(len(groups), np.int32), np.zeros(width), 0
    last_group = np.full(width, -1, np.int32)
    for group in range(len(groups) - 1):
        for member in range(groups[group], groups[group + 1]):
            row, weight = member_rows[member], weights[member]
            for cell in range(edges[row], edges[row + 1]):
                column = np.uint32(columns[cell])
                used[size] = column
                size += last_group[column] != group
                last_group[column] = group
                totals[column] += weight * values[cell]
        for cell in range(ends[group], size):
            sums[cell], totals[used[cell]] = totals[used[cell]], 0
        ends[group + 1] = size
    return sums[:size], used[:size], ends


@compiled
def _row_products(members: _Cells, rows: _Cells, profiles: _Cells, width: int) -> Floats:
    (groups, member_rows, _), (edges, columns, values) = members, rows
    profile_edges, profile_columns, profile_values = profiles
    products, profile = np.zeros(len(edges) - 1), np.zeros(width, np.float32)
    for group in range(len(groups) - 1):
        for cell in range(profile_edges[group], profile_edges[group + 1]):
            profile[profile_columns[cell]] += profile_values[cell]
        for row in member_rows[groups[group] : groups[group + 1]]:
            for cell in range(edges[row], edges[row + 1]):
                products[row] += values[cell] * profile[np.uint32(columns[cell])]
        for cell in range(profile_edges[group], profile_edges[group + 1]):
            profile[profile_columns[cell]] = 0
    return products


@compiled
def _products_between(rows: _Cells, width: int, these: Ints, those: Ints) -> Floats:
    edges, columns, values = rows
    products, dense = np.zeros((len(these), len(those)), np.float32), np.zeros(width, np.float32)
    for across, second in enumerate(those):
        for cell in range(edges[second], edges[second + 1]):
            dense[columns[cell]] += values[cell]
        for down, first in enumerate(these):
            for cell in range(edges[first], edges[first + 1]):
                products[down, across] += values[cell] * dense[np.uint32(columns[cell])]
        for cell in range(edges[second], edges[second + 1]):
            dense[columns[cell]] = 0
    return products


@compiled
def _sum_of_rows(rows: _Cells, width: int, chosen: Ints, weights: Floats) -> Floats:
    (edges, columns, values), total = rows, np.zeros(width, np.float32)
    for place, row in enumerate(chosen):
        for cell in range(edges[row], edges[row + 1]):
            total[np.uint32(columns[cell])] += weights[place] * values[cell]
    return total
