"""Standard error: notices always, and progress while the work lasts."""

import logging
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import mbsum
from mbsum.core.files import STANDARD, write_whole
from mbsum.core.progress import LOGGER
from mbsum.core.text.escaping import one_line

if TYPE_CHECKING:
    from rich.status import Status

_QUIET_SECONDS = 3.0


class _Reporter(logging.Handler):
    """A spinner on a terminal; in a log, a line every few seconds."""

    def __init__(self) -> None:
        super().__init__()
        self._spinner: Status | None = None
        self._last_line = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        message = one_line(record.getMessage())
        if record.levelno > logging.INFO or getattr(record, "slow", False):
            say(message)
        elif sys.stderr.isatty():
            self._spin(message)
        elif time.monotonic() - self._last_line > _QUIET_SECONDS:
            say(message)
            self._last_line = time.monotonic()

    def _spin(self, message: str) -> None:
        from rich.console import Console
        from rich.text import Text

        if self._spinner is None:
            self._spinner = Console(stderr=True).status("")
            self._spinner.start()
            # Ctrl-C leaves no time to bring back a hidden cursor.
            self._spinner.console.show_cursor()
        self._spinner.update(Text(message))

    def clear(self) -> None:
        if self._spinner is not None:
            self._spinner.stop()
            self._spinner = None


_REPORTER = _Reporter()


@contextmanager
def reporting() -> Iterator[None]:
    level = LOGGER.level
    LOGGER.setLevel(logging.INFO)
    LOGGER.addHandler(_REPORTER)
    try:
        yield
    finally:
        _REPORTER.clear()
        LOGGER.removeHandler(_REPORTER)
        LOGGER.setLevel(level)


def say(notice: str) -> None:
    _REPORTER.clear()
    print(one_line(notice), file=sys.stderr)


def sample(instead_of: str) -> Path:
    say(f"No {instead_of} was given, so this is the bundled sample: a fictional town's posts.")
    return mbsum.SAMPLE


def show(result: str) -> None:
    deliver({STANDARD: result})


def deliver(results: Mapping[Path, str]) -> None:
    """Write results to their files, of which one may be standard output."""
    _REPORTER.clear()
    write_whole(results)
