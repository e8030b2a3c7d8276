"""The word table, the fitted parts, and leaving topics out."""

import csv
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import mbsum
from mbsum_editor.claims.comparing import Texts, compare
from mbsum_editor.claims.figures import Figures
from mbsum_editor.kinds.classifier import design
from mbsum_editor.model import shipped_model, weights_for
from mbsum_editor.training.fitting import Examples, fit, held_out
from mbsum_editor.words.table import vectors_of, word_table
from streams import corpus_of

LABELS = Path(__file__).parents[2] / "plugins" / "editor" / "labels"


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
    for built in (design(sample.corpus, texts), Figures.of(Texts(sample.corpus, texts)).design()):
        matrix = built.matrix()
        weights = np.random.default_rng(0).normal(size=(matrix.shape[1] + 1, 3)).astype(np.float32)
        assert built.times(weights) == pytest.approx(matrix @ weights[:-1] + weights[-1], abs=2e-3)


def test_a_texts_kind_does_not_depend_on_which_others_are_asked_about(sample):
    texts = np.array([700, 3, 41])
    odds = design(sample.corpus, texts).times(weights_for(sample.corpus, "news"))[:, 0]
    assert expit(odds) == pytest.approx(sample.corpus.kinds.news[texts], abs=1e-4)


def test_without_synonyms_coverage_is_the_shared_weight():
    corpus = corpus_of("qwxa qwxb qwxc", "qwxb qwxc qwxd qwxe", "qwxa qwxf")
    texts, vectors = Texts(corpus, np.arange(3)), corpus.tfidf.toarray()
    covered = vectors**2 @ (vectors > 0).T
    assert compare(texts, texts)["less covered"] ** 2 == pytest.approx(
        np.minimum(covered, covered.T), abs=1e-6
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,200 dead", 1200),
        ("١٢ قتيلا", 12),
        ("1.200 muertos", 1200),
        ("7,4 grados", 7.4),
        ("cinco heridos", 5),
        ("2 million", 2e6),
        ("30k", 3e4),
    ],
)
def test_figures_are_read_as_written(text, value):
    assert Figures.of(Texts(corpus_of(text), np.array([0]))).values.tolist() == [value]


def test_each_folds_weights_never_saw_that_fold():
    """The last fold follows the opposite rule, so only weights that saw it could get it right."""
    features = np.random.default_rng(0).normal(size=(300, 1))
    parts = [
        Examples.of(features, (features[:, 0] > 0) == (fold < 2), fold, 1 + 9 * (fold == 2))
        for fold in range(3)
    ]
    examples = Examples.joined(parts)
    weights = fit(examples, 3, 1)
    is_right = (held_out(examples, weights)[:, 0] > 0) == examples.targets
    assert is_right[examples.folds == 2].mean() < 0.05
    assert weights[-1, 0, 0] < 0


def test_a_judged_topic_gets_the_weights_that_left_it_out(tmp_path):
    model = shipped_model()
    labelled = {
        row["topic"]
        for path in LABELS.glob("*.csv")
        for row in csv.DictReader(path.read_text().splitlines())
    }
    assert {Path(topic).name for topic in labelled} == set(model.folds)
    name, fold = next(iter(model.folds.items()))
    (tmp_path / name).mkdir()
    (tmp_path / name / "posts.txt").write_text("Bridge shut")
    [topic] = mbsum.read_topics(tmp_path / name)
    assert np.array_equal(weights_for(topic.corpus, "news"), model.weights["news"][fold])
    assert not np.array_equal(weights_for(corpus_of("a"), "news"), model.weights["news"][fold])
