"""Worker processes on this machine, through joblib."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, nullcontext
from multiprocessing import active_children, resource_tracker

import joblib

from mbsum.core.errors import WorkerError
from mbsum.core.interrupts import if_stopped
from mbsum.pipeline.parallel import jobs

_ENVIRONMENT = {
    # Workers start as `python -m`, which would import from the working folder.
    "PYTHONSAFEPATH": "1",
    # After Ctrl-C the tracker frees the semaphores, and need not say so.
    "PYTHONWARNINGS": "ignore:resource_tracker",
}
_IDLE_SECONDS, _WATCH_SECONDS = 30, 0.1
_IS_POSIX = hasattr(signal, "pthread_sigmask")


def count() -> int:
    """The cores that this process may use, within any container's quota."""
    return int(joblib.cpu_count())


def perform(
    packed: jobs.PackedJob, items: Iterable[tuple[int, bytes]], processes: int
) -> Iterator[tuple[int, bytes]]:
    threads = max(count() // processes, 1)
    with _worker_environment(), if_stopped(_end_workers), warnings.catch_warnings():
        # joblib replaces a worker whose memory has grown, and loses nothing by it.
        warnings.filterwarnings("ignore", "A worker stopped while")
        parallel = joblib.Parallel(
            processes,
            backend="loky",
            return_as="generator_unordered",
            batch_size=1,
            max_nbytes=None,
            idle_worker_timeout=_IDLE_SECONDS,
            initializer=_follow,
            initargs=(os.getpid(),),
        )
        try:
            with _children_deaf() if _IS_POSIX else nullcontext():
                answers = parallel(joblib.delayed(_numbered)(packed, *i, threads) for i in items)
            yield from answers
        except BrokenProcessPool:
            raise WorkerError(
                "A worker process was killed, most often for want of memory. Try fewer --jobs."
            ) from None


@contextmanager
def _worker_environment() -> Iterator[None]:
    before = {name: os.environ[name] for name in _ENVIRONMENT if name in os.environ}
    os.environ.update(_ENVIRONMENT)
    try:
        yield
    finally:
        for name in _ENVIRONMENT:
            os.environ.pop(name, None)
        os.environ.update(before)


def _end_workers() -> None:
    for child in active_children():
        if child.name.startswith("LokyProcess"):
            child.terminate()


def _numbered(packed: jobs.PackedJob, place: int, item: bytes, threads: int) -> tuple[int, bytes]:
    return place, jobs.perform(packed, item, threads)


@contextmanager
def _children_deaf() -> Iterator[None]:
    """Ctrl-C waits in a process started here until `_follow`, or it would print a traceback."""
    resource_tracker.ensure_running()  # Left until later, starting it would lift the block.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _follow(parent: int) -> None:
    """Make this worker end at Ctrl-C, or when its parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
        os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if _IS_POSIX:  # On Windows, getppid goes on naming a parent that has died.
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        threading.Thread(target=watch, daemon=True).start()
