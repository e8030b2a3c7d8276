"""A saved summary opens without its posts, and shows as it did."""

import json
from pathlib import Path

import pytest

import mbsum

pytestmark = pytest.mark.usefixtures("shallow_judge")

FORMATS = ["text", "markdown", "csv", "json", "html"]
RELEASED = Path(__file__).parents[1] / "released" / "run" / "summary.json"


@pytest.fixture(scope="module")
def groups(sample):
    return mbsum.run(sample.corpus, group_by="hashtag", top_groups=2, timezone="Asia/Kolkata")


@pytest.mark.parametrize("name", ["timeline", "awkward", "groups"])
@pytest.mark.parametrize("is_masked", [False, True])
def test_every_format_is_the_same_after_saving_and_opening(name, is_masked, request, tmp_path):
    result = request.getfixturevalue(name)
    result = result.pseudonymised() if is_masked else result
    result.save(tmp_path / "saved.json")
    opened = type(result).load(tmp_path / "saved.json")
    for format in FORMATS:
        assert opened.render(format) == result.render(format)


def test_a_released_summary_opens_whole_and_shows_in_every_format():
    saved, opened = json.loads(RELEASED.read_text("utf-8")), mbsum.Summary.load(RELEASED)
    again = json.loads(opened.render("json"))
    for old, new in zip(saved["entries"], again["entries"], strict=True):
        assert new.items() >= old.items()
    for key in ("episodes", "coverage", "ranking", "input", "notes", "versions"):
        assert again[key] == saved[key]
    for format in FORMATS:
        assert opened.entries[0].author in opened.render(format)


def test_what_needs_all_the_posts_says_so():
    opened = mbsum.Summary.load(RELEASED)
    for action in (opened.assignments, opened.pseudonymised):
        with pytest.raises(mbsum.InputError, match="only the posts that it shows"):
            action()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[1]", "not a summary"),
        ("{}", "lacks 'format'"),
        ('{"format": 99}', "Upgrade"),
        ("", "not"),
    ],
)
def test_another_file_is_refused(content, cause, tmp_path):
    (tmp_path / "other.json").write_text(content)
    with pytest.raises(mbsum.InputError, match=cause):
        mbsum.Summary.load(tmp_path / "other.json")
