"""The page in headless Chromium."""

import re
from dataclasses import replace
from itertools import combinations

import pytest
from playwright import sync_api as playwright

import mbsum
from streams import planted

pytestmark = pytest.mark.usefixtures("shallow_judge")


@pytest.fixture
def show(browser, tmp_path):
    context = browser.new_context(offline=True)

    def open_page(summary, width=1100, **media):
        summary.save(tmp_path / "timeline.html")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(**media)
        page.goto((tmp_path / "timeline.html").as_uri())
        return page

    yield open_page
    context.close()


def contrast(page, selector):
    def luminance(element, part):
        colour = page.locator(element).first.evaluate(f"e => getComputedStyle(e).{part}")
        channels = [(int(value) / 255) ** 2.2 for value in re.findall(r"\d+", colour)[:3]]
        return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2] + 0.05

    return luminance(selector, "color") / luminance("body", "backgroundColor")


def test_posts_load_nothing_and_run_nothing(show, awkward):
    page, events = show(awkward), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.reload()
    assert events == [page.url]
    assert page.locator("script, img, [onerror], [onfocus]").count() == 0
    links = page.locator("a").evaluate_all("links => links.map(a => a.getAttribute('href'))")
    assert all(link.startswith(("#", "https://a.example/")) for link in links)
    assert page.locator("article blockquote").first.inner_text() == awkward.entries[0].text


@pytest.mark.parametrize("width", [390, 1100])
def test_the_first_screen_says_what_happened(show, timeline, width):
    page = show(timeline, width)
    assert page.inner_text("h1") == "Varnmouth, 4–13 November 2024"
    for event in page.locator(".main-events a").all():
        playwright.expect(event).to_be_in_viewport(ratio=1)
    page.locator(".main-events a").first.click()
    playwright.expect(page.locator("article.main:target")).to_be_in_viewport()
    assert not page.get_by_text("The ranker placed it").first.is_visible()
    assert not page.locator("#method pre").is_visible()


def test_the_chart_and_the_entries_lead_to_each_other(show, timeline):
    page = show(timeline)
    label = page.locator(".labels a").last
    number = int(label.get_attribute("href").removeprefix("#entry-"))
    label.click()
    assert timeline.entries[number - 1].text in page.inner_text("article:target")
    page.click("article:target .locator")
    playwright.expect(page.locator(f"#mark-{number}:target")).to_be_in_viewport()
    page.click(".mark:target")
    playwright.expect(page.locator(f"#entry-{number}:target")).to_be_in_viewport()


@pytest.mark.parametrize("width", [320, 850, 1400])
def test_no_words_of_the_chart_overlap_or_shrink(show, timeline, width):
    words = show(timeline, width).locator(".chart :is(.labels li > *, .axis span):visible")
    boxes = words.evaluate_all("all => all.map(e => e.getBoundingClientRect().toJSON())")
    assert len(boxes) > 8
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 1
    assert min(words.evaluate_all("a => a.map(e => parseFloat(getComputedStyle(e).fontSize))")) > 11


def test_a_correction_is_linked_both_ways_and_a_new_entry_is_marked(show, timeline):
    first, *middle, last = (replace(each, superseded_by=None) for each in timeline.entries)
    entries = (replace(first, superseded_by=last.id), *middle, replace(last, new=True))
    page = show(replace(timeline, entries=entries))
    assert page.inner_text("#entry-1 .follow-up").startswith("Updated or disputed by")
    page.click("#entry-1 .follow-up a")
    assert page.locator("article:target .new").count() == page.locator("article .new").count() == 1
    page.click("article:target .follow-up a")
    playwright.expect(page.locator("#entry-1:target")).to_be_in_viewport()


def test_the_keyboard_reaches_an_entry_and_its_related_posts(show, timeline):
    page = show(timeline)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    playwright.expect(page.locator("article:target")).to_be_focused()
    for _ in range(page.locator("article:target a:visible").count() + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("article:target details blockquote").first.is_visible()


@pytest.mark.parametrize("summary", ["timeline", "awkward"])
def test_a_phone_needs_no_sideways_scrolling(show, summary, request):
    page = show(request.getfixturevalue(summary), width=320)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_each_group_has_anchors_of_its_own_and_fits_a_phone(show):
    stream = planted(0, episodes=2, size=60, chatter=100)
    posts = [post | {"ward": ["Hill", "q" * 300]} for post in stream]
    page = show(mbsum.run(posts, group_by="ward", detector="kmeans", ranker="user"), width=320)
    ids = page.locator("[id]").evaluate_all("all => all.map(e => e.id)")
    assert len(ids) == len(set(ids))
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.locator("#groups a").last.click()
    playwright.expect(page.locator(".group:target h2").first).to_be_in_viewport()
    page.locator(".group:target .labels a").first.click()
    assert page.locator(".group").last.locator("article:target").count() == 1


def test_text_is_legible_in_both_schemes(show, timeline):
    parts = ["blockquote", ".credit", ".source", ".kicker", ".labels small", "aside", ".address"]
    light, dark = (show(timeline, color_scheme=scheme) for scheme in ("light", "dark"))
    assert all(1 / contrast(light, part) > 4.5 for part in parts)
    assert all(contrast(dark, part) > 4.5 for part in parts)


def test_print_is_dark_on_white_with_addresses_and_the_method(show, timeline):
    page = show(timeline, media="print", color_scheme="dark")
    assert 1 / contrast(page, ".kicker") > 4.5
    assert page.locator("#method pre").evaluate("e => e.checkVisibility()")
    after = page.locator(".source").first.evaluate("e => getComputedStyle(e, '::after').content")
    assert timeline.entries[0].url in after


def test_each_line_of_a_post_has_its_own_direction(show, awkward):
    lines = show(awkward).locator("#entry-6 > div > blockquote p")
    assert lines.evaluate_all("ps => ps.map(p => getComputedStyle(p).direction)") == ["rtl", "ltr"]
