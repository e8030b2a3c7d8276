"""The compiled loops, against plain ways of doing the same."""

import re

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import mbsum
from mbsum.core.products import products_between, sum_of_rows
from mbsum.core.text import tokenising
from mbsum.core.text.pieces import Pieces

TEXTS = st.lists(st.text("ab É#@1,’?\n\t\xa0😀", max_size=12), min_size=1, max_size=9)


def listed(vocabulary, ids, offsets):
    return [vocabulary.gather(own).to_list() for own in np.split(ids, offsets[1:-1])]


@given(TEXTS)
def test_pieces_are_what_lies_between_spaces(texts):
    pieces = Pieces.of(pl.Series(texts))
    expected = [re.findall(r"[^ \n\t]+", text) for text in texts]
    assert listed(pieces.distinct, pieces.ids, pieces.offsets) == expected
    assert pieces.distinct.is_unique().all()


@given(TEXTS)
def test_tokenising_by_pieces_and_batches_is_tokenising_each_text(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokenising, "_BATCH", 4)
        tokens = mbsum.Tokens.of(pl.Series(texts))
    whole = pl.select(tokenising._tokens_of(pl.lit(pl.Series(texts)))).to_series().to_list()
    expected = [[token.replace("’", "'") for token in each] for each in whole]
    assert listed(tokens.vocabulary, tokens.ids, tokens.offsets) == expected
    is_tag = tokens.vocabulary.str.starts_with("#").to_numpy()
    tags = [[token for token in each if token[0] == "#"] for each in expected]
    only = tokens.only(is_tag).take(np.arange(len(texts))[::-1])
    assert listed(only.vocabulary, only.ids, only.offsets) == tags[::-1]
    assert tokens.count(is_tag).tolist() == list(map(len, tags))


@given(st.lists(st.tuples(st.integers(-2, 2), st.integers(0, 2)), min_size=1))
def test_group_sizes(rows):
    assert mbsum.group_sizes(*np.array(rows).T).tolist() == list(map(rows.count, rows))


@pytest.mark.parametrize("seed", range(5))
def test_products_equal_dense_ones(seed):
    rng = np.random.default_rng(seed)
    members, rows, profiles = (
        sparse.random_array(shape, density=0.3, format="csr", rng=rng)
        for shape in [(4, 30), (30, 12), (4, 12)]
    )
    chosen = rng.integers(-1, 4, 30)
    assert mbsum.row_sums(members, rows).toarray() == pytest.approx((members @ rows).toarray())
    expected = (rows.toarray() * profiles.toarray()[chosen]).sum(axis=1) * (chosen >= 0)
    assert mbsum.row_products(rows, profiles, chosen) == pytest.approx(expected)

    dense, rng = rows.toarray(), np.random.default_rng(seed)
    these, those, weights = *rng.integers(len(dense), size=(2, 5)), rng.random(5)
    between = dense[these] @ dense[those[:3]].T
    assert products_between(rows, these, those[:3]) == pytest.approx(between, abs=1e-5)
    assert sum_of_rows(rows, these, weights) == pytest.approx(weights @ dense[these], abs=1e-5)


def test_sizes_that_do_not_fit_are_refused_before_a_loop_reads_past_them():
    square, tokens = sparse.csr_array(np.eye(2)), mbsum.Tokens.of(pl.Series(["a b", "c"]))
    for wrong in (
        lambda: mbsum.row_products(square, square, np.zeros(9, int)),
        lambda: mbsum.row_sums(sparse.csr_array(np.eye(3)), square),
        lambda: mbsum.membership(np.array([2**32]), 1),
        lambda: tokens.count(np.ones(1, bool)),
        lambda: tokens.only(np.ones(1, bool)),
        lambda: tokens.take(np.array([2])),
    ):
        with pytest.raises((ValueError, IndexError)):
            wrong()
    assert tokens.take(np.array([False, True])).lengths.tolist() == [1]
