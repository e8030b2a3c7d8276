"""A summary per group, in every format."""

import csv
import io
import json
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

import mbsum
from mbsum.outputs.tables import assignments_csv
from streams import planted, records

pytestmark = pytest.mark.usefixtures("shallow_judge")

QUICK = {"detector": "none", "ranker": "popularity", "composer": "top"}
FORMATS = ("text", "markdown", "json", "csv", "html")


@pytest.fixture(scope="module")
def posts():
    """Two wards share the first 40 posts, and the last 30 are in none."""
    stream = planted(0, episodes=2, size=80, chatter=200)
    wards = [["Hill", "Quay"]] * 40 + [["Hill"], ["Quay"]] * 145 + [[]] * 30
    return [post | {"ward": ward} for post, ward in zip(stream, wards, strict=True)]


@pytest.fixture(scope="module")
def groups(posts):
    return mbsum.run(posts, group_by="ward", budget="4posts")


def test_each_group_equals_a_run_of_its_own(posts, groups):
    assert list(groups) == ["Hill", "Quay", None]
    for name, summary in groups.items():
        own = [post for post in posts if name in (post["ward"] or [None])]
        alone = replace(mbsum.run(own, budget="4posts"), memory=summary.memory)
        assert summary.render("json") == alone.render("json")


def test_json_csv_and_assignments_keep_the_contract_and_agree_on_episodes(posts, groups):
    document = json.loads(groups.render("json"))
    entries, episodes = document["entries"], document["episodes"]
    assert [entry["time"] for entry in entries] == sorted(entry["time"] for entry in entries)
    assert [episode["id"] for episode in episodes] == list(range(len(episodes)))
    assert (document["input"]["posts"], document["input"]["skipped"]) == (len(posts), {})
    assert [group["input"]["posts"] for group in document["groups"]] == [185, 185, 30]

    rows = list(csv.DictReader(io.StringIO(assignments_csv(groups))))
    assigned = {(row["id"], row["group"] or None): row["episode"] for row in rows}
    assert len(rows) == len(assigned) == 400
    placed = [entry for entry in entries if entry["episode"] is not None]
    assert {"Hill", "Quay"} <= {entry["group"] for entry in placed}
    for entry in placed:
        assert episodes[entry["episode"]]["group"] == entry["group"]
        assert assigned[entry["id"], entry["group"]] == str(entry["episode"])
    table = groups.to_polars().select("group", "id", "episode").rows()
    assert set(table) == {(entry["group"], entry["id"], entry["episode"]) for entry in entries}


def test_the_order_of_rows_does_not_matter(posts, groups):
    again = mbsum.run(posts[::-1], group_by="ward", budget="4posts")
    assert again.render("json") == groups.render("json")


def test_a_saved_run_repeats_and_its_outputs_are_not_read_as_posts(command, tmp_path, posts):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.jsonl").write_text("\n".join(json.dumps(p, default=str) for p in posts))
    first = mbsum.run(tmp_path / "in", group_by="Ward", **QUICK)
    for suffix in ("txt", "md", "json", "csv", "html"):
        first.save(tmp_path / "in" / f"out.{suffix}")
    (tmp_path / "in" / "episodes.csv").write_text(assignments_csv(first))
    done = command("run", "--config", "in/out.json", "--format", "json", "--assignments", "a.csv")
    assert done.stdout == first.render("json", folder=tmp_path)
    assert (tmp_path / "a.csv").read_text().startswith("id,episode,group\n")


def test_group_names_stay_inert():
    names = ["<img src=x onerror=a()>", "=1+1", "[a](//b.invalid)\n# Fake", "\x1b[2J\u202ex", "007"]
    groups = mbsum.run(records(*({"text": "Hi", "w": n} for n in names)), group_by="w", **QUICK)
    outputs = {name: groups.render(name) for name in FORMATS} | {"a": assignments_csv(groups)}
    assert not any(re.search("[\x1b\u202e]", output) for output in outputs.values())
    pages = MarkdownIt().render(outputs["markdown"]) + groups._repr_html_() + outputs["html"]
    assert not re.search(r'<img|href="//|<h1>Fake', pages)
    assert "\n# Fake" not in outputs["text"]
    for table, wanted in (("csv", {"'=1+1", "'007"}), ("a", {"'=1+1", "007"})):
        rows = csv.DictReader(io.StringIO(outputs[table].lstrip("\ufeff")))
        assert wanted < {row["group"] for row in rows}


@pytest.mark.parametrize(
    ("column", "names"),
    [
        ("author", ["user1", "user2"]),
        ("ward", ["Quay", "user2", None]),
        ("member", ["group1", "group2"]),
        ("user.name", ["group1", "group2"]),
    ],
)
def test_pseudonyms_cover_names_and_hold_across_groups(column, names):
    zed = {"author": "zqzed", "member": 1764001, "user": {"name": "Zq Z"}}
    abe = {"author": "zqabe", "member": 1764002, "user": {"name": "Zq A"}}
    posts = records(
        {**zed, "text": "Bridge shut, says zqabe", "ward": "Quay"},
        {**abe, "text": "Ferry late", "ward": ["Quay", "zqabe"]},
        {**zed, "text": "Power cut", "ward": ["Quay", "zqabe"]},
        {**zed, "text": "Roads open"},
    )
    groups = mbsum.run(posts, group_by=column, config={"pseudonymise": True}, **QUICK)
    assert list(groups) == names
    assert groups[names[0]].entries[0].text == "Bridge shut, says [name]"
    for output in (*map(groups.render, FORMATS), assignments_csv(groups), repr(groups)):
        assert not re.search("zq|176400", output, re.IGNORECASE)


def test_a_stages_file_is_refused_since_each_group_would_replace_it(posts, tmp_path):
    ranker = {"name": "event-em", "graphml": tmp_path / "a.graphml"}
    with pytest.raises(mbsum.OptionError, match="each group would replace it"):
        mbsum.run(posts, group_by="ward", ranker=ranker)
