"""Scoring each text against the others of its episode, date or author, all groups at once."""

import numpy as np
from scipy import sparse

from mbsum import Ints, Sparse


def split_terms(matrix: Sparse, groups: Ints) -> tuple[Sparse, Ints, Ints]:
    """Give each group its own columns, so that rows of different groups share none.

    Also returns the group and the term of each new column.
    """
    keys = np.repeat(groups.astype(np.int64), np.diff(matrix.indptr)) * matrix.shape[1]
    used, columns = np.unique(keys + matrix.indices, return_inverse=True)
    split = sparse.csr_array(
        (matrix.data.astype(np.float64), columns, matrix.indptr), (matrix.shape[0], len(used))
    )
    group, term = np.divmod(used, max(matrix.shape[1], 1))
    return split, group, term
