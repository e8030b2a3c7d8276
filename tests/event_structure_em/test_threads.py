"""Reply threads that pass for structures."""

import itertools

import numpy as np
import pytest

import mbsum
from mbsum_event_structure_em.structures.threads import _among_neighbours, stray_discount
from streams import corpus_of

SIDES = list(itertools.permutations(["north", "south", "east", "west", "old", "new"], 2))
NEWS = [f"Police evacuated London after the river flooded {a} {b}" for a, b in SIDES]
STRAY = "Singer flooded fans with glitter at album launch"
ECHOES = [f"singer glitter album launch fans wow{a}{b}" for a, b in SIDES]


def thread(name, opening, replies):
    answers = [{"text": text, "reply_to": name} for text in replies]
    return [{"id": name, "text": opening}, *answers]


def scores_of(*posts):
    corpus = corpus_of(*posts)
    summary = mbsum.run(corpus, config="harabagiu-hickl", ranker={"name": "event-em"})
    return dict(zip(corpus.posts["text"], summary.scores.values, strict=True))


def test_a_thread_that_shares_one_word_with_the_story_does_not_lead():
    retold = "Glitter flooded the singer's album launch"
    scores = scores_of(*NEWS, *thread("stray", STRAY, ECHOES), retold)
    assert max(scores[STRAY], scores[retold]) < sorted(scores[text] for text in NEWS)[-5]


def test_a_report_is_not_blamed_for_the_chatter_under_it():
    report = "Mayor resigned after police evacuated London and the river flooded"
    corpus = corpus_of(*NEWS, *thread("report", report, ECHOES))
    factors = stray_discount(corpus, np.arange(len(corpus)))
    assert factors[len(NEWS)] > 0.9
    assert factors[len(NEWS) + 1 :].max() < 0.1


def test_a_stream_that_is_one_thread_is_still_ranked():
    scores = scores_of(*thread("only", NEWS[0], [*NEWS[1:], "tea is cold"]))
    assert min(scores[text] for text in NEWS) > scores["tea is cold"]


def test_neighbours_are_averaged_as_a_loop_would():
    terms = corpus_of("dam burst", "dam road", "dam road shut", "tea").presence.astype(float)
    values, uses = np.array([1.0, 2, 4, 8]), terms.toarray() > 0
    expected = []
    for text in range(3):
        others = [np.setdiff1d(np.flatnonzero(users), text) for users in uses.T[uses[text]]]
        means, weights = zip(
            *((values[o].mean(), 1 / len(o)) for o in others if len(o)), strict=True
        )
        expected.append(np.average(means, weights=weights))
    assert _among_neighbours(values, terms) == pytest.approx([*expected, 0])
