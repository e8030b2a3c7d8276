"""The generative model, against the equations written out as loops and against planted truth."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from mbsum_event_structure_em.structures.em import Channel, Emission, Mixture, climb
from mbsum_event_structure_em.structures.relevance import GraphCover
from mbsum_event_structure_em.structures.search import choose_count, fit_best


def random_model(seed, documents=12, structures=3):
    rng = np.random.default_rng(seed)
    counts = [rng.poisson(0.6, (documents, items)).astype(float) for items in (7, 4)]
    channels = [Channel.of(sparse.csr_array(each)) for each in counts]
    emissions = tuple(
        Emission(
            rng.uniform(0.1, 0.9, structures),
            rng.dirichlet(np.ones(len(channel.background)), structures).T,
            channel,
        )
        for channel in channels
    )
    return Mixture(rng.dirichlet(np.ones(structures)), emissions), channels


def planted(structures, seed, documents=600):
    """Each structure has 8 mentions and 4 relations of its own, and the rest is background."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(structures, size=documents)
    channels = []
    for own, items, draws in ((8, 120, 10), (4, 50, 2)):
        counts = np.zeros((documents, items))
        for document, structure in enumerate(truth):
            for _ in range(draws):
                is_own = rng.random() < 0.6
                item = structure * own + rng.integers(own) if is_own else rng.integers(items)
                counts[document, item] += 1
        channels.append(Channel.of(sparse.csr_array(counts)))
    return channels, truth


def observed(channel, document):
    row = channel.counts.toarray()[document]
    return [item for item, count in enumerate(row) for _ in range(int(count))]


def sources(emission, structure, item):
    """P(item and X = 1 | S), and P(item and X = 0 | S)."""
    share = emission.share[structure]
    background = emission.channel.background[item]
    return share * emission.foreground[item, structure], (1 - share) * background


@pytest.mark.parametrize("seed", range(3))
def test_one_step_matches_a_naive_loop(seed):
    mixture, channels = random_model(seed)
    joint = np.tile(mixture.weights, (12, 1))
    for document, structure in np.ndindex(12, 3):
        for channel, emission in zip(channels, mixture.emissions, strict=True):
            for item in observed(channel, document):
                joint[document, structure] *= sum(sources(emission, structure, item))
    phi = joint / joint.sum(axis=1, keepdims=True)

    posterior, likelihoods = mixture.expect(channels)
    np.testing.assert_allclose(posterior, phi)
    np.testing.assert_allclose(likelihoods, np.log(joint.sum(axis=1)))

    stepped = mixture.maximise(channels, posterior)
    np.testing.assert_allclose(stepped.weights, (phi.sum(axis=0) + 1) / (12 + 3))
    for channel, old, new in zip(channels, mixture.emissions, stepped.emissions, strict=True):
        for structure in range(3):
            own, seen = np.zeros(len(channel.background)), 0
            for document in range(12):
                for item in observed(channel, document):
                    inside, outside = sources(old, structure, item)
                    own[item] += phi[document, structure] * inside / (inside + outside)
                    seen += phi[document, structure]
            anchor, smoothed = channel.anchor(3), own + channel.smoothing * channel.background
            assert new.share[structure] == pytest.approx((own.sum() + anchor / 2) / (seen + anchor))
            np.testing.assert_allclose(new.foreground[:, structure], smoothed / smoothed.sum())


@given(st.integers(0, 10_000), st.integers(1, 40), st.integers(1, 6))
def test_the_objective_never_falls(seed, documents, structures):
    mixture, channels = random_model(seed, documents, structures)
    objectives = []
    for _ in range(25):
        posterior, likelihoods = mixture.expect(channels)
        objectives.append(likelihoods.sum() + mixture.log_prior())
        mixture = mixture.maximise(channels, posterior)
    assert np.diff(objectives).min() > -1e-9


def test_a_climb_says_whether_it_converged():
    mixture, channels = random_model(0)
    cut_short, finished = climb(mixture, channels, 1), climb(mixture, channels, 500)
    assert (cut_short.steps, cut_short.converged) == (1, False)
    assert finished.converged
    assert finished.objectives[-1] > cut_short.objectives[-1] > cut_short.objectives[0]


def test_a_long_document_does_not_underflow():
    mixture, channels = random_model(0)
    long = [Channel(channel.counts * 5000, channel.background) for channel in channels]
    np.testing.assert_allclose(mixture.expect(long)[0].sum(axis=1), 1)


@pytest.mark.parametrize("seed", range(3))
def test_planted_structures_are_recovered(seed):
    channels, truth = planted(4, seed)
    mixture = fit_best(channels, 4, 3, np.random.default_rng(seed)).mixture
    found = mixture.expect(channels)[0].argmax(axis=1)
    assert adjusted_rand_score(truth, found) > 0.95
    for structure in range(4):
        match = np.bincount(found[truth == structure]).argmax()
        for emission, own in zip(mixture.emissions, (8, 4), strict=True):
            likeliest = np.argsort(-emission.foreground[:, match])[:own]
            assert set(likeliest) == set(range(structure * own, (structure + 1) * own))
            assert emission.belonging[likeliest, match].min() > 0.7


@pytest.mark.parametrize("structures", [2, 3, 6])
def test_the_number_of_structures_comes_from_the_data(structures):
    """An unlucky start can cost the true count its lead over the next one."""
    rng = np.random.default_rng(0)
    chosen = [choose_count(planted(structures, seed)[0], rng) for seed in range(5)]
    assert min(chosen) == structures
    assert max(chosen) <= structures + 2


def test_noise_has_one_structure():
    rng = np.random.default_rng(0)
    noise = Channel.of(sparse.csr_array(rng.poisson(0.1, (600, 80)).astype(float)))
    assert choose_count([noise], rng) == 1


def test_restarts_keep_the_best_start():
    channels, _ = planted(12, seed=0, documents=150)

    def reached(restarts):
        fits = (fit_best(channels, 12, restarts, np.random.default_rng(seed)) for seed in range(5))
        return sum(fit.objectives[-1] for fit in fits)

    assert reached(6) > reached(1)


def test_the_worth_of_graph_parts_matches_a_naive_sum():
    mixture, channels = random_model(4)
    channels = [Channel(channel.counts.sign(), channel.background) for channel in channels]
    structures, backing = np.arange(12) % 3, np.linspace(0.1, 2, 12)
    expected = np.zeros((12, 7 + 4))
    for channel, emission, first in zip(channels, mixture.emissions, (0, 7), strict=True):
        for text, item in np.argwhere(channel.counts.toarray()):
            users = np.flatnonzero(channel.counts.toarray()[:, item])
            fellows = [n for n in users if n != text and structures[n] == structures[text]]
            backed = (backing[fellows].sum() + backing[text] / 10) * backing[users].sum()
            inside, outside = sources(emission, structures[text], item)
            expected[text, first + item] = inside / (inside + outside) * backed**0.25
    cover = GraphCover.of(mixture, channels, structures, backing, seconds=np.zeros(12))
    np.testing.assert_allclose(cover.worth @ np.eye(7 + 4)[cover.item_of], expected)
    assert all(len(set(structures[users > 0])) == 1 for users in cover.worth.toarray().T)
