"""The result of a run with ``group_by``."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

import polars as pl

from mbsum.config import Config
from mbsum.data.posts import Posts
from mbsum.data.summary import Result, Summary
from mbsum.render import FORMATS


@dataclass(frozen=True, eq=False)
class Summaries(Result, Mapping[str | None, Summary]):
    """Each group's `Summary` by its name. The posts without a value are under None."""

    _groups: Mapping[str | None, Summary] = field(repr=False)
    config: Config
    notes: tuple[str, ...]
    """About the whole input. Each summary has its own too."""
    posts: Posts = field(repr=False)
    """Every post that is in a group, once."""

    def __getitem__(self, name: str | None) -> Summary:
        return self._groups[name]

    def __iter__(self) -> Iterator[str | None]:
        return iter(self._groups)

    def __len__(self) -> int:
        return len(self._groups)

    @cached_property
    def first_episodes(self) -> dict[str | None, int]:
        """Where all groups share a table, each one's episodes are numbered on from this."""
        counts = (len(summary.episodes) for summary in self.values())
        return dict(zip(self, accumulate(counts, initial=0), strict=False))

    def label(self, name: str | None) -> str:
        """What to call a group for people."""
        return f"(no {self.config.group_by})" if name is None else name

    def notes_on(self, name: str | None) -> list[str]:
        """A group's notes, without those that hold for all."""
        return [note for note in self[name].notes if note not in self.notes]

    def assignments(self) -> pl.DataFrame:
        """``id``, ``episode`` and ``group``: a row for every post in each of its groups."""
        number = pl.col("episode").cast(pl.Int64, strict=False)
        return pl.concat(
            summary.assignments().with_columns(
                episode=(number + self.first_episodes[name])
                .cast(pl.String)
                .fill_null("background"),
                group=pl.lit(name, pl.String),
            )
            for name, summary in self.items()
        )

    def pseudonymised(self) -> "Summaries":
        """As `Summary.pseudonymised`. An account has one pseudonym in all groups."""
        from mbsum.render.pseudonyms import pseudonymised_groups

        return pseudonymised_groups(self)

    def to_polars(self) -> pl.DataFrame:
        """A row for each entry, with the columns of the CSV format."""
        from mbsum.render.data import groups_as_frame

        return groups_as_frame(self)

    def render(self, format: str = "text") -> str:
        return FORMATS.render(self, format, "groups_")

    def _repr_html_(self) -> str:
        from mbsum.render.page import groups_as_fragment

        return groups_as_fragment(self)
