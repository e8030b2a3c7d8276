"""The results that users hold: a `Summary`, or with groups `Summaries`."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, Self

from mbsum.core.errors import InputError
from mbsum.core.masking import NONE_KNOWN, Known
from mbsum.outputs import pseudonyms
from mbsum.outputs.result import Result, Section
from mbsum.outputs.saved import read_saved
from mbsum.pipeline.config import Config
from mbsum.pipeline.findings import Findings, GroupFindings


@dataclass(frozen=True, eq=False)
class Summary(Findings, Result):
    @classmethod
    def of(cls, findings: Findings) -> Self:
        return cls(**_fields_of(findings))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open a summary that was saved as JSON, without its posts and without a run."""
        whole, groups = read_saved(path)
        if whole is not None:
            raise InputError(f"{path} has a summary per group. Open it with Summaries.load.")
        return cls.of(groups[None])

    @property
    def sections(self) -> list[Section]:
        return [Section(self)]

    def _reworded(self, config: Config, note: Callable[[str], str]) -> Self:
        return replace(self, config=config, notes=tuple(map(note, self.notes)))

    def pseudonymised(self, known: Known = NONE_KNOWN) -> "Summary":
        """The same choice of posts without handles, mentions, links and ids, in any format."""
        return self.of(pseudonyms.pseudonymised(self, known))


@dataclass(frozen=True, eq=False)
class Summaries(GroupFindings, Result, Mapping[str | None, Summary]):
    """Each group's `Summary` by its name. The posts without a value are under None."""

    _groups: Mapping[str | None, Summary] = field(repr=False)

    @classmethod
    def gathering(cls, whole: GroupFindings, groups: Mapping[str | None, Findings]) -> Self:
        summaries = {name: Summary.of(findings) for name, findings in groups.items()}
        own: dict[str, Any] = {**_fields_of(whole), "_groups": summaries}
        return cls(**own)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """As `Summary.load`."""
        whole, groups = read_saved(path)
        if whole is None:
            raise InputError(f"{path} has no groups. Open it with Summary.load.")
        return cls.gathering(whole, groups)

    def __getitem__(self, name: str | None) -> Summary:
        return self._groups[name]

    def __iter__(self) -> Iterator[str | None]:
        return iter(self._groups)

    def __len__(self) -> int:
        return len(self._groups)

    @cached_property
    def sections(self) -> list[Section]:
        firsts = accumulate((len(summary.episodes) for summary in self.values()), initial=0)
        return [
            Section(
                summary,
                name,
                f"(no {self.config.group_by})" if name is None else name,
                first,
                tuple(note for note in summary.notes if note not in self.notes),
            )
            for (name, summary), first in zip(self.items(), firsts, strict=False)
        ]

    def _reworded(self, config: Config, note: Callable[[str], str]) -> Self:
        groups = {name: group._reworded(group.config, note) for name, group in self.items()}
        return replace(self, config=config, notes=tuple(map(note, self.notes)), _groups=groups)

    def pseudonymised(self, known: Known = NONE_KNOWN) -> "Summaries":
        """As `Summary.pseudonymised`. An account has one pseudonym in all groups."""
        return self.gathering(*pseudonyms.pseudonymised_groups(self, self, known))


def _fields_of(findings: Findings | GroupFindings) -> dict[str, Any]:
    return {each.name: getattr(findings, each.name) for each in fields(findings)}
