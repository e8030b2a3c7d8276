"""Redraws the pictures from the bundled sample. Needs the test extra, and chromium on the PATH."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import mbsum

HERE = Path(__file__).parent

with sync_playwright() as driver, TemporaryDirectory() as folder:
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1100, "height": 1000}, device_scale_factor=1.5)
    page.set_content(mbsum.run(mbsum.SAMPLE).render("html"))
    page.screenshot(path=HERE / "timeline.png")

    explore = [sys.executable, "-m", "mbsum", "explore", "--no-browser", "--edits", "edits.json"]
    with subprocess.Popen(explore, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = browser.new_page(viewport={"width": 1430, "height": 1300})
            page.goto(server.stdout.readline())
            page.wait_for_selector("article")
            page.press("#brush", "Enter")
            page.wait_for_selector(".post")
            page.screenshot(path=HERE / "explorer.png")
        finally:
            server.terminate()
