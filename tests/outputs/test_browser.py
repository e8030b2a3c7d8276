"""The page in headless Chromium. Outside CI, these are skipped if there is none on the PATH."""

import os
import re
import shutil

import pytest
from playwright import sync_api as playwright

import mbsum
from streams import planted

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not on the PATH"
)


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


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


def test_choosing_an_episode_leads_to_its_entry(show, timeline):
    page = show(timeline)
    last = max(timeline.entries, key=lambda entry: timeline.episodes.items[entry.episode].size)
    first = next(entry for entry in timeline.entries if entry.episode == last.episode)
    page.click(f"#row-{first.episode}")
    playwright.expect(page.locator("article:target")).to_be_in_viewport()
    assert first.text in page.inner_text("article:target")


def test_an_episode_is_drawn_in_one_place_on_both_charts(show, timeline):
    page, episode = show(timeline), timeline.entries[-1].episode
    shape, row = (
        page.locator(f"#{part}-{episode} path").bounding_box() for part in ("shape", "row")
    )
    assert shape["width"] > 0
    assert (shape["x"], shape["width"]) == pytest.approx((row["x"], row["width"]), abs=1)


def test_the_keyboard_reaches_an_entry_and_its_related_posts(show, timeline):
    page = show(timeline)
    for key in ["Tab"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    playwright.expect(page.locator("#entry-1")).to_be_focused()
    for _ in range(page.locator("#entry-1 a:visible").count() + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("#entry-1 details blockquote").first.is_visible()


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
    playwright.expect(page.locator(".group h2").last).to_be_in_viewport()
    page.locator(".group:target nav a").first.click()
    assert page.locator(".group").last.locator("article:target").count() == 1


def test_text_is_legible_in_both_schemes(show, timeline):
    parts = ["blockquote", ".credit", ".source", *(f".c{n} .terms" for n in range(6))]
    light, dark = (show(timeline, color_scheme=scheme) for scheme in ("light", "dark"))
    assert all(1 / contrast(light, part) > 4.5 for part in parts)
    assert all(contrast(dark, part) > 4.5 for part in parts)


def test_print_is_dark_on_white_with_addresses_and_nothing_folded(show, timeline):
    page = show(timeline, media="print", color_scheme="dark")
    assert 1 / contrast(page, ".terms") > 4.5
    assert page.locator("details blockquote").first.evaluate("e => e.checkVisibility()")
    after = page.locator(".source").first.evaluate("e => getComputedStyle(e, '::after').content")
    assert timeline.entries[0].url in after


def test_each_line_of_a_post_has_its_own_direction(show, awkward):
    lines = show(awkward).locator("#entry-6 > blockquote p")
    assert lines.evaluate_all("ps => ps.map(p => getComputedStyle(p).direction)") == ["rtl", "ltr"]
