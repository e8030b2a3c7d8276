"""Standard input, written to disk as it comes, so that a watch that is killed loses none of it."""

import os
import threading
import time
from pathlib import Path

from mbsum.core.limits import LONGEST_ROW
from mbsum.inputs.growing import is_tabular, opening, whole_length

_READ_BYTES = 1 << 20


class Spool:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._open = folder / "piped"
        self._reader: threading.Thread | None = None
        self._failure: OSError | None = None
        self.last_arrival = 0.0
        if self._open.exists():
            # The last watch may have been killed in the middle of a record.
            data = self._open.read_bytes()
            os.truncate(self._open, whole_length(data, is_tabular(data)))
            self.files()

    def start(self, descriptor: int) -> None:
        self._reader = threading.Thread(target=self._copy, args=[descriptor], daemon=True)
        self._reader.start()

    @property
    def has_ended(self) -> bool:
        return self._reader is None or not self._reader.is_alive()

    def files(self) -> list[Path]:
        """All that has come and has not been deleted since. Each can be read alone."""
        if self._failure:
            raise self._failure
        with self._lock:
            if self._open.exists():
                self._open.rename(self._folder / f"piped-{time.time_ns()}")
        return sorted(self._folder.glob("piped-*"))

    def _copy(self, descriptor: int) -> None:
        first, waiting = b"", b""
        try:
            while more := os.read(descriptor, _READ_BYTES):
                waiting += more
                is_table = is_tabular(first or waiting)
                # A record that never ends is passed on, for its reader to refuse.
                is_endless = len(waiting) > LONGEST_ROW
                if length := whole_length(waiting, is_table) or is_endless * len(waiting):
                    self._write(first, waiting[:length])
                    first, waiting = opening(first + waiting[:length], is_table), waiting[length:]
            if waiting.strip() and is_tabular(first or waiting):
                self._write(first, waiting + b"\n")
        except OSError as error:
            self._failure = error

    def _write(self, first: bytes, records: bytes) -> None:
        with self._lock, self._open.open("ab") as file:
            file.write(records if file.tell() else first + records)
        self.last_arrival = time.monotonic()
