import pytest

import mbsum
from judged import write_topic

pytestmark = pytest.mark.usefixtures("shallow_judge")

SYSTEMS = {f"a-system-with-a-long-name-{n}": "none+early+top" for n in range(5)}


@pytest.fixture
def phone(spy, browser, tmp_path):
    for topic in ("one", "two"):
        posts = ["The bridge is closed", "The ferry sank"]
        write_topic(tmp_path / topic, posts, references=["The bridge is closed for days"])
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.set_content(mbsum.compare(tmp_path, SYSTEMS, budget="2posts").render("html"))
    yield page
    page.close()


def test_nothing_is_clipped_or_tiny(phone):
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    cells = phone.locator(".stacks td:visible")
    assert 0 < max(cells.evaluate_all("a => a.map(e => e.getBoundingClientRect().right)")) <= 390
    words = phone.locator(".plot :is(text, span):not(:empty)")
    assert min(words.evaluate_all("a => a.map(e => e.getBoundingClientRect().height)")) >= 13


def test_names_stay_in_view_when_a_table_scrolls(phone):
    table = phone.get_by_label("Scores by topic").first
    table.evaluate("e => { e.style.maxHeight = `${e.scrollHeight - 20}px`; e.scrollTo(999, 999) }")
    assert min(table.evaluate("e => [e.scrollLeft, e.scrollTop]")) > 0
    box = table.bounding_box()
    assert table.locator("[scope=row]").last.bounding_box()["x"] == pytest.approx(box["x"], abs=1)
    assert table.locator("[scope=col]").last.bounding_box()["y"] == pytest.approx(box["y"], abs=1)


def test_two_chosen_systems_stand_side_by_side(phone):
    left, right = list(SYSTEMS)[4], list(SYSTEMS)[1]
    phone.select_option("#left", label=left)
    phone.select_option("#right", label=right)
    shown = phone.locator("details[open] > .columns > article:visible").all()
    boxes = {column.locator("h3").inner_text(): column.bounding_box() for column in shown}
    assert boxes.keys() == {left, right}
    assert boxes[left]["y"] == boxes[right]["y"]
    assert 0 < boxes[left]["x"] < boxes[right]["x"] <= 390 - boxes[right]["width"]
