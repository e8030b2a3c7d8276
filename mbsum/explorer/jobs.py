"""Work in the background, so that a request never waits for more than a moment."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, TypeVar, cast

from mbsum.core.errors import ServiceError
from mbsum.core.progress import LOGGER

_Result = TypeVar("_Result")
_PATIENCE, _FORGOTTEN = 0.05, 5.0
"""Seconds: how long a request waits, and after how long without one a job is not started."""
_running = threading.local()


class Pending(Exception):
    """The result is not there yet. The message says what is being done."""


@dataclass
class _Job:
    work: Callable[[], Any]
    progress: str = "Waiting for earlier work"
    asked: float = field(default_factory=time.monotonic)
    done: threading.Event = field(default_factory=threading.Event)
    result: Any = None
    error: Exception | None = None


class Jobs:
    """One job at a time. The results that were last asked for are kept."""

    def __init__(self, kept: int) -> None:
        self._kept, self._lock = kept, threading.Lock()
        self._jobs: OrderedDict[Hashable, _Job] = OrderedDict()
        self._queue: SimpleQueue[tuple[Hashable, _Job]] = SimpleQueue()
        LOGGER.addFilter(_note_progress)
        threading.Thread(target=self._work, daemon=True).start()

    def result(self, key: Hashable, work: Callable[[], _Result]) -> _Result:
        """What ``work`` returns or raises. Until then, this raises `Pending`."""
        with self._lock:
            if key not in self._jobs:
                self._jobs[key] = _Job(work)
                self._queue.put((key, self._jobs[key]))
            job = self._jobs[key]
            job.asked = time.monotonic()
            self._jobs.move_to_end(key)
            for old in [k for k, each in self._jobs.items() if each.done.is_set()][: -self._kept]:
                del self._jobs[old]
        if not job.done.wait(_PATIENCE):
            raise Pending(job.progress)
        if isinstance(job.error, ServiceError):  # The next request tries again.
            with self._lock:
                self._jobs.pop(key, None)
        if job.error:
            raise job.error
        return cast(_Result, job.result)

    def _work(self) -> None:
        while True:
            key, job = self._queue.get()
            with self._lock:
                if time.monotonic() - job.asked > _FORGOTTEN:
                    del self._jobs[key]
                    continue
            _running.job, job.progress = job, "Working"
            try:
                job.result = job.work()
            except Exception as error:
                job.error = error
            job.done.set()


def _note_progress(record: logging.LogRecord) -> bool:
    """A job's progress goes to the browser, and not to the terminal."""
    if record.levelno > logging.INFO or not hasattr(_running, "job"):
        return True
    _running.job.progress = record.getMessage()
    return False
