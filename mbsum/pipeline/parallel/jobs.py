"""A job as bytes, with all that a worker on another machine needs to do it.

Workers import this first, so it loads no numerical library.
"""

import os
import pickle
import sys
import threading
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar

from mbsum.core.progress import quietly
from mbsum.plugin.registry import installed, load_plugin

if TYPE_CHECKING:
    from mbsum.pipeline.config import Config

_Item = TypeVar("_Item", contravariant=True)
_Result = TypeVar("_Result", covariant=True)
_Copied = TypeVar("_Copied")
_THREAD_LIMITS = {"polars": "POLARS_MAX_THREADS", "numba": "NUMBA_NUM_THREADS"}


class Job(Protocol[_Item, _Result]):
    """A dataclass that opens no file but those that its ``configs`` name."""

    @property
    def configs(self) -> Sequence["Config"]: ...

    def __call__(self, item: _Item, /) -> _Result: ...


@dataclass(frozen=True)
class Call(Generic[_Result]):
    """The job ``work(item, config, *shared)``, for a function at the top of its module."""

    work: Callable[..., _Result]
    configs: Sequence["Config"]
    shared: Sequence[Any]

    def __call__(self, item: Any) -> _Result:
        with quietly():
            return detached(self.work(item, self.configs[0], *self.shared))


def detached(result: _Copied) -> _Copied:
    """A copy. Even a few rows of a Polars frame keep all of that frame's strings in memory."""
    return pickle.loads(pickle.dumps(result, 5))  # type: ignore[no-any-return]


def can_travel() -> bool:
    """A stage that is from neither a package nor a file exists only in this process."""
    return all(entry.source for entry in installed().stages)


@dataclass(frozen=True)
class _File:
    path: Path
    content: bytes

    @classmethod
    def at(cls, path: Path) -> Self:
        return cls(path.absolute(), path.read_bytes())

    def here(self, folders: ExitStack) -> Path:
        """The file itself if this machine has it, and else a copy."""
        with suppress(OSError):
            if self.path.read_bytes() == self.content:
                return self.path
        copy = Path(folders.enter_context(TemporaryDirectory(prefix="mbsum-")), self.path.name)
        copy.write_bytes(self.content)
        return copy


@dataclass(frozen=True)
class PackedJob:
    token: str
    job: bytes
    plugins: Sequence[_File]
    files: Mapping[Path, _File]
    """By the path as an option gives it."""

    @classmethod
    def of(cls, job: Job[Any, Any]) -> Self:
        named = (file for config in job.configs for file in config.option_files())
        files = {path: _File.at(path) for path in named if path.is_file()}
        sources = dict.fromkeys(Path(entry.source) for entry in installed().stages)
        plugins = [_File.at(source) for source in sources if source.is_absolute()]
        return cls(uuid.uuid4().hex, pickle.dumps(job, 5), plugins, files)


class _OpenJob:
    """A worker's current job, kept open so that its items share what it has computed."""

    def __init__(self) -> None:
        # Stages need not be safe in threads, and all of a process's jobs share one registry.
        self.lock = threading.Lock()
        self._token, self._copies = "", ExitStack()
        self._plugins: list[str] = []
        self._job: Callable[[Any], Any]

    def job_in(self, packed: PackedJob) -> Callable[[Any], Any]:
        if packed.token != self._token:
            self._clear()
            for plugin in packed.plugins:
                self._plugins.append(str(plugin.here(self._copies).resolve()))
                load_plugin(self._plugins[-1])
            here = {path: file.here(self._copies) for path, file in packed.files.items()}
            job = pickle.loads(packed.job)
            configs = [config.with_option_files(here) for config in job.configs]
            self._job, self._token = replace(job, configs=configs), packed.token
        return self._job

    def _clear(self) -> None:
        registry = installed()
        registry.stages = [entry for entry in registry.stages if entry.source not in self._plugins]
        self._token, self._plugins = "", []
        self._copies.close()


_OPEN_JOB = _OpenJob()


def perform(packed: PackedJob, item: bytes, threads: int) -> bytes:
    """What a worker does for each item, within its share of its machine's threads."""
    with _OPEN_JOB.lock:
        for library, variable in _THREAD_LIMITS.items():
            if library not in sys.modules:  # Each reads its limit once, on import.
                os.environ.setdefault(variable, str(threads))
        return pickle.dumps(_OPEN_JOB.job_in(packed)(pickle.loads(item)), 5)
