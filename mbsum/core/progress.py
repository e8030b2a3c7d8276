"""Progress goes to the ``mbsum`` logger, which the command line shows on standard error."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LOGGER = logging.getLogger("mbsum")
_is_quiet = ContextVar("is_quiet", default=False)


def progress(doing: str, *, slow: bool = False) -> None:
    """Say what is being done now. ``slow`` shows it even in a run that has been quick so far."""
    if slow or not _is_quiet.get():
        LOGGER.info(doing, extra={"slow": slow})


@contextmanager
def quietly() -> Iterator[None]:
    """For one of many like tasks, whose count says more than its steps would."""
    token = _is_quiet.set(True)
    try:
        yield
    finally:
        _is_quiet.reset(token)
