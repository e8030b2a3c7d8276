"""The hooks. They only register stages; plain objects do the work."""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("mbsum")
hookimpl = pluggy.HookimplMarker("mbsum")


@dataclass(frozen=True)
class Stage:
    """A named stage that is not imported until someone asks for it."""

    name: str
    description: str
    loader: str | type[Any] | Callable[[], type[Any]]
    """``"package.module:Class"``, the class itself, or a function that returns the class."""

    def load(self) -> type[Any]:
        if isinstance(self.loader, type):
            return self.loader
        if callable(self.loader):
            return self.loader()
        loaded: type[Any] = pkgutil.resolve_name(self.loader)
        return loaded


@hookspec
def mbsum_detectors() -> Iterable[Stage]:
    """Stages that group posts into episodes: see `mbsum.Detector`."""
    return ()


@hookspec
def mbsum_rankers() -> Iterable[Stage]:
    """Stages that score posts: see `mbsum.Ranker`."""
    return ()


@hookspec
def mbsum_composers() -> Iterable[Stage]:
    """Stages that choose posts within a budget: see `mbsum.Composer`."""
    return ()


@hookspec
def mbsum_readers() -> Iterable[Stage]:
    """Stages that read a file format: see `mbsum.Reader`."""
    return ()


@hookspec
def mbsum_formats() -> Iterable[Stage]:
    """Classes whose ``shapes`` describe what a tool exports: see `mbsum.formats`."""
    return ()


@hookspec
def mbsum_describers() -> Iterable[Stage]:
    """Stages that say what episodes are about: see `mbsum.Describer`."""
    return ()


@hookspec
def mbsum_judges() -> Iterable[Stage]:
    """Stages that answer questions about the meaning of posts: see `mbsum.Judge`."""
    return ()


@hookspec
def mbsum_sources() -> Iterable[Stage]:
    """Stages that fetch posts from a service: see `mbsum.Fetcher`."""
    return ()


@hookspec
def mbsum_measures() -> Iterable[Stage]:
    """Stages that score a summary for ``mbsum compare``: see `mbsum.Measure`."""
    return ()
