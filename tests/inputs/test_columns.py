"""Tables are read by what they hold."""

import csv
import io
import json
import random
from datetime import timedelta

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mbsum
from exports import TIME, lines, table, tweet_id

TEXTS = [
    "The Tessel bridge is shut this morning, says @roads",
    "Long queue at the roundabout and no word from anyone",
    "Replacement buses leave the old mill every half hour #tessel",
    "Engineers expect to finish their checks by the evening",
    "The bakery is handing out free rolls to stranded drivers",
    "One lane has just opened again, five hours late",
]
HANDLES = ["ana_b", "bolind", "cyrus77", "ana_b", "dee_orlin", "elimarrow"]
TIMES = [TIME + timedelta(days=10, minutes=37 * n) for n in range(6)]
IDS = [tweet_id(time) for time in TIMES]
COLUMNS = {
    "id": IDS,
    "text": TEXTS,
    "created_at": [time.isoformat() for time in TIMES],
    "screen_name": HANDLES,
    "url": [f"https://x.com/{handle}/status/{id}" for handle, id in zip(HANDLES, IDS, strict=True)],
    "lang": ["en"] * 6,
    "display_name": [handle.title() + " Quell" for handle in HANDLES],
    "user_created": [f"201{len(handle)}-01-15T10:00:00Z" for handle in HANDLES],
    "user_bio": [f"Gardener and parent, known as {handle}" * ("_" in handle) for handle in HANDLES],
    "collected_at": ["2024-04-20T08:00:00Z"] * 6,
    "verified": ["True", "False"] * 3,
    "views": ["40", "7", "1204", "7", "0", "13"],
    "tone": ["neutral", "negative"] * 3,
    "picture": [f"https://img.example/{n * 7}.jpg" for n in range(6)],
}
FIELDS = ("id", "text", "time", "author", "url", "lang")
OTHER_LANGUAGES = [
    "Kennung Beitrag Zeitpunkt Konto Adresse Sprache Anzeigename Beigetreten Steckbrief Abgerufen"
    " Geprüft Aufrufe Ton Bild",
    "编号 内容 时间 账号 链接 语种 显示名 注册 简介 采集 认证 浏览 情绪 图片",
    "номер сообщение время ник ссылка язык имя регистрация био сбор проверен виды тон фото",
]


