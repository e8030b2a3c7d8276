"""Files, folders, archives and frames."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

import mbsum
from exports import EXPORTS, ID, TEXT, TIME, archived, lines, script, table, v1
from mbsum.inputs.containers import delimited, frames, json_values
from mbsum.inputs.formats import batches, records
from mbsum.plugin import registry

ROWS = [
    {"id": "1", "time": "2024-03-05T14:00:00Z", "text": 'Él dijo "sí",\ny se fue', "likes": 1204},
    {"id": "2", "time": "2024-03-05T15:00:00Z", "text": "Ferry; late", "likes": None},
    {"id": "3", "time": "2024-03-06T09:00:00Z", "text": "post", "likes": 0},
]
CSV = table(*ROWS)


def same(posts):
    return mbsum.read(posts).frame.equals(mbsum.read(ROWS).frame)


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_dicts_keep_their_values():
    posts = mbsum.read(ROWS)
    assert posts.frame.select("id", "text", "likes").rows() == [
        (row["id"], row["text"], row["likes"]) for row in ROWS
    ]


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        "\ufeff" + CSV,
        CSV.rstrip(),
        CSV.replace("\r\n", "\r"),
        CSV + ",,,\n\n" + "\ufeff" + table(ROWS[0]),
        *(table(*ROWS, separator=separator) for separator in "\t;|"),
        "sep=;\nMy posts\n\n" + table(*ROWS, separator=";"),
        CSV.replace("id,time,text,likes", "Tweet ID,Created At,Full Text,Like-Count"),
        CSV.replace("1204", '"1,204"').replace("late,", "late"),
        lines(*ROWS),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "".join(json.dumps(row, indent=2) for row in ROWS),
        json.dumps({"meta": {}, "tweets": ROWS}),
        json.dumps({"response": {"hits": ROWS}}),
        *(pd.DataFrame(ROWS).to_json(orient=way) for way in ("columns", "split", "index", "table")),
    ],
)
def test_a_table_reads_alike_however_it_is_written(content):
    assert same(content.encode())


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, lambda b: zipped({"a/b.csv": b})]
)
def test_packing_is_recognised_from_content(pack, write):
    assert same(write("export", pack(CSV.encode())))


def test_zstandard(tmp_path):
    with xopen(tmp_path / "p.jsonl.zst", "wt", threads=0) as file:
        file.write(lines(*ROWS))
    assert same(tmp_path / "p.jsonl.zst")


def test_frames_and_open_files(tmp_path):
    frame = pl.DataFrame(ROWS).with_columns(pl.col("time").str.to_datetime(time_zone="Asia/Tokyo"))
    frame.write_parquet(tmp_path / "p")
    indexed = pd.DataFrame(ROWS).astype({"time": "datetime64[ns, UTC]"}).set_index("id")
    by_column = frame.to_dict(as_series=False)
    for posts in (frame, frame.lazy(), tmp_path / "p", indexed, by_column, iter(ROWS)):
        assert same(posts)
    assert same(io.StringIO(CSV))
    assert same(io.BytesIO(CSV.encode()))


def test_a_frame_of_api_records_is_read_by_their_format():
    retweet = v1(text="RT @bo: Fe…", retweeted_status=v1("5", TEXT, "bo"))
    for frame in (pl.DataFrame([retweet]), pd.DataFrame([retweet]), pd.json_normalize(retweet)):
        post = mbsum.read(frame).frame.row(0, named=True)
        assert (post["text"].removeprefix("RT @bo: "), post["original_author"]) == (TEXT, "bo")


def test_a_workbook_gives_every_visible_sheet_of_posts(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "p.xlsx") as book:
        book.add_worksheet("About").write_row(0, 0, ["Made by", "us"])
        for name in ("Posts", "Drafts"):
            sheet = book.add_worksheet(name)
            sheet.write(0, 0, "Harbour posts")
            sheet.write_row(2, 1, ["Date", "Time", "Tweet", "Id"])
            sheet.write_datetime(3, 1, TIME.date(), book.add_format({"num_format": "dd/mm/yy"}))
            sheet.write_datetime(3, 2, TIME.time(), book.add_format({"num_format": "hh:mm"}))
            sheet.write_row(3, 3, [name, 7])
        sheet.hide()
    posts = mbsum.read(tmp_path / "p.xlsx")
    assert posts.frame.select("id", "text", "time").rows() == [("7", "Posts", TIME)]
    assert ["'About'" in note or "'Drafts'" in note for note in posts.notes] == [True, True]


def test_lines_of_text_are_posts_without_times(write):
    path = write("posts.txt", "Ferry late, again\n\npost\n[photo] Bus, too\n")
    assert sorted(mbsum.read(path)["text"]) == ["Ferry late, again", "[photo] Bus, too", "post"]
    assert mbsum.run(path, detector="none", ranker="centroid").entries


def test_unknown_columns_are_listed_with_the_option_that_maps_them(write):
    for name, content in [
        ("a.csv", "Nr,Beitrag\n1,Hallo\n"),
        ("a.json", '{"Nr":1,"Beitrag":"Hallo"}'),
    ]:
        with pytest.raises(mbsum.InputError, match=r"'Nr', 'Beitrag'.*--column text=NAME"):
            mbsum.read(write(name, content))
        posts = mbsum.read(write(name, content), columns={"text": "beitrag", "id": "Nr"})
        assert posts.frame.select("id", "text").rows() == [("1", "Hallo")]


def test_a_chosen_column_applies_to_the_files_that_have_it(write):
    files = [write("a.csv", "id,Beitrag\n1,Hallo\n"), write("b", [v1(source="web")])]
    posts = mbsum.read(files, columns={"text": "Beitrag", "author": "source"})
    assert posts.frame.select("text", "author").rows() == [(TEXT, "web"), ("Hallo", None)]
    with pytest.raises(mbsum.InputError, match=r"no column 'Zeit' among 'id', 'Beitrag'"):
        mbsum.read(files, columns={"text": "Beitrag", "time": "Zeit"})


def test_a_folder_of_text_or_of_renamed_scripts(write, tmp_path):
    for name in ("a/monday.txt", "a/tuesday.txt", "a/README.txt", "b/posts.txt", "b/log.txt"):
        write(name, name)
    write("b/mine-2023.js", EXPORTS["X archive"])
    assert sorted(mbsum.read(tmp_path / "a")["text"]) == ["a/monday.txt", "a/tuesday.txt"]
    assert mbsum.read(tmp_path / "b")["text"].to_list() == [TEXT, "b/posts.txt"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Año – café’s", "cp1252"),
        ("Año 🌊", "utf-16"),
        ("Año 🌊", "utf-16-le"),
        ("Река вышла из берегов", "cp1251"),
        ("今天早上渡轮停航了", "gbk"),
    ],
)
def test_the_encoding_is_detected(text, encoding):
    posts = mbsum.read(table(*({"text": text, "id": n} for n in range(9))).encode(encoding))
    assert posts["text"][0] == text
    assert ("--encoding" in str(posts.notes)) == (not encoding.startswith("utf"))


def test_a_chosen_encoding_overrules_the_detected_one():
    assert mbsum.read("text\nPowódź\n".encode("cp1250"), encoding="cp1250")["text"][0] == "Powódź"


def test_utf8_survives_a_long_start_in_ascii_and_a_stray_byte():
    assert mbsum.read(("Ferry late\n" * 9000 + "Año\n").encode())["text"].is_in(["Año"]).any()
    content = "id,text\n1,Año más…\n".encode() + b"2,A\xf1o\n"
    assert mbsum.read(content)["text"].to_list() == ["Año más…", "Año"]
    assert mbsum.read(content, encoding="utf-8").skipped == {"not text in this encoding": 1}


def test_a_folder_names_what_it_leaves_out(write, tmp_path):
    write("posts.jsonl", ROWS[:1])
    write("more/part-0001", table(*ROWS[1:]))
    write("labels.csv", "id,relevance\n1,vital\n")
    write("references/1.txt", "A summary")
    write("photo.jpg", b"\xff\xd8\0\0")
    write("events.csv", "date,event\n2024-03-05,Storm\n")
    write("notes.txt", "Collected in March")
    posts = mbsum.read(tmp_path)
    assert same(posts)
    events, notes = posts.notes
    assert "events.csv" in events
    assert "notes.txt" in notes
    assert len(mbsum.read([tmp_path, tmp_path / "notes.txt"])) == 4


def test_only_the_needed_members_of_an_archive_are_opened(write, tmp_path, monkeypatch):
    members = {
        "data/tweets.js": script("tweets", [archived()]),
        "data/tweets-part1.js": script("tweets", [archived("5", "Older")]),
        "data/account.js": script("account", [{"account": {"username": "ana"}}]),
        "data/deleted-tweets.js": script("deleted_tweets", [archived("6", "Gone")]),
        "data/direct-messages.js": script("direct_messages", [{"text": "Secret"}]),
        "data/README.txt": "About",
        "assets/strings.json": '{"text": "Home"}',
    }
    path, opened, open_member = write("x.zip", zipped(members)), [], zipfile.ZipFile.open

    def spy(archive, member, *args, **options):
        opened.append(member.filename)
        return open_member(archive, member, *args, **options)

    monkeypatch.setattr(zipfile.ZipFile, "open", spy)
    posts = mbsum.read(path)
    assert posts.frame.select("id", "author").rows() == [(ID, "ana"), ("5", "ana")]
    assert sorted(opened) == sorted(list(members)[:3])

    for name, content in members.items():
        write(f"unpacked/{name}", content)
    assert mbsum.read(tmp_path / "unpacked").frame.equals(posts.frame)
    with pytest.raises(mbsum.InputError, match="not its public posts"):
        mbsum.read(tmp_path / "unpacked/data/deleted-tweets.js")


def test_a_mastodon_export_as_tar(write, tmp_path):
    with tarfile.open(tmp_path / "export.tar.gz", "w:gz") as archive:
        archive.add(write("outbox.json", EXPORTS["Mastodon export"]), "outbox.json")
        for name in ("actor.json", "bookmarks.json"):
            archive.add(write(name, '{"content": "Not theirs to quote"}'), name)
    assert mbsum.read(tmp_path / "export.tar.gz")["text"].to_list() == [TEXT]


class LogReader:
    def recognises(self, source):
        return source.head.startswith("LOG")

    def read(self, source):
        yield pl.DataFrame({"text": ["Ferry", None], "likes": [2, 0], "skipped": [None, "a ping"]})


def test_a_plugins_reader_comes_first(monkeypatch):
    stage = mbsum.Stage("log", "Logs", "unused:LogReader")
    monkeypatch.setattr(
        mbsum.Stage, "load", lambda s, load=mbsum.Stage.load: LogReader if s is stage else load(s)
    )
    installed = registry.installed()
    monkeypatch.setattr(
        installed, "stages", [*installed.stages, registry.Registered("reader", stage, "p")]
    )
    found = mbsum.inspect(gzip.compress(b"LOG 1"))
    assert (found.posts["likes"].to_list(), found.posts.skipped) == ([2], {"a ping": 1})
    assert list(found.to_dict()["files"][0]["formats"]) == ["log"]


WORDS = st.text('ab ,;"\n{}[]\\é🌊', max_size=12).map(lambda text: f"<{text}>")


@given(st.lists(WORDS, min_size=1, max_size=8), st.integers(1, 40), st.sampled_from([None, 0, 2]))
def test_where_a_block_ends_changes_nothing(texts, block, indent):
    records = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_BLOCK", block)
        patch.setattr(json_values, "_BLOCK", block)
        for content in (table(*records), lines(*records), json.dumps(records, indent=indent)):
            assert mbsum.read(content.encode())["text"].to_list() == texts


def parquet(records):
    pl.DataFrame(records).write_parquet(file := io.BytesIO(), row_group_size=30)
    return file.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("reader", "written"),
    [
        ("csv", lambda records: table(*records)),
        ("json", lambda records: lines(*records)),
        ("json", json.dumps),
        ("json", lambda records: json.dumps([record["text"] for record in records])),
        ("json", lambda records: json.dumps([["id", "text"], *([*r.values()] for r in records)])),
        ("parquet", parquet),
        ("text", lambda records: "\n".join(record["text"] for record in records)),
        ("x-archive", lambda records: script("tweets", [archived(*r.values()) for r in records])),
    ],
)
def test_a_file_comes_in_bounded_batches(reader, written, pack, write, monkeypatch):
    for module, size in [(batches, "BATCH_ROWS"), (frames, "BATCH_ROWS"), (records, "_TABLE")]:
        monkeypatch.setattr(module, size, 20)
    monkeypatch.setattr(json_values, "_BLOCK", 100)
    texts = [f"The ferry is {number} minutes late" for number in range(200)]
    content = written([{"id": str(number), "text": text} for number, text in enumerate(texts)])
    path = write("posts[1]", pack(content if isinstance(content, bytes) else content.encode()))
    stage = next(entry for entry in registry.installed().of_kind("reader") if entry.name == reader)
    found = list(stage.build({}).read(mbsum.Source("posts", path)))
    assert max(map(len, found)) <= 40
    assert [text for batch in found for text in batch["text"]] == texts


def test_quotes_in_a_file_that_does_not_quote_are_text():
    texts = ['"Late" again', 'A 5" gap', "Fine"]
    content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert mbsum.read(content.encode())["text"].to_list() == texts
