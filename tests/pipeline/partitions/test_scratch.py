"""Temporary files go, however a run ends."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time

import pytest

import mbsum

HANGS = """
import pathlib, time, mbsum

class Hangs:
    def detect(self, corpus, rng):
        pathlib.Path("hanging").touch()
        time.sleep(60)

@mbsum.hookimpl
def mbsum_detectors():
    return [mbsum.Stage("hangs", "", Hangs)]
"""


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_after_a_result_and_after_an_error(scratch):
    options = {"max_posts": 2000, "jobs": 1, "detector": "none", "ranker": "random"}
    assert mbsum.run(mbsum.SAMPLE, budget="1post", composer="top", **options).input.sampled
    with pytest.raises(mbsum.InputError, match="every record was skipped"):
        mbsum.run(mbsum.SAMPLE, query="unheardof", **options)
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_after_a_signal(scratch, tmp_path, sent):
    (tmp_path / "hangs.py").write_text(HANGS)
    line = "-m mbsum run --max-posts=2000 --jobs=1 --plugin=hangs.py --detector=hangs"
    with subprocess.Popen(
        [sys.executable, *line.split()], cwd=tmp_path, stdin=subprocess.DEVNULL, process_group=0
    ) as process:
        wait_until((tmp_path / "hanging").exists)
        assert list(scratch.glob("*/posts-*"))
        os.killpg(process.pid, sent)
    wait_until(lambda: not list(scratch.iterdir()))


def test_a_full_disk_is_one_line(scratch, cli, tmp_path):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = cli("run", mbsum.SAMPLE, "--max-posts=2000", "-o", "out.md", preexec_fn=fill)
    assert done.returncode == 2
    [error] = done.stderr.splitlines()
    assert error.startswith(f"Error: Cannot write temporary files in {scratch}")
    assert "TMPDIR" in error
    assert list(tmp_path.rglob("*")) == [scratch]
