"""Finding the installed stages, and building one by name."""

import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points, version
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, get_args

import pluggy

from mbsum.core.errors import MbsumError, OptionError, PluginError, unknown
from mbsum.core.progress import LOGGER
from mbsum.plugin import bundled, hookspecs
from mbsum.plugin.hookspecs import Stage
from mbsum.plugin.options import configure

Kind = Literal[
    "detector", "ranker", "composer", "reader", "format", "describer", "source", "judge", "measure"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
HOST = "mbsum"
_PLUMBING = {HOST, "pluggy", *sys.stdlib_module_names}


@dataclass(frozen=True)
class Registered:
    """A stage, and the plugin that it came from."""

    kind: Kind
    stage: Stage
    plugin: str
    source: str = ""
    """The package and its version, or the file."""

    @property
    def name(self) -> str:
        return self.stage.name

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r} (plugin {self.plugin})"

    def load(self) -> type[Any]:
        with self.blamed():
            return self.stage.load()

    def build(self, options: Mapping[str, Any]) -> Any:
        with self.blamed():
            return configure(self.load(), options, f"{self.kind} {self.name!r}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name this stage and its plugin in any unexpected failure."""
        try:
            yield
        except MbsumError:
            raise
        except Exception as error:
            raise PluginError(f"The {self} failed: {_fault(error)}") from error


class Registry:
    def __init__(self) -> None:
        self.stages: list[Registered] = []
        self.add(bundled, HOST, f"{HOST} {version(HOST)}")

    def add(self, plugin: object, name: str, source: str = "") -> None:
        """Register all of a plugin's stages, or none if it is faulty."""
        # A manager per plugin tells whose stages, and whose faults, are whose.
        manager = pluggy.PluginManager(HOST)
        manager.add_hookspecs(hookspecs)
        manager.register(plugin, name)
        manager.check_pending()
        found = [
            Registered(kind, stage, name, source)
            for kind in KINDS
            for stages in getattr(manager.hook, f"mbsum_{kind}s")()
            for stage in stages
        ]
        if not all(isinstance(entry.stage, Stage) for entry in found):
            raise PluginError("its hooks must return lists of mbsum.Stage")
        self.stages += found

    def of_kind(self, kind: Kind) -> list[Registered]:
        return [entry for entry in self.stages if entry.kind == kind]

    def find(self, kind: Kind, name: str) -> Registered:
        matches = [entry for entry in self.of_kind(kind) if entry.name == name]
        if not matches:
            raise unknown(kind, name, {entry.name for entry in self.of_kind(kind)})
        if len(matches) > 1:
            plugins = " and ".join(entry.plugin for entry in matches)
            raise PluginError(
                f"The {kind} {name!r} comes from both {plugins}. Rename or remove one."
            )
        return matches[0]


@cache
def installed() -> Registry:
    """The host's stages and those of the entry-point group ``mbsum``."""
    registry = Registry()
    for entry_point in sorted(entry_points(group=HOST), key=lambda found: found.name):
        try:
            package = entry_point.dist
            source = f"{package.name} {package.version}" if package else ""
            registry.add(entry_point.load(), entry_point.name, source)
        except Exception as error:
            LOGGER.warning(f"The plugin {entry_point.name} did not load: {_fault(error)}")
    return registry


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Run a Python file and register its stages, in place of any that it registered before."""
    file, registry = Path(path), installed()
    try:
        code = file.read_bytes()
    except OSError as error:
        raise OptionError(
            f"Cannot read the plugin {file}: {error.strerror}. Give a Python file."
        ) from None
    source = str(file.resolve())
    # Not imported, so that its name shadows no module and its folder gains no __pycache__.
    module = ModuleType(f"mbsum_plugin_{abs(hash(source))}")
    module.__file__ = source
    sys.modules[module.__name__] = module
    registry.stages = [entry for entry in registry.stages if entry.source != source]
    try:
        exec(compile(code, source, "exec"), vars(module))
        registry.add(module, file.name, source)
    except Exception as error:
        raise PluginError(f"The plugin {file} did not load: {_fault(error)}") from error
    if not any(entry.source == source for entry in registry.stages):
        hooks = ", ".join(f"mbsum_{kind}s" for kind in KINDS)
        raise PluginError(f"{file} registers no stage. Put @mbsum.hookimpl on one of {hooks}.")


def plugins() -> list[Registered]:
    """Every installed stage, by kind and name."""
    return sorted(installed().stages, key=lambda entry: (KINDS.index(entry.kind), entry.name))


def _fault(error: Exception) -> str:
    """The error, and the last line that it passed in the package that the host called."""
    frames = [
        (str(frame.f_globals.get("__name__")).partition(".")[0], frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    called = next((package for package, *_ in frames if package not in _PLUMBING), None)
    places = [f" ({Path(file).name}, line {line})" for of, file, line in frames if of == called]
    return f"{type(error).__name__}: {error}{places[-1] if places else ''}"
