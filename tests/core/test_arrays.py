import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import mbsum
from mbsum.core.arrays import dense_row

NUMBERS = st.lists(st.integers(0, 5), min_size=1).map(np.array)


@given(NUMBERS, st.none() | NUMBERS)
def test_a_percentile_is_the_share_below_with_half_the_ties(values, among):
    others = values if among is None else among
    naive = [np.mean((others < value) + (others == value) / 2) for value in values]
    assert mbsum.percentiles(values, among) == pytest.approx(naive)


def test_centroid_cosines_weigh_rows_and_allow_empty_or_weightless_groups(sample):
    vectors, rng = sample.corpus.tfidf[:60], np.random.default_rng(0)
    groups = rng.choice([0, 2, 3], 60)
    weights = rng.integers(3, size=60) * (groups != 3) * 1.0
    sums = (groups[:, None] == groups) * weights @ vectors.toarray()
    naive = (vectors.toarray() * sums).sum(axis=1) / np.maximum(np.linalg.norm(sums, axis=1), 1e-9)
    assert mbsum.centroid_cosines(vectors, groups, weights) == pytest.approx(naive, abs=1e-6)


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([-2, 0, 5, np.nan])), min_size=1))
def test_the_highest_of_a_group_is_nan_only_if_it_has_no_number(pairs):
    groups, values = map(np.array, zip(*pairs, strict=True))
    known = [values[(groups == group) & ~np.isnan(values)] for group in range(5)]
    naive = [max(numbers, default=np.nan) for numbers in known]
    np.testing.assert_array_equal(mbsum.max_by(groups, values, 5), naive)


def test_a_dense_row_sums_repeated_cells():
    matrix = sparse.csr_array(([1.0, 2.0, 4.0], [2, 0, 2], [0, 0, 3]), (2, 3))
    assert [dense_row(matrix, row).tolist() for row in (0, 1)] == [[0, 0, 0], [2, 0, 5]]
