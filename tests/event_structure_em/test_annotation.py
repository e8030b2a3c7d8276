"""The built-in annotator and the relations."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbsum
from mbsum_event_structure_em.annotation.annotations import Annotations
from mbsum_event_structure_em.annotation.builtin import BuiltinAnnotator
from mbsum_event_structure_em.annotation.features import Features
from mbsum_event_structure_em.annotation.relations import precedences
from mbsum_event_structure_em.annotation.words import Words
from streams import corpus_of

ANNOTATOR = BuiltinAnnotator.load()


def split(*texts):
    return Words.split(pl.Series(texts, dtype=pl.String))


def spelt(words):
    return words.spellings.gather(words.ids).to_list()


def annotate(*posts):
    corpus = corpus_of(*posts)
    return Annotations.of(corpus, np.arange(len(corpus.leads)), ANNOTATOR)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Dr. Quill (52) can't re-open it.", "Dr. Quill ( 52 ) ca n't re - open it ."),
        ("The U.S. plant: it’s $4.5m short...", "The U.S. plant : it ’s $ 4.5 m short ..."),
        ("O'Dell's 21st G-20 trip, 5stars", "O'Dell 's 21st G-20 trip , 5 stars"),
        (
            "a.b@example.org or @ada.social.example!",
            "a.b@example.org or @ada.social.example !",
        ),
    ],
)
def test_tokens(text, tokens):
    assert spelt(split(text)) == tokens.split()


def test_links_handles_and_hashtags_stay_whole():
    assert spelt(split("(#PortElm), @ada_q: https://example.org/a-b?c")) == [
        *("(", "#PortElm", ")", ",", "@ada_q", ":", "https://example.org/a-b?c")
    ]


@given(st.lists(st.text() | st.text(":;()-.'#@ an8\n\x1c"), min_size=1, max_size=5))
def test_a_texts_tokens_hold_its_characters_and_ignore_other_texts(texts):
    words = split(*texts)
    for number, text in enumerate(texts):
        own = list(pl.Series(spelt(words), dtype=pl.String).filter(words.text_of == number))
        assert "".join(own) == "".join(text.split())
        assert own == spelt(split(text))


def test_features_stop_at_the_edge_of_a_text():
    column = Features(split("Dam burst", "Roads closed")).column("form:-1 suffix2", np.arange(4))
    assert list(column.names.gather(column.codes)) == [
        "<edge> am",
        "dam st",
        "<edge> ds",
        "roads ed",
    ]


@pytest.mark.parametrize("recase", [str, str.lower, str.title])
def test_events_and_entities_are_found_in_any_case(recase):
    tagging = ANNOTATOR.tag(
        pl.Series([recase("Police arrested two men in London after the attack")])
    )
    tokens = [token.lower() for token in spelt(tagging.words)]
    assert [tokens[token] for token in tagging.events["token"]] == ["arrested", "attack"]
    assert tagging.events["tense"].to_list() == ["past", "none"]
    assert (4 + 1, 4 + 2, "place") in tagging.entities.rows()


def test_a_name_is_one_entity_and_each_handle_its_own():
    tagging = ANNOTATOR.tag(pl.Series(["Thanks to John Marwick for this @ada_q @bo_r"]))
    assert tagging.entities.select("token", "stop").rows() == [(2, 4), (6, 7), (7, 8)]


def test_a_headlines_present_tense_is_an_event():
    mentions = annotate("Storm closes airport, kills two").mentions
    assert {"closes", "kills"} <= set(mentions.filter(kind="event")["label"])


def test_a_verb_vouches_for_its_noun():
    texts = [f"Floods in district {name}" for name in ("one", "two", "three", "four", "five")]
    assert annotate(*texts).mentions.filter(kind="event").is_empty()
    mentions = annotate(*texts, "The river has flooded the town").mentions
    assert len(mentions.filter(key="flood", kind="event")) == 6


def test_a_name_keeps_its_kind_where_it_is_written_carelessly():
    mentions = annotate(
        "The ferry arrived in Velmora on time", "Crews were sent to Velmora today", "velmora is wet"
    ).mentions.filter(label="velmora")
    assert len(mentions) == 3
    assert set(mentions["kind"]) in ({"place"}, {"person"}, {"organisation"})


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["town flooded after dam burst"], [("burst", "flooded")]),
        (["dam burst before town flooded"], [("burst", "flooded")]),
        (["after dam burst , town flooded"], [("burst", "flooded")]),
        (["before town flooded , dam burst"], [("burst", "flooded")]),
        (["school will reopen , town flooded"], [("flooded", "reopen")]),
        (["town flooded , school to shut"], [("flooded", "shut")]),
        (["town flooded , river rises"], []),
        (["dam burst", "town flooded , dam burst"], []),
        (["town flooded , dam burst"], []),
        (["town flooded after", "dam burst"], []),
    ],
)
def test_precedence(texts, expected):
    tenses = {"burst": "past", "flooded": "past", "reopen": "future"}
    tenses |= {"shut": "none", "rises": "present"}
    words = split(*texts)
    events = pl.DataFrame(
        {"text": int(words.text_of[token]), "token": token, "key": key, "tense": tenses[key]}
        for token, key in enumerate(spelt(words))
        if key in tenses
    )
    assert precedences(words, events).select("source", "target").rows() == expected


def test_a_very_long_text_in_another_language_keeps_its_most_used_words():
    mentions = annotate(
        " ".join([*(f"река{number}" for number in range(900)), "мост мост"])
    ).mentions
    assert len(mentions) == 200
    assert "мост" in mentions["label"]


def test_identity_needs_a_shared_stem_and_entity():
    relations = annotate(
        "Workers protested in London",
        "More people are protesting in London",
        "Farmers protested in China",
    ).relations.filter(type="identity")
    assert sorted(set(relations.select("text", "source", "target").rows())) == [
        (0, "protest", "london"),
        (1, "protest", "london"),
    ]


@pytest.mark.parametrize(
    ("text", "is_english"),
    [
        ("The river broke its banks overnight", True),
        ("Velmora Mayor Quill Resigns", True),
        ("https://example.org 42", True),
        ("El río se desbordó durante la noche y cerraron los puentes", False),
        ("Der Fluss ist über die Ufer getreten", False),
        ("Mto ulifurika usiku kucha", False),
        ("Река вышла из берегов", False),
        ("川が夜に氾濫しました", False),
    ],
)
def test_language(text, is_english):
    others = ["The bridge is closed until the morning", "Crews are still working on the road"]
    corpus = mbsum.Corpus(mbsum.read({"id": n, "text": t} for n, t in enumerate([text, *others])))
    assert Annotations.of(corpus, np.arange(3), ANNOTATOR).is_understood[0] == is_english


def test_plain_english_still_sets_the_language_of_a_doubtful_text_and_a_label_overrules_it():
    english = [f"The road to {place} is closed" for place in ("Elm", "Oak", "Ash", "Fir", "Yew")]
    spanish = ["El río se desbordó durante la noche", "Cerraron todos los puentes de la ciudad"]
    labelled = {"text": "This is what they called the end", "lang": "fr"}
    found = annotate(*english, *spanish, "Radio Velmora", labelled).is_understood
    assert found.tolist() == [*[True] * 5, False, False, True, False]
