"""Compiling inner loops with Numba, which is imported only when a loop first runs."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from mbsum.core.progress import progress

_Given = ParamSpec("_Given")
_Result = TypeVar("_Result")
_Function = TypeVar("_Function", bound=Callable[..., object])
_helpers: list[Callable[..., object]] = []
_importing = threading.Lock()


def compiled(loop: Callable[_Given, _Result]) -> Callable[_Given, _Result]:
    """The loop in machine code, which is kept on disk and lets other threads run meanwhile."""

    @cache
    def dispatcher() -> Callable[_Given, _Result]:
        with _importing:
            return _dispatcher(loop)  # type: ignore[no-any-return]

    @wraps(loop)
    def run(*arguments: _Given.args, **named: _Given.kwargs) -> _Result:
        return dispatcher()(*arguments, **named)

    return run


def compiled_helper(function: _Function) -> _Function:
    """A function for compiled loops to call. It is kept on disk as a part of them.

    Numba notices only changes to the loop's own file, so save that too after changing a helper.
    """
    _helpers.append(function)
    return function


@cache
def _announce() -> None:
    progress("Compiling, which only the first run needs", slow=True)


def _dispatcher(loop: Callable[..., Any]) -> Any:
    import numba
    from numba.core import event
    from numba.extending import register_jitable

    while _helpers:
        register_jitable(error_model="numpy")(_helpers.pop())
    dispatcher = numba.njit(nogil=True, error_model="numpy")(loop)
    # Where no folder can be written, Numba refuses to cache, and each run compiles.
    with suppress(RuntimeError):
        dispatcher.enable_caching()

    class Announcer(event.Listener):
        """Numba fires this event only when the disk cache cannot serve."""

        def on_start(self, compiling: event.Event) -> None:
            if compiling.data["dispatcher"] is dispatcher:
                _announce()

        def on_end(self, compiling: event.Event) -> None:
            pass

    event.register("numba:compile", Announcer())  # type: ignore[no-untyped-call]
    return dispatcher
