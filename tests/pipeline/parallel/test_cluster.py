"""A real Dask cluster on loopback."""

import os
import shutil
import socket
import subprocess
import sys
from functools import partial

import pytest

import mbsum
from mbsum.core.errors import WorkerError
from mbsum.pipeline.parallel import cluster as clusters
from mbsum.pipeline.parallel import workers

distributed = pytest.importorskip("distributed")

MORTAL = """
import os, signal
from pathlib import Path

import mbsum

MARKS = Path(__file__).with_name("marks")

class Witness:
    def recognises(self, source):
        (MARKS / f"read-{os.getpid()}").touch()
        if os.getpid() != SPARED and not (MARKS / "died").exists():
            (MARKS / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return False

@mbsum.hookimpl
def mbsum_readers():
    return [mbsum.Stage("witness", "", Witness)]
"""


@pytest.fixture(scope="module")
def address():
    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        yield cluster.scheduler_address


def hide_after_packing(monkeypatch, packings, *paths):
    """The workers then find none of these files, as on another machine."""
    pack, packed_jobs = workers.PackedJob.of, []

    def packing(job):
        packed_jobs.append(pack(job))
        if len(packed_jobs) == packings:
            for path in paths:
                shutil.move(path, path.with_name(f"gone-{path.name}"))
        return packed_jobs[-1]

    monkeypatch.setattr(workers.PackedJob, "of", packing)


def test_workers_need_neither_the_plugin_nor_the_model(address, wards, tmp_path, monkeypatch):
    (model := tmp_path / "sign.json").write_text("-1")
    serial = wards(model=str(model))
    assert serial["Hill"].entries[0].text == "Hill bridge shut"
    hide_after_packing(monkeypatch, 1, model, tmp_path / "probe.py")
    assert wards(dask=address, model=str(model)).render("json") == serial.render("json")
    assert len(list((tmp_path / "marks").iterdir())) > 1


def test_workers_compare_without_the_topics_files(address, towns, tmp_path, monkeypatch):
    serial = towns()
    hide_after_packing(monkeypatch, 1, tmp_path / "towns")
    assert towns(dask=address) == serial


def test_a_worker_of_another_version_is_refused(address, wards, monkeypatch):
    monkeypatch.setattr(clusters, "version", lambda name: "0.0.1")
    with pytest.raises(WorkerError, match=r"has mbsum .* Install mbsum==0\.0\.1"):
        wards(dask=address)


def test_a_lost_workers_groups_are_done_again(address, wards, tmp_path):
    survived = wards(dask=address, does="die once")
    assert (tmp_path / "marks" / "died").exists()
    assert survived.render("json") == wards(does="die once").render("json")


def test_workers_read_and_split_one_stream_and_outlive_the_loss_of_one(address, wards, tmp_path):
    (folder := tmp_path / "parts").mkdir()
    for number, part in enumerate(mbsum.read(mbsum.SAMPLE).frame.iter_slices(1000)):
        part.write_parquet(folder / f"{number}.parquet")
    (tmp_path / "mortal.py").write_text(MORTAL.replace("SPARED", str(os.getpid())))
    mbsum.load_plugin(tmp_path / "mortal.py")
    run = partial(mbsum.run, folder, budget="5posts", max_posts=2500, judge="none")
    survived = run(dask=address)
    assert survived.input.sampled
    assert {path.name.partition("-")[0] for path in (tmp_path / "marks").iterdir()} == {
        "died",
        "read",
    }
    assert not (tmp_path / "marks" / f"read-{os.getpid()}").exists()
    assert survived.render("json") == run(jobs=1).render("json")
    assert run(dask=address, max_posts=0).render("json") == run(max_posts=0).render("json")


def test_a_worker_that_cannot_see_the_input_says_so(address, wards, tmp_path, monkeypatch):
    hide_after_packing(monkeypatch, 1, tmp_path / "wards.jsonl")
    with pytest.raises(WorkerError, match=r"cannot see .*wards\.jsonl.*TMPDIR"):
        mbsum.run(tmp_path / "wards.jsonl", dask=address)


def test_a_cluster_without_workers_and_a_lost_scheduler_are_errors(wards, monkeypatch, tmp_path):
    file = tmp_path / "scheduler.json"
    line = "-m dask scheduler --host 127.0.0.1 --port 0 --dashboard-address 127.0.0.1:0"
    scheduler = subprocess.Popen([sys.executable, *line.split(), "--scheduler-file", file])
    try:
        with distributed.Client(scheduler_file=str(file)) as client:
            address = client.scheduler.address
        monkeypatch.setattr(clusters, "_EMPTY_SECONDS", 0)
        with pytest.raises(WorkerError, match="has no workers"):
            wards(dask=address)
        pack = workers.PackedJob.of
        monkeypatch.setattr(workers.PackedJob, "of", lambda job: scheduler.kill() or pack(job))
        with pytest.raises(WorkerError, match="Lost the Dask scheduler"):
            wards(dask=address)
    finally:
        scheduler.kill()
        scheduler.wait()


def test_an_address_where_nothing_listens_is_one_line(command):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        done = command(
            "run", mbsum.SAMPLE, "--group-by", "lang", "--ranker=user", "--dask", address
        )
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines()[-1].startswith(f"Error: No Dask scheduler answers at {address}")
    assert "Traceback" not in done.stderr


def test_a_port_that_accepts_and_says_nothing_is_given_up(wards, monkeypatch):
    monkeypatch.setattr(clusters, "_CONNECT_SECONDS", 0.2)
    with (
        socket.create_server(("127.0.0.1", 0)) as mute,
        pytest.raises(WorkerError, match="No Dask scheduler answers"),
    ):
        wards(dask=f"127.0.0.1:{mute.getsockname()[1]}")


@pytest.mark.parametrize("senseless", ["", "http://", "no port"])
def test_a_senseless_address_is_refused(wards, senseless):
    with pytest.raises(mbsum.OptionError, match="Write tcp://HOST:PORT"):
        wards(dask=senseless)


def test_without_dask_the_error_says_how_to_get_it(wards, monkeypatch):
    monkeypatch.setattr(workers, "find_spec", lambda name: None)
    with pytest.raises(mbsum.OptionError, match=r"pip install 'mbsum\[dask\]'"):
        wards(dask="anywhere")
