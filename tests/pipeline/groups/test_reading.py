"""Which posts fall in which group."""

import json

import pandas as pd
import polars as pl
import pytest

import mbsum
from mbsum.inputs.grouping import groups_in
from mbsum.inputs.loading import Records
from mbsum.plugin.registry import installed
from streams import records


def read_groups(posts, config):
    return groups_in(Records.of(posts, config), config)


def groups_of(posts, column, **settings):
    _, groups = read_groups(posts, mbsum.Config.load({"group_by": column, **settings}))
    return {name: part["id"].to_list() for name, part in groups.items()}


def tagged(*values):
    return records(*({"text": f"Post {n}", "Ward Name": v} for n, v in enumerate(values)))


WRITERS = {
    "csv": lambda posts, path: pd.DataFrame(posts).to_csv(path, index=False, sep=";"),
    "jsonl": lambda posts, path: path.write_text(
        "\n".join(json.dumps(post, default=str) for post in posts)
    ),
    "parquet": lambda posts, path: pl.DataFrame(posts).write_parquet(path),
    "xlsx": lambda posts, path: (
        pd.DataFrame(posts).drop(columns="time").to_excel(path, engine="xlsxwriter")
    ),
}


@pytest.mark.parametrize("kind", [*WRITERS, "dicts", "polars", "pandas"])
@pytest.mark.parametrize("values", [["Quay", "Hill", None], [["Quay", "Hill"], ["Hill"], []]])
def test_a_column_or_a_list_in_any_container(kind, values, tmp_path):
    posts = tagged(*values)
    if kind in WRITERS:
        WRITERS[kind](posts, given := tmp_path / f"posts.{kind}")
    else:
        given = {"dicts": list, "polars": pl.DataFrame, "pandas": pd.DataFrame}[kind](posts)
    hill = ["p1"] if values[0] == "Quay" else ["p0", "p1"]
    assert groups_of(given, "ward_name") == {"Hill": hill, "Quay": ["p0"], None: ["p2"]}


def test_spellings_are_joined_and_names_are_in_the_order_that_people_use():
    posts = tagged(
        "week 10", "Ｗeek  2. ", "week 2", "week 2", " ", "NA", "Leith, Fife", "[sic]", 3, 3.0
    )
    assert list(groups_of(posts, "WARD NAME").items()) == [
        ("3", ["p8", "p9"]),
        ("[sic]", ["p7"]),
        ("Leith, Fife", ["p6"]),
        ("NA", ["p5"]),
        ("week 2", ["p1", "p2", "p3"]),
        ("week 10", ["p0"]),
        (None, ["p4"]),
    ]


def test_nested_fields_and_those_of_an_envelope():
    def event(id_, rules, **fields):
        tweet = {"id": id_, "text": f"Post {id_}", "edit_history_tweet_ids": [id_], **fields}
        return {"data": tweet, "matching_rules": [{"id": "9", "tag": tag} for tag in rules]}

    events = [
        event("1", ["ferry", "bridge"], geo={"place": {"town": "Ash"}}),
        event("2", ["ferry"], entities={"cashtags": [{"start": 0, "tag": "ACME"}]}),
    ]
    by_rule = {"bridge": ["1"], "ferry": ["1", "2"]}
    assert groups_of(events, "matching_rules") == groups_of(events, "matching rules tag") == by_rule
    assert groups_of(events, "geo.place.town") == {"Ash": ["1"], None: ["2"]}
    assert groups_of(events, "entities.cashtags") == {"ACME": ["2"], None: ["1"]}


def test_author_language_and_hashtag_need_no_column():
    posts = records(
        {"text": "The bridge is shut #Storm #storm #1 https://a.example/#x", "username": "@Ann"},
        {"text": "El puente está cerrado por la #tormenta #Storm", "username": "Ann"},
        {"text": "RT @Ann: this is the end of the issue#4", "username": "bo"},
    )
    assert groups_of(posts, "Author") == {"Ann": ["p0", "p1"], "bo": ["p2"]}
    assert groups_of(posts, "language") == {"en": ["p0", "p2"], "es": ["p1"]}
    by_tag = {"#Storm": ["p0", "p1"], "#tormenta": ["p1"], None: ["p2"]}
    assert groups_of(posts, "hashtags") == groups_of(mbsum.read(posts), "hashtag") == by_tag


