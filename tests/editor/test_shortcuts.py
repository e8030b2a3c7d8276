"""The editor's quick ways of working things out, each against the plain way."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

import mbsum
from mbsum_editor.choosing import best_few
from mbsum_editor.claims import comparing, grouping, tracing
from mbsum_editor.claims.clustering import average_linkage
from mbsum_editor.claims.comparing import Texts, compare
from mbsum_editor.words.bags import renumbered
from mbsum_editor.words.wording import Wording

NUMBERS = st.lists(st.integers(0, 5)).map(lambda values: np.array(values, np.int64))


@given(NUMBERS, st.integers(1, 8))
def test_the_best_few_open_a_stable_sort(merit, most):
    assert best_few(merit, most).tolist() == np.argsort(-merit, kind="stable")[:most].tolist()


@given(NUMBERS)
def test_renumbering_agrees_with_unique(numbers):
    expected = np.unique(numbers, return_inverse=True)
    assert all(map(np.array_equal, renumbered(numbers, 6), expected))


@pytest.mark.parametrize("seed", range(5))
def test_setting_lone_items_aside_changes_no_group(seed):
    distances = (1 - np.random.default_rng(seed).random(435) ** 20).round(4)
    expected = fcluster(linkage(distances, "average"), 0.6, "distance")
    found = average_linkage(1 - squareform(distances), 0.4)
    assert 1 in np.bincount(found)
    assert np.array_equal(found[:, None] == found, expected[:, None] == expected)


def test_texts_compare_with_themselves_as_with_their_copy(sample, monkeypatch):
    monkeypatch.setattr(comparing, "_BLOCK", 37)
    texts, copy = (Texts(sample.corpus, np.arange(0, 900, 9)) for _ in range(2))
    for name, expected in compare(texts, copy).items():
        assert np.allclose(compare(texts, texts)[name], expected, atol=1e-4), name


def test_traces_do_not_depend_on_how_the_corpus_is_cut(sample, monkeypatch):
    def traced():
        found = tracing.trace(sample.corpus, np.arange(0, len(sample.corpus.leads), 150))
        return [(each.heading, each.texts.tolist(), each.first) for each in found]

    expected = traced()
    assert max(len(texts) for _, texts, _ in expected) > 1
    monkeypatch.setattr(tracing, "_BLOCK", 97)
    assert traced() == expected


def test_stretches_of_a_huge_pool_share_no_fact(sample, monkeypatch):
    monkeypatch.setattr(grouping, "_MOST_AT_ONCE", 200)
    claims = grouping.find_claims(sample.corpus, np.arange(300)[::-1])
    stretches = np.array_split(np.argsort(claims.texts), 1 + len(claims.texts) // 200)
    facts = [set(claims.facts[places].indices) for places in stretches]
    assert len(facts) > 1
    assert sum(map(len, facts)) == len(set().union(*facts))
    assert claims.facts[np.arange(len(claims.texts)), claims.claim_of].all()
    assert (claims.likeness.diagonal() == 1).all()


def test_a_meaning_takes_exact_words_endings_and_translations():
    corpus = mbsum.Corpus(mbsum.read([{"text": "ban bank debunked muertos zoo"}]))
    wording = Wording.of(corpus, np.arange(1))
    means = wording.meaning("ban", "debunk* zz*", "~dead")
    words = [[wording.spellings[entry] for entry in np.flatnonzero(each)] for each in means.T]
    assert words == [["ban"], ["debunked"], ["muertos"]]
