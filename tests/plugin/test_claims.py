"""What the host makes of a judge's answers: support, last words and links."""

import re
from datetime import timedelta

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mbsum
from chatter import amid_chatter
from scripted import register
from streams import START

RUMOUR = (10, 30, "Dam: Ardle reservoir wall has burst", "Dam: wall of Ardle reservoir gave way")
DENIAL = "Dam: burst of Ardle reservoir wall denied"
COMPOSERS = ["coverage", "top", "per-episode"]


@pytest.fixture(autouse=True, scope="module")
def judge():
    with pytest.MonkeyPatch.context() as patch:
        register(patch)
        yield


def stream(*news, more=(), chatter=60):
    return [*amid_chatter(*news, chatter=chatter), *more]


def post(hour, author, text, **fields):
    time = START + timedelta(hours=hour)
    return {"id": f"x{hour}", "author": author, "time": time, "text": text, **fields}


def told(posts, **options):
    """The entries that are news, by their text."""
    options = {"ranker": "user", "detector": "none", **options}
    entries = mbsum.run(posts, judge="scripted", **options).entries
    return {entry.text: entry for entry in entries if ":" in entry.text}


def toll(value):
    return f"Slide: {value} dead in Ardle landslide"


@pytest.mark.parametrize("composer", COMPOSERS)
def test_a_rumour_comes_with_its_denial_or_not_at_all(composer):
    posts = stream(RUMOUR, (13, 2, DENIAL))
    rumour, denial = told(posts, composer=composer).values()
    assert (rumour.superseded_by, denial.text) == (denial.id, DENIAL)
    assert set(told(posts, composer=composer, budget="1posts")) <= {DENIAL}


def test_a_probable_denial_gets_in_but_is_not_linked():
    posts = stream(RUMOUR, (13, 2, f"{DENIAL}, perhaps"), (5, 20, "Fair: town fair opens today"))
    rumour, denial = told(posts, composer="top", budget="2posts").values()
    assert (rumour.superseded_by, denial.text) == (None, f"{DENIAL}, perhaps")


def test_an_author_may_retract_even_in_a_reply_and_a_lone_stranger_may_not():
    report = post(1, "desk", RUMOUR[2])
    reply = post(2, "desk", "Dam: sorry, now denied", reply_to="x1")
    assert told(stream(more=[report, reply]))[RUMOUR[2]].superseded_by == "x2"
    found = told(stream(RUMOUR, more=[post(13, "stranger", DENIAL)]))
    assert not any(entry.superseded_by for entry in found.values())


def test_a_figure_that_many_give_outweighs_a_typo():
    posts = stream((1, 20, toll(12)), (9, 9, toll(45)), more=[post(20, "stranger", toll(450))])
    assert list(told(posts))[-1] == toll(45)


@settings(max_examples=10)
@given(st.lists(st.integers(1, 900), min_size=2, max_size=9, unique=True), st.integers(1, 5))
def test_any_series_ends_on_its_last_value_after_one_earlier_one_at_most(values, room):
    news = [(n, 2, toll(value)) for n, value in enumerate(values)]
    *earlier, last = told(stream(*news, chatter=0), budget=f"{room}posts").values()
    assert last.text == toll(values[-1])
    assert [entry.superseded_by for entry in earlier] in ([], [last.id])


def test_the_same_words_on_another_place_are_other_news():
    texts = [
        f"{town}: river bursts banks and floods old market square" for town in ("Ardle", "Bly")
    ]
    found = told(stream((1, 5, texts[0]), (2, 5, texts[1])))
    assert [(e.text, e.support.posts) for e in found.values()] == [(text, 5) for text in texts]


def test_the_count_and_the_earliest_post_are_of_the_posts_judged_the_same():
    posts = stream(RUMOUR, (13, 5, DENIAL), (2, 3, "Mill: wall of Ardle mill has burst"))
    rumour = next(entry for entry in told(posts).values() if entry.text in RUMOUR)
    giving = [each["id"] for each in posts if each["text"] in RUMOUR]
    assert (rumour.support.posts, rumour.first_report) == (len(giving), giving[0])


def test_a_correction_is_found_outside_the_query_but_not_among_what_is_excluded():
    posts = stream(RUMOUR, (13, 2, "Dam: damage to Ardle wall denied"))
    summary = mbsum.run(posts, judge="scripted", query="reservoir")
    rumour, denial = summary.entries
    assert rumour.superseded_by == denial.id
    assert summary.input.posts + sum(summary.input.skipped.values()) == len(posts)
    assert "from outside --query" in summary.notes[-1]
    assert len(told(posts, query="reservoir", exclude="damage")) == 1
    assert len(told(posts, query="reservoir", until="2024-03-01T11:00")) == 1
    assert denial.text not in told(posts, query="reservoir", drop=denial.id)


