"""``mbsum watch``: wait for input, take it in, save, publish, announce, and again."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from mbsum.core.entries import Entry
from mbsum.core.errors import InputError, OptionError, ServiceError
from mbsum.core.files import HeldOpenError, check_outputs, expand_home, is_stdout, write_whole
from mbsum.core.progress import LOGGER, quietly
from mbsum.engine.advancing import stages_for
from mbsum.engine.states import State
from mbsum.inputs.loading import check_options
from mbsum.live.arrivals import Arrivals, files_now
from mbsum.live.folders import folder_of, prepare
from mbsum.live.journal import Journal, journal_in
from mbsum.live.publishing import advanced
from mbsum.live.settings import resumed
from mbsum.live.spool import Spool
from mbsum.live.timeline import Batch, Timeline
from mbsum.outputs import FORMATS
from mbsum.outputs.feed import with_id_of
from mbsum.outputs.result import Section
from mbsum.pipeline.config import UNNAMED, Config
from mbsum.pipeline.stages import Stages

_GRACE_SECONDS = 8
"""A collector that was started beside the watch needs a moment to make its file."""
_LULL_SECONDS, _LONGEST_WAIT, _LONGEST_FIRST_WAIT = 0.3, 2, 10
"""Input that is still pouring in is given this long, so that it is judged together."""
_LONGEST_PAUSE = 300
"""After a failure of a stage's server, the pauses double up to so many seconds."""
_RELOAD = '</title>\n<meta http-equiv="refresh" content="60">'


class Watch:
    def __init__(
        self,
        inputs: Sequence[str],
        output: Path,
        configure: Callable[[Config], Config],
        format: str | None,
        state: Path | None,
    ) -> None:
        """``configure`` is given the settings that the watch had, or else the defaults."""
        if not inputs:
            raise InputError("There is nothing to watch. Give files, folders, or - for a pipe.")
        if is_stdout(output) or (output.exists() and not output.is_file() and not output.is_dir()):
            raise OptionError("A watch rewrites its output, so -o must name a file.")
        self._inputs, self._configure = tuple(sorted(inputs)), configure
        self._paths = [expand_home(name) for name in inputs if name != UNNAMED]
        self._output, self._format = output, FORMATS.choose(output, format)
        self._folder = folder_of(output, state)

    def entries(self, every: float, *, once: bool) -> Iterator[tuple[Section, Entry]]:
        """Each new entry with its stream's summary, once that is on disk."""
        if not 0 < every <= 86_400:
            raise OptionError("--every must be above 0, and at most 86400 seconds.")
        is_first = prepare(self._folder, self._output)
        with journal_in(self._folder, self._output) as journal:
            try:
                yield from self._follow(journal, every, once, is_first)
            except (InputError, OptionError):
                if is_first and not journal.timeline().state:
                    shutil.rmtree(self._folder)
                raise

    def _follow(
        self, journal: Journal, every: float, once: bool, is_first: bool
    ) -> Iterator[tuple[Section, Entry]]:
        is_piped = UNNAMED in self._inputs
        inputs = [*(str(path.resolve()) for path in self._paths), *[UNNAMED] * is_piped]
        timeline, config = resumed(journal, inputs, self._output, self._configure)
        stages = stages_for(replace(config, input=self._inputs))
        check_options(config)
        self._check_files(config, is_first, wait=not once)
        spool, arrivals = Spool(self._folder), Arrivals(self._paths, self._output, journal, once)
        for stale in self._folder.glob("batch-*"):
            shutil.rmtree(stale)
        if is_piped:
            spool.start(sys.stdin.fileno())
        is_starting, pause = True, 0.0
        unwritten: State | None = None
        while True:
            if once and not spool.has_ended:
                time.sleep(_LULL_SECONDS)
                continue
            longest = _LONGEST_WAIT if timeline.whole.size else _LONGEST_FIRST_WAIT
            stamps = _settled(arrivals, spool, longest)
            is_last, piped = spool.has_ended and (once or not self._paths), spool.files()
            is_moving, shown = bool(piped or arrivals.changed(stamps)), None
            before = replace(journal.progress)
            try:
                with quietly():
                    batch = (
                        arrivals.batch(stamps, piped, timeline, config) if is_moving else Batch()
                    )
                    if is_due := bool(batch) or is_starting:
                        timeline, shown = advanced(timeline, batch, stages, journal.progress)
            except ServiceError as error:
                if once:
                    raise
                pause = min(max(2 * pause, every), max(_LONGEST_PAUSE, every))
                LOGGER.warning(f"{error} Trying again in {pause:g} s.")
                journal.roll_back(before)
                try:
                    self._withdraw(timeline, batch, stages, journal)
                except HeldOpenError as held:
                    LOGGER.warning(str(held))
                time.sleep(pause)
                continue
            pause = 0
            if is_moving or is_due:
                journal.save(timeline if is_due else None)
            for file in piped:
                file.unlink()
            if shown is not None and timeline.state is not None:
                stages = stages.with_edits(timeline.state.config)
                if shown.tokens_used:
                    LOGGER.warning(f"The language model used {shown.tokens_used:,} tokens.")
            elif is_last and timeline.state is None:
                raise InputError("The input holds no posts. Check it, and the filters.")
            elif is_starting:
                LOGGER.warning("Waiting for the first posts.")
            if (latest := unwritten if shown is None else shown) is not None:
                try:
                    yield from self._published(latest, journal)
                    unwritten = None
                except HeldOpenError as error:
                    if is_last:
                        raise
                    if unwritten is None:
                        LOGGER.warning(f"{error} The watch goes on, and will write it then.")
                    unwritten = latest
            if is_last:
                return
            is_starting = False
            time.sleep(every)

    def _withdraw(self, timeline: Timeline, batch: Batch, stages: Stages, journal: Journal) -> None:
        """A deletion does not wait for a server that only the new posts need."""
        if batch.barred and timeline.state:
            with quietly(), suppress(ServiceError):
                deletions, progress = Batch(barred=batch.barred), deepcopy(journal.progress)
                if shown := advanced(timeline, deletions, stages, progress)[1]:
                    self._write(shown)

    def _write(self, shown: State) -> None:
        text = shown.render(self._format, folder=self._output.parent)
        if self._format == "atom":
            with suppress(OSError):
                text = with_id_of(self._output.read_text("utf-8", "replace"), text)
        write_whole({self._output: text.replace("</title>", _RELOAD, self._format == "html")})

    def _published(self, shown: State, journal: Journal) -> Iterator[tuple[Section, Entry]]:
        self._write(shown)
        entries = {
            e.id: (section, e) for section in shown.sections for e in section.findings.entries
        }
        waiting, known = journal.progress.unannounced, journal.progress.known
        while waiting:
            id_ = known.pseudonym_of(waiting[0]) if shown.is_masked else waiting[0]
            if id_ in entries:
                try:
                    yield entries[id_]
                except GeneratorExit:  # The caller has it, and wants no more.
                    del waiting[0]
                    journal.save()
                    raise
            del waiting[0]
            journal.save()

    def _check_files(self, config: Config, is_first: bool, *, wait: bool) -> None:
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
        if not is_first:
            files = [file for file in files if file in self._paths]
        if self._output.resolve() in (path.resolve() for path in self._paths):
            raise OptionError(
                f"Will not write {self._output}: it is also an input. Choose another."
            )
        check_outputs([self._output], [*files, *config.option_files()])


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
