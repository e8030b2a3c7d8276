import csv
import io
import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from unittest.mock import Mock

import pytest

import mbsum
from judged import write_topic
from mbsum.evaluation.comparison.measures import ROUGE
from mbsum.evaluation.reports.captions import verdict
from mbsum.evaluation.statistics import Difference, holm

pytestmark = pytest.mark.usefixtures("shallow_judge")

MARKUP = '<script>alert(1)</script> "onload=x \x1b[31m \u202e bridge closed'
NAME = r"=1+1 <b>a|b</b> 50% \input{x}_"
FORMATS = ("text", "markdown", "latex", "html", "csv", "json", "sheet")


@pytest.fixture
def comparison(spy, tmp_path):
    for topic in ("one", "<i>two"):
        units = [{"weight": 1, "text": MARKUP, "posts": ["p0"]}]
        posts = [MARKUP, "=cmd() ferry sank"]
        write_topic(
            tmp_path / topic, posts, references=[MARKUP + " for days"], pyramid={"units": units}
        )
    return mbsum.compare(tmp_path, {NAME: "none+early+top"}, budget="2posts")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes


def test_every_format_gives_the_same_score(comparison):
    mean = comparison.mean(NAME, "rouge-2-f").mean
    assert 0 < mean < 1
    for format in ("text", "markdown", "latex", "html"):
        assert f"{mean:.3f}" in comparison.render(format)
    assert json.loads(comparison.render("json"))["systems"][0]["means"]["rouge-2-f"]["mean"] == mean
    rows = csv.DictReader(io.StringIO(comparison.render("csv")))
    assert float(next(row for row in rows if row["measure"] == "rouge-2-f")["value"]) == mean


@pytest.mark.parametrize("format", FORMATS)
def test_no_control_character_survives(comparison, format):
    assert not {"\x1b", "\u202e"} & set(comparison.render(format))


def test_the_page_stands_alone_and_shows_markup_as_text(comparison):
    page = Page(comparison.render("html"))
    assert {"svg", "mark", "article"} <= set(page.tags)
    assert not {"script", "b", "i", "link", "img"} & set(page.tags)
    assert all(value.startswith("#") for name, value in page.attributes if name in ("href", "src"))
    assert not any("onload" in name for name, _ in page.attributes)


def test_names_and_posts_are_escaped(comparison):
    assert r"50\% \textbackslash{}input\{x\}\_" in comparison.render("latex")
    assert r"\<b\>a\|b" in comparison.render("markdown")
    for format in ("csv", "sheet"):
        cells = [cell for row in csv.reader(io.StringIO(comparison.render(format))) for cell in row]
        assert any(cell.startswith("'=") for cell in cells)
        assert not any(cell.startswith("=") for cell in cells)


def test_reports_are_made_even_if_everything_fails(spy, towns):
    frail = {"detector": "none", "ranker": {"name": "early", "fails_on": "Ash"}}
    comparison = mbsum.compare(towns / "Ash", [frail], metrics=["rouge", "pyramid", "quality"])
    for format in FORMATS[:-1]:
        assert "ZeroDivisionError" in comparison.render(format)


def test_save_goes_by_the_extension(comparison, tmp_path):
    comparison.save(tmp_path / "table.tex")
    assert (tmp_path / "table.tex").read_text(encoding="utf-8") == comparison.render("latex")


def test_each_latex_table_has_a_label_of_its_own(comparison):
    latex = comparison.render("latex")
    labels = re.findall(r"\\caption\{.*\}\n\\label\{(.*)\}", latex)
    assert len(set(labels)) == latex.count(r"\begin{table*}")
    assert {"tab:rouge", "tab:systems"} <= set(labels)


@pytest.mark.parametrize("rivals", [1, 2, 4])
@pytest.mark.parametrize("topics", [5, 6, 7, 8])
def test_too_few_topics_are_those_at_which_a_clean_sweep_proves_nothing(topics, rivals):
    sweep = Difference.of([0.0] * topics, [1.0] * topics)
    p = holm([sweep.p] * rivals)[0]
    gaps = {f"rival{n}": replace(sweep, p=p) for n in range(rivals)}
    comparison = Mock(topics_for=lambda _: range(topics), against=lambda *_: gaps)
    said = verdict(comparison, ROUGE, {"ours": 1.0})
    assert ("too few" in said) == (p >= 0.05) == ("better than" not in said)
    assert "not told apart" not in said