def test_the_exports_own_hashtags_come_first_and_may_share_a_cell():
    posts = records({"text": "a #x", "hashtags": "storm, #ferry"}, {"text": "b #x", "hashtags": ""})
    assert groups_of(posts, "hashtags") == {"#ferry": ["p0"], "#storm": ["p0"], None: ["p1"]}


def test_each_group_is_read_as_if_alone(tmp_path):
    """Serial ids do not clash across groups, and a post in two keeps the counts of each."""
    (tmp_path / "old").mkdir()
    (tmp_path / "a.csv").write_text("id,text,likes\n1,Bridge shut,1\n2,Ferry late,3\n3,,0\n")
    (tmp_path / "old" / "a.csv").write_text("id,text,likes\n1,Power cut,2\n2,Ferry late,9\n")
    whole, groups = read_groups(tmp_path, mbsum.Config(group_by="file"))
    assert (len(whole), list(groups)) == (3, ["a.csv", "old/a.csv"])
    for name, posts in groups.items():
        alone = mbsum.read(tmp_path / name)
        assert posts.frame.equals(alone.frame)
        assert posts.skipped == alone.skipped


def test_a_file_without_the_column_is_named_and_its_posts_are_kept(tmp_path):
    (tmp_path / "a.csv").write_text("id,text,topic\n1,Bridge shut,roads\n")
    (tmp_path / "b.csv").write_text("id,text\n2,Ferry late\n")
    whole, groups = read_groups(tmp_path, mbsum.Config(group_by="topic"))
    assert list(groups) == ["roads", None]
    assert whole.notes == (f"There is no column 'topic' in {tmp_path / 'b.csv'}.",)


def test_a_plugins_reader_may_add_columns_to_group_by(tmp_path, monkeypatch):
    class Rooms:
        def recognises(self, source):
            return True

        def read(self, source):
            yield pl.DataFrame({"id": ["1", "2"], "text": ["Hi", "Bye"], "Room": ["a", "b"]})

    class Plugin:
        @mbsum.hookimpl
        def mbsum_readers(self):
            return [mbsum.Stage("rooms", "", Rooms)]

    monkeypatch.setattr(installed(), "stages", list(installed().stages))
    installed().add(Plugin(), "rooms")
    assert groups_of(b"anything", "room") == {"a": ["1"], "b": ["2"]}


def test_filters_come_first_and_may_empty_a_group():
    posts = tagged("Quay", "Hill", "Moor")
    posts[2]["time"] = None
    assert groups_of(posts, "ward name", since="2024-03-01T00:01") == {"Hill": ["p1"]}


def test_a_deletion_holds_in_every_group():
    notice = {"delete": {"status": {"id_str": "p0"}}}
    assert groups_of([*tagged(["Quay", "Hill"], "Hill"), notice], "ward name") == {"Hill": ["p1"]}


def test_the_top_groups_are_the_largest_and_the_other_posts_are_accounted_for():
    posts = tagged("Moor", "Quay", "Quay", "Quay", "Hill", "Hill", *[None] * 4)
    whole, groups = read_groups(
        [*posts, *[posts[0]] * 5], mbsum.Config(group_by="ward name", top_groups=2)
    )
    assert list(groups) == ["Quay", "Hill"]
    assert (len(whole), whole.skipped) == (5, {"not in --top-groups": 10})


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (["a"], {"group_by": "word name"}, "Did you mean 'Ward Name'.*Choices: author, lang"),
        (["a"], {"group_by": "autor"}, "Did you mean 'author'"),
        ([{"code": 1}], {"group_by": "ward name"}, "Did you mean 'Ward Name.code'"),
        (["", None], {"group_by": "ward name"}, "No post has a value"),
        (range(1001), {"group_by": "ward name"}, "1,001 groups.*limit is 1,000.*--top-groups"),
        (["a"], {"group_by": "id", "top_groups": 0}, "from 1 to 1,000"),
        (["a"], {"top_groups": 2}, "Add --group-by"),
    ],
)
def test_refusals(values, options, message):
    with pytest.raises(mbsum.MbsumError, match=message):
        mbsum.run(tagged(*values), detector="none", ranker="popularity", **options)
