from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import poisson

import mbsum
from mbsum_editor.moments.surges import find_surges
from streams import START, planted, truth_of


def as_one_episode(posts):
    corpus = mbsum.Corpus(mbsum.read(posts))
    return corpus, mbsum.Episodes.from_labels(corpus, np.zeros(len(corpus), int))


def surges_of(posts):
    corpus = mbsum.Corpus(mbsum.read(posts))
    ones = np.ones(len(corpus))
    tally = sparse.csr_array((ones, (corpus.clock.bins, corpus.text_of)))
    return {corpus.terms.names[s.term]: s for s in reversed(find_surges(corpus, tally))}, corpus


def with_word(posts, word, first_day, last_day, every=2):
    for post in posts[::every]:
        if timedelta(first_day) <= post["time"] - START < timedelta(last_day):
            post["text"] += f" {word}"
    return posts


@given(st.integers(1, 10_000), st.floats(0.01, 10_000))
def test_the_deviance_is_a_log_likelihood_ratio(seen, expected):
    ratio = poisson.logpmf(seen, seen) - poisson.logpmf(seen, expected)
    found = mbsum.poisson_deviance(np.array(seen), np.array(expected))
    assert found == pytest.approx(ratio if seen > expected else 0, abs=1e-6)


def test_a_surge_has_the_bounds_of_the_planted_one():
    surges, corpus = surges_of(with_word(planted(0, 0, chatter=4000), "eclipse", 9, 9.5))
    surge = surges.pop("eclipse")
    days = (corpus.clock.starts[[surge.start, surge.stop]] - START.timestamp()) / 86_400
    assert days == pytest.approx([9, 9.5], abs=0.1)
    assert surge.strength > 5 * max(other.strength for other in surges.values())


def test_a_word_that_the_collecting_takes_in_is_weaker_than_a_far_rarer_surge():
    posts = with_word(planted(0, 0, chatter=4000), "lockdown", 12, 20)
    surges, _ = surges_of(with_word(posts, "eclipse", 5, 5.25))
    assert surges["eclipse"].strength > 2 * surges["lockdown"].strength


@pytest.mark.parametrize("seed", range(3))
def test_the_moments_of_one_episode_are_its_planted_bursts(seed):
    posts = planted(seed)
    corpus, episodes = as_one_episode(posts)
    truth = np.array(truth_of(corpus, posts))[corpus.leads]
    strongest = np.argsort(-episodes.moment_salience)[:4]
    found = [truth[episodes.moments.of_text == moment] for moment in strongest]
    assert {name for texts in found for name in texts if (texts == name).mean() > 0.85} == {
        f"episode {n}" for n in range(4)
    }


def test_a_jump_in_the_collecting_is_no_moment():
    flood = [
        post | {"id": f"x{post['id']}", "time": post["time"] + timedelta(15)}
        for post in planted(1, 0, chatter=3000, days=5)
    ]
    posts = planted(0, 1, size=40, chatter=2000) + flood
    corpus, episodes = as_one_episode(posts)
    in_strongest = episodes.moments.of_text == episodes.moment_salience.argmax()
    truth = np.array(truth_of(corpus, posts))[corpus.leads]
    assert (truth[in_strongest] == "episode 0").mean() > 0.8


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["dam burst", "#x", "7", "", "dam"]),
            st.integers(-1, 2),
            st.none() | st.integers(0, 500),
        ),
        min_size=1,
        max_size=40,
    )
)
def test_moments_are_well_formed_for_any_posts(rows):
    posts = [
        {
            "id": n,
            "text": f"{text} w{n % 7}",
            "time": None if hour is None else START + timedelta(hours=hour),
        }
        for n, (text, _, hour) in enumerate(rows)
    ]
    corpus = mbsum.Corpus(mbsum.read(posts))
    episodes = mbsum.Episodes.from_labels(corpus, [label for _, label, _ in rows])
    moments = episodes.moments
    assert np.isfinite(episodes.salience).all()
    assert ((moments.fit >= 0) & (moments.fit <= 1 + 1e-6)).all()
    assert moments.of_text.max() < len(moments.salience)
    assert set(moments.episodes) >= set(range(len(episodes)))


def test_batches_of_collecting_are_no_moments():
    posts = planted(0, 0, chatter=4000)
    for number, post in enumerate(posts):
        post["time"] = START + timedelta(days=number // 200, seconds=number % 200)
        post["text"] += " election" * (number % 2)
    batched = as_one_episode(with_word(posts, "recount", 9, 10, every=8))[1]
    assert batched.moments.terms[batched.moment_salience.argmax()][0] == "recount"
    assert not any("election" in terms for terms in batched.moments.terms)


@pytest.mark.parametrize("shared", [{"author": "newsroom"}, {"reply_to": "p0"}])
def test_one_accounts_archive_or_one_thread_still_has_its_moments(shared):
    posts = planted(0)
    usual = as_one_episode(posts)[1].moment_salience
    alone = as_one_episode([posts[0], *(post | shared for post in posts[1:])])[1].moment_salience
    assert np.sort(alone)[-4:] == pytest.approx(np.sort(usual)[-4:], rel=0.25)
