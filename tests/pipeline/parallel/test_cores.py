"""Worker processes on this machine."""

import os
from types import SimpleNamespace

import pytest

import mbsum
from mbsum.core.errors import WorkerError
from mbsum.pipeline.parallel import cores, workers


def test_workers_give_the_serial_results_with_a_share_of_the_threads(
    wards, towns, tmp_path, monkeypatch
):
    monkeypatch.delenv("POLARS_MAX_THREADS", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "joblib.py").write_text("raise SystemExit('The working folder was imported.')")
    spread = wards(jobs=2).render("json")
    threads = {int(mark.name): int(mark.read_text()) for mark in (tmp_path / "marks").iterdir()}
    assert os.getpid() not in threads
    assert set(threads.values()) == {max(cores.count() // 2, 1)}
    assert spread == wards(jobs=1).render("json")

    report = towns(jobs=2)
    assert report == towns(jobs=1)
    learner, probe = (system["topics"] for system in report["systems"][:2])
    assert learner["Ash"]["trained_on"] == ["Birch", "Hill"]
    assert "no luck" in probe["Hill"]["error"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failure_names_its_group(wards, jobs):
    with pytest.raises(mbsum.PluginError, match=r"group 'Hill'.*'probe'.*no luck"):
        wards(jobs=jobs, does="fail")


def test_a_killed_worker_is_an_error(wards):
    with pytest.raises(WorkerError, match=r"killed.*--jobs"):
        wards(jobs=2, does="die always")


@pytest.mark.parametrize(
    ("seconds", "core_count", "done_here"),
    [
        ([3] + [0.1] * 9, 8, 10),  # Only loading the libraries is slow.
        ([3] + [2] * 9, 8, 2),
        ([30] * 10, 8, 1),
        ([30] * 2, 8, 2),
        ([30] * 10, 1, 10),
    ],
)
def test_workers_start_only_if_they_would_save_time(monkeypatch, seconds, core_count, done_here):
    done = []
    monkeypatch.setattr(workers, "time", SimpleNamespace(perf_counter=lambda: sum(done)))
    monkeypatch.setattr(workers.PackedJob, "of", lambda job: None)
    monkeypatch.setattr(cores, "count", lambda: core_count)
    monkeypatch.setattr(cores, "perform", lambda packed, items, processes: items)
    results = workers.Workers().map(lambda s: done.append(s) or s, seconds, [9] * len(seconds), "")
    assert (results, len(done)) == (seconds, done_here)


@pytest.mark.parametrize("where", [{"jobs": 0}, {"jobs": 2, "dask": "tcp://127.0.0.1:1"}])
def test_senseless_requests_are_refused(where):
    with pytest.raises(mbsum.OptionError, match="--jobs"):
        workers.Workers(**where)
