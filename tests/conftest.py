"""Fixtures for the whole suite. Every post in the tests was written for them."""

import gc
import os
import shutil
import ssl
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

import mbsum
from mbsum.cli import main
from mbsum.plugin.registry import installed
from mock_services.chat import MockChat
from shallow_model import ShallowModel

# Tests run side by side, and idle threads of one would spin on another's core.
os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "1")
for name in [name for name in os.environ if name.startswith("MBSUM_LLM_")]:
    del os.environ[name]  # A developer's own server is never asked.

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, max_examples=25, database=None
)
settings.load_profile("repeatable")


def pytest_collection_finish():
    """Or the garbage collector would go through every library's objects again and again."""
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(autouse=True, scope="session")
def one_set_of_certificates():
    """Every client would load them again, though the mocks speak plain HTTP."""
    with patch("ssl.create_default_context", cache(ssl.create_default_context)):
        yield


@pytest.fixture(autouse=True)
def own_settings_folder(tmp_path_factory, monkeypatch):
    """Watches and the explorer keep files there, and must not touch the real one."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder := tmp_path_factory.mktemp("settings")))
    monkeypatch.setattr("mbsum.live.folders.get_app_dir", lambda name: folder / name)
    return folder


@pytest.fixture(scope="module")
def shallow_judge():
    """For a module that is not about the judge's reading, which would take most of its time."""
    model = ShallowModel()
    with patch("mbsum_editor.judge.judge._transformer", lambda: model):
        yield


@pytest.fixture(scope="module")
def sample():
    """The bundled topic. It keeps a judge's answers, so each module has its own."""
    return mbsum.read_topics(mbsum.SAMPLE)[0]


@pytest.fixture
def cli(tmp_path):
    """Runs the command as a process of its own, in an empty folder. It costs seconds."""

    def run(*arguments, **process):
        if "input" not in process:
            process.setdefault("stdin", subprocess.DEVNULL)
        command = [sys.executable, "-m", "mbsum", *map(str, arguments)]
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", cwd=tmp_path, **process
        )

    return run


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """As `cli`, but in this process. ``stdin`` and ``stdout`` redirect it, to a file or a pipe."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=os.devnull, stdout=None):
        with monkeypatch.context() as patch, ExitStack() as files:
            patch.setattr(sys, "argv", ["mbsum", *map(str, arguments)])
            patch.setattr(installed(), "stages", list(installed().stages))
            patch.setattr(sys, "stdin", files.enter_context(open(stdin)))  # noqa: PTH123
            if stdout:
                patch.setattr(sys, "stdout", files.enter_context(Path(stdout).open("a")))
            with pytest.raises(SystemExit) as stop:
                main()
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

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


@pytest.fixture
def chat(tmp_path_factory, monkeypatch):
    """A mock language model, which the environment names."""
    with MockChat() as mock:
        for name, value in mock.environment(tmp_path_factory.mktemp("answers")).items():
            monkeypatch.setenv(name, value)
        yield mock
