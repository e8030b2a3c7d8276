"""Finding the row that names a table's columns, under whatever title rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import multimode

from mbsum.inputs.formats.columns import recognise

ROWS_SEARCHED = 30
_SENTIMENT140 = ["polarity", "id", "date", "query", "user", "text"]
_SENTIMENT140_DATE = re.compile(r"\w{3} \w{3} \d\d [\d:]{8} [A-Z]{3} \d{4}")


@dataclass(frozen=True)
class Header:
    names: list[str]
    first_row: int
    """Where the posts begin."""
    fields: frozenset[str]
    """What the names were recognised as."""

    @property
    def merit(self) -> tuple[bool, int, int]:
        return "text" in self.fields, len(self.fields), len(self.names)


def find_header(rows: Sequence[list[str]], chosen: Mapping[str, str]) -> Header | None:
    """The early row that names the most fields, or else the first of the table's usual width."""

    def header(names: list[str], first_row: int) -> Header:
        return Header(names, first_row, frozenset(recognise(names, chosen)))

    filled = [header(row, at + 1) for at, row in enumerate(rows) if any(map(str.strip, row))]
    if not filled:
        return None
    best = max(filled, key=lambda candidate: candidate.merit[:2])
    if "time" not in best.fields and not chosen:
        # This much-copied collection has no header, or one that each copier made up.
        for row in filled[:2]:
            if len(row.names) == len(_SENTIMENT140) and _SENTIMENT140_DATE.fullmatch(row.names[2]):
                return header(_SENTIMENT140, row.first_row - 1)
    width = max(multimode(len(row.names) for row in filled))
    first = next(row for row in filled if len(row.names) == width)
    # Further down, a lone match is more likely a cell that happens to say "post" or "tweet".
    is_early = best.first_row <= first.first_row or sum(map(bool, first.names)) == 1
    return best if len(best.fields) > 1 or (best.fields and is_early) else first
