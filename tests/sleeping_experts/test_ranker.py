import json
import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import mbsum
from mbsum_sleeping_experts.ranker import SleepingExperts
from streams import records

pytestmark = pytest.mark.usefixtures("shallow_judge")

NAME = "sleeping-experts"


def run(posts, **options):
    return mbsum.run(posts, detector="none", ranker={"name": NAME, **options}, composer="top")


def scores_of(corpus, **options):
    pipeline = mbsum.Pipeline(
        mbsum.Config.load({"detector": "none", "ranker": {"name": NAME, **options}})
    )
    return pipeline.rank(corpus, pipeline.detect(corpus))


def train(*topics, **options):
    return mbsum.train(topics, detector="none", ranker={"name": NAME, **options})


@pytest.fixture
def topic(tmp_path):
    """Writes a topic in which the posts of each grade draw their own kind of response."""

    def write(name, **link_of_grade):
        posts, labels = [], ["id,relevance"]
        for grade, link in link_of_grade.items():
            for number in range(12):
                key = f"{name}-{grade}-{number}"
                posts.append({"id": key, "text": f"Report {key}", "author": key})
                labels.append(f"{key},{grade}")
                if link:
                    posts.append({"text": f"About {key}", "author": f"{key}-fan", link: key})
        folder = tmp_path / name
        folder.mkdir()
        lines = [json.dumps(post, default=str) for post in records(*posts)]
        (folder / "posts.jsonl").write_text("\n".join(lines))
        (folder / "labels.csv").write_text("\n".join(labels))
        return folder

    return write


@pytest.mark.parametrize(("vital", "ok"), [("quote_of", "reply_to"), ("reply_to", "quote_of")])
def test_what_is_learned_carries_over_to_a_new_topic(topic, tmp_path, vital, ok):
    train(topic("flood", vital=vital, ok=ok, irrelevant=None)).save(tmp_path / "model.json")
    (unseen,) = mbsum.read_topics(topic("strike", vital=vital, ok=ok, irrelevant=None))
    scores = scores_of(unseen.corpus, model=tmp_path / "model.json")
    low, middle, high = (scores.values[unseen.relevance == grade] for grade in range(3))
    assert low.max() < middle.min() <= middle.max() < high.min()
    assert {post["verdict"] for post in scores.details["best"][:12]} == {"vital"}
    assert "flood" not in json.dumps(
        json.loads((tmp_path / "model.json").read_text())["parameters"]
    )


def test_the_shipped_model_finds_vital_posts_in_a_topic_it_never_saw(sample):
    assert sample.corpus.posts.fingerprint not in SleepingExperts().load().trained_on
    judged = sample.relevance >= 0
    scores = scores_of(sample.corpus).values
    assert roc_auc_score(sample.relevance[judged] == 2, scores[judged]) > 0.7


def test_grades_weigh_the_same_however_rare(sample):
    tallies = train(sample.folder).parameters["tallies"]
    totals = np.sum([tally for name, tally in tallies.items() if name.startswith("is a")], axis=0)
    assert totals == pytest.approx([totals[0]] * 3)
    assert len(set(np.bincount(sample.relevance[sample.relevance >= 0]))) == 3


def test_training_starts_afresh_unless_asked_to_resume(topic, tmp_path):
    flood = topic("flood", vital="quote_of", irrelevant=None)
    strike = topic("strike", vital="reply_to", ok="quote_of")
    saved = tmp_path / "model.json"
    train(flood, beta=0.2).save(saved)

    assert train(strike, model=saved) == train(strike)
    resumed, together = train(strike, model=saved, resume=True), train(flood, strike)
    assert resumed.trained_on == together.trained_on
    assert resumed.parameters["tallies"] == together.parameters["tallies"]
    assert resumed.parameters["beta"] == 0.2


def test_the_command_continues_from_the_shipped_model(command, topic, tmp_path):
    flood = topic("flood", vital="quote_of", irrelevant=None)
    flags = ("--detector", "none", "--ranker", NAME, "--set")
    assert command("train", flood, *flags, "ranker.resume=true", "-o", "mine.json").returncode == 0
    seen = json.loads((tmp_path / "mine.json").read_text())["trained_on"].values()
    assert set(seen) == {"flood", *SleepingExperts().load().trained_on.values()}
    result = command("run", flood, *flags, "ranker.model=mine.json", "--format", "json")
    assert json.loads(result.stdout)["ranking"]["chains"]["quote"]["stated"] == 12


def test_topics_without_a_contrast_are_named_or_refused(topic, caplog):
    flat, bare = topic("flat", vital=None), topic("bare", vital=None)
    (bare / "labels.csv").unlink()
    with pytest.raises(mbsum.InputError, match="at least two of"):
        train(flat, bare)
    train(flat, bare, topic("flood", vital="quote_of", irrelevant=None))
    assert "bare, flat" in caplog.text


def test_thresholds_set_the_verdicts(sample):
    texts = len(sample.corpus.leads)
    for vital, ok, verdict in [(0, 0, "vital"), (1, 0, "ok"), (1, 1, "irrelevant")]:
        details = scores_of(sample.corpus, vital_threshold=vital, ok_threshold=ok).details
        assert details["verdicts"][verdict] == texts


@pytest.mark.parametrize(
    "damage", [{"beta": 2}, {"tallies": {"is a post": [1, 2]}}, {"tallies": {"a": [1, -2, 3]}}]
)
def test_a_damaged_model_is_refused(tmp_path, damage):
    model = SleepingExperts().load()
    replace(model, parameters=model.parameters | damage).save(tmp_path / "model.json")
    with pytest.raises(mbsum.InputError, match="is damaged"):
        run(records("Bridge closed"), model=tmp_path / "model.json")


def test_replies_without_authors_or_times_have_no_parent():
    chains = run([{"text": "@ann hi"}, {"text": "@bo yo"}]).scores.details["chains"]
    assert chains["reply"] == {"stated": 0, "inferred": 2, "parent_missing": 2}


def test_it_says_when_there_is_no_behaviour_to_read():
    assert "little to go on" in run(records("Bridge closed", "Ferry late")).notes[0]
    assert not run(records("Bridge closed", "RT @desk: Bridge closed")).notes


def test_row_order_changes_nothing(sample):
    rows = sample.corpus.posts.frame.to_dicts()
    random.Random(0).shuffle(rows)
    assert np.array_equal(
        scores_of(mbsum.Corpus(mbsum.read(rows))).values, scores_of(sample.corpus).values
    )
