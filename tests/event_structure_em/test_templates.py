"""Bots and set phrases, which repeat their words as reports of an event do."""

from datetime import timedelta
from itertools import product

import numpy as np
import pytest
from scipy import sparse

import mbsum
from mbsum_event_structure_em.structures.timeliness import prompt_posters, timeliness
from streams import START, corpus_of, records

HOUR = 3600
LATER = START + timedelta(hours=11)
NEWS = [
    f"{who} {did} {where} after the river flooded"
    for who, did, where in product(
        ["Police", "Crews", "Soldiers"], ["evacuated", "searched"], ["homes", "schools"]
    )
]


def scores_of(posts, **options):
    ranker = {"name": "event-em", **options}
    summary = mbsum.run(records(*posts), config="harabagiu-hickl", ranker=ranker)
    return dict(zip(summary.corpus.posts["text"], summary.scores.values, strict=True))


@pytest.mark.parametrize("undated", [0, 8, 30])
def test_timeliness_matches_a_naive_count(undated):
    rng = np.random.default_rng(undated)
    hours = np.append(np.sort(rng.integers(100, size=30 - undated)), [np.nan] * undated)
    uses = rng.random((30, 6)) < 0.3
    expected = np.zeros(uses.shape)
    for text, item in np.argwhere(uses):
        is_near = np.isnan(hours) if np.isnan(hours[text]) else abs(hours - hours[text]) <= 12
        is_near, users = np.delete(is_near, text), np.delete(uses[:, item], text)
        expected[text, item] = ((is_near & users).sum() + 1) / (is_near.mean() * users.sum() + 1)
    found = timeliness(sparse.csr_array(uses), hours * HOUR)
    np.testing.assert_allclose(found.toarray(), expected)


def test_a_story_of_one_day_beats_a_template_of_every_day():
    template = [
        {"text": f"Analysts raised price targets {number}", "time": START + timedelta(days=day)}
        for number, day in enumerate(np.linspace(-15, 15, 40))
    ]
    scores = scores_of([*NEWS, *template])
    assert max(scores, key=scores.get) in NEWS


def test_an_account_gains_nothing_by_repeating_itself():
    def score_when_posted_by(*authors):
        copies = [{"text": NEWS[5], "author": author, "time": LATER} for author in authors]
        return scores_of([*NEWS[:5], *NEWS[6:], *copies])[NEWS[5]]

    assert score_when_posted_by(*"aaaaaaaa") <= score_when_posted_by("a") < 1
    assert score_when_posted_by(*"abcdefgh") == 1


def test_a_campaign_counts_only_its_first_hours():
    hours = [0, 1, 11, 13, 50, 300]
    corpus = corpus_of(*({"text": NEWS[0], "time": START + timedelta(hours=h)} for h in hours))
    assert prompt_posters(corpus).tolist() == [3]


def test_an_advertisement_does_not_ride_on_the_story():
    for ending, leads in (("roads shut", True), ("sign up now", False)):
        text = f"{NEWS[0]}, {ending}"
        assert (scores_of([*NEWS[1:], *[text] * 4])[text] == 1) == leads


def test_one_account_does_not_crowd_the_others_out_of_the_sample():
    flood = [{"text": f"Sensor reading {number}", "author": "bot"} for number in range(3000)]
    scores = scores_of([*flood, *NEWS], max_texts=100)
    assert min(scores[text] for text in NEWS) >= 0


def test_the_samples_news_beats_its_set_phrases(sample):
    """Random posts score about 0.2."""
    summary = mbsum.run(sample.corpus, config="harabagiu-hickl")
    assert mbsum.modified_pyramid(sample, [entry.id for entry in summary.entries]) > 0.4