def rows(**columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def read(content, *fields):
    posts = mbsum.read(content.encode() if isinstance(content, str) else content)
    return [posts[field].to_list() for field in fields]


def headerless(*columns, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(zip(*columns, strict=True))
    return text.getvalue()


NONSENSE = st.lists(
    st.text("qzxjkw", min_size=2, max_size=6), min_size=14, max_size=14, unique=True
)


@settings(max_examples=60, deadline=None)
@given(
    NONSENSE | st.sampled_from([names.split() for names in OTHER_LANGUAGES]),
    st.sets(st.sampled_from(list(COLUMNS))),
    st.randoms(use_true_random=False),
    st.sampled_from([table, lines, lambda *records: pl.DataFrame(records)]),
)
def test_renaming_the_columns_changes_nothing(names, dropped, rng, save):
    new_names = dict(zip(COLUMNS, names, strict=True))
    kept = [name for name in COLUMNS if name not in dropped - {"text", "created_at"}]
    rng.shuffle(kept)
    usual = rows(**{name: COLUMNS[name] for name in kept})
    renamed = rows(**{new_names[name]: COLUMNS[name] for name in kept})
    found = read(save(*renamed), "text", "time", *FIELDS)
    assert found == [TEXTS, TIMES, *read(save(*usual), *FIELDS)]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("name", ["posts.txt", "posts.csv"])
def test_a_table_needs_no_header(separator, name, write):
    content = headerless(*COLUMNS.values(), separator=separator)
    assert read(write(name, content), "id", "text", "time", "author") == [
        IDS,
        TEXTS,
        TIMES,
        HANDLES,
    ]
    unquoted = "".join(f"{a}{separator}{b}\n" for a, b in zip(TIMES, TEXTS, strict=True))
    assert read(write(name, unquoted), "text", "time") == [TEXTS, TIMES]


def test_a_lone_column_of_posts_keeps_its_first_and_its_commas(write):
    for content in (headerless(TEXTS), "\n".join(TEXTS), "Beitrag\n" + headerless(TEXTS)):
        assert sorted(read(write("a.csv", content), "text")[0]) == sorted(TEXTS)
    with_commas = [f"Well, {text.replace(',', '')}" for text in TEXTS]
    assert sorted(read(write("a.txt", "\n".join(with_commas)), "text")[0]) == sorted(with_commas)


def test_what_was_inferred_is_said_once_for_files_alike(write):
    files = [write(f"{n}.csv", table(*rows(Beitrag=TEXTS, Wann=TIMES))) for n in range(3)]
    (note,) = mbsum.read(files).notes
    assert "0.csv and 2 more" in note
    assert "text from 'Beitrag', time from 'Wann'" in note
    assert mbsum.read(rows(**COLUMNS)).notes == ()


def test_two_columns_of_prose_are_asked_about_unless_one_is_the_other_cut_short():
    with pytest.raises(mbsum.InputError, match=r"Both '.' and '.'.*--column text=NAME"):
        mbsum.read(rows(a=TEXTS, b=TEXTS[::-1]))
    assert read(rows(a=[text[:40] for text in TEXTS], b=TEXTS, c=TIMES), "text") == [TEXTS]


@pytest.mark.parametrize(
    "misnamed",
    [
        {"text": [f"{handle}\n@{handle}\n·\n5h" for handle in HANDLES]},
        {"post": [True] * 6},
        {"content": ["photo", "link"] * 3},
        {"tweet": IDS},
    ],
)
def test_a_usual_name_does_not_make_a_post(misnamed):
    assert read(rows(**misnamed, words=TEXTS, time=TIMES, user=HANDLES), "text") == [TEXTS]


def test_a_handle_beats_a_display_name():
    names = [handle.title().replace("_", "") + "Q" for handle in HANDLES]
    for more in (
        {"name": COLUMNS["display_name"], "poster": HANDLES},
        {"username": names, "who": HANDLES, "link": COLUMNS["url"]},
        {"link": COLUMNS["url"]},
    ):
        assert read(rows(text=TEXTS, time=TIMES, **more), "author") == [HANDLES]


def test_a_category_is_no_author_and_an_accounts_age_no_time():
    more = {"kind": ["a_b", "c_d"] * 3, "city": ["Rome", "Oslo", "Lima", "Bern", "Paris", "Kyiv"]}
    posts = rows(text=TEXTS, user_created=COLUMNS["user_created"], **more)
    assert read(posts, "author", "time") == [[None] * 6] * 2


def test_an_exact_time_beats_a_zoneless_one_if_it_is_the_same_moment():
    local = [f"{time + timedelta(hours=3):%Y-%m-%d %H:%M:%S}" for time in TIMES]
    unix = [int(time.timestamp()) for time in TIMES]
    assert read(rows(text=TEXTS, date=local, epoch=unix), "time") == [TIMES]
    other = [seconds + 4000 for seconds in unix]
    shifted = [time + timedelta(hours=3) for time in TIMES]
    assert read(rows(text=TEXTS, date=local, epoch=other), "time") == [shifted]


def test_a_spreadsheets_serial_number_is_a_time():
    days = [f"{time.timestamp() / 86_400 + 25_569:.7f}" for time in TIMES]
    assert read(rows(a=TEXTS, b=days), "time") == [TIMES]


def test_a_day_and_a_time_of_day_are_joined():
    days, clocks = ([f"{time:{layout}}" for time in TIMES] for layout in ("%d.%m.%Y", "%H:%M:%S"))
    for day, clock in (("Tag", "Uhrzeit"), ("date", "hour"), ("Tag", "time")):
        assert read(rows(text=TEXTS, **{day: days, clock: clocks}), "time") == [TIMES]


def test_a_row_for_each_edge_is_one_post():
    posts = rows(Tweet=TEXTS, Wann=TIMES, Von=HANDLES, Seite=COLUMNS["url"])
    edges = [post | {"ID": n, "Nach": f"to_{n}"} for n, post in enumerate(posts + posts[:2])]
    assert read(table(*edges), "id", "author") == [IDS, HANDLES]


def test_a_title_opens_its_body():
    bodies = ["", "Any news?", "[removed]", "", f"{TEXTS[4]} today", ""]
    posts = mbsum.read(rows(title=TEXTS, selftext=bodies, created_utc=TIMES))
    expected = [TEXTS[0], f"{TEXTS[1]}\n\nAny news?", TEXTS[3], bodies[4], TEXTS[5]]
    assert (posts["text"].to_list(), posts.skipped) == (expected, {"deleted": 1})
    comments = rows(title=["One video that all are about"] * 6, body=TEXTS, time=TIMES)
    assert read(comments, "text") == [TEXTS]


def test_accounts_in_a_file_of_their_own_lend_their_handles(write, tmp_path):
    numbers = {handle: 900 + n for n, handle in enumerate(HANDLES)}
    write("a.csv", table(*rows(text=TEXTS, time=TIMES, user_id=map(numbers.get, HANDLES))))
    accounts = [
        {"id": number, "username": handle, "followers": 5, "protected": handle == "elimarrow"}
        | {"description": f"Here are the many views of {handle}"}
        for handle, number in numbers.items()
    ]
    for content in (table(*accounts), json.dumps({"users": accounts})):
        write("b", content)
        assert read(tmp_path, "author", "followers") == [HANDLES[:5], [5] * 5]
    with pytest.raises(mbsum.InputError, match=r"5 account.*--column text=NAME"):
        mbsum.read(tmp_path / "b")


def test_an_at_address_gives_the_id_and_the_link():
    uris = [f"at://did:plc:ana/app.bsky.feed.post/3k{n}" for n in range(6)]
    ids, urls = read(rows(a=uris, b=TEXTS, c=TIMES), "id", "url")
    assert (ids, urls[0]) == (uris, "https://bsky.app/profile/did:plc:ana/post/3k0")


POSTS = rows(id=IDS, body=TEXTS, created=COLUMNS["created_at"])


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(TEXTS),
        json.dumps(TEXTS, indent=1),
        json.dumps({"query": "bridge", "found": TEXTS}),
        json.dumps([[time.isoformat(), text] for time, text in zip(TIMES, TEXTS, strict=True)]),
        json.dumps({"data": {"children": [{"kind": "t1", "data": post} for post in POSTS]}}),
        json.dumps({"hits": {"total": 6, "hits": [{"_id": 1, "_source": p} for p in POSTS]}}),
        json.dumps({"before": POSTS[:2], "after": POSTS[2:]}),
        json.dumps({"Treffer": rows(Beitrag=TEXTS, Wann=COLUMNS["created_at"])}),
        lines(
            *(
                {"id": n, "text": [{"type": "bold", "text": t[:3]}, t[3:]]}
                for n, t in enumerate(TEXTS)
            )
        ),
        lines(*TEXTS),
    ],
)
def test_wrappers(content, write):
    assert sorted(read(write("a.json", content), "text")[0]) == sorted(TEXTS)


