"""The ranker as users meet it."""

import itertools
import json
import sys

import networkx as nx
import numpy as np
import pytest

import mbsum
from mbsum_event_structure_em.structures.observations import author_pools
from streams import corpus_of, records

pytestmark = pytest.mark.usefixtures("shallow_judge")

PLACES = ["north", "south", "east", "west", "old", "new"]
FLOOD = [
    f"London was evacuated after the river flooded {a} {b}"
    for a, b in itertools.permutations(PLACES, 2)
]
STRIKE = [
    f"Pilots protested in China before the talks were cancelled {a} {b}"
    for a, b in itertools.permutations(PLACES, 2)
]
CHATTER = [
    "I love my cat so much",
    "what should we eat?",
    "@bo see you at mine",
    "ugh, my tea is cold",
]
SPANISH = [
    f"El río inundó el puente y cerraron las calles {a} y {b}"
    for a, b in itertools.permutations(["norte", "sur", "mayor", "nueva"], 2)
]


def run(posts, budget="2posts", seed=0, **options):
    ranker = {"name": "event-em", **options}
    return mbsum.run(posts, config="harabagiu-hickl", ranker=ranker, budget=budget, seed=seed)


def graphs_of(summary):
    structures = json.loads(summary.render("json"))["ranking"]["structures"]
    return [nx.node_link_graph(structure, edges="edges") for structure in structures]


def save_pipeline(folder, language, verbs, place):
    import spacy

    pipeline = spacy.blank(language)
    rules = pipeline.add_pipe("attribute_ruler")
    rules.add([[{"LOWER": {"IN": verbs}}]], {"POS": "VERB", "MORPH": "Tense=Past"})
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "LOC", "pattern": place}])
    pipeline.to_disk(folder)
    return folder


def test_each_story_gets_a_group_and_an_entry_and_chatter_comes_last():
    summary = run(records(*FLOOD, *STRIKE, *CHATTER), structures=2)
    assert [entry.text.split()[0] for entry in summary.entries] == ["London", "Pilots"]
    groups, values = summary.scores.groups, summary.scores.values
    assert sorted([*set(groups[:30]), *set(groups[30:60])]) == [0, 1]
    assert values[60:].max() < values[:60].min()


def test_structures_are_graphs_in_the_json_and_in_graphml(tmp_path):
    summary = run(records(*FLOOD, *STRIKE), structures=2, graphml=tmp_path / "out.graphml")
    flood, strike = sorted(graphs_of(summary), key=lambda graph: "flood" not in graph)
    assert flood["flood"]["evacu"][0]["type"] == strike["protest"]["talk"][0]["type"] == "precedes"
    assert strike["protest"]["china"][0]["type"] == "identity"
    assert strike.nodes["china"] == {"label": "china", "kind": "place", "texts": 30}
    assert "china" not in flood
    shares = [flood.graph[f"{grade}_relations"] for grade in ("vital", "ok", "irrelevant")]
    assert sum(shares) == pytest.approx(1, abs=0.002)

    exported = nx.read_graphml(tmp_path / "out.graphml")
    assert len(exported) == len(flood) + len(strike)
    assert exported.size() == flood.size() + strike.size()
    assert [path.name for path in tmp_path.iterdir()] == ["out.graphml"]


def test_a_relation_is_vital_only_where_it_marks_its_structure_out(sample):
    grades = {
        grade
        for graph in graphs_of(run(sample.corpus))
        for *_, grade in graph.edges(data="relevance")
    }
    assert grades == {"vital", "ok"}
    (alone,) = graphs_of(run(records(*FLOOD), structures=1))
    assert {grade for *_, grade in alone.edges(data="relevance")} == {"ok"}


def test_relations_can_be_left_out():
    for relations in (True, False):
        (graph,) = graphs_of(run(records(*FLOOD), structures=1, relations=relations))
        assert "flood" in graph
        assert (graph.size() > 0) == relations


def test_markup_in_posts_stays_out_of_the_graphml(tmp_path):
    run(
        records("<script>alert(1)</script> dam burst ]]> \x00\x1b[2J &x;"),
        graphml=tmp_path / "a.graphml",
    )
    labels = [label for _, label in nx.read_graphml(tmp_path / "a.graphml").nodes(data="label")]
    assert "burst" in labels
    assert not set("".join(labels)) & set("<>&\x00\x1b")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"graphml": "posts.jsonl"}, "ending in .graphml"),
        ({"graphml": "no/such/folder/a.graphml"}, "there is no folder"),
        ({"graphml": "~nobody-here/a.graphml"}, "there is no folder"),
        ({"annotator": "~nobody-here/model"}, "a pipeline's folder"),
        ({"annotator": "xx_absent_sm"}, "python -m spacy download xx_absent_sm$"),
        ({"annotator": "no/such/folder"}, "a pipeline's folder"),
        ({"annotator": "."}, "Cannot load the spaCy pipeline"),
        ({"annotator": "numpy"}, "There is no spaCy pipeline"),
    ],
)
def test_a_bad_option_fails_in_one_line_before_any_reading(options, message):
    with pytest.raises(mbsum.OptionError, match=message) as caught:
        run("absent.jsonl", **options)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "posts",
    [
        ["Dam burst"],
        ["https://example.org/a", "🙂", "!!!"],
        ["the", "of it"],
        [f"only{letter}{other}" for letter in "abcdef" for other in "abcdef"],
        ["x" * 50_000 + " dam burst " * 5000, "Roads closed"],
        [{"text": text, "author": "desk"} for text in FLOOD[:4]],
    ],
)
def test_any_stream_gets_a_summary_and_its_graphs(posts, tmp_path):
    summary = run(records(*posts), graphml=tmp_path / "a.graphml")
    assert summary.entries
    assert len(nx.read_graphml(tmp_path / "a.graphml")) == sum(map(len, graphs_of(summary)))


