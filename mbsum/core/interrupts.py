"""Stopping at Ctrl-C.

Python runs a signal's handler only once a native call returns, which can take minutes. So mbsum's
own processes let the signal end them outright, except while there is a chore to do first: a file to
remove, or workers to end.
"""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import mkdtemp
from typing import Any

# Its input ends when its parent does. Workers may write for a moment more, so it tries a few times.
_REMOVE_WHEN_ORPHANED = """
import os, shutil, sys, time
sys.stdin.read()
for _ in range(20):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    time.sleep(0.1 * os.path.exists(sys.argv[1]))
"""
_chores: list[Callable[[], object]] = []


@contextmanager
def stopping_outright() -> Iterator[None]:
    with _handling(signal.SIGINT, signal.default_int_handler, _stop):
        # Its import installs a handler of its own, which would swallow the signal.
        import polars  # noqa: F401

        with _handling(signal.SIGINT, _stop, signal.SIG_DFL):
            yield


@contextmanager
def tidying() -> Iterator[None]:
    """Within this, a signal that would end the process first does the chores of all threads."""
    with (
        _handling(signal.SIGINT, signal.SIG_DFL, _stop),
        _handling(signal.SIGTERM, signal.SIG_DFL, _stop),
    ):
        yield


@contextmanager
def if_stopped(chore: Callable[[], object]) -> Iterator[None]:
    with tidying():
        _chores.append(chore)
        try:
            yield
        finally:
            _chores.remove(chore)


@contextmanager
def temporary(path: Path) -> Iterator[Path]:
    """Whatever is at this path afterwards is removed."""
    with if_stopped(lambda: _remove(path)):
        try:
            yield path
        finally:
            _remove(path)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A small process of its own removes it even if this one is killed or crashes."""
    with tidying(), temporary(Path(mkdtemp(prefix="mbsum-"))) as folder:
        command = [sys.executable, "-I", "-S", "-c", _REMOVE_WHEN_ORPHANED, str(folder)]
        with Popen(
            command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
        ) as remover:
            try:
                yield folder
            finally:
                _remove(folder)
                remover.terminate()


def _stop(number: int, _frame: Any) -> None:
    """Dying of the signal, and not exiting, tells a shell's loop to stop as well."""
    for chore in reversed(list(_chores)):
        chore()
    signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


@contextmanager
def _handling(number: int, usual: Any, handler: Any) -> Iterator[None]:
    """A program that ignores the signal, or has its own handler, keeps it that way."""
    if signal.getsignal(number) != usual or threading.current_thread() != threading.main_thread():
        yield
        return
    signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, usual)
