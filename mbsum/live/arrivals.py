"""Reading what the watched files have gained."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from mbsum.core.errors import InputError
from mbsum.core.progress import LOGGER
from mbsum.inputs.folders import files_in
from mbsum.inputs.growing import Place, stamp_of
from mbsum.inputs.loading import Records
from mbsum.inputs.merging import DUPLICATE
from mbsum.live.batching import batch_of
from mbsum.live.journal import Journal
from mbsum.live.timeline import Batch, Timeline
from mbsum.pipeline.config import Config
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.partitions.opening import opened
from mbsum.pipeline.partitions.stream import Stream
from mbsum.plugin.source import NoPostsError

_UNFINISHED = re.compile(r".*(\.(part|partial|tmp|crdownload|swp)|~)")
_MOST_NOTICES = 1000


class Arrivals:
    def __init__(self, inputs: Sequence[Path], output: Path, journal: Journal, once: bool) -> None:
        self._inputs, self._output, self._journal = inputs, output.resolve(), journal
        self._once, self._said = once, set[str]()

    def stamps(self) -> dict[Path, str]:
        """Of every file that is there now."""
        found = {}
        for file in (file for path in self._inputs for file in files_now(path)):
            with suppress(FileNotFoundError):
                found[file.resolve()] = stamp_of(file)
        found.pop(self._output, None)
        return found

    def changed(self, stamps: dict[Path, str]) -> dict[Path, str]:
        places = self._journal.progress.places
        return {f: s for f, s in stamps.items() if places.get(str(f), Place()).stamp != s}

    def batch(
        self, stamps: dict[Path, str], piped: Sequence[Path], timeline: Timeline, config: Config
    ) -> Batch:
        """It moves the journal on, and leaves the saving to the caller.

        Until there is a summary, a fault in an input that the user named is an error.
        """
        progress, named = self._journal.progress, {path.resolve() for path in self._inputs}
        before = {str(file): progress.places.get(str(file), Place()) for file in stamps}
        places, names = dict(before), dict.fromkeys(piped, "standard input")
        config = replace(config, barred=timeline.barred)

        def taken() -> Batch:
            if not names:
                return Batch()
            with self._opened(names, config) as read:
                batch, skipped = batch_of(read, config, timeline, self._journal, [*stamps])
            for reason in skipped.keys() - {DUPLICATE}:
                self._say(f"Some records are skipped: {reason}.")
            return batch

        with TemporaryDirectory(prefix="batch-", dir=self._journal.folder) as scratch:
            for number, (file, stamp) in enumerate(self.changed(stamps).items()):
                with suppress(FileNotFoundError):
                    (copy := Path(scratch, str(number), file.name)).parent.mkdir()
                    places[str(file)], part = before[str(file)].after(file, stamp, copy, self._once)
                    names |= {part: str(file)} if part else {}
            try:
                batch = taken()
            except InputError:
                for part, name in list(names.items()):
                    try:
                        with self._opened({part: name}, config):
                            pass
                    except InputError as error:
                        if timeline.state is None and (part in piped or Path(name) in named):
                            raise
                        self._say(f"Left out for now: {error}")
                        del names[part]
                        if name in places:
                            places[name] = replace(before[name], stamp=places[name].stamp)
                batch = taken()
        progress.places = places
        return batch

    @contextmanager
    def _opened(self, names: dict[Path, str], config: Config) -> Iterator[Records | Stream]:
        """Under the names of the files that these are parts of."""

        def renamed(message: str) -> str:
            for part, name in names.items():
                message = message.replace(str(part), name)
            return message

        # As in a run, groups are split in memory.
        config = replace(config, max_posts=0) if config.group_by else config
        try:
            with opened([*names], config, Workers(1), lambda records: records) as read:
                for note in read.notes:
                    self._say(renamed(note))
                if isinstance(read, Stream):
                    yield read
                else:
                    sources = [replace(each, name=renamed(each.name)) for each in read.sources]
                    yield replace(read, sources=sources)
        except InputError as error:
            raise InputError(renamed(str(error))) from None

    def _say(self, notice: str) -> None:
        if notice not in self._said:
            self._said = {*list(self._said)[:_MOST_NOTICES], notice}
            LOGGER.warning(notice)


def files_now(path: Path) -> list[Path]:
    """As in a run, but a folder may be empty, and a download is left until it is finished."""
    try:
        files = [f for f in files_in(path) if f == path or not _UNFINISHED.fullmatch(f.name)]
    except NoPostsError:
        return []
    # Beside an export, a text file is seldom one of posts.
    return [file for file in files if file.suffix != ".txt"] or files
