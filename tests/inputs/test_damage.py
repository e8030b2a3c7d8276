"""Damaged input costs its own records, or gives a one-line error. It never ends in a traceback."""

import gzip
import io
import json
import random
import zipfile

import polars as pl
import pytest

import mbsum
from exports import (
    EXPORTS,
    activity,
    archived,
    commit,
    lines,
    status,
    table,
    v1,
    v2,
    view,
    web_client,
)
from mbsum.core import limits
from mbsum.inputs.containers import json_values, plain_text, rows

pytestmark = pytest.mark.usefixtures("shallow_judge")

RECORDS = [{"id": str(n), "text": f"Año {n}, más", "author": "ana"} for n in range(6)]
CSV, LINES = table(*RECORDS), lines(*RECORDS)


@pytest.mark.parametrize(
    ("content", "lost"),
    [
        (LINES[:-15], "5"),
        (LINES[9:], "0"),
        (LINES.replace('{"id": "2", ', '{"id": '), "2"),
        (LINES.replace(json.dumps(RECORDS[2]), "Rate limit reached, sleeping"), "2"),
        (LINES.replace('"2"', "[" * 100_000), "2"),
        (json.dumps(RECORDS)[:-20], "5"),
        (json.dumps(RECORDS, indent=2)[:-20], "5"),
        (json.dumps(RECORDS, indent=2).replace('"2"', "2x"), "2"),
        ("// Collected in March\n" + json.dumps(RECORDS, indent=2), "none"),
        (CSV[:-10], "5"),
        (CSV.replace('2, más"', "2, más"), "2"),
        (CSV.replace('2, más"', '2, más",x,y'), "2"),
        (CSV.encode()[:-10], "5"),
    ],
    ids=lambda value: str(len(value)),
)
def test_one_bad_record_is_skipped_and_counted(content, lost):
    posts = mbsum.read(content if isinstance(content, bytes) else content.encode())
    assert posts["text"].to_list() == [r["text"] for r in RECORDS if r["id"] != lost]
    assert sum(posts.skipped.values()) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"id,text\n", "empty"),
        (LINES.replace('"}', "").encode(), "6 of 6 records are malformed"),
        (json.dumps(RECORDS).replace('"2"', "2x").encode(), "damaged near"),
        (gzip.compress(LINES.encode())[:-20], "download it again"),
        (b"PK\3\4 cut short", "Cannot unpack"),
        (bytes(range(256)), "no format"),
        (b"<!DOCTYPE html><p>Sign in", "no format"),
    ],
    ids=lambda value: str(len(value)),
)
def test_a_mostly_unreadable_file_is_an_error(content, cause):
    with pytest.raises(mbsum.InputError, match=cause):
        mbsum.read(content)


@pytest.mark.parametrize(
    ("module", "limit", "opening"),
    [
        (json_values, "LONGEST_JSON_VALUE", '{"text": "'),
        (rows, "LONGEST_ROW", 'id,text\n1,"'),
        (plain_text, "LONGEST_ROW", ""),
    ],
)
def test_an_endless_line_is_refused(module, limit, opening, monkeypatch):
    monkeypatch.setattr(module, limit, 1000)
    with pytest.raises(mbsum.InputError, match="over 1,000 characters"):
        mbsum.read((opening + "a" * 2000).encode())


def test_what_unpacks_out_of_all_proportion_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "_ALWAYS_UNPACKED", 1000)
    content, archive = LINES.encode() + b" " * 2_000_000, io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("posts.jsonl", content)
    for packed in (gzip.compress(content), archive.getvalue()):
        with pytest.raises(mbsum.InputError, match="times its size"):
            mbsum.read(packed)


def test_it_is_refused_before_its_records_are_read(monkeypatch):
    monkeypatch.setattr(limits, "_ALWAYS_UNPACKED", 30_000_000)
    content = gzip.compress(b'{"text": "%s"}\n' % (b"a" * 987) * 70_000, compresslevel=6)
    read = []
    with pytest.raises(mbsum.InputError, match="times its size"):
        read.extend(map(len, json_values.json_blocks(mbsum.Source("posts", content))))
    assert 0 < sum(read) < 10_000


def survives(posts):
    """Either every record is accounted for, or the input is refused in one line."""
    try:
        found = mbsum.inspect(posts)
    except mbsum.InputError as error:
        refusal = str(error)
        return "\n" not in refusal
    kept = found.records.filter(outcome="kept")["id"]
    accounted = len(found.posts) + sum(found.posts.skipped.values())
    return sorted(kept) == sorted(found.posts["id"]) and accounted == found.records.height


def binary_files():
    frame = pl.DataFrame(RECORDS)
    for write in (frame.write_parquet, frame.write_excel):
        write(file := io.BytesIO())
        yield file.getvalue()
    yield gzip.compress(CSV.encode(), mtime=0)


def damaged(content, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(content) + 1)
        patch = rng.choice(
            [b"", b'"', b",", b"\n", b"{", b"]", b"\0", b"\xff", b"-", rng.randbytes(3)]
        )
        content = content[:at] + patch + content[at + rng.choice([0, 1, 1, 3, 20, 9999]) :]
    return content


@pytest.mark.parametrize("seed", range(8))
def test_damaged_bytes(seed):
    rng = random.Random(seed)
    for content in [*(text.encode() * 2 for text in EXPORTS.values()), *binary_files()]:
        assert survives(broken := damaged(content, rng)), broken


ODD_VALUES = [
    None,
    True,
    -1,
    1e999,
    10**30,
    "",
    "\ud83d",
    "9999-99-99",
    [],
    [None],
    {},
    {"id": {}},
    [{}],
]


def mistyped(value, rng):
    if rng.random() < 0.12:
        return rng.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: mistyped(part, rng) for key, part in value.items()}
    return [mistyped(part, rng) for part in value] if isinstance(value, list) else value


@pytest.mark.parametrize("seed", range(10))
def test_values_of_the_wrong_type(seed):
    rng = random.Random(seed)
    link = {"index": {"byteStart": 0, "byteEnd": 4}, "features": [{"uri": "https://a.example"}]}
    for record in [
        v1(retweeted_status=v1()),
        {
            "data": [v2(referenced_tweets=[{"type": "retweeted", "id": "1"}])],
            "includes": {"tweets": [v2("1")]},
        },
        {"source_platform": "twitter.com", "data": {"tweet": web_client()}},
        {"event": "update", "payload": status(reblog=status())},
        {"orderedItems": [activity()]},
        {"thread": {"post": view(facets=[link]), "replies": [{"post": view()}]}},
        {"columns": ["text"], "data": [["A"]]},
        archived(),
        commit(),
        RECORDS[0] | {"time": "05/13/2024 9:00", "likes": "1K"},
    ]:
        content = lines(*(mistyped(record, rng) for _ in range(20)), *[record] * 30)
        assert survives(content.encode()), content
