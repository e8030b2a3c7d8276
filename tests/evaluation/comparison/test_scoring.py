import csv
import io
from itertools import combinations

import pytest

import mbsum
from judged import write_topic, write_town

pytestmark = pytest.mark.usefixtures("shallow_judge")

GOOD = {"detector": "none", "ranker": "early", "composer": "top"}
BAD = GOOD | {"ranker": {"name": "early", "sign": -1}}


def mean(comparison, system, measure):
    return comparison.mean(system, measure).mean


def test_a_better_pipeline_wins_between_the_floor_and_the_ceiling(spy, tmp_path):
    for town in "ABCDEFG":
        write_town(tmp_path, f"Town{town}")
    comparison = mbsum.compare(tmp_path, {"good": GOOD, "bad": BAD})
    for measure in ("rouge-2-f", "pyramid-modified", "aligned-rouge-2-f"):
        assert mean(comparison, "good", measure) == 1
        assert mean(comparison, "bad", measure) == 0
    # Two of four posts hold each unit half of the time.
    assert mean(comparison, "random (floor)", "pyramid-modified") == pytest.approx(0.5, abs=0.1)
    assert mean(comparison, "ROUGE oracle", "rouge-2-f") == 1
    assert mean(comparison, "pyramid oracle", "pyramid-modified") == 1
    assert comparison.difference("good", "bad", "rouge-2-f").p == pytest.approx(2 / 2**7)
    assert comparison.against("good", "rouge-2-f")["bad"].p == pytest.approx(2 * 2 / 2**7)
    assert "good is better than bad, random (floor)." in str(comparison)


def test_a_failure_is_reported_and_never_averaged_away(spy, towns):
    frail = GOOD | {"ranker": {"name": "early", "fails_on": "Birch"}}
    comparison = mbsum.compare(towns, {"frail": frail, "good": GOOD})
    assert comparison.scores("frail", "rouge-2-f") == {"Ash": 1, "Birch": None, "Cedar": 1}
    assert comparison.mean("frail", "rouge-2-f") is None
    assert comparison.difference("frail", "good", "rouge-2-f") is None
    assert comparison.mean("frail", "micro-f1") == comparison.mean("good", "micro-f1")
    assert "failed 1/3" in str(comparison)
    for format in ("text", "markdown", "latex", "html", "csv", "json"):
        assert "no luck" in " ".join(comparison.render(format).split())


@pytest.mark.parametrize(
    ("budget", "posts"), [("reference", 2), ("reference-posts", 2), ("13words", 3), ("1post", 1)]
)
def test_one_budget_overrules_each_pipelines_own(spy, towns, budget, posts):
    comparison = mbsum.compare(towns / "Ash", {"own": GOOD | {"budget": "4posts"}}, budget=budget)
    assert len(comparison.outcomes["Ash"]["own"].lines) == posts


def test_the_oracle_finds_the_best_pair_where_the_cheapest_gain_misleads(spy, tmp_path):
    posts = ["red barge", "red barge hit old stone bridge yesterday evening", "ferry sank", "hello"]
    reference = "red barge hit old stone bridge\nferry sank"
    write_topic(tmp_path, posts, references=[reference])
    comparison = mbsum.compare(tmp_path, [GOOD], budget="10words")
    fitting = [pair for pair in combinations(posts, 2) if len(" ".join(pair).split()) <= 10]
    best = max(mbsum.rouge(pair, reference)["rouge-2"].f for pair in fitting)
    assert mean(comparison, "ROUGE oracle", "rouge-2-f") == best


def test_each_topic_is_scored_by_what_it_has(spy, towns):
    (towns / "Ash" / "pyramid.json").unlink()
    write_topic(towns / "Bare", ["nothing judged"])
    comparison = mbsum.compare(towns, {"good": GOOD})
    assert list(comparison.scores("good", "pyramid-modified")) == ["Birch", "Cedar"]
    assert comparison.notes == ("Not scored, for want of judgements: Bare.",)


def test_topics_of_one_name_stay_apart(spy, tmp_path):
    folders = [write_town(tmp_path / year, "Ash") for year in ("2023", "2024")]
    assert list(mbsum.compare(folders, [GOOD]).outcomes) == ["2023/Ash", "2024/Ash"]


def outside(topic, text, **options):
    (path := topic.parent / "summary.txt").write_text(text, encoding="utf-8")
    return mbsum.compare(topic, summaries={"mine": path}, **options)


def test_outside_lines_that_are_posts_score_as_the_posts_do(spy, towns):
    comparison = outside(
        towns / "Ash", "Ash bridge closed today\nAsh ferry ran aground", pipelines={"good": GOOD}
    )
    ours, theirs = (comparison.outcomes["Ash"][name] for name in ("good", "mine"))
    assert theirs.scores.items() <= ours.scores.items()
    assert (theirs.lines, theirs.units_from) == (ours.lines, "judgements")


