import math

import numpy as np
import pytest
from scipy import sparse

from mbsum_sleeping_experts.experts import IRRELEVANT, OK, VITAL, Experts, Thresholds, relevance
from mbsum_sleeping_experts.patterns import Patterns
from mbsum_sleeping_experts.training import TrainingSet, learn


def patterns(names, rows):
    return Patterns(list(names), sparse.csr_array(np.array(rows, np.int8)))


def test_an_example_worked_on_paper():
    """Each of two patterns wakes on 11 posts, so a mistake costs (1/64)^(1/√(25 + 11)) = 1/2.

            posts (I, K, V)   mistakes    weights            as shares
    A       2, 4, 5           9, 7, 6     2⁻⁹, 2⁻⁷, 2⁻⁶      1/13, 4/13, 8/13
    B       5, 3, 3           6, 8, 8     2⁻⁶, 2⁻⁸, 2⁻⁸      4/6, 1/6, 1/6

    With both awake, y_V = (8/13 + 1/6) / 2 = 61/156 and y_K = (4/13 + 1/6) / 2 = 37/156.
    """
    only_a, only_b, both = [1, 0, 0], [0, 1, 0], [1, 1, 0]
    posts = [
        *[(both, IRRELEVANT)] * 2 + [(only_b, IRRELEVANT)] * 3,
        *[(both, OK)] * 3 + [(only_a, OK)],
        *[(both, VITAL)] * 3 + [(only_a, VITAL)] * 2,
    ]
    rows, grades = zip(*posts, strict=True)
    graded = TrainingSet(patterns("ABC", rows), np.array(grades), np.ones(len(posts)))
    experts = learn(Experts(1 / 64, {}), [graded])

    assert experts.tallies == {"A": (2, 4, 5), "B": (5, 3, 3)}
    votes = experts.vote(patterns("ABC", [only_a, only_b, both, [1, 0, 1], [0, 0, 1]]))
    a, b, mixed = np.array([1, 4, 8]) / 13, np.array([4, 1, 1]) / 6, np.array([58, 37, 61]) / 156
    # C was never met, so it stays asleep.
    assert votes == pytest.approx(np.array([a, b, mixed, a, [1 / 3] * 3]))
    assert relevance(votes)[:3] == pytest.approx([10 / 13, 1 / 4, 159 / 312])
    assert Thresholds(vital=0.5, ok=0.2).verdicts(votes)[:3].tolist() == [VITAL, IRRELEVANT, OK]


@pytest.mark.parametrize("seed", range(5))
def test_weights_equal_those_of_updating_post_by_post(seed):
    rng = np.random.default_rng(seed)
    awake = rng.random((300, 6)) < rng.uniform(0.05, 0.9, 6)
    grades, importance, beta = rng.integers(3, size=300), rng.random(300), rng.uniform(0.1, 0.9)

    weights = [[1.0, 1.0, 1.0] for _ in range(6)]
    for post in range(300):
        for pattern in np.flatnonzero(awake[post]):
            step = importance[post] / math.sqrt(25 + importance[awake[:, pattern]].sum())
            for grade in range(3):
                if grade != grades[post]:
                    weights[pattern][grade] *= beta**step
            weights[pattern] = [weight / sum(weights[pattern]) for weight in weights[pattern]]

    experts = learn(Experts(beta, {}), [TrainingSet(patterns("ABCDEF", awake), grades, importance)])
    assert experts.weights(list("ABCDEF")) == pytest.approx(np.array(weights), rel=1e-5)


def test_a_vast_number_of_mistakes_does_not_underflow():
    weights = Experts(0.001, {"A": (1e12, 1e12, 2e12)}).weights(["A"])
    assert weights.tolist() == [[0, 0, 1]]


def test_thresholds_recover_grades_that_patterns_separate():
    grades = np.repeat([IRRELEVANT, OK, VITAL], [50, 20, 5])
    graded = TrainingSet(patterns("ABC", np.eye(3)[grades]), grades, np.ones(len(grades)))
    experts = learn(Experts(0.5, {}), [graded])
    assert np.array_equal(experts.thresholds.verdicts(experts.vote(graded.patterns)), grades)
