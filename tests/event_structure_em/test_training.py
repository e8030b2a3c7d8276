"""Rebuilding the weights, from tiny corpora in the real formats."""

import json
import re
import zipfile

import numpy as np
import polars as pl
import pytest
import typer

from mbsum_event_structure_em.annotation.builtin import BuiltinAnnotator
from mbsum_event_structure_em.annotation.features import Features
from mbsum_event_structure_em.annotation.maxent import WEIGHTS, MaxEnt
from mbsum_event_structure_em.annotation.words import Words
from mbsum_event_structure_em.training.__main__ import rebuild
from mbsum_event_structure_em.training.accuracy import Accuracy, entity_accuracy, event_accuracy
from mbsum_event_structure_em.training.corpora import Gold, read_btc, read_timeml, read_timeml_links
from mbsum_event_structure_em.training.links import (
    LinkAccuracy,
    identity_accuracy,
    precedence_accuracy,
)

DOCUMENT = """<TimeML><TEXT>The mill <EVENT eid="e1">closed</EVENT> on <TIMEX3>Monday</TIMEX3>.
A town that closes mills will <EVENT eid="e2">vote</EVENT>.</TEXT>
<MAKEINSTANCE eventID="e1" tense="PAST"/><MAKEINSTANCE eventID="e2" tense="FUTURE"/></TimeML>"""
POST = "@ B-PER|ada_q B-PER|is O|in O|Port B-LOC|Elm I-LOC|with O|Acme B-ORG"


@pytest.fixture
def folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "timeml.zip", "w") as archive:
        for number in range(20):
            archive.writestr(f"timeml/train/{number}.tml", DOCUMENT)
    block = POST.replace(" ", "\t").replace("|", "\n")
    (tmp_path / "btc-train.conll").write_text("\n\n".join([block] * 20), encoding="utf-8")
    return tmp_path


def labelled(gold):
    words = Words.split(gold.texts)
    pairs = zip(words.spellings.gather(words.ids), gold.labels(words), strict=True)
    return {token: label for token, label in pairs if label}


def test_labels_land_on_their_tokens(folder):
    assert labelled(read_timeml(folder, "train")) == {"closed": "past", "vote": "future"}
    kinds = {"@ada_q": "person", "Port": "place", "Elm": "place", "Acme": "organisation"}
    assert labelled(read_btc(folder, "train")) == kinds


def test_headlines_drop_articles_and_use_the_present(folder):
    headline = read_timeml(folder, "train", headlines=True).texts[-1]
    assert headline == "mill closes on Monday.\ntown that closes mills will vote"


def test_rebuilt_weights_learn_their_corpora_and_no_handle(folder):
    rebuild(folder, folder)
    files = [(folder / f"{name}.json").read_text() for name in ("events", "tenses", "entities")]
    annotator = BuiltinAnnotator(
        *(MaxEnt.from_parameters(json.loads(f)["parameters"]) for f in files)
    )
    events = event_accuracy(annotator, read_timeml(folder, "train"))
    assert events.correct == events.wanted == 40
    assert entity_accuracy(annotator, read_btc(folder, "train")) == Accuracy(60, 60, 60)
    assert entity_accuracy(annotator, read_btc(folder, "train"), handles=False).wanted == 40
    assert not any("ada_" in file for file in files)


def test_a_missing_corpus_is_one_line(tmp_path, capsys):
    with pytest.raises(typer.Exit):
        rebuild(tmp_path, tmp_path)
    assert "timeml.zip. Give the folder" in capsys.readouterr().err


def test_accuracy_counts_misses_and_false_alarms():
    gold = Gold.of(
        [[("Police arrested two ", None), ("men", "past"), (" who ", None), ("escaped", "past")]]
    )
    accuracy = event_accuracy(BuiltinAnnotator.load(), gold)
    assert (accuracy, accuracy.f1) == (Accuracy(correct=1, found=2, wanted=2), 0.5)


def test_relations_are_scored_against_the_links_that_can_judge_them(tmp_path):
    text = (
        "Workers [protested] in London after the firm [announced] everything. "
        "Police [arrested] two before they [escaped]. "
        "They [resigned] after she [died]. "
        "Nurses [protested] in London today. The [rally] was large."
    )
    links = [(0, "AFTER", 1), (3, "BEFORE", 2), (1, "BEFORE", 2)]
    links += [(0, "IDENTITY", 7), (7, "IDENTITY", 6)]
    ids = iter(range(8))
    body = re.sub(r"\[(\w+)]", lambda word: f'<EVENT eid="e{next(ids)}">{word[1]}</EVENT>', text)
    tags = [f'<MAKEINSTANCE eiid="i{n}" eventID="e{n}"/>' for n in range(8)] + [
        f'<TLINK eventInstanceID="i{a}" relType="{type_}" relatedToEventInstance="i{b}"/>'
        for a, type_, b in links
    ]
    with zipfile.ZipFile(tmp_path / "timeml.zip", "w") as archive:
        archive.writestr(
            "timeml/test/a.tml", f"<TimeML><TEXT>{body}</TEXT>{''.join(tags)}</TimeML>"
        )
    articles, annotator = list(read_timeml_links(tmp_path, "test")), BuiltinAnnotator.load()
    assert precedence_accuracy(annotator, articles) == LinkAccuracy(3, 2, correct=1, wanted=2)
    assert identity_accuracy(annotator, articles) == LinkAccuracy(1, 1, correct=1, wanted=3)


def test_probabilities_are_the_softmax_of_summed_weights():
    weights = {"form": {"dam": "0 100"}, "form:-1 suffix1": {"dam t": "0 -250", "x y": "0 900"}}
    model = MaxEnt.from_parameters({"labels": ["no", "yes"], "bias": "0 50", "weights": weights})
    found = model.probabilities(Features(Words.split(pl.Series(["Dam burst today"]))), np.arange(3))
    np.testing.assert_allclose(found[:, 1], 1 / (1 + np.exp([-1.5, 2, -0.5])), rtol=1e-5)


def test_shipped_weights_hold_no_handle_link_or_id():
    files = list(WEIGHTS.glob("*.json"))
    assert len(files) == 3
    for file in files:
        assert not re.search(r"@[a-wyz]|https?://\w|[1-9]\d{5}", file.read_text(encoding="utf-8"))
