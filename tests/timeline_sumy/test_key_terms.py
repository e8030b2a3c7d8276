import numpy as np
import pytest
from scipy import sparse

from mbsum import BACKGROUND
from mbsum_timeline_sumy.crp.key_terms import KeyTerms, refine
from mbsum_timeline_sumy.crp.merging import merge_tables
from mbsum_timeline_sumy.crp.observations import Texts


def texts_of(lines, bins=None, bin_count=0):
    terms = sorted({term for line in lines for term in line.split()})
    presence = np.array([[term in line.split() for term in terms] for line in lines], np.float32)
    bins = np.zeros(len(lines), int) if bins is None else np.array(bins)
    return Texts(sparse.csr_array(presence), bins, bin_count)


@pytest.mark.parametrize("seed", range(5))
def test_each_text_gets_the_likeliest_column_that_is_open_to_it(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(-1, 6, 300)
    presence = rng.random((300, 40)) < rng.beta(0.3, 3, (7, 40))[labels]
    texts = Texts(sparse.csr_array(presence.astype(np.float32)), rng.integers(0, 21, 300), 20)
    model = KeyTerms.of(texts, labels)
    gains = presence @ model.gains.toarray()
    odds = model.without_terms[texts.bins] + gains
    odds[:, 1:][gains[:, 1:] == 0] = -np.inf
    assert np.array_equal(model.assign(texts), odds.argmax(axis=1) - 1)


def test_a_text_leaves_the_episode_whose_one_constant_term_it_lacks():
    radio = ["radio cuts service"] * 15 + ["radio staff"] * 15
    rail = ["rail fares"] * 15 + ["rail delays"] * 15
    texts = texts_of([*radio, *rail, "rail cuts service", *["lunch"] * 30])
    labels = np.repeat([0, 1, 0, BACKGROUND], [30, 30, 1, 30])
    assert refine(texts, labels).tolist() == [0] * 30 + [1] * 31 + [BACKGROUND] * 30


@pytest.mark.parametrize(("others_at", "joined"), [(80, True), (20, False)])
def test_tables_that_share_a_name_join_if_nothing_else_was_posted_in_their_time(others_at, joined):
    english = ["quake dead coast tarn"] * 20 + ["quake dead coast"] * 20
    spanish = ["sismo muertos costa tarn"] * 20 + ["sismo muertos costa"] * 20
    texts = texts_of([*english, *spanish, *["lunch"] * 700], [20] * 80 + [others_at] * 700, 100)
    episodes = merge_tables(texts, np.repeat([0, 1, 2], [40, 40, 700]), 0.14)
    assert (episodes[0] == episodes[40]) == joined
    assert episodes[0] != episodes[-1]
