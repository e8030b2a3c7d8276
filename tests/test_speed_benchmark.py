"""The speed benchmark on tiny generated data. No timing is checked."""

import io
import json
import re
import runpy
import sys
from contextlib import redirect_stdout, suppress
from functools import cache
from pathlib import Path

import polars as pl
import pytest

import mbsum

pytestmark = pytest.mark.usefixtures("shallow_judge")

FOLDER = Path(__file__).parents[1] / "benchmarks" / "speed"
NEED_DOWNLOADS = {"BERTopic", "BERTopic download", "spaCy"}


@pytest.fixture(autouse=True)
def _importable(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)


def in_this_process(*command):
    """Stands in for `measure`, since starting Python a hundred times would take minutes."""
    from measuring import Usage

    if NEED_DOWNLOADS & set(command):
        return Usage(1, 1, stderr="not installed", failed=True)
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as printed:
        if command[1] == "-m":
            patch.setattr(sys, "argv", list(command[2:]))
            with pytest.raises(SystemExit, match=r"^0$"):
                runpy.run_module("mbsum", run_name="__main__")
        else:
            patch.setattr(sys, "argv", list(command[1:]))
            runpy.run_path(command[1], run_name="__main__")
    return Usage(1, 1, printed.getvalue())


def test_every_section_runs_and_covers_every_stage(tmp_path, monkeypatch, capsys):
    from generating import generate
    from sections import APPLE, COVID, PARIS

    for name in (f"{COVID}/posts.jsonl", APPLE, PARIS):
        (tmp_path / name).parent.mkdir(parents=True)
        compression = "gzip" if name.endswith(".gz") else "uncompressed"
        pl.concat(generate(60)).write_ndjson(tmp_path / name, compression=compression)
    once = cache(in_this_process)
    monkeypatch.setattr("bench.measure", lambda command, *_: once(*command))
    monkeypatch.setattr(sys, "argv", ["speed", str(tmp_path), "--sizes=60", "--largest=2000"])
    runpy.run_path(str(FOLDER / "__main__.py"), run_name="__main__")

    printed = capsys.readouterr().out
    untimed = ("describer", "judge", "source", "measure", "format")
    timed = [s for s in mbsum.plugins() if s.kind not in untimed and s.name not in ("llm", "car")]
    assert [s for s in timed if not re.search(rf"\| {s.kind} {s.name}[ ,]", printed)] == []
    assert printed.count("###") == 3
    assert printed.count("failed") == printed.count("failed: not installed") == 2
    # Equal times miss the targets that ask for a lead, and meet those that allow twice the time.
    assert "| 1.0 × faster | 4 × faster | **missed** |" in printed
    assert "| 1.00 × the time | at most 2 × | met |" in printed


def test_memory_includes_children_and_the_limit_stops_them():
    import psutil

    from measuring import measure

    child = "import os, time; held = b'x' * 10**8; print(os.getpid(), flush=True); time.sleep(99)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    usage = measure([sys.executable, "-c", parent], 2, {})
    assert (usage.stopped, usage.failed) == (True, False)
    assert usage.gigabytes > 0.1
    with suppress(psutil.NoSuchProcess):
        _, left = psutil.wait_procs([psutil.Process(int(usage.stdout))], timeout=3)
        assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)


def test_a_failure_shows_its_cause():
    from measuring import measure

    usage = measure([sys.executable, "-c", "import no_such_peer"], 60, {})
    assert str(usage) == "failed: ModuleNotFoundError: No module named 'no_such_peer'"


def test_the_generated_stream_grows_without_repeating_itself():
    from generating import generate

    small, large = (mbsum.Corpus(mbsum.read(pl.concat(generate(size)))) for size in (1000, 10_000))
    assert len(large.leads) == pytest.approx(7000, abs=10)
    assert len(large.terms) > 2 * len(small.terms)


def test_planted_events_are_counted_by_ids_and_by_their_own_words():
    from generating import events_found, generate

    posts = pl.concat(generate(3000))
    told, detected = events_found(json.loads(mbsum.run(posts, budget="5posts").render("json")))
    assert {"0", "1"} <= told <= set(posts["episode"])
    assert {0, 1, 2} <= detected
    assert 29 not in detected
