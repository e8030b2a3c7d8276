"""Compiling inner loops with Numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

import numba
from numba.core import event

from mbsum import progress

_Loop = TypeVar("_Loop", bound=Callable[..., object])


def compiled(loop: _Loop) -> _Loop:
    """The loop in machine code, which is kept on disk. The user is told when it is being made."""
    dispatcher = numba.njit(nogil=True, error_model="numpy")(loop)
    # Where no folder can be written, Numba refuses to cache, and each run compiles.
    with suppress(RuntimeError):
        dispatcher.enable_caching()

    class Announcer(event.Listener):
        """Numba fires this event only when the disk cache cannot serve."""

        def on_start(self, compiling: event.Event) -> None:
            if compiling.data["dispatcher"] is dispatcher:
                progress("Compiling, which only the first run needs", slow=True)

        def on_end(self, compiling: event.Event) -> None:
            pass

    event.register("numba:compile", Announcer())  # type: ignore[no-untyped-call]
    return cast(_Loop, dispatcher)


def helper(function: _Loop) -> _Loop:
    """A function for compiled loops to call. It is kept on disk as a part of them.

    Numba notices only changes to the loop's own file, so save that too after changing a helper.
    """
    return cast(_Loop, numba.njit(error_model="numpy")(function))
