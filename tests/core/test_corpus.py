import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfTransformer

import mbsum
from streams import corpus_of, planted


def bag(corpus, matrix, text):
    row = matrix[[text]]
    return dict(zip(corpus.terms.names.gather(row.indices), row.data, strict=True))


def test_words_and_hashtags_are_counted_apart_over_one_set_of_stems():
    corpus = corpus_of("Floods, floods and the #flood: 1,200 out @desk https://a.example/floods")
    assert bag(corpus, corpus.words, 0) == {"floods": 2, "1,200": 1}
    assert bag(corpus, corpus.hashtags, 0) == {"floods": 1}
    assert bag(corpus, corpus.presence, 0) == {"floods": 1, "1,200": 1}


def test_tfidf_agrees_with_scikit_learn():
    corpus = mbsum.Corpus(mbsum.read(planted(0, 2, 20, 50)))
    theirs = TfidfTransformer().fit_transform(corpus.presence)
    assert corpus.tfidf.toarray() == pytest.approx(theirs.toarray(), abs=1e-6)


def test_links_are_rows_and_absent_targets_are_minus_one():
    corpus = corpus_of("a", {"text": "b", "reply_to": "p0"}, {"text": "c", "reply_to": "gone"})
    assert corpus.links.reply.tolist() == [-1, 0, -1]


@given(st.lists(st.integers(0, 2 * 10**9), min_size=1), st.integers(0, 3))
def test_every_post_lies_in_its_bin(times, undated):
    seconds = np.array([*sorted(times), *[np.nan] * undated], float)
    clock = mbsum.Clock.fit(seconds)
    ages = seconds[: len(times)] - clock.starts[clock.bins[: len(times)]]
    assert ((ages >= 0) & (ages < clock.width)).all()
    assert (clock.bins[len(times) :] == clock.size).all()
    assert (np.diff(clock.starts) > 0).all()


def test_a_long_silence_does_not_coarsen_the_bins():
    busy = 1.7e9 + np.arange(0, 86_400, 20.0)
    assert mbsum.Clock.fit(np.append(1.2e9, busy)).width == mbsum.Clock.fit(busy).width


def test_ordinary_volume_follows_a_change_in_collecting_and_ignores_a_burst():
    clock = mbsum.Clock.fit(np.arange(0, 400 * 86_400, 86_400 / 9))
    volume = np.repeat([10.0, 50.0], 200)
    spiked = volume + 500 * (np.arange(400) == 100)
    assert clock.ordinary(spiked).tolist() == volume.tolist()


@given(st.lists(st.tuples(st.integers(-1, 3), st.integers(0, 5)), min_size=1))
def test_rank_within_counts_the_better_items_of_the_group(items):
    groups, values = np.array(items).T
    naive = [
        sum(g == group and (v, -j) > (value, -i) for j, (g, v) in enumerate(items))
        for i, (group, value) in enumerate(items)
    ]
    assert mbsum.rank_within(groups, values).tolist() == naive
