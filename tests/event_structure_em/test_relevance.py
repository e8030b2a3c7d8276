"""From structures to a score."""

import numpy as np
import pytest
from scipy import sparse

from mbsum import Kinds, PostKind
from mbsum_event_structure_em.structures.relevance import GraphCover, backing_of, merit


def test_a_retelling_falls_behind_a_lesser_story():
    worth = sparse.csr_array([[3.0, 3, 1, 0], [3, 3, 0, 0], [0, 0, 0, 3]])
    scores = GraphCover(worth, item_of=np.arange(4)).scores(np.ones(3))
    assert list(np.argsort(-scores)) == [0, 2, 1]


def test_an_event_that_is_told_fades_most_in_its_own_structure():
    same_graph, other_graph, other_event = np.eye(3)
    worth = sparse.csr_array([2 * same_graph, same_graph, other_graph, other_event])
    scores = GraphCover(worth, item_of=np.array([0, 0, 1])).scores(np.ones(4))
    assert list(np.argsort(-scores)) == [0, 3, 2, 1]


def test_each_structures_first_report_leads_it_however_late_it_comes():
    merits = merit(np.array([0, 0, 1, 1]), np.ones(4), np.arange(4.0), np.full(4, 10))
    assert merits[0] == merits[2] > merits[1] == merits[3]


def test_undated_texts_are_not_ranked_by_their_place_in_the_file():
    merits = merit(np.zeros(3, int), np.ones(3), np.full(3, np.nan), np.full(3, 10))
    assert merits[0] == merits[1] == merits[2] > 0


def test_a_text_is_judged_by_the_news_in_its_structure():
    news = np.array([0.5, 0.9, 0.5, 0.1])
    merits = merit(np.array([0, 0, 1, 1]), news, np.zeros(4), np.full(4, 10))
    assert merits[0] > merits[2]


def test_copies_back_a_report_but_no_promotion_or_template():
    chances = np.eye(len(PostKind))[[PostKind.REPORT, PostKind.PROMOTION, PostKind.MACHINE]]
    backing = backing_of(Kinds(chances, news=np.full(3, 0.25)), posters=np.full(3, 20))
    assert backing == pytest.approx([10, 0.5, 0.5])
