import itertools
import math
from collections import Counter
from functools import cache

import numpy as np
import pytest
from scipy import optimize, sparse, special, stats

from mbsum_timeline_sumy.crp import life_cycles
from mbsum_timeline_sumy.crp import sampler as sampling
from mbsum_timeline_sumy.crp.observations import Observations
from mbsum_timeline_sumy.crp.sampler import Sampler

# Three words, then two hashtags.
FEATURES = np.array([[1, 1, 0, 1, 0], [1, 1, 0, 1, 0], [0, 1, 1, 0, 1], [1, 0, 1, 0, 0]])
BASE = np.array([0.2, 0.5, 0.3, 0.3, 0.7])
BINS = np.array([0, 5, 5, 4])
VOLUME = np.array([0.3, 0.2, 0.2, 0.15, 0.1, 0.05])
CONCENTRATION, SMOOTHING = 0.8, (2.0, 1.0)


def tiny_chain(labels=(0, 0, 0, 0), bins=BINS, volume=VOLUME, max_tables=4):
    data = Observations(sparse.csr_array(FEATURES.astype(np.float32)), 3, BASE, bins, volume)
    rng = np.random.default_rng(0)
    return Sampler(data, np.array(labels), max_tables, CONCENTRATION, SMOOTHING, rng)


def canonical(labels):
    names = {0: 0}
    return tuple(names.setdefault(int(label), len(names)) for label in labels)


PARTITIONS = sorted({canonical(labels) for labels in itertools.product(range(5), repeat=4)})


def naive_ratios(onset, shape, duration, floor, volume):
    shape = 1 + np.exp(shape)
    ages = np.arange(1, len(volume) + 1) - onset
    log_density = stats.gamma.logpdf(ages, shape, scale=np.exp(duration) / shape)
    density = np.exp(log_density - log_density.max(axis=-1, keepdims=True))
    floor = special.expit(floor)
    return (1 - floor) * density / (density * volume).sum(axis=-1, keepdims=True) + floor


@cache
def ratios_from_the_prior():
    rng, size = np.random.default_rng(1), (100_000, 1)
    onset, duration = rng.uniform(0, 6, size), rng.uniform(0, math.log(12), size)
    return naive_ratios(onset, rng.normal(-1, 1, size), duration, rng.normal(-2, 2, size), VOLUME)


def joint(labels, *, timed):
    """The model's probability of a seating and the texts, written out with gamma functions."""
    labels = np.array(labels)
    total = math.gamma((labels == 0).sum() + CONCENTRATION) * (BASE ** FEATURES[labels == 0]).prod()
    for table in set(labels) - {0}:
        counts = FEATURES[labels == table].sum(axis=0)
        total *= CONCENTRATION * math.gamma((labels == table).sum())
        for kind, mass in zip((slice(0, 3), slice(3, 5)), SMOOTHING, strict=True):
            prior = mass * BASE[kind]
            total *= math.gamma(mass) / math.gamma(mass + counts[kind].sum())
            total *= (special.gamma(counts[kind] + prior) / special.gamma(prior)).prod()
        if timed:
            total *= ratios_from_the_prior()[:, BINS[labels == table]].prod(axis=1).mean()
    return total


def posterior(*, timed):
    weights = np.array([joint(labels, timed=timed) for labels in PARTITIONS])
    return weights / weights.sum()


def visits(chain, rounds, *steps):
    seen = Counter()
    for _ in range(rounds):
        for step in steps or [chain.sweep]:
            step()
        seen[canonical(chain.labels)] += 1
    return np.array([seen[labels] for labels in PARTITIONS]) / rounds


def given(chances, condition):
    kept = chances * [condition(labels) for labels in PARTITIONS]
    return kept / kept.sum()


def distance(one, other):
    return np.abs(one - other).sum() / 2


def untimed_chain(labels=(0, 0, 0, 0), max_tables=4):
    return tiny_chain(labels, np.zeros(4, int), np.empty(0), max_tables)


def test_without_times_the_chain_visits_partitions_as_exact_enumeration_says():
    assert len(PARTITIONS) == 52
    assert distance(visits(untimed_chain(), 40_000), posterior(timed=False)) < 0.02


def test_with_life_cycles_the_chain_visits_partitions_as_exact_enumeration_says():
    seen = visits(tiny_chain(), 10_000)
    assert distance(seen, posterior(timed=True)) < 0.05
    assert distance(seen, posterior(timed=False)) > 0.2