def test_a_correction_from_outside_the_query_is_pseudonymised_too():
    posts = stream(RUMOUR, (13, 2, "Dam: damage to Ardle wall denied by @engineer"))
    page = mbsum.run(posts, judge="scripted", query="reservoir", config={"pseudonymise": True})
    assert "denied by @user" in page.entries[-1].text
    assert not re.search(r'"a\d+"|engineer', page.render("json"))


DAMAGE = (13, 2, "Dam: damage to Ardle wall denied")


def test_no_filter_lets_a_ruled_out_correction_in():
    posts = stream(RUMOUR, DAMAGE)
    narrowed = mbsum.read(posts, query="reservoir")
    assert len(told(narrowed)) == 2
    assert len(told(narrowed, exclude="damage")) == 1
    assert len(told(narrowed, until="2024-03-01T12:00")) == 1
    assert len(told(posts, query="reservoir -damage")) == 1


def test_copies_of_a_rumour_do_not_hide_its_correction_outside_the_query():
    posts = stream(RUMOUR, (11, 200, "Dam: Ardle lake wall has burst"), DAMAGE)
    assert DAMAGE[2] in told(posts, query="reservoir")


def test_an_entry_that_replaces_a_dropped_one_is_checked_outside_the_query_too():
    mill = (20, 10, "Mill: Bly reservoir mill is ablaze"), (22, 3, "Mill: ablaze Bly mill denied")
    posts, options = stream(RUMOUR, *mill), {"query": "reservoir", "budget": "1posts"}
    [first] = told(posts, composer="top", **options).values()
    assert first.text in RUMOUR
    assert mill[0][2] not in told(posts, composer="top", drop=first.id, **options)


def test_a_query_may_match_only_posts_without_words():
    summary = mbsum.run([{"text": "🔥🔥"}, {"text": "Other words here"}], query="🔥")
    assert summary.input.posts == 1


def test_a_correction_from_outside_can_be_dropped_by_its_pseudonym_and_is_not_the_input():
    posts, options = stream(RUMOUR, DAMAGE), {"judge": "scripted", "query": "reservoir"}
    hidden = mbsum.run(posts, config={"pseudonymise": True}, **options)
    again = mbsum.run(posts, config={"pseudonymise": True}, drop=hidden.entries[1].id, **options)
    assert hidden.entries[1].text not in [entry.text for entry in again.entries]
    fingerprint = mbsum.read(posts, query="reservoir").fingerprint
    assert mbsum.run(posts, **options).input.fingerprint == fingerprint


def test_an_undated_figure_updates_nothing():
    undated = [{"id": f"u{n}", "author": f"u{n}", "text": toll(3)} for n in range(2)]
    found = told(stream((1, 5, toll(12)), (9, 9, toll(45)), more=undated))
    assert found[toll(45)].superseded_by is None


def test_a_late_echo_of_outdated_news_is_left_out():
    found = told(stream((1, 9, toll(12)), (9, 9, toll(45)), (30, 4, f"{toll(12)} so sad")))
    assert list(found)[-1] == toll(45)


def test_an_update_adds_a_denial_once_others_bear_it_out():
    early = stream(RUMOUR, more=[post(13, "stranger", DENIAL)])
    before = mbsum.run(early, judge="scripted")
    later = [post(200 + n, f"witness{n}", DENIAL) for n in range(5)]
    assert DENIAL not in [entry.text for entry in before.entries]
    assert DENIAL in [entry.text for entry in mbsum.run(early + later, update=before).entries]


def test_a_correction_is_found_outside_a_sample(tmp_path):
    posts = stream((10, 400, *RUMOUR[2:]), (50, 2, DENIAL), chatter=5000)
    pl.DataFrame(posts).write_parquet(tmp_path / "posts.parquet")
    options = {"max_posts": 1000, "detector": "none", "ranker": "user", "budget": "2posts"}
    assert DENIAL not in mbsum.run(tmp_path, judge="none", **options).corpus.posts["text"]
    rumour, denial = mbsum.run(tmp_path, judge="scripted", **options).entries
    assert (rumour.superseded_by, rumour.support.posts) == (denial.id, 400)
