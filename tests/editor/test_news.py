"""Every entry is news, and each piece of news comes once."""

from datetime import timedelta

import numpy as np
import pytest

import mbsum
from chatter import amid_chatter
from mbsum import PostKind
from streams import START, corpus_of

FIRE = [
    "Fire breaks out at Ardle grain terminal, firefighters on scene",
    "Firefighters battle a large fire at the Ardle grain terminal",
    "BREAKING: Ardle grain terminal is on fire, crews say",
]
TURNS = [
    "Police arrest a former employee on suspicion of arson",
    "Government announces emergency aid for farmers who lost their harvest",
    "Inquiry finds the sprinklers had been switched off for months",
]


@pytest.mark.parametrize(
    ("kinds", "text"),
    [
        ([PostKind.REPORT], "Two people were killed when a train derailed near Ardle, police say"),
        (
            [PostKind.REPORT],
            "Dos personas murieron al descarrilar un tren en Ardle, según la policía",
        ),
        ([PostKind.REPORT], "Polizei: Zwei Tote bei einem Unfall in Ardle"),
        ([PostKind.REPORT], "В Ардле погибли два человека, сообщила полиция"),
        (
            [PostKind.WARNING],
            "Register for disaster assistance: call the hotline or visit a shelter",
        ),
        (
            [PostKind.WARNING, PostKind.REPORT],
            "Storm expected to make landfall tonight, evacuate now",
        ),
        ([PostKind.REACTION], "omg I can't believe it, praying for everyone 🙏"),
        ([PostKind.REACTION], "Dios mío, qué tristeza, mis oraciones por todos"),
        (
            [PostKind.PROMOTION],
            "Join our free webinar and get 20% off! Sign up here https://a.example",
        ),
    ],
)
def test_kinds_are_told_in_any_language(kinds, text):
    found = corpus_of(text).kinds
    assert found.probabilities[0].argmax() in kinds
    assert found.probabilities.sum() == pytest.approx(1)


def test_quiet_later_turns_beat_further_accounts_of_the_first_hour():
    later = [(30 + 20 * n, 2, text) for n, text in enumerate(TURNS)]
    first, *rest = mbsum.run(amid_chatter((10, 150, *FIRE), *later)).entries
    assert first.text in FIRE
    assert [entry.text for entry in rest] == TURNS


def test_an_entry_counts_every_wording_of_its_claim_and_cites_the_first():
    posts = amid_chatter((10, 30, *FIRE), (50, 4, TURNS[0]))
    fire, arrest = mbsum.run(posts).entries
    assert (fire.support.posts, fire.support.accounts, arrest.support.posts) == (30, 30, 4)
    assert fire.first_report == next(post["id"] for post in posts if post["text"] in FIRE)


def test_an_account_that_fills_a_template_gets_no_entry():
    rng, form = np.random.default_rng(0), "Ardle harbour: tide {} cm, swell {} cm, gusts {} kt"
    bot = [
        {"id": f"b{n}", "author": "tides", "time": START + timedelta(hours=n), "text": text}
        for n in range(90)
        for text in [form.format(*rng.integers(10, 400, 3))]
    ]
    assert [e.text in FIRE for e in mbsum.run(bot + amid_chatter((10, 12, *FIRE))).entries] == [
        True
    ]


def test_the_whole_wording_is_chosen_over_a_cut_one():
    whole = "Ardle council closes the sea wall after engineers find deep cracks along its length"
    cut = "Ardle sea wall closed by council after engineers find deep cracks, and the…"
    [entry] = mbsum.run(amid_chatter((10, 20, cut, whole))).entries
    assert entry.text == whole


def test_the_sample_has_neither_chatter_nor_a_fact_twice(sample):
    summary = mbsum.run(sample.corpus)
    assert (sample.relevance[summary.rows] > 0).mean() >= 0.9
    units = [
        frozenset(n for n, u in enumerate(sample.pyramid.units) if e.id in u.posts)
        for e in summary.entries
    ]
    told = [each for each in units if each]
    assert len(set(told)) == len(told) >= 12
