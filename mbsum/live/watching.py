"""``mbsum watch``: wait for input, take it in, save, publish, announce, and again."""

import os
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mbsum.core.entries import Entry
from mbsum.core.errors import InputError, OptionError
from mbsum.core.files import STANDARD, check_outputs, expand_home, is_stdout, write_whole
from mbsum.core.progress import LOGGER, quietly
from mbsum.inputs.filters import Filters
from mbsum.live.arrivals import Arrivals, files_now
from mbsum.live.journal import Journal, folder_of, journal_of
from mbsum.live.spool import Spool
from mbsum.live.timeline import Batch, Timeline
from mbsum.outputs import FORMATS
from mbsum.outputs.saved import read_saved
from mbsum.outputs.summary import Summary
from mbsum.pipeline.config import Config
from mbsum.pipeline.stages import Stages

_GRACE_SECONDS = 8
"""A collector that was started beside the watch needs a moment to make its file."""
_LULL_SECONDS, _LONGEST_WAIT, _LONGEST_FIRST_WAIT = 0.3, 2, 10
"""Input that is still pouring in is given this long, so that it is judged together."""
_RELOAD = '</title>\n<meta http-equiv="refresh" content="60">'


class Watch:
    """Building one checks the options, so that a mistake shows before any waiting."""

    def __init__(
        self, inputs: Sequence[str], output: Path, config: Config, format: str | None
    ) -> None:
        if config.group_by or config.pseudonymise:
            raise OptionError(
                "A watch has neither groups nor pseudonyms. Use mbsum run --update for those."
            )
        if not inputs:
            raise InputError("There is nothing to watch. Give files, folders, or - for a pipe.")
        if is_stdout(output) or (output.exists() and not output.is_file() and not output.is_dir()):
            raise OptionError("A watch rewrites its output, so -o must name a file.")
        self._is_piped = str(STANDARD) in inputs
        self._paths = [expand_home(name) for name in inputs if name != str(STANDARD)]
        self._output, self._format = output, FORMATS.choose(output, format)
        self._config = Stages(replace(config, input=tuple(sorted(inputs)))).config
        Filters(config)

    def entries(self, every: float, *, once: bool) -> Iterator[tuple[Summary, Entry]]:
        """Each new entry with its summary, once that is on disk."""
        if not 0 < every <= 86_400:
            raise OptionError("--every must be above 0, and at most 86400 seconds.")
        self._check_files(wait=not once)
        is_first = not folder_of(self._output).exists()
        with journal_of(self._output) as journal:
            try:
                yield from self._follow(journal, every, once)
            except (InputError, OptionError):
                if is_first and not journal.progress.unannounced and not journal.timeline().summary:
                    shutil.rmtree(folder_of(self._output))
                raise

    def _follow(
        self, journal: Journal, every: float, once: bool
    ) -> Iterator[tuple[Summary, Entry]]:
        timeline, folder = self._resumed(journal), folder_of(self._output)
        config = self._config
        if saved := timeline.summary:
            edits = {"pin": config.pin or None, "drop": config.drop or None}
            config = replace(config, pin=saved.config.pin, drop=saved.config.drop).updated(edits)
            config = replace(config, title=config.title or saved.config.title)
        stages, spool = Stages(config), Spool(folder)
        arrivals = Arrivals(self._paths, self._output, config, journal)
        for stale in folder.glob("batch-*"):
            shutil.rmtree(stale)
        if self._is_piped:
            spool.start(sys.stdin.fileno())
        is_starting = True
        while True:
            if once and not spool.has_ended:
                time.sleep(_LULL_SECONDS)
                continue
            stamps = _settled(
                arrivals, spool, _LONGEST_WAIT if timeline.summary else _LONGEST_FIRST_WAIT
            )
            is_last, piped = spool.has_ended and (once or not self._paths), spool.files()
            batch = None
            if is_moving := bool(piped or arrivals.changed(stamps)):
                with quietly():
                    batch = arrivals.batch(stamps, piped, is_strict=timeline.summary is None)
            if batch is None and is_starting and timeline.summary:
                batch = Batch(timeline.history.sample.clear())
            if batch is not None:
                known = {entry.id for entry in timeline.summary.entries} if timeline.summary else ()
                with quietly():
                    timeline = timeline.after(batch, stages)
                entries = timeline.summary.entries if timeline.summary else ()
                journal.progress.unannounced += [e.id for e in entries if e.id not in known]
            if is_moving or batch is not None:
                journal.save(None if batch is None else timeline)
            for file in piped:
                file.unlink()
            if batch is not None and timeline.summary:
                yield from self._published(Summary.of(timeline.summary), journal)
            elif is_last and not timeline.summary:
                raise InputError("The input holds no posts. Check it, and the filters.")
            elif is_starting:
                LOGGER.warning("Waiting for the first posts.")
            if is_last:
                return
            is_starting = False
            time.sleep(every)

    def _published(self, summary: Summary, journal: Journal) -> Iterator[tuple[Summary, Entry]]:
        text = summary.render(self._format)
        write_whole({self._output: text.replace("</title>", _RELOAD, self._format == "html")})
        entries, waiting = (
            {entry.id: entry for entry in summary.entries},
            journal.progress.unannounced,
        )
        while waiting:
            if entry := entries.get(waiting[0]):
                try:
                    yield summary, entry
                except GeneratorExit:  # The caller has it, and wants no more.
                    del waiting[0]
                    journal.save()
                    raise
            del waiting[0]
            journal.save()

    def _check_files(self, *, wait: bool) -> None:
        deadline = time.monotonic() + _GRACE_SECONDS * wait
        for path in self._paths:
            ledger = path.with_name(f".{path.name}.fetch") if path.name else path
            while not (os.path.exists(path) or (wait and os.path.exists(ledger))):  # noqa: PTH110
                if time.monotonic() > deadline or not os.path.exists(path.parent):  # noqa: PTH110
                    raise InputError(f"Cannot find {path}. Check the name, or create it first.")
                time.sleep(_LULL_SECONDS)
            if path.exists() and not (path.is_file() or path.is_dir()):
                raise InputError(f"Cannot watch {path}, which is no file. Pipe it in, and give -.")
        files = [file for path in self._paths for file in files_now(path)]
        if folder_of(self._output).exists():
            files = [file for file in files if file in self._paths]
        if self._output.resolve() in (path.resolve() for path in self._paths):
            raise OptionError(
                f"Will not write {self._output}: it is also an input. Choose another."
            )
        check_outputs([self._output], [*files, *self._config.option_files()])

    def _resumed(self, journal: Journal) -> Timeline:
        """From the journal, or else from a summary that a run saved as the output."""
        timeline, progress = journal.timeline(), journal.progress
        inputs = [*(str(path.resolve()) for path in self._paths), *["-"] * self._is_piped]
        if timeline.summary and not {*inputs} & {*progress.inputs}:
            raise OptionError(
                f"{self._output} follows {progress.inputs[0]}. Choose another output, or delete "
                f"{folder_of(self._output)} to start afresh."
            )
        progress.inputs = inputs
        if timeline.summary is None and self._format == "json" and self._output.exists():
            with suppress(InputError):
                whole, found = read_saved(self._output)
                if whole is None and not found[None].config.pseudonymise:
                    return Timeline(found[None])
        return timeline


def _settled(arrivals: Arrivals, spool: Spool, longest: float) -> dict[Path, str]:
    """The files' stamps, once the input has paused."""
    deadline, stamps = time.monotonic() + longest, arrivals.stamps()
    is_changing = bool(arrivals.changed(stamps))
    while time.monotonic() < deadline and (
        is_changing
        or (not spool.has_ended and time.monotonic() - spool.last_arrival < _LULL_SECONDS)
    ):
        time.sleep(_LULL_SECONDS)
        before, stamps = stamps, arrivals.stamps()
        is_changing = stamps != before
    return stamps
