"""What can be checked of Windows on another system."""

import os
import subprocess
import sys
from pathlib import PureWindowsPath

from mbsum.core.files import short_names

WITHOUT_UNIX = """
import os, signal
kept = ["SIG" + name for name in "ABRT FPE ILL INT SEGV TERM _DFL _IGN".split()]
for name in dir(signal):
    if name.startswith(("SIG", "pthread_", "sigp", "sigw", "sigt", "sigi")) and name not in kept:
        delattr(signal, name)
for name in "fork killpg mkfifo setsid getpgid setpgid sched_getaffinity fchmod nice".split():
    vars(os).pop(name, None)
os.process_cpu_count = os.cpu_count  # As Python defines it where there is no sched_getaffinity.
"""


def test_workers_need_no_call_that_only_unix_has(wards, tmp_path):
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text(WITHOUT_UNIX)  # So that workers lack them too.
    line = "run - --group-by ward --jobs 2 --detector none --ranker random --judge none -o out.md"
    done = subprocess.run(
        [sys.executable, "-m", "mbsum", *line.split()],
        input=(tmp_path / "wards.jsonl").read_text(),
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
    )
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    assert (tmp_path / "out.md").read_text().startswith("# 4 groups by ward")


def test_files_on_different_drives_keep_their_whole_names():
    paths = list(map(PureWindowsPath, ["C:/a/b/x.csv", "C:/a/x.csv", "D:/a/x.csv"]))
    assert short_names(paths[:2]) == ["b/x.csv", "x.csv"]
    assert short_names(paths[1:]) == ["C:/a/x.csv", "D:/a/x.csv"]
