"""The time and memory of a whole process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile

import psutil

_SAMPLING_SECONDS = 0.1
_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Usage:
    seconds: float
    gigabytes: float = 0
    stdout: str = ""
    stderr: str = ""
    failed: bool = False
    stopped: bool = False
    """At its time limit, so that the whole work takes longer than ``seconds``."""

    @property
    def laps(self) -> dict[str, float]:
        """The seconds of each step, from a process that times itself."""
        return dict(map(json.loads, self.stdout.splitlines()))

    def __str__(self) -> str:
        if self.failed:
            return "failed: " + self.stderr.strip().rpartition("\n")[2][:60]
        if self.stopped:
            return f"over {self.seconds:.0f} s"
        return duration(self.seconds) + (f", {self.gigabytes:.2f} GB" if self.gigabytes else "")


def duration(seconds: float) -> str:
    return f"{seconds:,.{3 if seconds < 0.1 else 2 if seconds < 10 else 1}f} s"


def measure(command: Sequence[str], limit: float, env: Mapping[str, str]) -> Usage:
    """Call this from a small process: a child's peak starts at its parent's."""
    with TemporaryFile("w+") as out, TemporaryFile("w+") as errors, ThreadPoolExecutor() as pool:
        start = time.perf_counter()
        process = psutil.Popen(
            command, stdin=subprocess.DEVNULL, stdout=out, stderr=errors, env={**os.environ, **env}
        )
        ending = pool.submit(os.wait4, process.pid, 0)
        peak, stopped = 0, False
        while not wait([ending], _SAMPLING_SECONDS).done:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                if time.perf_counter() - start > limit:
                    stopped = True
                    for member in family:
                        member.kill()
        seconds = limit if stopped else time.perf_counter() - start
        _, status, used = ending.result()
        process.wait()
        # The kernel's peak misses no moment, but is only that of the largest single process.
        gigabytes = max(peak, used.ru_maxrss * _MAXRSS_UNIT) / 1e9
        out.seek(0)
        errors.seek(0)
        failed = bool(status) and not stopped
        return Usage(seconds, gigabytes, out.read(), errors.read(), failed, stopped)
