"""What one summary and a summary per group have in common, and all that a format sees of them."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo

import polars as pl

from mbsum.core.files import write_whole
from mbsum.outputs import FORMATS
from mbsum.pipeline.config import Config
from mbsum.pipeline.findings import Findings, InputCounts, Memory

_FOLDERS = r"(?<!\S)(?:[A-Z]:)?(?:[/\\][^/\\\s]+)+[/\\]"


@dataclass(frozen=True)
class Section:
    """One stream's part of an output. An ungrouped summary is a single section."""

    findings: Findings
    name: str | None = None
    label: str | None = None
    """What to call its group for people. None if the run had no groups."""
    first_episode: int = 0
    """Where groups share a table, each one's episodes are numbered on from this."""
    notes: tuple[str, ...] = ()
    """Those that do not hold for the whole result."""

    def numbered(self, episode: int | None) -> int | None:
        return None if episode is None else self.first_episode + episode


class Result(ABC):
    config: Config
    notes: tuple[str, ...]
    input: InputCounts
    versions: Mapping[str, str]
    memory: Memory

    @property
    @abstractmethod
    def sections(self) -> list[Section]: ...

    @abstractmethod
    def _reworded(self, config: Config, note: Callable[[str], str]) -> Self: ...

    @property
    def is_masked(self) -> bool:
        """Whether it holds pseudonyms, and is not only set to be shown with them."""
        return self.config.pseudonymise and self.memory.seen is None

    @property
    def is_grouped(self) -> bool:
        return self.sections[0].label is not None

    @property
    def tokens_used(self) -> int:
        """What language models were sent and sent back for this result. It is not saved."""
        return sum(section.findings.tokens for section in self.sections)

    @property
    def zone(self) -> ZoneInfo:
        return self.config.zone

    def assignments(self) -> pl.DataFrame:
        """Every post's ``id`` and ``episode``. With groups, a row for each ``group`` it is in."""

        def of(section: Section) -> pl.DataFrame:
            section.findings.require_every_post("get every post's episode")
            label, analysis = pl.col("episode"), section.findings.analysis
            number = pl.when(label >= 0).then(label + section.first_episode).cast(pl.String)
            posts = {"id": analysis.corpus.posts["id"], "episode": analysis.episodes.labels}
            return pl.DataFrame(posts).with_columns(
                episode=number.fill_null("background"), group=pl.lit(section.name, pl.String)
            )

        table = pl.concat(map(of, self.sections))
        return table if self.is_grouped else table.drop("group")

    def to_polars(self) -> pl.DataFrame:
        """A row for each entry, with the columns of the CSV format."""
        from mbsum.outputs.tables import as_frame

        return as_frame(self)

    def to_pandas(self) -> Any:
        """`to_polars` as a pandas frame. Its types allow gaps, so no count becomes a float."""
        from mbsum.outputs.tables import as_pandas

        return as_pandas(self)

    def render(self, format: str = "text", *, folder: str | os.PathLike[str] = ".") -> str:
        """It has no secret or absolute path. Paths in JSON are for a file in that ``folder``."""
        paths = (Path(name) for name in self.config.input)
        folders = [re.escape(f"{path.parent}{os.sep}") for path in paths if path.is_absolute()]
        leading = re.compile("|".join([*sorted(folders, key=len, reverse=True), _FOLDERS]))
        place = Path(folder) if format == "json" else None
        # A feed holds only a digest of its input's path, as its id.
        config = (
            self.config if format == "atom" else self.config.portable(place)
        ).without_secrets()
        return FORMATS.render(self._reworded(config, lambda note: leading.sub("", note)), format)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write it in the format that the extension names, unless one is given."""
        file = Path(path)
        write_whole({file: self.render(FORMATS.choose(file, format), folder=file.parent)})

    def __str__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        from mbsum.outputs.page import as_fragment

        return as_fragment(self)
