"""Reading many records at once gives what reading them one at a time does."""

import gc
import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbsum
from exports import activity, archived, commit, lines, script, status, v1, v2, view, web_client
from mbsum.inputs.containers import json_values
from mbsum.inputs.containers.rows import RowParser
from mbsum.inputs.formats import unpacking

UNREAD = {"padding": ["Nobody reads this. " * 50]}
POSTS = {
    "v1.1": lambda n: v1(
        n, retweeted_status=v1(f"{n}0", f"Late {n}", "bo"), in_reply_to_status_id=7
    ),
    "v2": lambda n: v2(n, referenced_tweets=[{"type": "retweeted", **v2(f"{n}0", "Late")}]),
    "archive": archived,
    "web client": web_client,
    "Mastodon": lambda n: status(n, reblog=status(f"{n}0", visibility="public")),
    "Mastodon export": activity,
    "Bluesky": lambda n: view(f"at://did:plc:ana/app.bsky.feed.post/{n}", langs=["en"]),
    "Jetstream": lambda n: commit(key=n),
    "no known format": lambda n: {"id": int(n), "content": "Ferry late", "user": {"name": "ana"}},
}
STRAYS = [
    {"limit": {"track": 3}},
    {"id": 2**64 + 1, "body": "A post of no known format"},
    {"tweets": [v1("5")]},
    v1("6", retweeted_status={"unknown": 1}),
    v1("7") | {"user": "ana"},
]


def account_of(posts):
    found = mbsum.inspect(posts)
    return found.posts.frame.rows(), found.records.drop("file").rows()


@pytest.mark.parametrize("post", POSTS.values(), ids=list(POSTS))
def test_large_records_among_others(post, monkeypatch):
    records = [post(str(2**60 + number)) | UNREAD for number in range(200)]
    for stray in STRAYS:
        records.insert(random.Random(len(records)).randrange(120, 200), stray)
    with monkeypatch.context() as patch:
        patch.setattr(unpacking, "_FEWEST_AT_ONCE", 1000)
        expected = account_of(json.loads(json.dumps(records)))
    assert len(expected[0]) > 200
    monkeypatch.setattr(json_values, "_BLOCK", 40_000)
    for content in (lines(*records), json.dumps(records)):
        assert account_of(content.encode()) == expected
    assert gc.isenabled()


def test_keys_are_passed_over_only_if_nothing_asks_for_them(monkeypatch):
    monkeypatch.setattr(json_values, "_BLOCK", 5000)
    content = lines(*(v1(str(n), source="web") | UNREAD for n in range(30))).encode()

    def with_source(**options):
        blocks = json_values.json_blocks(mbsum.Source("posts", content, **options))
        return sum("source" in record for block in blocks for record in block)

    assert with_source() < 10
    assert with_source(group_by="source") == with_source(columns={"author": "source"}) == 30


@pytest.mark.parametrize("is_wrapped", [True, False])
def test_a_large_archive_keeps_its_marks(is_wrapped, monkeypatch):
    monkeypatch.setattr(json_values, "_BLOCK", 5000)
    tweets = [archived(str(n), user={"screen_name": "ana"}, **UNREAD) for n in range(30)]
    tweets[20]["tweet"]["deleted_at"] = "today"
    entries = tweets if is_wrapped else [entry["tweet"] for entry in tweets]
    assert mbsum.read(script("tweets", entries).encode()).skipped == {"deleted": 1}


def test_half_an_emoji_or_a_nan_costs_no_record():
    records = [{"id": n, "text": f"Ferry {n}", "likes": n} for n in range(30)]
    records[10]["text"], records[20]["likes"] = "Cut \ud83d", float("nan")
    posts = mbsum.read(lines(*records).encode()).frame
    assert (len(posts), posts["likes"].null_count()) == (30, 1)
    assert "Cut \ufffd" in posts["text"]


@given(st.lists(st.sampled_from(["a", ",", '"', "\n", 'a,"b"\n', '"a""\n",\n']), max_size=12))
def test_regular_rows_are_those_of_the_standard(pieces):
    text, cell = "".join(pieces), r'(?:"(?:[^"]|"")*"|[^"\n,]*)'
    expected = re.match(rf"(?:{cell},{cell}\n)*", text).end()
    assert RowParser(",", 2, [], [])._regular_length(text.encode()) == expected


@given(
    st.lists(
        st.sampled_from([b"a", b"\r", b"\n", b"\xff", b"\xf0\x9f", *map(str.encode, "é🌊\ufeff")])
    ),
    st.integers(1, 9),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252"]),
)
def test_blocks_of_bytes_are_the_text(pieces, size, encoding):
    source = mbsum.Source("posts", b"".join(pieces), encoding)
    with source.open_text() as stream:
        assert "".join(block.decode() for block in source.utf8_blocks(size)) == stream.read()
