import numpy as np
import pytest

import mbsum
from streams import corpus_of, planted, truth_of


def salience_by_name(posts):
    corpus = mbsum.Corpus(mbsum.read(posts))
    truth = np.array(truth_of(corpus, posts))
    episodes = mbsum.Episodes.from_labels(corpus, np.unique(truth, return_inverse=True)[1])
    return {
        name: episodes.items[label].salience
        for name, label in zip(truth, episodes.labels, strict=True)
    }


def test_a_small_burst_outranks_a_large_standing_topic():
    salience = salience_by_name(planted(0, episodes=1, size=30, chatter=2000))
    assert salience["episode 0"] > 2 * salience["background"]


def test_one_account_cannot_make_an_event():
    posts = planted(0, episodes=2)
    for post in posts:
        if post["episode"] == "episode 1":
            post["author"] = "bot"
    salience = salience_by_name(posts)
    assert salience["episode 0"] > 5 * salience["episode 1"]


def test_a_fashion_for_hashtags_is_not_an_event():
    posts = planted(0, episodes=2)
    for post in posts:
        if post["episode"] == "episode 1":
            post["text"] = post["text"].replace("news", "#news")
    salience = salience_by_name(posts)
    assert salience["episode 0"] > 5 * salience["episode 1"]


def test_any_labels_are_renumbered_in_time_order():
    corpus = corpus_of("early fire", "early smoke", "idle talk", "late rain", "late flood")
    episodes = mbsum.Episodes.from_labels(corpus, [70, 70, -5, 3, 3])
    assert episodes.labels.tolist() == [0, 0, mbsum.BACKGROUND, 1, 1]
    assert [(item.id, item.size, item.terms[0]) for item in episodes.items] == [
        (0, 2, "early"),
        (1, 2, "late"),
    ]


@pytest.mark.parametrize("labels", [[0], [0.5, 1.0], ["a", "b"]])
def test_labels_must_be_a_whole_number_per_post(labels):
    with pytest.raises(ValueError, match="a whole number for each of 2 posts"):
        mbsum.Episodes.from_labels(corpus_of("one", "two"), labels)


def test_one_long_thread_is_not_an_event():
    posts = planted(0, episodes=2)
    for post in posts[-119:]:
        post["reply_to"] = posts[-120]["id"]
    salience = salience_by_name(posts)
    assert salience["episode 0"] > 5 * salience["episode 1"]


def test_an_advertising_campaign_is_not_an_event():
    posts = planted(0, episodes=2)
    for post in posts[-120:]:
        post["text"] += " Join our free webinar, sign up here and get 20% off! https://shop.example"
    salience = salience_by_name(posts)
    assert salience["episode 0"] > 5 * salience["episode 1"]
