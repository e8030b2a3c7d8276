"""Fixtures for the whole suite. Every post in the tests was written for them."""

import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

import mbsum

# Tests run side by side, and idle threads of one would spin on another's core.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, max_examples=25, database=None
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def sample():
    """The bundled topic, read and tokenised once."""
    return mbsum.read_topics(mbsum.SAMPLE)[0]


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in an empty folder."""

    def run(*arguments, **process):
        if "input" not in process:
            process.setdefault("stdin", subprocess.DEVNULL)
        command = [sys.executable, "-m", "mbsum", *map(str, arguments)]
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", cwd=tmp_path, **process
        )

    return run


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. Outside CI, its tests are skipped if there is none on the PATH."""
    from playwright.sync_api import sync_playwright

    names = ["chromium", "chromium-browser", "google-chrome"]
    chromium = next(filter(None, map(shutil.which, names)), None)
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)
