"""Tables in which the usual name, or the likeliest column, is the wrong one."""

import sqlite3

import pytest

import mbsum

TEXTS = [f"The {place} is shut until further notice today" for place in ("pier", "mill", "zoo")]
POSTED = [f"2024-03-05 1{hour}:00:00" for hour in range(3)]


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return mbsum.read("\n".join(map(",".join, rows)).encode())


@pytest.mark.parametrize(
    ("name", "allows", "forbids"),
    [
        ("deleted", "", "x"),
        ("deleted", "FALSCH", "WAHR"),
        ("protected", "no", "perhaps"),
        ("visibility", "Public", "friends"),
        ("visibility", "ｐｕｂｌｉｃ.", "ｄｉｒｅｃｔ."),
        ("privacy", "EVERYONE", "CUSTOM"),
        ("is_public", "true", "false"),
        ("localOnly", "false", "true"),
    ],
)
def test_a_row_is_shown_only_if_its_mark_is_known_to_allow_that(name, allows, forbids):
    assert table(text=TEXTS[:2], **{name: [allows, forbids]})["text"].to_list() == TEXTS[:1]


@pytest.mark.parametrize("name", ["email", "author_email", "contact", "From"])
def test_an_email_address_is_never_the_author(name):
    addresses = ["ana_b@mail.example", "bo@mail.example", "cy.dee@post.example"]
    assert not table(text=TEXTS, **{name: addresses})["author"].count()


def test_reddits_ids_are_not_authors_and_a_title_alone_is_a_post():
    posts = table(
        title=[TEXTS[0], "Comment", "Comment"],
        body=["", *TEXTS[1:]],
        name=["t3_a1", "t1_a2", "t1_a3"],
        author=["ana", "[deleted]", "bo"],
        created=POSTED,
    )
    assert posts.frame.select("text", "author").rows() == [
        *zip(TEXTS, ["ana", None, "bo"], strict=True)
    ]


@pytest.mark.parametrize(
    "times",
    [
        {"timestamp": [f"2025-06-01T10:00:0{n}Z" for n in range(3)], "published": POSTED},
        {"created_at": ["2011-01-01 09:07:00"] * 2 + ["2015-02-02 08:01:00"], "date": POSTED},
        {"time": [f"2024-03-05 0{hour}:00:00" for hour in (5, 6, 7)], "time_utc": POSTED},
        {"Date": POSTED, "Time": ["10:00 AM", "11:00 AM", "12:00 PM"]},
    ],
    ids=["scraping", "an account's age", "local", "the clock twice"],
)
def test_the_time_is_that_of_posting(times):
    posts = table(text=TEXTS, user=["ana", "ana", "bo"], **times)
    assert posts["time"].dt.to_string("%F %T").to_list() == POSTED


def test_comments_may_be_the_text_and_not_a_count(write):
    file = write("a.csv", "Name,Comments\n" + "\n".join(f"Ana,{text}" for text in TEXTS))
    assert {*mbsum.read(file)["text"]} == {*TEXTS}


def test_scweets_quoted_text_does_not_replace_the_post():
    names = {"UserScreenName": ["Ana"] * 3, "UserName": ["@ana"] * 3}
    posts = table(**names, Text=TEXTS, Embedded_text=["", "Quoted words", ""])
    assert {*posts.frame.select("text", "author").rows()} == {(text, "ana") for text in TEXTS}


def test_any_entity_is_decoded_once():
    [text] = mbsum.read([{"text": "It&#039;s shut &#x2013; Q&amp;A &amp;lt; AT&T; &nope;"}])["text"]
    assert text == "It's shut – Q&A &lt; AT&T; &nope;"


def test_a_writer_that_quotes_its_cells_gave_the_outer_quotes():
    csv = '"id","text"\n"1","Hail of 2" fell, and 3" of rain"\n'
    assert mbsum.read(csv.encode())["text"].to_list() == ['Hail of 2" fell, and 3" of rain']


def test_a_sound_binary_file_is_not_called_damaged(tmp_path):
    with sqlite3.connect(path := tmp_path / "posts.db") as database:
        database.execute("create table posts (id, text)")
        database.executemany("insert into posts values (?, ?)", enumerate(TEXTS * 900))
    with pytest.raises(mbsum.InputError, match="no format that mbsum reads"):
        mbsum.read(path)
