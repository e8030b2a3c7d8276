"""From the watched files to a `Batch`: the posts, edits and deletions that were not met before."""

import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from mbsum.core.errors import InputError
from mbsum.core.progress import LOGGER
from mbsum.inputs.folders import files_in
from mbsum.inputs.growing import Place, stamp_of
from mbsum.inputs.loading import Records
from mbsum.inputs.merging import DUPLICATE
from mbsum.inputs.withdrawing import closed_accounts
from mbsum.live.history import ACCOUNTS
from mbsum.live.journal import Journal, folder_of
from mbsum.live.timeline import Batch
from mbsum.pipeline.config import Config
from mbsum.plugin.source import NoPostsError

_UNFINISHED = re.compile(r".*(\.(part|partial|tmp|crdownload|swp)|~)")
_MOST_NOTICES = 1000


class Arrivals:
    def __init__(
        self, inputs: Sequence[Path], output: Path, config: Config, journal: Journal
    ) -> None:
        self._inputs, self._output, self._config = inputs, output.resolve(), config
        self._journal = journal
        self._said: set[str] = set()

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
        self, stamps: dict[Path, str], piped: Sequence[Path], is_strict: bool
    ) -> Batch | None:
        """It moves the journal on, and leaves the saving to the caller.

        With ``is_strict``, a fault in an input that the user named is an error, not a notice.
        """
        progress, named = self._journal.progress, {path.resolve() for path in self._inputs}
        before = {str(file): progress.places.get(str(file), Place()) for file in stamps}
        places, names = dict(before), dict.fromkeys(piped, "standard input")
        with TemporaryDirectory(prefix="batch-", dir=folder_of(self._output)) as scratch:
            for number, (file, stamp) in enumerate(self.changed(stamps).items()):
                with suppress(FileNotFoundError):
                    (copy := Path(scratch, str(number), file.name)).parent.mkdir()
                    places[str(file)], part = before[str(file)].after(file, stamp, copy)
                    names |= {part: str(file)} if part else {}
            try:
                records = self._read(names)
            except InputError:
                for part, name in list(names.items()):
                    try:
                        self._read({part: name})
                    except InputError as error:
                        if is_strict and (part in piped or Path(name) in named):
                            raise
                        self._say(f"Left out for now: {error}")
                        del names[part]
                        if name in places:
                            places[name] = replace(before[name], stamp=places[name].stamp)
                records = self._read(names)
        progress.places = places
        return None if records is None else self._unmet(records)

    def _read(self, names: dict[Path, str]) -> Records | None:
        def renamed(message: str) -> str:
            for part, name in names.items():
                message = message.replace(str(part), name)
            return message

        if not names:
            return None
        try:
            records = Records.of(list(names), self._config)
        except InputError as error:
            raise InputError(renamed(str(error))) from None
        for note in records.notes:
            self._say(renamed(note))
        return records

    def _unmet(self, records: Records) -> Batch | None:
        posts, fates = records.settled(is_whole=False)
        for reason in posts.skipped.keys() - {DUPLICATE}:
            self._say(f"Some records are skipped: {reason}.")
        accounts = (
            records.frame.select(*ACCOUNTS)
            .with_columns(fates["id"])
            .filter(fates["reason"].is_null())
        )
        frame = posts.frame.join(accounts, on="id", how="left", maintain_order="left")
        knows, withdrawn = self._journal.knows, posts.withdrawn
        withdrawn = withdrawn.filter(~knows("gone " + withdrawn))
        for column in ("id", "repost_of"):
            linked = frame[column].drop_nulls().unique()
            gone = linked.filter(knows("gone " + linked, from_now_on=False))
            frame = frame.remove(pl.col(column).is_in(gone.implode()))

        # Files that number their rows share ids. Only a time shows an edit to be the same post.
        stem = pl.col("id").str.replace(r"~\d+$", "")
        own = pl.coalesce(pl.col("time").dt.epoch("us").cast(pl.String), "text")
        keys = frame.select(
            post=pl.concat_str(
                pl.lit("post"), stem, own, "author", separator=" ", ignore_nulls=True
            )
        ).to_series()
        is_met = knows(keys + " " + frame["text"])
        frame, keys = frame.filter(~is_met), keys.filter(~is_met)
        is_edit = knows(keys)
        new, edited = frame.filter(~is_edit), frame.filter(is_edit)
        clashes = knows("id " + new["id"]).arg_true()
        marks = [f"~{zlib.crc32(key.encode())}" for key in keys.filter(~is_edit).gather(clashes)]
        apart = new["id"].gather(clashes) + pl.Series(marks, dtype=pl.String)
        new = new.with_columns(new["id"].clone().scatter(clashes, apart))

        closed = closed_accounts(records.frame)
        closed = closed.filter(~knows("closed " + closed))
        if not (len(frame) or len(withdrawn) or len(closed)):
            return None
        return Batch(new, edited, withdrawn, closed)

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
