"""The bundled measures on planted truth, through ``compare``, and the hook for others."""

import json

import pytest

import mbsum
from judged import write_topic

POSTS = [
    "The bridge has been closed",
    "Bridge shut to all traffic",
    "A ferry has run aground",
    "Lovely sunset this evening",
    "The mayor has resigned today",
    "RT @ann: The mayor has resigned today",
]


@pytest.fixture
def scores(tmp_path):
    """Of the summary that has these lines, on a topic that has these files."""

    def of(lines, **files):
        topic = write_topic(tmp_path / "town", POSTS)
        for name, content in files.items():
            suffix = "json" if name == "pyramid" else "csv"
            (topic / f"{name.replace('_', '-')}.{suffix}").write_text(content)
        (tmp_path / "mine.txt").write_text(
            "\n".join(POSTS[n] if n in range(6) else n for n in lines)
        )
        comparison = mbsum.compare(topic, summaries={"mine": tmp_path / "mine.txt"})
        return comparison.outcomes_of("mine")["town"].scores

    return of


def test_developments_and_repeats_count_copies_and_average_editors(scores):
    listed = "Editor;ID;Rank\na;p0;1\na;p1;1\na;p2;2\na;p4;9\na;p3;16\n\nb;p2;1\n"
    assert scores([0, 1, 5, 3], developments=listed) == pytest.approx(
        {
            "developments-told": (2 / 3 + 0) / 2,
            "developments-leading": (2 / 3 + 0) / 2,
            "repeats": (1 / 4 + 0) / 2,
        }
    )


def test_repeats_can_go_by_a_pyramids_posts(scores):
    units = [{"weight": 2, "posts": ["p0", "p1"]}, {"weight": 1, "posts": ["p2"]}]
    assert scores([0, 1, 2], pyramid=json.dumps({"units": units}))["repeats"] == 1 / 3


def test_informative_entries(scores):
    labels = "id,relevance\np0,vital\np2,ok\np3,irrelevant"
    assert scores([0, 2, 3, 4, "Not a post"], labels=labels) == pytest.approx(
        {"informative": 3 / 5, "vital": 1 / 5, "judged": 3 / 5}
    )


def test_an_entry_names_one_event_and_only_in_time(scores):
    events = """date,pattern,minutes
2024-03-01,bridge|ferry,
2024-03-01,BRIDGE,
2024-03-01,closed,
2024-03-01 00:00,mayor,3
2024-03-01T01:05+01:00,mayor,
"""
    assert scores([0, 2, 4], known_events=events) == {"events-named": 2 / 5}


def test_a_summary_with_no_post_is_unscored(scores):
    assert scores(["In my own words"], labels="id,relevance\np0,vital") == {}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"developments": "id,rank\np0,first"}, "has the rank 'first'"),
        ({"developments": "id,rank\nq0,1"}, "none of the posts"),
        ({"known_events": "date,pattern\n2024-03-01,(open"}, "regular expression"),
        ({"known_events": "day,pattern\n2024-03-01,open"}, "header date,pattern"),
    ],
)
def test_a_faulty_file_is_named(scores, files, cause):
    with pytest.raises(mbsum.InputError, match=cause):
        scores([0], **files)


PLUGIN = """
import mbsum

class Letters:
    lower_is_better = True
    def score(self, entries, topic):
        return {RESULT}

@mbsum.hookimpl
def mbsum_measures():
    return [mbsum.Stage("letters", "The letters of the lead", Letters)]
"""


def test_a_plugins_measure_gets_a_table_and_is_held_to_its_contract(command, tmp_path):
    write_topic(tmp_path / "town", POSTS)
    words = "compare town -p user+top -p random+top --budget 1posts --plugin letters.py --format"
    (tmp_path / "letters.py").write_text(PLUGIN.format(RESULT="len(entries[0].text)"))
    report = command(*words.split(), "text").stdout
    assert "The letters of the lead. Lower is better." in report
    assert "user+top 28.000" in " ".join(report.split())
    assert "Lowest score" in report
    assert command(*words.split(), "html").returncode == 0
    (tmp_path / "letters.py").write_text(PLUGIN.format(RESULT="float('nan')"))
    assert (
        "must return a finite number for each of letters" in command(*words.split(), "text").stderr
    )
