"""Each ranker against its definition, written out densely, or against planted truth."""

from datetime import timedelta

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency, rankdata

import mbsum
from mbsum_baselines.periods import periods_of_texts
from mbsum_baselines.rankers import lexrank
from mbsum_baselines.rankers.embedding import marginal_order
from mbsum_baselines.rankers.ets import date_graphs
from mbsum_baselines.rankers.propagation import private_log_likelihood, propagate
from mbsum_baselines.rankers.signatures import general_counts, log_likelihood_ratio
from mbsum_baselines.rankers.tpm import pick_greedily
from mbsum_baselines.rankers.walks import divrank
from streams import START, corpus_of

pytestmark = pytest.mark.usefixtures("shallow_judge")


def scores(corpus, ranker, labels=None, seed=0, **options):
    labels = np.zeros(len(corpus), int) if labels is None else labels
    (found,) = (
        stage for stage in mbsum.plugins() if (stage.kind, stage.name) == ("ranker", ranker)
    )
    episodes = mbsum.Episodes.from_labels(corpus, labels)
    return found.build(options).rank(corpus, episodes, np.random.default_rng(seed))


@pytest.fixture(scope="module")
def corpus(sample):
    """A tenth of the sample, and a post without words."""
    return corpus_of(*sample.corpus.posts["text"][::10], "🙂")


def on_day(day, text):
    return {"text": text, "time": START + timedelta(days=day)}


