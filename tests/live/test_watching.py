"""A watch loses nothing, repeats nothing, and remembers a bounded amount."""

import csv
import gzip
import io
import json
import os
import re
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbsum
from mbsum.core import files
from mbsum.inputs.growing import whole_length
from mbsum.live import folders, watching
from mbsum.live.history import Arrived, History, as_held
from mock_services import LOGIN_VARIABLES, MockMastodon, wait_until

pytestmark = pytest.mark.usefixtures("shallow_judge")

STORM = "Storm winds have torn the roof off Quay Street school, police say"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(watching, "_LULL_SECONDS", 0)


@pytest.fixture
def watch(tmp_path):
    """Starts, catches up and stops. Gives the texts that it announced."""

    def once(path, **config):
        entries = mbsum.watch(path, tmp_path / "out.json", once=True, config=config)
        return [entry.text for entry in entries]

    return once


@pytest.fixture
def output(tmp_path):
    return lambda: mbsum.Summary.load(tmp_path / "out.json")


QUICK = {"judge": "none", "detector": "none", "ranker": "random"}


def test_it_waits_for_an_output_that_is_held_open(write, later, tmp_path, monkeypatch):
    posts, page = write("posts.jsonl", later([STORM])), tmp_path / "out.md"
    refusals, move = [PermissionError(13, "Access is denied")] * 10, Path.replace

    def held(draft, target):
        if target.name == page.name and refusals:
            raise refusals.pop()
        return move(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(files, "_PAUSES", (0,))
    with pytest.raises(mbsum.OptionError, match="has it open"):
        list(mbsum.watch(posts, page, once=True, config=QUICK))
    entries = mbsum.watch(posts, page, every=0.01)
    assert next(entries).text == STORM
    entries.close()
    assert STORM in page.read_text(encoding="utf-8")
    assert not list(tmp_path.glob("*.part"))


def test_a_feed_keeps_the_id_that_it_was_published_with(write, later, tmp_path):
    posts, feed = write("posts.jsonl", later([STORM])), tmp_path / "out.atom"
    earlier = "<id>urn:uuid:00000000-0000-5000-8000-000000000000</id>"
    text = mbsum.run(posts, **QUICK).render("atom")
    feed.write_text(re.sub("<id>.*</id>", earlier, text, count=1), encoding="utf-8")
    list(mbsum.watch(posts, feed, once=True, config=QUICK | {"title": "Storm"}))
    assert f"{earlier}\n  <title>Storm<" in feed.read_text(encoding="utf-8")


def test_it_opens_as_a_run_does_and_then_adds_news(watch, output, write, stream, fire):
    folder = write("posts/first.jsonl", stream).parent
    opening = watch(folder)
    assert opening == [entry.text for entry in mbsum.run(folder).entries]
    assert watch(folder) == []
    write("posts/second.jsonl", stream[-50:] + fire)
    [added] = watch(folder)
    assert "Orlock" in added
    summary = output()
    assert [(e.text, e.new) for e in summary.entries] == [
        *((t, False) for t in opening),
        (added, True),
    ]
    assert summary.input.posts == sum(summary.evidence.volume.total) == len(mbsum.read(folder))
    assert "Orlock" in summary.render("html")


def test_posts_that_come_one_by_one_are_judged_together(watch, write, stream, fire):
    file = write("posts.jsonl", stream)
    watch(file, budget="3posts")
    assert sum(len(watch(write("posts.jsonl", [record]))) for record in fire) == 1


def test_history_that_arrives_newest_first_is_summarised(watch, output, write, stream):
    for end in (len(stream), len(stream) - 1000):
        watch(write("posts.jsonl", stream[max(end - 1000, 0) : end][::-1]))
    assert any("ferry" in entry.text.lower() for entry in output().entries)


def test_a_half_written_line_waits_and_may_be_cut_off(watch, output, write, later, fire):
    file = write("posts.jsonl", later([STORM], hours=1))
    whole = file.read_bytes()
    file.write_bytes(whole + json.dumps(fire[0]).encode()[:60])
    assert watch(file) == [STORM]
    file.write_bytes(whole)
    assert watch(write("posts.jsonl", fire[1:2])) == [fire[1]["text"]]
    assert (output().input.posts, output().input.skipped) == (2, {})


def test_a_table_is_followed_through_quoted_line_breaks(watch, output, tmp_path):
    file, text = tmp_path / "posts.csv", "Police have closed the bridge,\nafter a barge hit it"
    content = f'id,time,text\n1,2024-03-01 10:00,"{STORM}"\n2,2024-03-02 10:00,"{text}"\n'
    file.write_text(content[:-10])
    assert watch(file) == [STORM]
    file.write_text(content)
    assert watch(file) == [text]


@given(st.lists(st.lists(st.text('a,"\n', max_size=4), min_size=2, max_size=3)), st.data())
def test_a_table_is_cut_only_between_rows(rows, data):
    writer, ends = csv.writer(buffer := io.StringIO()), [0]
    for row in rows:
        writer.writerow(row)
        ends.append(buffer.tell())
    cut = data.draw(st.integers(0, ends[-1]))
    assert whole_length(buffer.getvalue()[:cut].encode(), True) == max(e for e in ends if e <= cut)


def test_a_file_that_is_replaced_or_packed_is_read_again(watch, output, tmp_path, later, fire):
    folder, first = tmp_path / "posts", later([STORM], hours=1)
    folder.mkdir()
    (folder / "a.jsonl").write_text(json.dumps(first[0]))
    watch(folder)
    (folder / "a.jsonl").write_text(json.dumps(fire[0]) + "\n" + json.dumps(first[0]))
    packed = gzip.compress("\n".join(map(json.dumps, fire)).encode())
    (folder / "b.jsonl.gz").write_bytes(packed[:-40])
    watch(folder)
    assert output().input.posts == 2
    (folder / "b.jsonl.gz").write_bytes(packed)
    watch(folder)
    assert output().input.posts == 9


def test_a_deleted_post_leaves_the_output_and_the_journal_for_good(
    watch, output, write, later, tmp_path
):
    [post] = later([STORM])
    watch(write("posts.jsonl", [post]))
    watch(write("posts.jsonl", [{"deletes": post["id"]}]))
    assert (output().entries, output().input.posts) == ((), 0)
    assert "Removed 1" in output().notes[0]
    assert watch(write("posts.jsonl", [post | {"text": STORM + "!"}])) == []
    kept = folders.folder_of(tmp_path / "out.json").iterdir()
    assert not any(b"Quay Street" in file.read_bytes() for file in kept)


def test_an_edited_post_shows_its_latest_words(watch, output, write, tmp_path):
    with MockMastodon() as server:
        id = server.post(STORM)
        watch(write("posts.jsonl", [server.statuses[id]]))
        server.edit(id, "Storm winds have torn the roof off Mill Street school, police say")
        assert watch(write("posts.jsonl", [server.statuses[id]])) == []
    [entry] = output().entries
    assert "Mill Street" in entry.text


@pytest.mark.parametrize("place", ["advanced", "Journal.save", "write_whole"])
def test_a_watch_that_dies_within_a_step_loses_and_repeats_nothing(
    watch, output, write, later, fire, place
):
    def die(*_):
        raise KeyboardInterrupt

    file = write("posts.jsonl", later([STORM], hours=1))
    watch(file)
    write("posts.jsonl", fire[:1])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(f"mbsum.live.watching.{place}", die)
        with pytest.raises(KeyboardInterrupt):
            watch(file)
    assert watch(file) == [fire[0]["text"]]
    assert (watch(file), output().input.posts) == ([], 2)


def test_it_takes_over_a_saved_summary_and_keeps_edits(watch, output, write, later, fire, tmp_path):
    file = write("posts.jsonl", later([STORM, "Lovely coffee by the quay"], hours=1))
    mbsum.run(file, budget="1posts", title="Harbour").save(tmp_path / "out.json")
    assert watch(write("posts.jsonl", fire[:1])) == [fire[0]["text"]]
    watch(file, drop=fire[0]["id"])
    watch(file)
    assert fire[0]["id"] not in [entry.id for entry in output().entries]
    assert (output().config.title, output().entries[0].text) == ("Harbour", STORM)


def test_mistakes_are_refused_and_lose_nothing(watch, write, fire, tmp_path):
    file, other = write("posts/a.jsonl", fire), write("other.jsonl", fire)
    for inputs, out in [(file, file), (file.parent, file), (file, "-"), ("absent", "out.json")]:
        with pytest.raises(mbsum.MbsumError, match=r"also an input|must name a file|Cannot find"):
            list(mbsum.watch(inputs, out, format="json", once=True))
    with pytest.raises(mbsum.OptionError, match="No post has the id"):
        watch(file, pin="nothing")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["other.jsonl", "posts"]
    following = mbsum.watch(file, tmp_path / "out.json")
    next(following)
    with pytest.raises(mbsum.OptionError, match="Another watch"):
        watch(file)
    following.close()
    with pytest.raises(mbsum.OptionError, match="start afresh"):
        watch(other)


def test_the_history_stays_bounded_and_counts_everything():
    history, start, sizes = History(), datetime(2024, 1, 1, tzinfo=UTC), []
    for day in range(40):
        number = pl.int_range(day * 10_000, (day + 1) * 10_000)
        posts = pl.select(id=number.cast(pl.String), time=start + number * timedelta(seconds=8))
        history = history.with_posts(Arrived(as_held(posts))).thinned(["7"], 1_000_000)
        sizes.append(len(history.held))
    assert history.size == 400_000
    assert sizes[-1] < 1.05 * sizes[20] < 10_000
    assert len(history.by_time) < 13_000
    assert {"7", "399999"} <= {*history.held["id"]}
    assert history.held["weight"].sum() == pytest.approx(150_000, rel=0.05)


def test_a_pipe_that_sends_everything_again_repeats_nothing(command, output, later, fire):
    def piping(text):
        reader, writer = os.pipe()
        os.write(writer, text.encode())
        os.close(writer)
        return command("watch", "-", "-o", "out.json", stdin=reader)

    lines = [json.dumps(record) + "\n" for record in (*later([STORM], hours=1), fire[0])]
    first, second = piping(lines[0] + lines[1][:30]), piping("".join(lines))
    assert ("Storm" in first.stdout, "Orlock" in first.stdout) == (True, False)
    assert ("Storm" in second.stdout, "Orlock" in second.stdout) == (False, True)
    assert (second.returncode, output().input.posts) == (0, 2)


@pytest.mark.parametrize("through", ["flood.jsonl", "-"])
def test_from_a_query_to_a_page_that_keeps_itself_current(
    start, tmp_path, monkeypatch, fire, through
):
    """The README's two commands, through a 429, a dropped connection, a deletion and a restart."""
    for name in LOGIN_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    page, printed = tmp_path / "flood.html", tmp_path / "printed"
    barge = "Police have closed Gannet Bridge after a barge hit it"

    def shows(words):
        return page.exists() and words in page.read_text(encoding="utf-8")

    def launch():
        asking = ["fetch", "mastodon", "#flood", "--server", server.url, "--every", 0.1]
        fetch = start(*asking, "--follow", "-o", through, stdout=subprocess.PIPE)
        watching = ["watch", through, "-o", page.name, "--every", 0.1, "--detector", "none"]
        return fetch, start(*watching, "--ranker", "user", stdin=fetch.stdout)

    with MockMastodon() as server:
        storm = server.post(f"{STORM} #flood", datetime.now(UTC) - timedelta(hours=2))
        server.rate_limit(path="timelines")
        processes = launch()
        wait_until(lambda: shows("Quay Street"), 90)
        server.drop_connection(path="timelines")
        server.post(f"{barge} #flood", author="ben")
        wait_until(lambda: "Gannet" in printed.read_text(encoding="utf-8"), 60)
        server.delete(storm)
        wait_until(lambda: not shows("Quay Street"), 60)
        for process in processes:
            process.kill()
            process.wait()
        server.post(f"{fire[0]['text']} #flood", author="cho")
        launch()
        wait_until(lambda: "Orlock" in printed.read_text(encoding="utf-8"), 90)
        assert not server.pending_faults
    assert all(map(shows, ["Gannet", "Orlock", "Removed 1 earlier post", 'http-equiv="refresh"']))
    assert not shows("Quay Street")
    told = " ".join(printed.read_text(encoding="utf-8").split())
    assert [told.count(text) for text in (STORM, barge, fire[0]["text"])] == [1, 1, 1]
