from datetime import timedelta

import pytest

import mbsum
from mbsum_sleeping_experts.chains import Action, Chains
from mbsum_sleeping_experts.patterns import Patterns
from streams import START, corpus_of

pytestmark = pytest.mark.usefixtures("shallow_judge")

NEWS = "Harbour bridge closed after a crane fell across both lanes"
SOURCE = {"text": NEWS, "author": "desk"}


def links(*posts):
    chains = Chains.of(corpus_of(*posts))
    actions = [Action(action).name.lower() for action in chains.action]
    return list(zip(actions, chains.forest.parent.tolist(), strict=True))


def patterns_of_first(*posts):
    corpus = corpus_of(*posts)
    return set(Patterns.of(corpus, Chains.of(corpus)).shown_by(corpus.text_of[:1]))


@pytest.mark.parametrize(
    ("post", "action"),
    [
        ({"text": NEWS, "repost_of": "p0"}, "repost"),
        ({"text": "Is anyone hurt?", "reply_to": "p0"}, "reply"),
        ({"text": "Avoid the area", "quote_of": "p0"}, "quote"),
        ({"text": "Avoid the area", "quote_of": "p0", "reply_to": "gone"}, "quote"),
        ({"text": f"RT @desk: {NEWS}"}, "repost"),
        ({"text": f"RT @desk: {NEWS[:40]}…"}, "repost"),
        ({"text": "@Desk is anyone hurt?"}, "reply"),
        ({"text": ".@desk is anyone hurt?"}, "reply"),
        ({"text": f"Awful RT @desk: {NEWS}"}, "quote"),
        ({"text": f"“@desk: {NEWS}” so take the ferry"}, "quote"),
        ({"text": f"{NEWS[:41]}, police confirm"}, "quote"),
        ({"text": NEWS.upper()}, "copy"),
    ],
)
def test_links_come_from_the_file_or_else_the_text(post, action):
    assert links(SOURCE, post | {"author": "ann"}) == [("post", -1), (action, 0)]


@pytest.mark.parametrize(
    ("post", "action"),
    [
        ({"text": "Ferries are late", "repost_of": "gone"}, "repost"),
        ({"text": "@desk are they late?", "reply_to": "gone"}, "reply"),
        ({"text": "Look at this", "quote_of": "gone"}, "quote"),
        ({"text": "RT @port: Ferries are late"}, "repost"),
        ({"text": "@port are they late?"}, "reply"),
        ({"text": "Again! RT @port: Ferries are late"}, "quote"),
        ({"text": "@desk any news?", "time": START + timedelta(days=2)}, "reply"),
        ({"text": "Thanks to @desk for the harbour bridge news"}, "post"),
        ({"text": f"{NEWS[:41]} on Pier Road", "author": "desk"}, "post"),
    ],
)
def test_no_parent_is_made_up(post, action):
    assert links(SOURCE, {"author": "ann"} | post)[1] == (action, -1)


def test_a_phrase_does_not_run_across_two_posts():
    assert links(SOURCE, "Harbour bridge closed", "Crane fell")[1:] == [("post", -1)] * 2


def test_an_inferred_reply_follows_the_conversation():
    found = links(
        SOURCE,
        {"text": "@desk since when?", "author": "ann"},
        {"text": "@ann since nine", "author": "desk"},
        {"text": "@cy no idea", "author": "desk"},
        {"text": "@desk thank you", "author": "ann"},
        {"text": "@desk which side?", "author": "bo"},
        {"text": "Bridge open again", "author": "desk"},
    )
    assert [parent for _, parent in found] == [-1, 0, 1, -1, 2, 0, -1]


def test_a_reply_to_a_repost_is_credited_to_the_original():
    assert links(SOURCE, f"RT @desk: {NEWS}", {"text": "Oh no", "reply_to": "p1"})[2][1] == 0


def test_a_repost_stands_in_for_a_missing_original():
    repost = {"text": f"RT @desk: {NEWS}", "repost_of": "gone"}
    found = links(repost, repost, {"text": "Oh no", "reply_to": "gone"})
    assert found == [("repost", -1), ("repost", 0), ("reply", 0)]


def test_cycles_are_cut_at_their_earliest_post():
    found = links(
        {"text": "Hens came first", "reply_to": "p1"},
        {"text": "Eggs came first", "reply_to": "p0"},
        {"text": "Talking to myself", "quote_of": "p2"},
    )
    assert found == [("reply", -1), ("reply", 0), ("quote", -1)]


def test_the_patterns_of_a_small_cascade():
    assert patterns_of_first(
        SOURCE | {"followers": 2500, "likes": 0},
        {"text": "Avoid the area", "quote_of": "p0", "author": "ann"},
        {"text": "RT @ann: Avoid the area", "author": "bo"},
        {"text": "RT @ann: Avoid the area", "author": "cy"},
        {"text": "Will do", "reply_to": "p0", "author": "di"},
    ) == {
        *("is a post", "repost: 0", "reply: 1+", "quote: 1+", "copy: 0"),
        *("quote > repost: 2+", "longest chain: 2+", "minutes to the first response: 1+"),
        *(f"posts in its chains: {level}+" for level in (1, 2, 4)),
        *("counted likes: 0", "followers: 100+", "followers: 1000+", "texts by its author: 1"),
    }


def test_breadth_counts_other_accounts_once_each():
    reposts = [{"text": f"RT @desk: {NEWS}", "author": name} for name in ["bot"] * 9 + ["desk"]]
    shown = patterns_of_first(SOURCE, *reposts)
    assert {name for name in shown if name.startswith("repost")} == {"repost: 1+"}


def test_a_thread_100_000_deep_is_ranked_by_its_root():
    thread = [
        {"id": str(step), "text": f"Step s{step}", "reply_to": str(step - 1) if step else None}
        for step in range(100_000)
    ]
    summary = mbsum.run(
        thread, detector="none", ranker="sleeping-experts", composer="top", budget="1posts"
    )
    assert [entry.id for entry in summary.entries] == ["0"]
    assert summary.scores.details["chains"]["reply"] == {
        "stated": 99_999,
        "inferred": 0,
        "parent_missing": 0,
    }
