"""The skim's word table and its quick products, each against the plain way."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from mbsum_editor.skim.bags import renumbered
from mbsum_editor.skim.classifier import design
from mbsum_editor.skim.model import shipped_weights
from mbsum_editor.skim.table import word_table


def vectors_of(*words):
    return word_table().vectors(word_table().find(words))


def test_translations_are_nearer_than_other_words():
    cosines = vectors_of("muertos", "école", "вода") @ vectors_of("dead", "school", "water").T
    assert cosines.diagonal().min() > 0.8 > 0.4 > cosines[~np.eye(3, dtype=bool)].max()


def test_an_unknown_ending_is_dropped_and_an_unknown_word_has_no_vector():
    table = word_table()
    rows = table.find(["earthquakezz", "earthquake", "qzxqzxqzx", "zz" * 40])
    assert rows[0] == rows[1] >= 0
    assert not table.vectors(rows[2:]).any()


def test_the_quick_product_is_that_of_the_training_matrix(sample):
    texts = np.arange(0, len(sample.corpus.leads), 9)
    built = design(sample.corpus, texts)
    matrix = built.matrix()
    weights = np.random.default_rng(0).normal(size=(matrix.shape[1] + 1, 3)).astype(np.float32)
    assert built.times(weights) == pytest.approx(matrix @ weights[:-1] + weights[-1], abs=2e-3)


def test_a_texts_kind_does_not_depend_on_which_others_are_asked_about(sample):
    texts = np.array([700, 3, 41])
    odds = design(sample.corpus, texts).times(shipped_weights())[:, -1]
    assert expit(odds) == pytest.approx(sample.corpus.kinds.news[texts], abs=1e-4)


@given(st.lists(st.integers(0, 5)).map(lambda values: np.array(values, np.int64)))
def test_renumbering_agrees_with_unique(numbers):
    expected = np.unique(numbers, return_inverse=True)
    assert all(map(np.array_equal, renumbered(numbers, 6), expected))