def test_random_follows_the_seed(corpus):
    first, again, other = (scores(corpus, "random", seed=seed).values for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert abs(np.corrcoef(first, other)[0, 1]) < 0.3


def test_user_counts_reposts_and_copies():
    posts = corpus_of("Dam holds", "Bridge is shut", "RT @ann: Bridge is shut", "bridge is SHUT!")
    assert scores(posts, "user").values.round(4).tolist() == [1, 3, 3, 3]


def test_ties_do_not_favour_the_opening_of_the_stream():
    posts = corpus_of(*(f"Report number {number}" for number in range(200)))
    result = scores(posts, "user")
    assert 50 < np.argsort(-result.values, kind="stable")[:20].mean() < 150
    assert "No post is repeated" in result.notes[0]


def test_popularity_counts_a_reported_total_once():
    posts = corpus_of(
        {"text": "Bridge is shut", "reposts": 40},
        {"text": "RT @ann: Bridge is shut", "reposts": 41},
        {"text": "Dam holds", "reposts": 0},
        "RT @bo: Dam holds",
        "Rain again",
    )
    result = scores(posts, "popularity")
    assert result.values.round(4).tolist() == [41, 41, 1, 1, 0]
    assert not result.notes
    assert "no repost counts" in scores(corpus_of("Rain again"), "popularity").notes[0]


def test_centroid_is_the_cosine_with_the_episodes_mean(corpus):
    labels = np.arange(len(corpus.leads)) % 3 - 1
    vectors = corpus.tfidf.toarray()
    means = np.array([vectors[labels == label].mean(axis=0) for label in labels])
    expected = (vectors * means).sum(axis=1) / np.linalg.norm(means, axis=1)
    found = scores(corpus, "centroid", labels[corpus.text_of]).values
    np.testing.assert_allclose(found[corpus.leads], expected, atol=1e-6)


def g_test(inside, inside_total, outside, outside_total):
    table = [[inside, inside_total - inside], [outside, outside_total - outside]]
    return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


@pytest.mark.parametrize(("inside", "outside"), [(30, 4), (3, 0), (1, 900), (100, 1)])
def test_likelihood_ratio_is_the_g_test(inside, outside):
    found = log_likelihood_ratio(np.array([inside]), 100, np.array([outside]), 5000)
    assert found[0] == pytest.approx(g_test(inside, 100, outside, 5000))


def test_topic_sums_the_weights_of_over_represented_terms(corpus):
    inside = (corpus.words + corpus.hashtags).toarray().astype(float).sum(axis=0)
    outside, total = general_counts(corpus)
    weights = np.array(
        [
            g_test(here, inside.sum(), there, total) * (here / inside.sum() > there / total)
            for here, there in zip(inside, outside, strict=True)
        ]
    )
    weights[weights <= 10.83] = 0
    expected = corpus.presence.toarray() @ weights / weights.max()
    np.testing.assert_allclose(scores(corpus, "topic").values[corpus.leads], expected, atol=1e-9)


def test_topic_knows_everyday_words_from_the_topics_own():
    posts = corpus_of(*(f"Levee today {number}" for number in range(30)), "Levees", "Today")
    levee, today = scores(posts, "topic").values[-2:]
    assert levee == 1
    assert today < 0.7


def test_hybrid_averages_percentile_ranks(corpus):
    topical = scores(corpus, "topic").values[corpus.leads].round(12)
    expected = (rankdata(topical) + rankdata(corpus.copies) - 1) / (2 * len(topical))
    np.testing.assert_allclose(scores(corpus, "hybrid").values[corpus.leads], expected)


@pytest.mark.parametrize("threshold", [0, 0.1, 0.3])
@pytest.mark.parametrize("episodes", [1, 3])
def test_lexrank_agrees_with_the_dense_definition(corpus, threshold, episodes, monkeypatch):
    monkeypatch.setattr(lexrank, "_PAIRS_PER_BLOCK", 500)
    labels = np.arange(len(corpus.leads)) % episodes
    vectors = corpus.tfidf.toarray().astype(float)
    cosines = vectors @ vectors.T * (labels[:, None] == labels)
    graph = nx.from_numpy_array((cosines > threshold) * 1.0 if threshold else cosines)
    expected = np.array(list(nx.pagerank(graph, tol=1e-12, max_iter=1000).values())) * len(labels)
    found = scores(corpus, "lexrank", labels[corpus.text_of], threshold=threshold)
    np.testing.assert_allclose(found.values[corpus.leads], expected, atol=1e-4)
    assert not found.notes


def test_lexrank_says_when_it_drops_the_threshold(corpus):
    found = scores(corpus, "lexrank", max_pairs=10)
    assert np.array_equal(found.values, scores(corpus, "lexrank", threshold=0).values)
    assert "continuous LexRank" in found.notes[0]


def test_divrank_agrees_with_its_transition_matrix():
    weights = nx.to_numpy_array(nx.karate_club_graph())
    size = len(weights)
    organic = 0.25 * weights / weights.sum(axis=1, keepdims=True) + 0.75 * np.eye(size)
    visits = np.full(size, 1 / size)
    for _ in range(10):
        reinforced = organic * visits
        visits = visits @ (0.1 / size + 0.9 * reinforced / reinforced.sum(axis=1, keepdims=True))
    np.testing.assert_allclose(divrank(weights.dot, size), visits * size)


def test_divrank_puts_an_unlinked_node_last():
    graph = nx.star_graph(4)
    graph.add_node(5)
    visits = divrank(nx.to_numpy_array(graph).dot, 6)
    assert (visits.argmax(), visits.argmin()) == (0, 5)


def test_ets_graphs_agree_with_their_dense_definition(corpus):
    rng = np.random.default_rng(0)
    dates = rng.choice([0, 1, 2, 5, 8, 9, 30], len(corpus.leads))
    vectors = corpus.tfidf.toarray().astype(float)
    cosines = vectors @ vectors.T * (1 - np.eye(len(dates)))
    apart = np.abs(dates[:, None] - dates)
    kernel = np.exp(-(apart**2) / 8) * (apart > 0) * (apart <= 6)
    within, across = date_graphs(corpus.tfidf, dates, spread=2)
    values = rng.random(len(dates))
    np.testing.assert_allclose(within(values), cosines * (apart == 0) @ values, atol=1e-9)
    np.testing.assert_allclose(across(values), cosines * kernel @ values, atol=1e-9)


def test_ets_shares_a_summary_among_dates_by_volume():
    sizes = [60, 40, 20, 1, 1, 1, 1, 1]
    days = np.repeat(np.arange(8), sizes)
    posts = corpus_of(*(on_day(int(day), f"River at {n} feet") for n, day in enumerate(days)))
    top = np.argsort(-scores(posts, "ets").values)[:6]
    assert np.bincount(days[top]).tolist() == [3, 2, 1]


def test_ets_weighs_a_dates_own_story_against_the_running_one():
    today = ["Ferry stuck harbour", "Ferry late", "Stuck traffic", "Harbour fog", "Levee cracks"]
    others = [on_day(day, f"Levee cracks {day}") for day in range(1, 9)]
    posts = corpus_of(*(on_day(0, text) for text in today), *others)

    def best(weight):
        values = scores(posts, "ets", global_weight=weight).values[:5]
        return posts.posts["text"][int(values.argmax())]

    assert (best(0), best(1)) == ("Ferry stuck harbour", "Levee cracks")


@pytest.mark.parametrize(
    ("days", "most", "expected"),
    [
        ([0, 0.9, 1, 2, 3, 4, 5, 6, 50], 100, [0, 0, 1, 2, 3, 4, 5, 6, 50]),
        ([n / 8 for n in range(8)], 100, list(range(8))),
        (list(range(16)), 8, [n // 2 for n in range(16)]),
    ],
)
def test_periods_are_days_unless_those_are_too_few_or_too_many(days, most, expected):
    posts = corpus_of(*(on_day(day, f"Report {n}") for n, day in enumerate(days)))
    assert periods_of_texts(posts, most).tolist() == expected


def test_a_private_topic_is_the_authors_other_texts():
    presence = sparse.csr_array(np.array([[1.0, 1, 0], [1, 0, 1], [0, 1, 1]]))
    found = private_log_likelihood(presence, np.array([0, 0, 1]), np.array([0.5, 0.25, 0.25]))
    first = (1 + 100) / 202 * 50 / 202
    np.testing.assert_allclose(np.exp(found), [first, first, 0.25 * 0.25])


def test_a_common_topic_keeps_its_subject_from_period_to_period():
    rng = np.random.default_rng(0)
    subjects, periods = np.tile([0, 1], 300), np.repeat(np.arange(3), 200)
    uses = rng.random((600, 20)) < 0.6
    presence = sparse.csr_array(uses * (np.arange(20) // 10 == subjects[:, None]) * 1.0)
    found = propagate(presence, periods, np.arange(600), 4, 0, rng)
    topics = np.concatenate([period.posterior.argmax(axis=1) for period in found])
    first, second = topics[:2]
    assert first != second
    assert np.mean(topics == np.where(subjects, second, first)) > 0.98


@pytest.mark.parametrize("size", [2000, 2001])
def test_tpm_says_when_it_fits_on_a_sample(size):
    posts = corpus_of(*(on_day(0, f"River at {n} feet") for n in range(size)))
    assert any("at most 2,000" in note for note in scores(posts, "tpm").notes) == (size > 2000)


def test_greedy_picks_agree_with_a_naive_loop():
    rng = np.random.default_rng(0)
    worth, themes = rng.random((40, 15)) * (rng.random((40, 15)) < 0.4), rng.integers(4, size=40)
    picks = []

    def gain(text):
        said = (worth[picks] > 0).sum(axis=0)
        return worth[text] @ 0.7**said / (1 + (themes[picks] == themes[text]).sum())

    while len(picks) < 40:
        picks.append(max(set(range(40)) - set(picks), key=gain))
    assert np.argsort(-pick_greedily(sparse.csr_array(worth), themes, 0.3)).tolist() == picks


@pytest.mark.parametrize("ranker", ["ets", "tpm"])
def test_timeline_rankers_reach_most_of_the_samples_episodes(sample, ranker):
    summary = mbsum.run(
        sample.corpus, detector="none", ranker=ranker, composer="top", budget="25posts"
    )
    truth = dict(zip(sample.corpus.posts["id"], sample.episodes, strict=True))
    reached = {truth[entry.id] for entry in summary.entries} - {"background"}
    assert len(reached) >= 0.7 * len(set(sample.episodes) - {"background"})


def test_embedding_takes_the_central_text_and_then_an_unlike_one():
    angles = np.radians([0, 2, 5, 80])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    centrality = vectors @ vectors.mean(axis=0)
    assert marginal_order(vectors, centrality, 0) == [2, 1, 0, 3]
    assert marginal_order(vectors, centrality, 0.5)[:2] == [2, 3]


def test_embedding_names_a_missing_encoder(tmp_path):
    with pytest.raises(mbsum.InputError, match=r"no .*tokenizer\.json"):
        mbsum.run([{"text": "A post"}], ranker={"name": "embedding", "encoder": tmp_path})
