"""A watch takes the settings of a run, remembers them, and keeps its state to itself."""

import json

import pytest

import mbsum
from mbsum.live import publishing, watching

pytestmark = pytest.mark.usefixtures("shallow_judge")

STORM = "Storm winds have torn the roof off Quay Street school, @Ann_Reyk says"
QUICK = {"detector": "none", "ranker": "random"}


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(watching, "_LULL_SECONDS", 0)


@pytest.fixture
def watch(tmp_path):
    def once(path, output="out.json", state=None, **config):
        return [*mbsum.watch(path, tmp_path / output, once=True, config=config, state=state)]

    return once


@pytest.fixture
def output(tmp_path):
    return lambda kind=mbsum.Summary: kind.load(tmp_path / "out.json")


def test_its_state_is_not_beside_the_page_and_can_be_moved(watch, write, fire, tmp_path):
    file = write("site/posts.jsonl", fire[:1])
    assert watch(file, "site/page.html", **QUICK)
    assert sorted(path.name for path in file.parent.iterdir()) == ["page.html", "posts.jsonl"]
    assert watch(file, "site/page.html", state=tmp_path / "private") == []
    assert list((tmp_path / "private").glob("page.html-*/journal"))


def test_filters_are_remembered_and_a_change_reads_the_files_again(
    watch, output, write, later, fire
):
    file = write("posts.jsonl", later([STORM], hours=1))
    watch(file, query="storm OR ferry", timezone="Asia/Tokyo", **QUICK)
    assert watch(write("posts.jsonl", fire[:1])) == []
    assert (output().config.query, output().input.posts) == (("storm OR ferry",), 1)
    assert [entry.id for entry in watch(file, query=[])] == [fire[0]["id"]]
    assert (output().config.timezone, output().input.posts) == ("Asia/Tokyo", 2)


@pytest.mark.parametrize("format", ["json", "html", "csv", "txt"])
def test_a_pseudonymised_output_stays_so(watch, write, later, fire, tmp_path, format):
    file, path = write("posts.jsonl", later([STORM], hours=1)), tmp_path / f"out.{format}"
    settings = {"pseudonymise": True, "timezone": "Asia/Tokyo", **QUICK}
    mbsum.run(file, config=settings).save(path)
    added = watch(write("posts.jsonl", fire[:1]), path.name)
    text = path.read_text(encoding="utf-8")
    assert all(word in text for word in ("Orlock", "Storm"))
    assert not any(word in text + repr(added) for word in ("witness", "later-", "Ann_Reyk"))
    if format == "json":
        assert (len(added), json.loads(text)["config"]["timezone"]) == (1, "Asia/Tokyo")


def test_pseudonyms_last_and_can_be_edited(watch, output, write, later, fire):
    file = write("posts.jsonl", later([STORM], hours=9))
    [first] = watch(file, pseudonymise=True, **QUICK)
    [second] = watch(write("posts.jsonl", fire[:1]))
    assert [(e.id, e.author, e.text) for e in output().entries] == [
        (e.id, e.author, e.text) for e in (second, first)
    ]
    for _ in range(2):
        watch(file, drop=second.id)
        assert [entry.id for entry in output().entries] == [first.id]
    with pytest.raises(mbsum.OptionError, match="shown no post"):
        watch(file, drop="post99")


def test_groups_are_followed_one_by_one(watch, output, write, later, fire):
    folder = write("in/a/posts.jsonl", later([STORM], hours=1)).parents[1]
    write("in/b/posts.jsonl", later(["The ferry to Skell is cancelled all week"], hours=2))
    assert len(watch(folder, group_by="file", **QUICK)) == 2
    write("in/b/posts.jsonl", fire[:1])
    assert [entry.id for entry in watch(folder)] == [fire[0]["id"]]
    groups = output(mbsum.Summaries)
    assert {name: group.input.posts for name, group in groups.items()} == {
        "a/posts.jsonl": 1,
        "b/posts.jsonl": 2,
    }
    with pytest.raises(mbsum.OptionError, match="keeps the summary's groups"):
        watch(folder, group_by="author")


def test_a_backlog_beyond_the_limit_is_sampled_and_counted(watch, output, write, stream, fire):
    file = write("posts.jsonl", stream)
    watch(file, max_posts=1000, budget="3posts", **QUICK)
    assert output().input.sampled <= 1000 < output().input.posts == len(mbsum.read(file))
    assert ["Orlock" in e.text for e in watch(write("posts.jsonl", stream[:9] + fire))] == [True]
    assert output().input.sampled <= 1000 < output().input.posts == len(mbsum.read(file))


def test_new_marks_outlast_the_next_batch(watch, output, write, later, fire, monkeypatch):
    file = write("posts.jsonl", later(["The ferry to Skell is cancelled all week"], hours=1))
    watch(file, **QUICK)
    watch(write("posts.jsonl", later([STORM], hours=2)))
    watch(write("posts.jsonl", fire[:1]))
    assert [entry.new for entry in output().entries] == [False, True, True]
    monkeypatch.setattr(publishing, "_NEW_FOR_SECONDS", 0)
    watch(write("posts.jsonl", later(["Bridge collapses in Ardle, 9 people killed"], hours=4)))
    assert [entry.new for entry in output().entries] == [False, False, False, True]


def test_awkward_rows_and_a_changed_cell_are_noticed(watch, output, tmp_path, fire):
    rows = ["id\ttime\tdeleted\ttext", f"1\t2024-03-01 10:00\t0\t{STORM}"]
    rows += [f"{n}\t2024-03-01 11:00\t0\tIs it Friday yet{' yet' * n}" for n in range(2, 60)]
    rows[30:30] = ['60\t2024-03-01 12:00\t0\t"Lovely weather', "61\t2024-03-03 13:00\t0\tHello"]
    rows.insert(45, "62\t2024-03-02 13:00\t0\tBridge collapses in Ardle, 9 people killed")
    (file := tmp_path / "posts.tsv").write_text("\n".join([*rows, "63\t2024-03-04 09:00\t0\tBye"]))
    assert "62" in [entry.id for entry in watch(file, **QUICK)]
    assert output().input.posts == 63
    file.write_text(file.read_text().replace("0\tBridge", "1\tBridge"))
    watch(file)
    assert (output().input.posts, "Ardle" in output().render("json")) == (62, False)


def test_a_closed_account_takes_its_posts_along(watch, output, write):
    def event(kind, content):
        return {"did": "did:plc:abc", "time_us": 1_700_000_000_000_000, "kind": kind, kind: content}

    record = {"$type": "app.bsky.feed.post", "text": STORM, "createdAt": "2024-03-01T10:00:00Z"}
    commit = {"operation": "create", "collection": record["$type"], "rkey": "3k", "record": record}
    assert watch(write("posts.jsonl", [event("commit", commit)]), **QUICK)
    closing = {"active": False, "status": "deleted", "did": "did:plc:abc"}
    watch(write("posts.jsonl", [event("account", closing)]))
    assert "Quay Street" not in output().render("json")
