import json
import re

import lightgbm
import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

import mbsum
from mbsum_timeline_sumy.ltr import features, lexicon
from mbsum_timeline_sumy.ltr.grades import grade
from mbsum_timeline_sumy.ltr.ranker import LtrRanker
from mbsum_timeline_sumy.ltr.trees import Trees
from streams import corpus_of, planted, records

pytestmark = pytest.mark.usefixtures("shallow_judge")


def one_episode(corpus):
    return mbsum.Episodes.from_labels(corpus, np.zeros(len(corpus), int))


def write_topic(folder, posts, **files):
    folder.mkdir(parents=True)
    (folder / "posts.jsonl").write_text("\n".join(json.dumps(post, default=str) for post in posts))
    for name, text in files.items():
        path = folder / {"labels": "labels.csv", "pyramid": "pyramid.json"}.get(
            name, "references/1.txt"
        )
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    return mbsum.read_topics(folder)[0]


@pytest.mark.parametrize(
    "hidden", [(), ("followers", "reposts", "likes", "replies"), ("time", "author", "lang")]
)
def test_the_shipped_model_finds_vital_posts_in_a_topic_it_never_saw(sample, hidden):
    assert sample.corpus.posts.fingerprint not in LtrRanker().load().trained_on
    summary = mbsum.run(sample.corpus.posts.frame.drop(hidden))
    relevance = dict(zip(sample.corpus.posts["id"], sample.relevance, strict=True))
    is_vital = [relevance[post] == 2 for post in summary.corpus.posts["id"]]
    assert roc_auc_score(is_vital, summary.scores.values) > 0.85


def test_the_shipped_lexicon_holds_only_plain_words():
    assert all(
        re.fullmatch(r"[^\W\d_]+", stem) for stem in LtrRanker().load().parameters["lexicon"]
    )


def test_popularity_is_a_z_score_of_logs_within_the_episode_and_missing_is_not_zero():
    likes = [0, 9, 99, None, 5, 50]
    corpus = corpus_of(*({"text": f"report {n}", "likes": k} for n, k in enumerate(likes)))
    episodes = mbsum.Episodes.from_labels(corpus, [0, 0, 0, 0, 1, 1])
    table = features.describe(corpus, episodes, np.arange(6), np.zeros(6))
    z = 1.5**0.5
    assert table["likes"].to_numpy() == pytest.approx(
        [-z, 0, z, np.nan, -1, 1], abs=1e-6, nan_ok=True
    )
    assert np.isnan(table["followers"].to_numpy()).all()


def test_centrality_is_the_cosine_with_the_episodes_centroid():
    corpus = mbsum.Corpus(mbsum.read([post | {"time": None} for post in planted(0, 2, 10, 10)]))
    labels = np.arange(len(corpus)) % 3
    vectors = corpus.tfidf.toarray()
    centroids = np.array([vectors[labels == label].mean(axis=0) for label in labels])
    naive = (vectors * centroids).sum(axis=1) / np.linalg.norm(centroids, axis=1)
    found = features.centrality(corpus, mbsum.Episodes.from_labels(corpus, labels))
    assert found == pytest.approx(naive, abs=1e-5)


def test_the_lexicon_is_ridge_regression():
    corpus, rng = mbsum.Corpus(mbsum.read(planted(1))), np.random.default_rng(0)
    rows = lexicon.design(corpus, np.arange(500), lexicon.vocabulary([corpus]))
    targets, weights = rng.normal(size=500), rng.uniform(0.5, 2, 500)
    ridge = Ridge(lexicon._RIDGE**2, fit_intercept=False).fit(rows.toarray(), targets, weights)
    assert lexicon.fit(rows, targets, weights) == pytest.approx(ridge.coef_, abs=1e-3)


def test_each_kind_of_judgement_gives_grades(tmp_path):
    posts = records("the dam has burst and the lower town is under water", "nice tea", "a cat")
    labels = write_topic(tmp_path / "a", posts, labels="id;Relevance\np0;Vital\np1;ok\n")
    assert grade(labels)[0] == pytest.approx([1, 0.3, np.nan], nan_ok=True)
    reference = write_topic(tmp_path / "b", posts, reference=posts[0]["text"])
    assert grade(reference)[0].tolist() == [1, 0, 0]
    both = write_topic(tmp_path / "d", posts, labels="id,relevance\np0,ok", reference="nice tea")
    assert [part.tolist() for part in grade(both)] == [[0.15, 1 / 8, 0], [2, 1, 1]]
    units = [{"weight": 3, "posts": ["p0"]}, {"weight": 1, "posts": ["p2"]}]
    pyramid = write_topic(
        tmp_path / "c", posts, pyramid=json.dumps({"judged": "all", "units": units})
    )
    assert grade(pyramid)[0] == pytest.approx([1, 0, 0.5])


