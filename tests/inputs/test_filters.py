"""The filters, --timezone and ``mbsum inspect``."""

import json
from datetime import date

import pytest

import mbsum

pytestmark = pytest.mark.usefixtures("shallow_judge")

POSTS = [
    {"id": id, "time": time, "author": author, "lang": lang, "text": text}
    for id, time, author, lang, text in [
        ("a", "2024-02-29T23:30:00Z", "Ana", "en-GB", "Flood on Main  Street"),
        ("b", "2024-03-01T12:00:00Z", "bo", None, "RT @ana: #flood warning, win the prize"),
        ("c", "2024-03-01T23:30:00Z", "cy@town.example", None, "La calle está inundada por el río"),
        ("d", "2024-03-02T00:00:00Z", "di", None, "大桥因洪水关闭flood"),
        ("e", None, "ed", "und", "Floodlights (c++) on the main road"),
    ]
]
QUICK = {"detector": "none", "ranker": "centroid"}


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"since": "2024-03-01"}, "bcd"),
        ({"until": date(2024, 3, 1)}, "abc"),
        ({"until": "2024-02"}, "a"),
        ({"since": "2024-03-01T12:00", "until": "2024-03-02T00:30+01:00"}, "bc"),
        ({"since": "2024-03-01", "until": "2024-03-01", "timezone": "Europe/Madrid"}, "ab"),
        ({"query": "FLOOD"}, "abd"),
        ({"query": "flood*"}, "abde"),
        ({"query": "#flood"}, "b"),
        ({"query": "main flood"}, "a"),
        ({"query": '"main street" OR río'}, "ac"),
        ({"query": ["洪水", "(c++)"]}, "de"),
        ({"query": "flood -prize"}, "ad"),
        ({"query": "prize OR -flood* OR main road OR 洪水"}, "bcde"),
        ({"query": " OR ".join(["prize", *(f"absent{n}*" for n in range(400)), "RÍO"])}, "bc"),
        ({"query": ["prize", *(f'"{n}{" a*" * 10}"' for n in range(40))]}, "b"),
        ({"exclude": ["prize", "main road"]}, "acd"),
        ({"lang": "en"}, "ab"),
        ({"lang": "es,zh-CN"}, "cd"),
        ({"author": "@ANA"}, "ab"),
        ({"author": ["cy", "bo"]}, "c"),
    ],
)
def test_a_filter_keeps_what_it_says_and_counts_the_rest(options, kept):
    for posts in (POSTS, mbsum.read(POSTS)):
        found = mbsum.read(posts, **options)
        assert "".join(found["id"]) == kept
        assert sum(found.skipped.values()) == len(POSTS) - len(kept)


@pytest.mark.parametrize(
    ("query", "text", "other"),
    [
        ("omicron", "Llega ÓMICRON", "ómicrons"),
        ("ómicron", "omicron o o\u0301micron", "micron"),
        ("“main street”", "Main Street", "street main"),
        ("don’t", "Don't go", "Don"),
        ("ＰＣＲ", "pcr検査", "pc"),
        ("pcr 24", "𝐏𝐂𝐑は２４件", "pcr"),
        ("¿dónde está?", "Donde esta Ana", "dónde"),
        ("strasse lodz", "Straße in Łódź", "Straße"),
        ("acme", "❤️Acme™", "acmes"),
        ("زلزال", "زِلْزَال", "زل"),
        ("ガス", "ｶﾞｽ", "カス"),
        ("ป่า", "ไฟป่า", "ปา"),
        ("?", "Why？", "Why"),
    ],
)
def test_a_search_folds_what_does_not_change_a_word(query, text, other):
    posts = mbsum.read([{"text": text}, {"text": other}])
    assert mbsum.read(posts, query=query)["text"].to_list() == [text]
    assert mbsum.read(posts, exclude=query)["text"].to_list() == [other]


def test_a_post_that_is_ruled_out_is_not_kept_for_corrections():
    posts = [{"text": text} for text in ("Flood", "Café open", "Road open")]
    assert mbsum.read(posts, query="flood -cafe").unmatched["text"].to_list() == ["Road open"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"since": "01/02/2024"}, "2024-03-01"),
        ({"since": "2024-03-02", "until": "2024-03-01"}, "later than"),
        ({"query": "flood OR"}, "each side of OR"),
        ({"timezone": "Europe/Madird"}, "Europe/Madrid"),
        ({"timezone": "GMT+2"}, "by place"),
        ({"encoding": "zip"}, "Unknown encoding"),
        ({"sinse": "2024"}, "Did you mean 'since'"),
    ],
)
def test_a_wrong_option_is_reported_before_any_file_is_opened(options, message):
    with pytest.raises(mbsum.OptionError, match=message):
        mbsum.read("no such file", **options)


def test_filters_that_leave_nothing_say_so():
    with pytest.raises(mbsum.InputError, match=r"5 not matching --query.*Widen"):
        mbsum.read(POSTS, query="zebra")
    with pytest.raises(mbsum.InputError, match="No post has a known time"):
        mbsum.read([{"text": "A"}], since="2024-03")


def test_a_run_records_its_filters_and_shows_times_in_the_zone():
    corpus = mbsum.Corpus(mbsum.read(POSTS))
    summary = mbsum.run(corpus, query="street", timezone="Asia/Tokyo", **QUICK)
    assert "2024-03-01 08:30 Asia/Tokyo" in str(summary)
    saved = json.loads(summary.render("json"))
    assert saved["entries"][0]["time"] == "2024-02-29T23:30:00Z"
    assert mbsum.run(POSTS, config=saved["config"]).entries == summary.entries
    assert mbsum.run(corpus, **QUICK).corpus is corpus


def test_inspect_accounts_for_every_record(write, cli, tmp_path):
    path = write("p.jsonl", [*POSTS, POSTS[0], {"id": "=f", "text": " "}, "noise"])
    result = cli("inspect", path, "--exclude", "prize", "--records", "records.csv")
    shown = " ".join(result.stdout.split())
    for fact in [
        "Format JSON id id text text",
        "Records 8 kept 4 merged 1 duplicate",
        "2024-02-29 23:30:00 to 2024-03-02 00:00:00 UTC, and 1 undated",
        "en 1, es 1, und 1, zh 1 (2 guessed",
    ]:
        assert fact in shown
    assert "Flood" not in shown
    assert [
        row.split(",", 1)[1] for row in (tmp_path / "records.csv").read_text().splitlines()
    ] == [
        "record,id,outcome,reason",
        "1,a,kept,",
        "2,b,skipped,matching --exclude",
        "3,c,kept,",
        "4,d,kept,",
        "5,e,kept,",
        "6,a,merged,duplicate",
        "7,'=f,skipped,no text",
        "8,,skipped,malformed",
    ]


def test_inspect_says_when_a_zone_is_assumed():
    found = mbsum.inspect([{"text": "A", "time": "2024-03-01 09:00"}], timezone="Asia/Tokyo")
    assert "1 assumed to be Asia/Tokyo" in str(found)
    assert json.loads(found.to_json())["first"] == "2024-03-01T00:00:00Z"


def test_the_command_takes_the_filters(write, cli):
    flags = ["--since", "2024-03", "--lang", "es", "--detector", "none", "--ranker", "centroid"]
    flags += ["--judge", "none"]
    result = cli("run", "-", *flags, "--format", "json", input=write("p", POSTS).read_text())
    assert [entry["id"] for entry in json.loads(result.stdout)["entries"]] == ["c"]
