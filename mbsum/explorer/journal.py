"""The pins, drops and title, in a file, with the steps that led to them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import msgspec

from mbsum.core.errors import InputError
from mbsum.core.files import write_whole

_FORMAT, _MOST_UNDONE = 1, 200


@dataclass(frozen=True)
class Changes:
    """The settings of ``mbsum run`` that these are."""

    title: str | None = None
    pin: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()

    def without(self, id_: str) -> Self:
        pin, drop = (tuple(each for each in ids if each != id_) for ids in (self.pin, self.drop))
        return replace(self, pin=pin, drop=drop)

    def pinning(self, id_: str) -> Self:
        return self if id_ in self.pin else replace(self.without(id_), pin=(*self.pin, id_))

    def dropping(self, id_: str) -> Self:
        return self if id_ in self.drop else replace(self.without(id_), drop=(*self.drop, id_))


@dataclass(frozen=True)
class _Saved:
    """``--config`` reads this file as it does a saved summary."""

    format: int
    config: Changes
    undo: tuple[Changes, ...]


class Journal:
    """The file is read at every use, so that two explorers of one input keep each other's edits."""

    def __init__(self, path: Path, start: Changes) -> None:
        self.path, self._start, self._lock = path, start, threading.Lock()
        self._read()

    @property
    def changes(self) -> Changes:
        return self._read().config

    @property
    def can_undo(self) -> bool:
        return bool(self._read().undo)

    def change(self, changed: Callable[[Changes], Changes]) -> None:
        with self._lock:
            saved = self._read()
            if (changes := changed(saved.config)) != saved.config:
                self._write(changes, (*saved.undo, saved.config)[-_MOST_UNDONE:])

    def undo(self) -> None:
        with self._lock:
            if steps := self._read().undo:
                self._write(steps[-1], steps[:-1])

    def _read(self) -> _Saved:
        try:
            saved = msgspec.json.decode(self.path.read_text("utf-8-sig"), type=_Saved)
        except FileNotFoundError:
            return _Saved(_FORMAT, self._start, ())
        except (OSError, ValueError, msgspec.DecodeError) as error:
            raise InputError(
                f"{self.path} is not a file of edits: {error}. Name another with --edits."
            ) from None
        if saved.format > _FORMAT:
            raise InputError(f"{self.path} has the newer format {saved.format}. Upgrade mbsum.")
        return saved

    def _write(self, changes: Changes, undo: tuple[Changes, ...]) -> None:
        text = msgspec.json.format(msgspec.json.encode(_Saved(_FORMAT, changes, undo)))
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot keep edits in {self.path}: {error.strerror}. Name a file with --edits."
            ) from None
        write_whole({self.path: text.decode() + "\n"})
