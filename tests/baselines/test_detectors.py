"""The detectors against planted episodes and naive formulas."""

import sys
from datetime import timedelta

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import norm

import mbsum
from mbsum_baselines.detectors.hiscovery import Events, fit
from mbsum_baselines.detectors.kmeans import spherical_kmeans
from streams import START, corpus_of, episode_f1

pytestmark = pytest.mark.usefixtures("shallow_judge")

DETECTORS = ["kmeans", "hiscovery", "dtm"]


def planted(*episodes, size=80):
    """A stream from (subject, day) pairs, and each post's true episode."""
    rng = np.random.default_rng(0)
    corpus = corpus_of(
        *(
            {
                "id": f"{number}-{post}",
                "text": " ".join(f"{subject}{word}" for word in rng.choice(15, 7, replace=False)),
                "time": START + timedelta(days=rng.normal(day, 0.5)),
            }
            for number, (subject, day) in enumerate(episodes)
            for post in range(size)
        )
    )
    return corpus, [id_.split("-")[0] for id_ in corpus.posts["id"]]


def detect(corpus, name, seed=0, **options):
    config = mbsum.Config.load({"detector": {"name": name, **options}, "seed": seed})
    return mbsum.Pipeline(config).detect(corpus)


@pytest.mark.parametrize("name", DETECTORS)
@pytest.mark.parametrize("max_texts", [1000, 150])
def test_finds_simultaneous_subjects(name, max_texts):
    corpus, truth = planted(("fire", 0), ("flood", 0), ("vote", 0))
    # A median, because about one of dtm's chains in ten swaps two topics between slices.
    runs = [detect(corpus, name, seed, episodes=3, max_texts=max_texts) for seed in range(5)]
    assert np.median([episode_f1(found, truth) for found in runs]) > 0.95
    assert any("random 150 of 240" in note for note in runs[0].notes) == (max_texts == 150)


def test_hiscovery_tells_apart_what_only_time_separates():
    corpus, truth = planted(("match", 0), ("match", 10), ("match", 20))
    assert episode_f1(detect(corpus, "hiscovery", episodes=3), truth) == 1
    assert episode_f1(detect(corpus, "kmeans", episodes=3), truth) < 0.6


def test_the_number_of_episodes_defaults_to_a_stated_guess():
    corpus, _ = planted(("fire", 0), ("flood", 5), size=100)
    found = detect(corpus, "kmeans")
    assert len(found) == 10
    assert "looked for 10" in found.notes[0]


@pytest.mark.parametrize("name", DETECTORS)
def test_texts_that_share_no_term_are_background(name):
    corpus = corpus_of("Bridge shut", "Bridge open", "Lunch", "🙂")
    assert (detect(corpus, name, episodes=50).labels >= 0).tolist() == [True, True, False, False]


def test_kmeans_ends_at_a_fixed_point(sample):
    vectors = sample.corpus.tfidf[:400]
    total, centres = spherical_kmeans(vectors, 5, np.random.default_rng(0))
    cosines = vectors.toarray() @ centres.T
    for label, centre in enumerate(centres):
        mean = vectors.toarray()[cosines.argmax(axis=1) == label].mean(axis=0)
        np.testing.assert_allclose(centre, mean / np.linalg.norm(mean), atol=1e-5)
    assert total == pytest.approx(cosines.max(axis=1).sum(), rel=1e-5)


@pytest.fixture
def mixture():
    rng = np.random.default_rng(0)
    times = np.append(rng.normal(20, 8, 55), [np.nan] * 5)
    return (rng.random((60, 12)) < 0.3) * 1.0, times, rng.dirichlet(np.ones(3), 60)


def test_an_em_step_agrees_with_a_naive_loop(mixture):
    words, times, posterior = mixture
    matrix = sparse.csr_array(words)
    found = Events.estimate(matrix, times, posterior).log_joint(matrix, times)
    for event, weights in enumerate(posterior.T):
        chances = (1 + weights @ words) / (12 + weights @ words.sum(axis=1))
        mean = np.average(times[:55], weights=weights[:55])
        spread = np.average((times[:55] - mean) ** 2, weights=weights[:55]) ** 0.5
        for text, time in enumerate(times):
            density = 1 if np.isnan(time) else norm.pdf(time, mean, spread)
            joint = weights.mean() * np.prod(chances ** words[text]) * density
            assert found[text, event] == pytest.approx(np.log(joint))


def test_the_objective_never_falls(mixture):
    words, times, posterior = mixture
    reached = [fit(sparse.csr_array(words), times, posterior, steps)[0] for steps in range(1, 20)]
    assert (np.diff(reached) >= -1e-9).all()
    assert reached[-1] > reached[0]


def test_dtm_without_its_library_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "tomotopy", None)
    with pytest.raises(mbsum.OptionError, match=r'pip install "\.\[dtm\]"'):
        detect(corpus_of("Bridge shut"), "dtm")