@pytest.mark.parametrize(
    "error",
    [
        {"error": "RateLimitExceeded", "message": "Rate Limit Exceeded"},
        {"code": 88, "message": "Rate limit exceeded"},
        {"status": 503, "message": "The service is unavailable", "timestamp": 1709647509},
        {"title": "Too Many Requests", "detail": "Too Many Requests", "status": 429},
        {"errors": [{"code": 88, "message": "You have asked too often, wait a while"}]},
        {"error": {"message": "You have asked too often, wait a while", "code": 4}},
    ],
)
def test_an_error_is_never_a_post(error):
    posts = mbsum.read([*rows(id=IDS, message=TEXTS), error])
    assert (posts["text"].to_list(), posts.skipped) == (TEXTS, {"not a post": 1})


def test_quotes_that_were_not_doubled():
    texts = ['Shut "for safety" they say', 'A 5" gap; no more', "Fine"]
    content = "id;text;likes\n" + "".join(f'{n};"{text}";0\n' for n, text in enumerate(texts))
    assert read(content, "text") == [texts]


def test_the_order_of_rows_changes_nothing():
    posts = rows(**{f"c{n}": column for n, column in enumerate(COLUMNS.values())})
    for seed in range(5):
        random.Random(seed).shuffle(posts)
        assert read(posts, "id", "text", "time", "author") == [IDS, TEXTS, TIMES, HANDLES]
