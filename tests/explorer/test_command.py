"""The real command, on loopback, with a browser."""

import json
import os
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def served(posts_file, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    folders = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "APPDATA"], str(home))
    command = [sys.executable, "-m", "mbsum", "explore", posts_file, "--no-browser"]
    with subprocess.Popen(
        [*command, "--detector", "kmeans"],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | folders,
    ) as process:
        try:
            yield process.stdout.readline().strip(), home
        finally:
            process.terminate()


@pytest.fixture
def visit(served, browser):
    """Opens the explorer with no edits. Any error, or request elsewhere, fails the test."""
    address, home = served
    faults, pages = [], []

    def open_page(width=1400, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
        page.goto(address)
        pages.append(page)
        return settled(page)

    yield open_page
    for page in pages:
        page.close()
    for file in home.rglob("edits/*.json"):
        file.unlink()
    assert faults == []


def settled(page):
    expect(page.locator("#view[aria-busy=false] article").first).to_be_visible()
    return page


def texts(page):
    return page.locator("article > div > blockquote").all_inner_texts()


def search(page, words):
    page.get_by_label("Search the posts").fill(words)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Clear the search")).to_contain_text(words)
    return settled(page)


def test_the_first_line_is_an_address_on_loopback_with_a_token(served):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{24}/", served[0])


def test_dragging_summarises_a_stretch_and_back_returns(visit):
    page = visit()
    before, box = texts(page), page.locator("#brush").bounding_box()
    page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.35 * box["width"], box["y"] + 20, steps=3)
    count = re.search(r"\d+ posts", page.inner_text("#readout"))[0]
    page.mouse.up()
    expect(page.locator(".lead")).to_contain_text(f"out of {count}")
    assert texts(page) != before
    page.go_back()
    expect(page.locator(".chip")).to_have_count(0)
    assert texts(settled(page)) == before


def test_a_left_out_post_is_found_pinned_and_exported_as_text(visit):
    page = visit()
    assert not any("zeppelin" in text for text in texts(page))
    search(page, "zeppelin").click("#all-posts")
    page.locator("#drawer").get_by_role("button", name="Pin").click()
    expect(page.locator("#drawer").get_by_role("button", name="Unpin")).to_be_visible()
    page.get_by_label("Clear the search").click()
    expect(page.locator(".chip")).to_have_count(0)
    page.reload()
    expect(page.locator("article:has(.pinned)")).to_contain_text("my zeppelin <script>")
    assert page.locator("body :is(script, img)").count() == 0

    def exported(name):
        page.get_by_text("Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        return download.value.path().read_bytes()

    assert json.loads(exported("JSON"))["config"]["pin"] == ['a  "b"&<c>']
    assert exported("CSV").startswith(b"\xef\xbb\xbf")


def test_swap_retitle_and_undo(visit):
    page = visit()
    before, title = texts(page), page.inner_text("h1")
    page.locator("article.main").first.get_by_text("Swap").click()
    other = page.locator(".post:has([data-edit=swap])").first
    wording = other.locator("blockquote").inner_text()
    other.get_by_text("Use this instead").click()
    expect(page.locator("article:has(.pinned)")).to_contain_text(wording)
    page.get_by_text("Retitle").click()
    page.keyboard.type("A week of <storm>\n")
    expect(page.locator("h1")).to_have_text("A week of <storm>")
    page.keyboard.press("Control+z")
    expect(page.locator("h1")).to_have_text(title)
    page.click("#undo")
    expect(page.locator("#undo")).to_be_disabled()
    expect(page.locator("article .pinned")).to_have_count(0)
    assert texts(page) == before


def test_the_keyboard_opens_a_bar_drops_an_entry_and_takes_a_stretch(visit):
    page = visit()
    while not page.locator("#brush:focus").count():
        page.keyboard.press("Tab")
    count = page.inner_text("#readout").rpartition(": ")[2]
    page.keyboard.press("Enter")
    expect(page.locator("#listing b").first).to_contain_text(count)
    page.keyboard.press("Escape")
    expect(page.locator("#brush")).to_be_focused()

    dropped = texts(page)[0]
    while not page.locator("[data-edit=drop]:focus").count():
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text("Dropped.")
    assert dropped not in texts(page)
    assert page.locator("#entry-1 button:focus").count() == 1

    page.focus("#brush")
    for key in [*["Shift+ArrowRight"] * 3, "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".chip")).to_be_visible()


def test_a_dark_phone_taps_a_bar_and_reads_on(visit):
    page = visit(360, has_touch=True, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 23, 27)"
    page.tap("#brush")
    expect(page.locator("#listing b").first).to_contain_text("post")
    assert page.locator("#drawer").bounding_box()["width"] == 360
    page.tap("#close")
    page.tap("#all-posts")
    page.get_by_role("button", name="More").tap()
    expect(page.locator(".post")).to_have_count(80)


def test_a_search_without_a_match_says_so_and_leads_back(visit):
    page = visit()
    page.keyboard.type("/nosuchword\n")
    expect(page.locator("#view")).to_contain_text("No post matches")
    page.get_by_text("Show all posts").click()
    settled(page)


def test_bad_options_end_it_before_it_serves(command, served, posts_file, tmp_path):
    (tmp_path / "notes.json").write_text('{"my": "notes"}')
    causes = {
        "in use": ["--port", urlsplit(served[0]).port],
        "not a file of edits": [posts_file, "--edits", "notes.json"],
        "also an input": [posts_file, "--edits", posts_file],
    }
    for cause, arguments in causes.items():
        ended = command("explore", "--no-browser", *arguments)
        assert (ended.returncode, ended.stdout) == (2, "")
        assert cause in ended.stderr.splitlines()[-1]
    assert (tmp_path / "notes.json").read_text() == '{"my": "notes"}'
