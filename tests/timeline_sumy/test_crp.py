import re
from datetime import timedelta
from itertools import product

import numpy as np
import pytest

import mbsum
from mbsum_timeline_sumy.crp.detector import CrpDetector
from mbsum_timeline_sumy.crp.observations import Observations
from mbsum_timeline_sumy.crp.sampler import Sampler
from streams import START, episode_f1, planted, truth_of

pytestmark = pytest.mark.usefixtures("shallow_judge")


def detect(posts, **options):
    corpus = mbsum.Corpus(mbsum.read(posts))
    episodes = CrpDetector(**options).detect(corpus, np.random.default_rng(0))
    return episodes, truth_of(corpus, posts)


def many_planted(count, *, dated):
    """Episodes of 20 posts at random times, in which half the words are their own, and chatter."""
    rng = np.random.default_rng(count)
    syllables = ["".join(letters) for letters in product("bcdfghjklm", repeat=3)]

    def words(prefix, among, size):
        return [prefix + syllables[word] for word in rng.choice(among, size, replace=False)]

    posts = [(rng.uniform(0, 480), words("chat", 190, 8), "background") for _ in range(5 * count)]
    for name, onset in zip(syllables, rng.uniform(0, 480, count), strict=False):
        posts += [
            (onset + delay, words(f"news{name}", 8, 4) + words("chat", 190, 4), name)
            for delay in rng.gamma(1.5, 4, 20)
        ]
    return [
        {
            "id": f"p{at}",
            "text": " ".join(posts[at][1]),
            "time": START + timedelta(hours=posts[at][0]) if dated else None,
            "episode": posts[at][2],
        }
        for at in rng.permutation(len(posts))
    ]


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("count", [5, 60, 500])
def test_few_or_many_episodes_are_recovered_with_the_defaults(count, dated):
    episodes, truth = detect(many_planted(count, dated=dated))
    assert episode_f1(episodes, truth) > 0.95
    assert len(episodes) == pytest.approx(count, rel=0.03, abs=1)


def test_without_splits_the_episodes_that_the_start_missed_stay_hidden():
    assert episode_f1(*detect(many_planted(200, dated=False), split_merge=False)) < 0.8


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("dated", [True, False])
def test_a_chain_grows_from_the_background_or_from_one_table(start, dated):
    posts = many_planted(40, dated=dated)
    corpus = mbsum.Corpus(mbsum.read(posts))
    texts, rng = np.arange(len(corpus.leads)), np.random.default_rng(0)
    chain = Sampler(Observations.of(corpus, texts), np.full_like(texts, start), 100, 1.0, None, rng)
    tables = CrpDetector(sweeps=60).seat(chain)[corpus.text_of]
    truth = [None if name == "background" else name for name in truth_of(corpus, posts)]
    assert mbsum.episode_scores(tables, truth)["micro-f1"] > 0.95


def test_the_result_says_when_the_tables_ran_out():
    posts = many_planted(60, dated=False)
    episodes, _ = detect(posts, max_tables=30)
    assert len(episodes) <= 30
    assert "detector.max_tables" in episodes.notes[0]
    assert not detect(posts)[0].notes


@pytest.mark.parametrize(("life_cycles", "expected"), [(True, 3), (False, 1)])
def test_only_life_cycles_tell_apart_bursts_in_the_same_words(life_cycles, expected):
    posts = planted(1, episodes=3, chatter=1500)
    for post in posts:
        post["text"] = re.sub(r"(news|#tag).", r"\1", post["text"])
    episodes, _ = detect(posts, life_cycles=life_cycles, merge_above=1)
    assert sum(episode.size > 50 for episode in episodes.items) == expected


def test_bursts_at_one_time_in_different_words_stay_apart():
    posts = planted(1, episodes=2, chatter=100)
    for post in posts:
        if post["episode"] == "episode 1":
            post["time"] -= timedelta(days=20 / 3)
    assert episode_f1(*detect(posts)) > 0.95


@pytest.mark.parametrize(
    ("planted_count", "wanted"), [(4, 2), (4, 30), (0, 30), (1, 200), (1, 999)]
)
def test_as_many_episodes_as_are_asked_for(planted_count, wanted):
    posts = planted(2, episodes=planted_count, chatter=200)
    episodes, _ = detect(posts, episodes=wanted)
    assert len(episodes) == min(max(wanted, planted_count), len(posts))


def test_dividing_cuts_episodes_into_phases_and_leaves_the_background():
    whole, divided = (detect(planted(2), episodes=wanted)[0].labels for wanted in (None, 16))
    assert np.array_equal(whole < 0, divided < 0)
    for label in range(whole.max() + 1):
        assert (np.diff(divided[whole == label]) >= 0).all()
        assert len(set(divided[whole == label])) == 4


def test_the_papers_preset_fills_its_timeline_from_a_few_events():
    assert len(mbsum.run(planted(2), config="timeline-sumy").entries) == 30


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


@pytest.mark.parametrize("seed", range(4))
def test_chatter_too_slight_for_a_table_drowns_no_episode(seed):
    episodes, truth = detect([post | {"time": None} for post in planted(seed, chatter=100)])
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