def test_other_lines_are_matched_automatically_and_marked(towns):
    comparison = outside(towns / "Ash", "Police close a bridge")
    assert mean(comparison, "mine", "pyramid-modified") == 0.75
    assert mean(comparison, "mine", "pyramid-listed") == 0
    assert "mine †" in str(comparison)
    assert comparison.mean("mine", "dates-f") is None


def test_a_paragraph_is_matched_by_the_sentence(tmp_path):
    units = [{"weight": 1, "text": "A drifting barge closed Gannet Bridge."}]
    topic = write_topic(tmp_path / "t", ["a b"], pyramid={"units": units})
    for text, expected in [
        ("Shops closed. A barge left. Snow drifted.", 0),
        ("Snow. A barge closed the bridge.", 1),
    ]:
        assert mean(outside(topic, text), "mine", "pyramid-modified") == expected


@pytest.mark.parametrize(("judged", "expected"), [("all", 0), ("some", 1)])
def test_an_unlisted_post_is_matched_only_if_it_may_be_unjudged(spy, tmp_path, judged, expected):
    units = [{"weight": 1, "text": "The bridge closed.", "posts": ["p1"]}]
    write_topic(
        tmp_path, ["Bridge closed?", "No way over"], pyramid={"judged": judged, "units": units}
    )
    comparison = mbsum.compare(tmp_path, {"good": GOOD}, budget="1post")
    assert mean(comparison, "good", "pyramid-modified") == expected


def test_prose_is_unscored_rather_than_zero_if_units_have_no_text(tmp_path):
    topic = write_topic(
        tmp_path / "t", ["a b"], pyramid={"units": [{"weight": 1, "posts": ["p0"]}]}
    )
    assert "unscored 1/1" in str(outside(topic, "Something else"))


def test_a_long_outside_summary_is_cut_to_the_budget(towns):
    comparison = outside(
        towns / "Ash", "one two three https://example.org\nfour five six", budget="4words"
    )
    outcome = comparison.outcomes["Ash"]["mine"]
    assert [line.text for line in outcome.lines] == ["one two three https://example.org", "four"]
    assert "was cut" in str(comparison)


def test_a_missing_outside_summary_is_a_failure(towns, tmp_path):
    (tmp_path / "Ash.txt").write_text("Bridge closed")
    comparison = mbsum.compare(towns, summaries={"mine": tmp_path})
    assert [topic for _, topic, _ in comparison.failures] == ["Birch", "Cedar"]


def fill(sheet, path, answers, delimiter=","):
    rows = list(csv.DictReader(io.StringIO(sheet)))
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(row | {"answer": answers.get(row["item"], "")} for row in rows)
    return path


def test_the_sheet_is_blind_and_asks_about_each_summary_once(spy, towns):
    pipelines = {"first": GOOD, "twin": GOOD, "last": BAD}
    sheet = mbsum.compare(towns / "Ash", pipelines).render("sheet")
    assert sheet.count(",quality,") == sheet.count(",unit 2 of 2,") == 2
    assert not any(name in sheet for name in pipelines)
    assert sheet == mbsum.compare(towns / "Ash", dict(reversed(pipelines.items()))).render("sheet")


def test_assessors_overrule_the_pyramid_by_majority(spy, towns, tmp_path):
    sheet = mbsum.compare(towns, {"good": GOOD}).render("sheet")
    sheets = [
        fill(sheet, tmp_path / "a.csv", {"unit 1 of 2": "0", "unit 2 of 2": "1", "quality": "2"}),
        fill(sheet, tmp_path / "b.csv", {"unit 1 of 2": "1", "unit 2 of 2": "Yes"}, ";"),
        fill(sheet, tmp_path / "c.csv", {"unit 1 of 2": "no", "unit 2 of 2": "0", "quality": "5"}),
    ]
    comparison = mbsum.compare(towns, {"good": GOOD, "bad": BAD}, assessed=sheets)
    assert mean(comparison, "good", "pyramid-modified") == 0.25
    assert mean(comparison, "good", "quality") == 3.5
    assert comparison.mean("bad", "quality") is None
    assert "good ‡" in str(comparison)
    shorter = mbsum.compare(towns, [GOOD], assessed=sheets, budget="1post")
    assert "no system made in this run: 3" in shorter.notes[0]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({}, "has no answers"),
        ({"quality": "6"}, "Give 1, 2, 3, 4 or 5"),
        ({"unit 1 of 2": "1"}, "1 of 2 units"),
        ({"unit 1 of 2": "maybe"}, "Give 1 or 0"),
    ],
)
def test_a_faulty_sheet_is_refused(spy, towns, tmp_path, answers, message):
    sheet = fill(mbsum.compare(towns / "Ash", [GOOD]).render("sheet"), tmp_path / "a.csv", answers)
    with pytest.raises(mbsum.InputError, match=message):
        mbsum.compare(towns, [GOOD], assessed=sheet)