def test_training_learns_a_users_own_taste_and_carries_it_to_a_new_topic(tmp_path, cli):
    def marked(seed):
        posts = planted(seed, 2, 60, 200)
        for post in posts[::5]:
            post["text"] += " otter"
        return posts

    for seed in (0, 1):
        posts = marked(seed)
        rows = [f"{p['id']},{'vital' if 'otter' in p['text'] else 'irrelevant'}" for p in posts]
        write_topic(tmp_path / "set" / str(seed), posts, labels="\n".join(["id,relevance", *rows]))
    assert cli("train", "set", "--ranker", "ltr", "-o", "own.json").returncode == 0

    summary = mbsum.run(marked(2), ranker={"model": tmp_path / "own.json"})
    is_marked = summary.corpus.posts["text"].str.contains("otter")
    assert roc_auc_score(is_marked, summary.scores.values) > 0.98
    saved = LtrRanker(str(tmp_path / "own.json")).load()
    assert sorted(saved.trained_on.values()) == ["0", "1"]
    assert saved == mbsum.train(tmp_path / "set")


def test_training_without_judgements_says_what_to_add(tmp_path):
    write_topic(tmp_path / "bare", planted(0, 1, 10, 10))
    with pytest.raises(mbsum.InputError, match=r"labels\.csv"):
        mbsum.train(tmp_path / "bare")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("not JSON", "is not a model"),
        ('{"ranker": "other", "format": 1, "parameters": {}}', "for the ranker 'other'"),
        ('{"ranker": "ltr", "format": 99, "parameters": {}}', "Upgrade mbsum"),
        ('{"ranker": "ltr", "format": 1, "parameters": {}}', "is damaged"),
    ],
)
def test_a_wrong_model_file_is_refused(tmp_path, content, message):
    (tmp_path / "model.json").write_text(content)
    with pytest.raises(mbsum.InputError, match=message):
        mbsum.run(records("a post"), ranker={"model": tmp_path / "model.json"})


def test_a_shortlist_is_announced_and_ranks_above_the_rest():
    corpus = mbsum.Corpus(mbsum.read(planted(0)))
    scores = LtrRanker(max_texts=100).rank(corpus, one_episode(corpus), None)
    in_order = np.sort(scores.values)
    assert in_order[-100] - in_order[-101] >= 1
    assert "scored the 100 texts" in scores.notes[0]


def test_a_model_with_damaged_trees_is_refused_before_lightgbm_sees_it(tmp_path):
    model = LtrRanker().load()
    model.parameters["trees"] = model.parameters["trees"][:50_000]
    model.save(tmp_path / "model.json")
    with pytest.raises(mbsum.InputError, match="is damaged"):
        mbsum.run(records("a post"), ranker={"model": tmp_path / "model.json"})


def test_a_small_topic_gives_a_model_that_tells_posts_apart(tmp_path):
    posts = planted(0, 1, 15, 15)
    rows = [f"{p['id']},{'irrelevant' if p['episode'] == 'background' else 'vital'}" for p in posts]
    write_topic(tmp_path / "small", posts, labels="\n".join(["id,relevance", *rows]))
    mbsum.train(tmp_path / "small").save(tmp_path / "model.json")
    scores = mbsum.run(planted(1, 1, 15, 15), ranker={"model": tmp_path / "model.json"}).scores
    assert np.ptp(scores.values) > 0


@pytest.mark.parametrize("seed", range(4))
def test_saved_trees_score_as_lightgbm_does(seed):
    rng = np.random.default_rng(seed)
    rows, unseen = rng.normal(size=(2, 400, 4)).round(1)
    # The last two columns are missing only after training.
    rows[:, :2][rng.random((400, 2)) < 0.3] = np.nan
    unseen[rng.random((400, 4)) < 0.3] = np.nan
    targets = np.nan_to_num(rows, nan=seed - 1.5).prod(axis=1) * (seed > 0)
    data = lightgbm.Dataset(rows, targets, feature_name=list("abcd"))
    booster = lightgbm.train({"min_data_in_leaf": 5, "verbosity": -1}, data, 20)
    table = pl.DataFrame(unseen, list("abcd")).select(list("dcba"))
    found = Trees.parse(booster.model_to_string()).predict(table)
    assert found == pytest.approx(booster.predict(unseen), abs=1e-12)


def test_a_texts_company_is_the_trait_of_the_others_that_use_its_terms():
    corpus = mbsum.Corpus(mbsum.read(planted(0, 2, 10, 20)))
    texts = np.arange(len(corpus.leads))
    trait, vectors = texts % 3 == 0, corpus.tfidf.toarray()

    def naive(text, term):
        others = [t for t in texts if t != text and vectors[t, term]]
        return (trait[others] - trait.mean()).sum() / (len(others) + features._DOUBT)

    wanted = [
        sum(vectors[text, term] ** 2 * naive(text, term) for term in np.flatnonzero(vectors[text]))
        for text in texts
    ]
    assert features._company(corpus, texts, trait) == pytest.approx(wanted, abs=1e-6)


def test_the_shipped_model_never_prefers_a_post_for_having_fewer_reposts():
    trees = Trees.parse(LtrRanker().load().parameters["trees"])
    rows = np.random.default_rng(0).normal(size=(500, len(trees.feature_names)))
    table = pl.DataFrame(rows, trees.feature_names)
    gains = trees.predict(table.with_columns(pl.col("reposts", "spread") + 3)) - trees.predict(
        table
    )
    assert gains.min() >= 0 < gains.max()
