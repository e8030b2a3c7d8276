from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

import mbsum

pairs = st.lists(st.tuples(st.sampled_from("abc"), st.integers(-1, 2)), min_size=1, max_size=20)


@given(pairs)
def test_f1_is_that_of_the_best_of_all_matchings(pairs):
    truth, labels = map(np.array, zip(*pairs, strict=True))
    classes = sorted(set(truth))

    def scores(partners):
        sides = [
            (truth == name, labels == label) for name, label in zip(classes, partners, strict=True)
        ]
        micro = sum((true & found).sum() for true, found in sides) / len(pairs)
        return micro, np.mean([2 * (t & f).sum() / (t.sum() + f.sum()) for t, f in sides])

    found = mbsum.episode_scores(labels, list(truth))
    best = max(map(scores, permutations(range(-1, 3), len(classes))))
    assert (found["micro-f1"], found["macro-f1"]) == pytest.approx(best)
    assert found["nmi"] == pytest.approx(normalized_mutual_info_score(truth, labels))


def test_unjudged_posts_are_ignored():
    found = mbsum.episode_scores(np.array([5, 5, -1, 5]), ["a", "a", "background", None])
    assert found == pytest.approx({"micro-f1": 1, "macro-f1": 1, "nmi": 1})


def test_labels_that_say_nothing_have_no_mutual_information():
    found = mbsum.episode_scores(np.array([0, 1, 0, 1]), list("aabb"))
    assert found == pytest.approx({"micro-f1": 0.5, "macro-f1": 0.5, "nmi": 0})


@pytest.mark.parametrize("truth", [["a", "b"], list("aabbc"), [None] * 4])
def test_a_truth_that_does_not_fit_the_posts_is_refused(truth):
    with pytest.raises(mbsum.InputError, match="there are 4 labels"):
        mbsum.episode_scores(np.array([0, 0, 1, 1]), truth)
