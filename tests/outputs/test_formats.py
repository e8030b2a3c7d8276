"""CSV, frames and the notebook display, and that text stays inert in every format."""

import csv
import io
import json
import re

import pytest
from markdown_it import MarkdownIt

import mbsum
from mbsum.core.text.wording import ordinal, percent
from mbsum.outputs.tables import assignments_csv


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


@pytest.mark.parametrize("format", ["text", "markdown", "json", "csv", "html"])
def test_no_format_holds_a_control(awkward, format):
    assert len(awkward.entries) == 7
    assert not set("\x1b\x07\x9b\u202e") & set(awkward.render(format))


def test_json_is_verbatim(awkward):
    texts = [entry["text"] for entry in json.loads(awkward.render("json"))["entries"]]
    assert texts == awkward.corpus.posts["text"].to_list()


def test_markdown_and_the_notebook_make_no_markup_of_a_post(awkward):
    markdown = MarkdownIt("commonmark")
    markdown.validateLink = lambda url: True
    for html in (markdown.render(awkward.render("markdown")), awkward._repr_html_()):
        assert "&lt;script&gt;" in html
        assert not re.search("<script|<img", html)
        assert [link[:18] for link in re.findall('href="([^"]*)', html)] == ["https://a.example/"]


def test_csv_survives_a_spreadsheet(awkward):
    text = awkward.render("csv")
    rows = rows_of(text)
    assert text.startswith("\ufeffnumber,id,")
    assert not [cell for row in rows for cell in row.values() if re.match("[=+@-]", cell)]
    assert {"'1234567890123456789", "'007", "p0"} <= {row["id"] for row in rows}


def test_csv_reads_back_with_its_long_ids(awkward, tmp_path):
    awkward.save(tmp_path / "entries.csv")
    assert "1234567890123456789" in mbsum.read(tmp_path / "entries.csv")["id"]


def test_assignments_keep_ids_plain_unless_they_could_act(awkward):
    ids = [row["id"] for row in rows_of(assignments_csv(awkward))]
    assert ids == ["p0", "a\ufffd[2Jb", "'=2+2", "-100200", "007", "1234567890123456789", "p6"]


def test_frames_have_the_columns_of_the_csv(timeline, awkward):
    frame = timeline.to_polars()
    assert frame.columns == list(rows_of(timeline.render("csv"))[0])
    assert frame["id"].to_list() == [entry.id for entry in timeline.entries]
    assert (frame["first_report"] <= frame["time"]).all()
    table = awkward.to_pandas()
    assert table["id"][5] == "1234567890123456789"
    assert table["episode_posts"].isna().all()
    assert table["episode_posts"].dtype.kind == "i"


def test_numbers_in_words():
    assert [ordinal(n) for n in (1, 12, 23, 111, 1002)] == [
        "1st",
        "12th",
        "23rd",
        "111th",
        "1,002nd",
    ]
    assert [percent(s) for s in (0, 0.001, 0.999, 1)] == ["0%", "under 1%", "over 99%", "100%"]


def test_a_feed_has_one_id_under_any_title_and_titles_without_spaces():
    posts = [{"text": "快讯 " + "大桥因洪水关闭，" * 20, "time": "2024-03-01T09:00:00Z"}]
    quick = {"judge": "none", "detector": "none", "ranker": "random"}
    feeds = [mbsum.run(posts, title=title, **quick).render("atom") for title in (None, "Flood")]
    # The id that such a feed has had since the first release with feeds.
    assert {re.search("<id>(.*)</id>", feed)[1] for feed in feeds} == {
        "urn:uuid:84a3091c-702d-5cfe-9987-2ec2b69f7acb"
    }
    assert f"<title>{posts[0]['text'][:99]}…</title>" in feeds[0]
