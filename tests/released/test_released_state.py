"""What mbsum 0.4.0 (commit 767ca50) kept between runs must go on whole. Never rewrite live/.

Its posts are every 40th of the sample. The summary and the watch each began on the first 25, and
went on with the rest, a deletion of s0121 and a drop of s0561.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import mbsum
from mbsum.explorer.journal import Changes, Journal

LIVE = Path(__file__).parent / "live"
ENTRIES = ["s0881", "s1041", "s1321", "s1441", "s1961", "s2241", "s2721"]
FIRE = "Fire crews are fighting a large blaze at the Orlock chemical depot, ten people injured"


@pytest.fixture
def desk(tmp_path):
    return Path(shutil.copytree(LIVE, tmp_path / "desk"))


def add(file, *records):
    with file.open("a", encoding="utf-8") as opened:
        opened.writelines(json.dumps(record) + "\n" for record in records)


def test_an_updated_summary_is_published_and_updated_again(desk):
    again = mbsum.run(config=desk / "updated.json")
    assert [entry.id for entry in again.entries] == ENTRIES
    assert [entry.id for entry in again.entries if not entry.new] == ["s0881"]
    add(desk / "posts.jsonl", {"id": "fire", "text": FIRE, "time": "2024-11-20T10:00:00Z"})
    later = mbsum.run(update=desk / "updated.json")
    assert [entry.id for entry in later.entries] == [*ENTRIES, "fire"]
    assert (later.config.exclude, later.config.drop) == (("coffee",), ("s0561",))


def test_a_watch_is_moved_from_beside_its_page_and_goes_on(desk):
    (beside := desk / ".page.html.watch").mkdir()
    with closing(sqlite3.connect((desk / "journal.sqlite").rename(beside / "journal"))) as sql:
        [(progress,)] = sql.execute("SELECT content FROM parts WHERE name = 'progress'")
        here = json.dumps(str((desk / "posts.jsonl").resolve())).encode()
        moved = progress.replace(b'"/srv/desk/posts.jsonl"', here)
        sql.execute("UPDATE parts SET content = ? WHERE name = 'progress'", [moved])
        sql.commit()
    posts = len(mbsum.read(desk / "posts.jsonl", exclude="coffee"))
    deleted = {"id": "s0121", "text": "Sent again", "time": "2024-11-20T09:00:00Z"}
    (desk / "posts.jsonl").unlink()
    add(desk / "posts.jsonl", deleted, {"id": "fire", "text": FIRE, "time": "2024-11-20T10:00:00Z"})

    added = mbsum.watch(desk / "posts.jsonl", desk / "page.html", format="json", once=True)
    assert [entry.id for entry in added] == ["fire"]
    summary = mbsum.Summary.load(desk / "page.html")
    assert [entry.id for entry in summary.entries] == [*ENTRIES, "fire"]
    assert (summary.config.title, summary.config.timezone) == ("Varnmouth", "Europe/London")
    assert (summary.config.exclude, summary.config.drop) == (("coffee",), ("s0561",))
    assert summary.input.posts == posts + 1
    assert "Removed 1 earlier post" in summary.notes[-1]
    assert not beside.exists()


def test_a_file_of_edits_opens_with_its_undo(desk):
    journal = Journal(desk / "edits.json", Changes())
    assert journal.changes == Changes(None, ("s0121",), ("s0881",))
    assert mbsum.Config.load(desk / "edits.json").drop == ("s0881",)
    journal.undo()
    assert journal.changes == Changes(None, ("s0121",))