@pytest.mark.parametrize("start", [(0, 0, 0, 0), (1, 1, 1, 1)])
@pytest.mark.parametrize(("max_tables", "usual_size"), [(4, 200), (2, 200), (4, 2)])
def test_splits_and_merges_alone_visit_partitions_as_exact_enumeration_says(
    monkeypatch, start, max_tables, usual_size
):
    monkeypatch.setattr(sampling, "_FEWEST_PROPOSALS", 30)
    monkeypatch.setattr(sampling, "_USUAL_PROPOSAL_SIZE", usual_size)
    chain = untimed_chain(start, max_tables)
    # Only a sweep can give the background its first text, or take its last.
    expected = given(
        posterior(timed=False),
        lambda labels: (0 in labels) == (0 in start) and max(labels) <= max_tables,
    )
    assert distance(visits(chain, 12_000, chain.split_and_merge), expected) < 0.03


def test_splits_and_merges_with_life_cycles_agree_with_exact_enumeration(monkeypatch):
    monkeypatch.setattr(sampling, "_FEWEST_PROPOSALS", 30)
    chain = tiny_chain()
    seen = visits(chain, 10_000, chain.split_and_merge, lambda: chain._resample_life_cycles(1))
    assert distance(seen, given(posterior(timed=True), lambda labels: 0 in labels)) < 0.04
    assert distance(seen, given(posterior(timed=False), lambda labels: 0 in labels)) > 0.2


def test_a_chain_that_starts_with_one_slot_adds_more_and_stays_exact(monkeypatch):
    monkeypatch.setattr(sampling, "_SPARE_SLOTS", 1)
    chain = untimed_chain()
    assert chain.slots == 2
    seen = visits(chain, 20_000, chain.split_and_merge, chain.sweep)
    assert distance(seen, posterior(timed=False)) < 0.03


def test_the_log_posterior_is_the_naive_one_up_to_a_constant():
    gaps = [
        untimed_chain(labels).log_posterior() - math.log(joint(labels, timed=False))
        for labels in PARTITIONS
    ]
    assert np.ptp(gaps) < 1e-6


def test_both_moves_keep_the_counts_in_step_with_the_labels():
    chain = tiny_chain()
    for _ in range(30):
        chain.sweep()
        chain.split_and_merge()
        recounted = tiny_chain(chain.labels)
        for tally in ("counts", "totals", "sizes"):
            assert np.array_equal(getattr(chain, tally), getattr(recounted, tally))


def test_life_cycles_agree_with_scipys_gamma_and_sum_to_one():
    rng = np.random.default_rng(2)
    volume = rng.dirichlet(np.ones(50))
    parameters = life_cycles.draw(200, 50, rng)
    ratios = life_cycles.ratios(parameters, volume)
    assert ratios == pytest.approx(naive_ratios(*parameters.T[:, :, None], volume), rel=2e-3)
    assert ratios @ volume == pytest.approx(1, rel=1e-4)


def test_metropolis_hastings_finds_a_planted_life_cycle_despite_a_stray_early_post():
    rng, volume = np.random.default_rng(3), np.full(200, 1 / 200)
    histogram = np.bincount([3, *(60 + rng.gamma(2, 4, 2000)).astype(int)], minlength=200)[None]
    fitted = life_cycles.resample(life_cycles.guess(histogram), histogram, volume, 2000, rng)[0]
    assert fitted[life_cycles.ONSET] == pytest.approx(60.5, abs=0.7)
    assert 1 + math.exp(fitted[life_cycles.SHAPE]) == pytest.approx(2, abs=0.4)
    assert math.exp(fitted[life_cycles.DURATION]) == pytest.approx(8, abs=1)


def test_learned_smoothing_tracks_the_mass_that_maximises_the_evidence():
    rng, base = np.random.default_rng(4), np.full(300, 1 / 300)
    labels = np.repeat(np.arange(1, 11), 60)
    topics = rng.dirichlet(80 * base, 11)
    features = np.array([rng.multinomial(5, topics[label]) for label in labels], np.float32)
    data = Observations(sparse.csr_array(features), 300, base, np.zeros(600, int), np.empty(0))
    chain = Sampler(data, labels, 11, 1.0, None, rng)
    for _ in range(100):
        chain._learn_smoothing()

    counts = features.reshape(10, 60, 300).sum(axis=1).astype(int)
    best = optimize.minimize_scalar(
        lambda mass: -stats.dirichlet_multinomial.logpmf(counts, mass * base, 300).sum(),
        bounds=(10, 1000),
    ).x
    assert chain.smoothing[0] == pytest.approx(sampling._CAUTION * best, rel=0.01)
