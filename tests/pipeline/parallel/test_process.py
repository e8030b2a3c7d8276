"""Ctrl-C, and a machine on which little can be written."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import mbsum

HANG = "wards.jsonl --plugin probe.py --detector none --ranker probe --set ranker.does=hang"


@contextmanager
def started(folder, *arguments):
    """In a process group of its own, as a shell would start it."""
    process = subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder / "marks")},
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def wait_for(count, folder, pattern):
    deadline = time.monotonic() + 60
    while len(list(folder.glob(pattern))) < count:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def assert_stops_in_silence(process):
    """Standard error ends only once every worker has ended too."""
    _, errors = process.communicate(timeout=30)
    assert process.returncode == -signal.SIGINT
    assert "Traceback" not in errors
    assert "Warning" not in errors


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_interrupt_ends_native_code_and_every_worker(wards, tmp_path, jobs):
    line = f"-m mbsum run {HANG} --set ranker.marks=marks --group-by ward --jobs {jobs} -o out.md"
    with started(tmp_path, *line.split()) as process:
        wait_for(jobs, tmp_path, "marks/[0-9]*")
        process.send_signal(signal.SIGINT)
        assert_stops_in_silence(process)
    assert {path.name for path in tmp_path.iterdir()} == {"marks", "probe.py", "wards.jsonl"}


def test_an_interrupt_is_heard_before_any_post_is_read(tmp_path):
    slow = "import polars\nopen('loading', 'w').close()\nsum(range(10**13))"
    (tmp_path / "slow.py").write_text(slow)
    with started(tmp_path, "-m", "mbsum", "run", "--plugin", "slow.py") as process:
        wait_for(1, tmp_path, "loading")
        process.send_signal(signal.SIGINT)
        assert_stops_in_silence(process)


def test_an_interrupt_removes_the_copy_of_piped_input(tmp_path):
    (tmp_path / "marks").mkdir()
    with started(tmp_path, "-m", "mbsum", "inspect", "-") as process:
        wait_for(1, tmp_path, "marks/*/input")
        process.send_signal(signal.SIGINT)
        process.wait(30)
        assert_stops_in_silence(process)
    assert not list((tmp_path / "marks").iterdir())


def test_an_interrupt_while_writing_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    """Opening a pipe that nobody reads blocks, with the first draft on disk."""
    (tmp_path / "posts.txt").write_text("Bridge shut")
    (tmp_path / "out.md").write_text("old")
    os.mkfifo(tmp_path / "pipe")
    line = "-m mbsum run posts.txt --detector none --ranker random -o out.md --assignments pipe"
    with started(tmp_path, *line.split()) as process:
        wait_for(1, tmp_path, ".mbsum-*")
        process.send_signal(signal.SIGINT)
        assert_stops_in_silence(process)
    assert {path.name for path in tmp_path.iterdir()} == {"posts.txt", "out.md", "pipe"}
    assert (tmp_path / "out.md").read_text() == "old"


@pytest.mark.skipif(not os.geteuid() and not shutil.which("setpriv"), reason="root writes anywhere")
def test_a_run_needs_no_writable_install_home_or_working_folder(tmp_path):
    without_caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(mbsum.__file__).parent, tmp_path / "mbsum", ignore=without_caches)
    quick = ["--detector=none", "--ranker=random", "--judge=none"]
    before = [tmp_path, *tmp_path.rglob("*")]
    as_anyone = [] if os.geteuid() else ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
    home = {name: str(tmp_path) for name in ("HOME", "PYTHONPATH", "TMPDIR")}
    subprocess.run(["chmod", "-R", "a-w", tmp_path], check=True)
    try:
        done = subprocess.run(
            [*as_anyone, sys.executable, "-P", "-m", "mbsum", "run", "-", *quick],
            input="\n".join((mbsum.SAMPLE / "posts.jsonl").read_text().splitlines()[:100]),
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env={"PATH": os.environ["PATH"], **home},
        )
    finally:
        subprocess.run(["chmod", "-R", "u+w", tmp_path], check=True)
    assert (done.returncode, "of 100 posts" in done.stdout) == (0, True), done.stderr
    assert "Compiling" in done.stderr
    assert {tmp_path, *tmp_path.rglob("*")} == set(before)
