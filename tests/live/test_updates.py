"""An update keeps what was published, and adds only news."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import mbsum

CHATTER = ["Lovely coffee by the quay", "Is it Friday yet?", "My cat has stolen my chair again"]
ATOM = {"": "http://www.w3.org/2005/Atom"}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "summary.json"
    mbsum.run(mbsum.SAMPLE / "posts.jsonl", budget="8posts", title="Varnmouth").save(path)
    return path


@pytest.fixture(scope="module")
def before(saved):
    return mbsum.Summary.load(saved)


def old(summary):
    return [(entry.id, entry.text) for entry in summary.entries if not entry.new]


def new(summary):
    return [entry for entry in summary.entries if entry.new]


@pytest.mark.parametrize("given", ["new file", "both files", "new dicts", "all dicts"])
def test_news_is_added_once_however_the_posts_are_given(saved, before, stream, fire, write, given):
    file = write("new.jsonl", fire)
    both = [mbsum.SAMPLE / "posts.jsonl", file]
    posts = {"new file": file, "both files": both, "new dicts": fire, "all dicts": stream + fire}
    after = mbsum.run(posts[given], update=saved)
    assert old(after) == old(before)
    assert 1 <= len(new(after)) <= (3 if given == "new dicts" else 1)
    assert all("Orlock" in entry.text for entry in new(after))
    for entry, published in zip(after.entries, before.entries, strict=False):
        assert (entry.heading, entry.why) == (published.heading, published.why)
        assert entry.support.posts >= published.support.posts
    assert (after.config.title, after.config.budget) == ("Varnmouth", "8posts")
    assert ("not all at hand" in " ".join(after.notes)) == (given == "new dicts")
    again = mbsum.run(posts[given], update=after)
    assert old(again) == [(entry.id, entry.text) for entry in after.entries]
    assert not new(again)


def test_chatter_and_old_news_add_nothing(saved, before, later, write):
    retold = [f"ICYMI: {entry.text}" for entry in before.entries]
    after = mbsum.run(write("new.jsonl", later(CHATTER + retold)), update=saved)
    assert old(after) == old(before)
    assert not new(after)


def test_a_budget_that_is_given_caps_the_additions(saved, before, fire, write):
    after = mbsum.run(write("new.jsonl", fire), update=saved, budget="8posts")
    assert (old(after), new(after)) == (old(before), [])
    assert "no room" in after.notes[-1]


def test_a_correction_marks_the_entry_that_it_supersedes(stream):
    rumour = next(record for record in stream if "DO NOT DRINK the tap water" in record["text"])
    denied = next(record["time"] for record in stream if "hoax" in record["text"].lower())
    early = [
        record for record in stream if record["time"] < min(denied, rumour["time"][:13] + ":99")
    ]
    before = mbsum.run(early, budget="3posts", pin=rumour["id"])
    after = mbsum.run(stream, update=before)
    [entry] = [entry for entry in after.entries if entry.id == rumour["id"]]
    assert entry.pinned
    assert after.successor_of(entry).new


def test_a_later_toll_supersedes_the_published_one(later):
    first = later(["3 dead after a bus crashed on the Kessin pass, police say"])
    second = later(["Death toll in the Kessin pass bus crash rises to 17, police say"], hours=9)
    earlier, latest = mbsum.run(second, update=mbsum.run(first)).entries
    assert (earlier.superseded_by, latest.new) == (latest.id, True)


def test_a_deleted_post_leaves_with_a_note_and_nothing_takes_its_place(saved, before, write):
    gone, quoted = before.entries[0], before.evidence.posts[before.entries[1].related[0]]
    notices = write("notices.jsonl", [{"deletes": gone.id}, {"deletes": quoted.id}])
    for posts in (notices, [{"deletes": gone.id}, {"deletes": quoted.id}]):
        after = mbsum.run(posts, update=saved)
        assert (old(after), new(after)) == (old(before)[1:], [])
        assert "Removed 1 earlier post" in str(after.notes)
        assert f'"{gone.id}"' not in after.render("json")
        assert f'"{quoted.id}"' not in after.render("json")


def test_edits_beside_an_update_change_only_what_they_name(saved, before):
    dropped = before.entries[2].id
    after = mbsum.run(update=saved, drop=dropped)
    assert old(after) == [entry for entry in old(before) if entry[0] != dropped]
    assert len(new(after)) == 1
    after = mbsum.run(update=after, pin="s0486")
    assert (len(old(after)), [entry.id for entry in new(after)]) == (8, ["s0486"])
    again = mbsum.run(update=after)
    assert (again.config.pin, again.config.drop, new(again)) == (("s0486",), (dropped,), [])
    with pytest.raises(mbsum.OptionError, match="No post has the id"):
        mbsum.run(update=saved, drop="nothing")


def test_a_composer_without_a_bar_adds_what_it_would_now_choose(later):
    before = mbsum.run(later(["The ferry is late"]), composer="top", budget="2posts")
    after = mbsum.run(later(["The bridge is shut"], hours=9), update=before)
    assert [(entry.text[4:9], entry.new) for entry in after.entries] == [
        ("ferry", False),
        ("bridg", True),
    ]


def test_files_that_number_their_rows_alike_keep_the_published_ids(later, fire, write):
    def numbered(records):
        return [record | {"id": number} for number, record in enumerate(records, 1)]

    storm = later(["Storm winds have torn the roof off the school, police say"], hours=1)
    before = mbsum.run(write("one.jsonl", numbered(storm)))
    after = mbsum.run(write("two.jsonl", numbered(fire)), update=before)
    assert old(after) == [("1", storm[0]["text"])]
    assert new(after)
    assert after.corpus.posts["id"].n_unique() == after.input.posts == 9


def test_posts_without_times_are_new_if_the_earlier_file_lacks_them(fire, write):
    before = mbsum.run(write("one.jsonl", [{"text": text} for text in CHATTER]), budget="1posts")
    file = write("two.jsonl", [{"text": record["text"]} for record in fire])
    after = mbsum.run(file, update=before)
    assert {"Orlock" in entry.text for entry in new(after)} == {True}
    assert not new(mbsum.run(file, update=after))


def test_each_group_is_updated_and_a_new_one_is_summarised(later, fire):
    def in_town(records, town):
        return [record | {"town": town} for record in records]

    first = in_town(later(CHATTER[:2], hours=1), "Aster") + in_town(
        later(CHATTER[2:], hours=2), "Birk"
    )
    before = mbsum.run(first, group_by="town", jobs=1)
    after = mbsum.run(in_town(fire, "ASTER") + in_town(later(["Hello"], 9), "Cray"), update=before)
    assert list(after) == ["Aster", "Birk", "Cray"]
    assert [old(after[name]) for name in before] == [old(each) for each in before.values()]
    assert [bool(new(each)) for each in after.values()] == [True, False, True]
    assert "Orlock" in after.render("html")


def test_an_update_can_be_pseudonymised_but_not_the_other_way_round(saved, fire, write):
    after = mbsum.run(write("new.jsonl", fire), update=saved, config={"pseudonymise": True})
    assert len(new(after)) == 1
    assert "witness" not in after.render("json")
    assert "later-" not in after.render("json")
    with pytest.raises(mbsum.InputError, match="without --pseudonymise"):
        mbsum.run(fire, update=after)


def test_the_command_may_write_over_the_summary_but_only_with_json(
    command, saved, fire, write, tmp_path
):
    file, summary = write("new.jsonl", fire), tmp_path / "summary.json"
    summary.write_bytes(saved.read_bytes())
    assert (
        command("run", file, "--update", summary, "-o", summary, "--format", "csv").returncode == 2
    )
    assert command("run", file, "--update", summary, "-o", summary).returncode == 0
    assert sum(entry["new"] for entry in json.loads(summary.read_text("utf-8"))["entries"]) == 1


def test_every_format_marks_what_is_new(saved, fire):
    hostile = [record | {"text": record["text"] + " <b>&amp;\ufffe"} for record in fire]
    after = mbsum.run(hostile, update=saved)
    count = len(new(after))
    assert (
        after.render("text").count("· NEW") == after.render("markdown").count("· NEW") == count > 0
    )
    assert after.to_polars()["new"].sum() == count
    feed = ElementTree.fromstring(after.render("atom"))
    assert len(feed.findall("entry/category[@term='new']", ATOM)) == count
    assert "<b>" in feed.find("entry/content", ATOM).text
    assert len({each.text for each in feed.findall("entry/id", ATOM)}) == len(after.entries)


@pytest.mark.parametrize("format", ["text", "markdown", "atom"])
def test_a_titled_summary_beside_its_posts_is_not_read_as_posts(before, fire, write, format):
    folder = write("posts/a.jsonl", fire).parent
    before.save(folder / "posts.out", format)
    assert (len(found := mbsum.read(folder)), found.notes) == (len(fire), ())


def test_summaries_of_earlier_releases_can_be_updated(fire):
    files = (Path(__file__).parents[1] / "released").rglob("*.json")
    saved = [(file, json.loads(file.read_text("utf-8"))) for file in files]
    plain = [(f, s) for f, s in saved if "entries" in s and "groups" not in s]
    plain = [(f, s) for f, s in plain if not s["config"].get("pseudonymise")]
    assert plain
    for file, content in plain:
        after = mbsum.run(fire, update=file)
        assert old(after) == [(entry["id"], entry["text"]) for entry in content["entries"]]