@pytest.mark.parametrize("posts", [["Dam burst"], ["🙂"]])
def test_more_structures_than_posts(posts):
    assert len(run(records(*posts), structures=9).entries) == 1


def test_low_scores_are_not_printed_as_zero(sample):
    values = mbsum.run(sample.corpus, ranker="event-em").scores.values[sample.corpus.leads]
    assert values[values > 0].round(4).min() > 0


def test_the_order_of_rows_does_not_matter():
    posts = records(*FLOOD, *STRIKE, *CHATTER)
    assert run(posts).render("json") == run(posts[::-1]).render("json")


def test_an_authors_texts_are_pooled_and_capped():
    authors = ["bot"] * 9 + ["ann", "ann", None, None]
    corpus = corpus_of(
        *({"text": text, "author": a} for text, a in zip(FLOOD, authors, strict=False))
    )
    episodes = mbsum.Episodes.from_labels(corpus, np.zeros(13, int))
    pools = author_pools(corpus, episodes, np.arange(13), size=2)
    members = sorted(list(np.flatnonzero(pools == pool)) for pool in set(pools) - {-1})
    assert members == [[0, 1], [2, 3], [4, 5], [6, 7], [9, 10], [11], [12]]


def test_one_tireless_account_does_not_lead_the_summary():
    spam = [{"text": f"Shop launched discount sale {n}", "author": "shop"} for n in range(200)]
    news = [{"text": text, "author": f"u{n}"} for n, text in enumerate(FLOOD + STRIKE)]
    assert not any("Shop" in entry.text for entry in run(records(*spam, *news)).entries)


def test_a_large_stream_is_sampled_from_every_episode(sample):
    labels = np.where(sample.corpus.text_of < 5, 0, 1)
    config = mbsum.Config.load({"ranker": {"name": "event-em", "max_texts": 100}})
    episodes = mbsum.Episodes.from_labels(sample.corpus, labels)
    scores = mbsum.Pipeline(config).rank(sample.corpus, episodes)
    was_read = scores.values[sample.corpus.leads] >= 0
    assert was_read.sum() == 100
    assert was_read[:5].all()
    assert "read 100 of" in scores.notes[0]


@pytest.mark.parametrize(
    ("story", "strays"),
    [
        (SPANISH, ["Me encantan mis zapatos nuevos", "Qué rico estaba aquel helado"]),
        ([f"川が氾濫して橋が閉鎖{number}" for number in range(12)], ["猫好き", "昼寝中"]),
    ],
)
def test_another_language_is_reported_and_ranked_by_shared_words(story, strays):
    summary = run(records(*strays, *story), budget="1posts")
    assert "100% of the texts are not in the language" in summary.notes[0]
    assert summary.scores.details["annotation"]["with_events"] == 0
    assert summary.entries[0].text in story


def test_english_gets_no_note():
    assert run(records(*FLOOD, *CHATTER)).notes == ()


def test_a_spacy_pipeline_supplies_verbs_and_entities(tmp_path):
    folder = save_pipeline(tmp_path, "en", ["zorped"], "lower elm")
    posts = records("Crews zorped lower elm after the attack", "They zorped lower elm again")
    (graph,) = graphs_of(run(posts, annotator=folder))
    kinds = dict(graph.nodes(data="kind"))
    assert (kinds["zorp"], kinds["elm"], kinds["attack"]) == ("event", "place", "event")
    assert graph["attack"]["zorp"][0]["type"] == "precedes"


def test_a_spacy_pipeline_brings_its_own_language(tmp_path):
    folder = save_pipeline(tmp_path, "es", ["inundó", "cerraron"], "puente")
    spanish = run(records(*SPANISH), annotator=folder)
    assert spanish.notes == ()
    assert spanish.scores.details["annotation"]["with_events"] == len(SPANISH)
    for others in (FLOOD, ["Река вышла из берегов"]):
        assert "knows (es)" in run(records(*others), annotator=folder).notes[0]


def test_without_spacy_only_another_annotator_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert run(records(*FLOOD)).entries
    with pytest.raises(mbsum.OptionError, match=r'pip install "\.\[spacy\]"'):
        run("absent.jsonl", annotator="en_core_web_sm")


def test_the_command(command, tmp_path):
    done = command("run", "--config", "harabagiu-hickl", "--set", "ranker.graphml=sample.graphml")
    assert done.returncode == 0, done.stderr
    assert nx.read_graphml(tmp_path / "sample.graphml").size() > 0
