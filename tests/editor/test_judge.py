"""The transformer that ships, on posts that it was not trained on."""

import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

import mbsum
from mbsum import Relation
from mbsum_editor.judge.headings import heading_in
from mbsum_editor.judge.pieces import MOST_PIECES, Mark, Pieces, roles
from mbsum_editor.judge.transformer import SHIPPED, Transformer

LABELS = Path(__file__).parents[2] / "plugins" / "editor" / "labels"
QUAKE = "Earthquake kills 14 people in Ardle, officials say"
PAIRS = [
    (QUAKE, "Fourteen dead after quake hits Ardle", Relation.SAME),
    (QUAKE, "Terremoto deja 14 muertos en Ardle", Relation.SAME),
    (QUAKE, "Ardle earthquake death toll rises to 31", Relation.UPDATES),
    (QUAKE, "Officials: nobody died in the Ardle earthquake, reports false", Relation.CONTRADICTS),
    (QUAKE, "Bus crash kills 31 people in Brannock", Relation.OTHER),
    ("Tunnel in Ardle nach Brand gesperrt", "Tunnel in Ardle wieder geöffnet", Relation.UPDATES),
]


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer.from_file(str(SHIPPED / "tokenizer.json"))


def test_each_relation_is_told_across_wordings_and_languages():
    chances = mbsum.load_judge().relate([pair[:2] for pair in PAIRS])
    assert chances.argmax(axis=1).tolist() == [relation for *_, relation in PAIRS]
    assert chances.sum(axis=1) == pytest.approx(1)
    assert mbsum.load_judge().relate([]).shape == (0, 4)


def test_an_answer_depends_on_no_other_question():
    pairs, fresh = [pair[:2] for pair in PAIRS], Transformer(SHIPPED)
    alone = [fresh.relate(pair) for pair in reversed(pairs)][::-1]
    assert np.array_equal(mbsum.load_judge().relate(pairs), alone)


def test_a_death_is_worth_more_than_a_postponed_match_and_that_more_than_chatter():
    texts = [QUAKE, "Tonight's match in Ardle has been postponed", "making soup again tonight"]
    assert np.argsort(-mbsum.load_judge().read(texts).worth).tolist() == [0, 1, 2]


@given(st.text(max_size=400) | st.sampled_from(["", "<s></s>", "İİİİİ ßSSSS", "a " * 5000]))
def test_any_text_is_read_and_its_heading_is_a_shorter_stretch_of_it(text):
    judge = mbsum.load_judge()
    assert 0 <= judge.read([text]).worth[0] <= 1
    if heading := judge.head([text])[0]:
        assert len(heading) < len(text)
        assert heading[1:] in " ".join(text.split())


def test_pieces_keep_their_places_and_leave_out_links_and_repost_marks(tokenizer):
    text = "RT @desk: EARTHQUAKE in #Ardle https://a.example/x 震度5"
    pieces = Pieces.of(text, tokenizer)
    assert "".join(text[start:stop] for start, stop in pieces.spans).startswith(
        "EARTHQUAKEin#Ardle震"
    )
    assert pieces.ids == Pieces.of("Earthquake in # Ardle 震度5", tokenizer).ids
    assert Pieces.of("Ask @ann.b", tokenizer).ids == Pieces.of("Ask @bo_77", tokenizer).ids
    assert len(Pieces.of("word " * 500, tokenizer).ids) == MOST_PIECES


@pytest.mark.parametrize(
    ("earlier", "later", "mark"),
    [
        ("1,200 dead", "1.200 muertos", Mark.SAME_FIGURE),
        ("12 dead", "١٢ قتيلا", Mark.SAME_FIGURE),
        ("magnitude 7.6", "magnitud 7,6", Mark.SAME_FIGURE),
        ("12 dead in 2024", "120 dead", Mark.HIGHER_FIGURE),
        ("12 dead", "死者9人", Mark.LOWER_FIGURE),
    ],
)
def test_a_figure_is_marked_by_its_value(tokenizer, earlier, later, mark):
    first, second = (Pieces.of(text, tokenizer) for text in (earlier, later))
    marks = np.array(roles(first, second)[len(first.ids) :]) - 1 - len(Mark)
    assert set(marks[np.array(second.figures) > 0]) == {mark}


@pytest.mark.parametrize(
    ("text", "marked", "heading"),
    [
        ("NEW: mayor resigns after vote #a", "mayor resigns", "Mayor resigns"),
        ("NEW: iPhone sales fall, firm says", "iPhone sales fall", "iPhone sales fall"),
        ("Storm kills 1,200 people today", "Storm kills 1", None),
        ("Mayor (who denies it) resigns", "Mayor (who", None),
        ("【港口关闭】今天起全部停航", "【港口关闭", None),
        ("Mayor resigns", "Mayor resigns", None),
        ("Mayor resigns " + "and so on " * 50, "Mayor resigns", None),
    ],
)
def test_a_marked_stretch_is_a_heading_only_if_it_is_whole(text, marked, heading):
    start = text.index(marked)
    pieces = Pieces([0, 1, 2], [(0, 0), (start, start + len(marked)), (0, 0)], [], len(text) < 200)
    assert heading_in(text, pieces, np.array([[0, 0], [1, 1], [0, 0]])) == heading
    assert heading_in(text, pieces, np.array([[0.3, 0.3], [0.4, 0.4], [0.3, 0.3]])) is None


def test_every_labelled_topic_has_one_use_and_a_third_are_for_testing():
    def rows(path):
        return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))

    uses = {row["topic"]: row["use"] for row in rows(LABELS / "topics.csv")}
    assert {row["topic"] for path in LABELS.glob("*.csv") for row in rows(path)} == set(uses)
    assert 3 * list(uses.values()).count("test") >= len(uses)
    events = {row["id"]: row["topic"] for row in rows(LABELS / "claims.csv")}
    shared = [
        (events[r["id"]], r["topic"]) for r in rows(LABELS / "kinds.csv") if r["id"] in events
    ]
    assert all((uses[one] == "test") == (uses[other] == "test") for one, other in shared)
