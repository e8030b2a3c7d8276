"""Settings for the whole process. The command makes them, as a library must not."""

import ctypes
import gc
import os
from contextlib import suppress

_M_ARENA_MAX = -8


def tune() -> None:
    """Call this before NumPy and Polars are imported."""
    # The matrices are too small for a second BLAS thread, which would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Polars would keep freed memory for over a second, and glibc would keep some for each thread.
    # Polars also exports its own setting, so one that is inherited is not the user's choice.
    os.environ["_RJEM_MALLOC_CONF"] = "dirty_decay_ms:100,muzzy_decay_ms:0"
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").mallopt(_M_ARENA_MAX, 1)
    # Importing makes many objects and no garbage.
    gc.set_threshold(100_000)
