import re
from datetime import timedelta

import numpy as np
import pytest

import mbsum
from mbsum_timeline_sumy.crp.detector import CrpDetector
from streams import START, episode_f1, planted, truth_of


def detect(posts, **options):
    corpus = mbsum.Corpus(mbsum.read(posts))
    episodes = CrpDetector(**options).detect(corpus, np.random.default_rng(0))
    return episodes, truth_of(corpus, posts)


@pytest.mark.parametrize("count", [1, 3, 8])
def test_planted_episodes_and_their_number_are_recovered(count):
    episodes, truth = detect(planted(count, episodes=count))
    assert episode_f1(episodes, truth) > 0.9
    assert sum(episode.size > 50 for episode in episodes.items) == count


@pytest.mark.parametrize("seed", [2, 3, 6, 7])
def test_a_long_stretch_of_chatter_is_no_episode(seed):
    episodes, truth = detect(planted(seed, episodes=1))
    assert episode_f1(episodes, truth) > 0.9


@pytest.mark.parametrize("burn_in", ["volume", "none"])
def test_other_starts_get_there_too(burn_in):
    episodes, truth = detect(planted(1), burn_in=burn_in, sweeps=40)
    assert episode_f1(episodes, truth) > 0.9


def test_episodes_are_described_by_their_own_terms_and_times():
    episodes, _ = detect(planted(2))
    largest = [episode for episode in episodes.items if episode.size > 50]
    for number, (episode, letter) in enumerate(zip(largest, "bcdf", strict=True)):
        onset = START + timedelta(days=(number + 0.5) * 4)
        assert all(term.startswith((f"news{letter}", f"#tag{letter}")) for term in episode.terms)
        assert onset <= episode.onset <= episode.peak <= onset + timedelta(hours=8)
        assert episode.peak <= episode.end <= onset + timedelta(hours=24)


def test_words_alone_separate_undated_posts():
    episodes, truth = detect([post | {"time": None} for post in planted(3, chatter=0)])
    assert episode_f1(episodes, truth) > 0.95


def test_small_episodes_survive_sampling_and_the_result_says_that_it_sampled():
    episodes, truth = detect(planted(4, size=30, chatter=6000), max_texts=600)
    for number in range(4):
        labels = episodes.labels[np.array(truth) == f"episode {number}"]
        assert np.median(labels) >= 0
        assert (labels == np.median(labels)).mean() > 0.8
    assert "fitted on 600 of 6,120" in episodes.notes[0]


def test_an_event_that_recurs_in_the_same_words_is_an_episode_each_time():
    posts = planted(5, episodes=4, size=40, chatter=3000, days=400)
    for post in posts:
        post["text"] = re.sub(r"(news|#tag).", r"\1", post["text"])
    episodes, _ = detect(posts)
    salient = sorted(episodes.items, key=lambda episode: -episode.salience)[:4]
    assert sorted((episode.peak - START).days for episode in salient) == [40, 120, 200, 280]


def test_chatter_alone_stays_mostly_in_the_background():
    episodes, _ = detect(planted(6, episodes=0, chatter=1000))
    assert (episodes.labels == mbsum.BACKGROUND).mean() > 0.9


def test_a_post_with_every_word_does_no_harm():
    posts = planted(7)
    vocabulary = sorted({word for post in posts for word in post["text"].split()})
    posts[-1]["text"] = " ".join(vocabulary * 3)
    episodes, truth = detect(posts)
    assert episode_f1(episodes, truth) > 0.93
