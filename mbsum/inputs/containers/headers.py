"""Finding the row that names a table's columns, under whatever title rows, if there is one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import multimode

from mbsum.inputs.columns.kinds import SAMPLE, Column, Kind, count_words, kind_of
from mbsum.inputs.columns.names import recognise

ROWS_SEARCHED = 30
ROWS_READ = ROWS_SEARCHED + SAMPLE
_SENTIMENT140 = ["polarity", "id", "date", "query", "user", "text"]
_SENTIMENT140_DATE = re.compile(r"\w{3} \w{3} \d\d [\d:]{8} [A-Z]{3} \d{4}")
_LONGEST_NAME = 5


@dataclass(frozen=True)
class Header:
    names: list[str]
    first_row: int
    """Where the posts begin."""
    fields: frozenset[str]
    """What the names were recognised as."""

    def sample(self, rows: Sequence[list[str]]) -> list[Column]:
        """The first rows of posts, without those that are damaged or repeat the header."""
        width = len(self.names)
        below = [row for row in rows[self.first_row :] if any(row) and row != self.names]
        whole = [row for row in below if len(row) == width][:SAMPLE]
        whole = whole or [row + [""] * width for row in below[:SAMPLE]]
        return [Column(name, [row[at] for row in whole]) for at, name in enumerate(self.names)]


def find_header(rows: Sequence[list[str]], chosen: Mapping[str, str]) -> Header | None:
    """The early row that names the most fields, or else the first of the table's usual width."""

    def header(names: list[str], first_row: int) -> Header:
        return Header(names, first_row, frozenset(recognise(names, chosen)))

    if rows and (top := header(rows[0], 1)).fields >= {"text", "time"}:
        return top
    early = enumerate(rows[:ROWS_SEARCHED])
    filled = [header(row, at + 1) for at, row in early if any(map(str.strip, row))]
    if not filled:
        return None
    best = max(filled, key=lambda row: ("text" in row.fields, len(row.fields)))
    if "time" not in best.fields and not chosen:
        # This much-copied collection has no header, or one that each copier made up.
        for row in filled[:2]:
            if len(row.names) == len(_SENTIMENT140) and _SENTIMENT140_DATE.fullmatch(row.names[2]):
                return header(_SENTIMENT140, row.first_row - 1)
    if len(best.fields) > 1 and (best is filled[0] or not _is_data(best.names)):
        return best
    width = max(multimode(len(row.names) for row in filled))
    # A title may be padded to the table's width, and a post's own commas may widen its row.
    first = next((row for row in filled if sum(map(bool, row.names)) > 1), filled[0])
    if width == 1 or (len(first.names) != width and not _is_typed(first.names)):
        first = next(row for row in filled if len(row.names) == width)
    # Further down, a lone match is more likely a cell that happens to say "post" or "tweet".
    if best.fields and best.first_row <= first.first_row and not _is_typed(best.names):
        return best
    if not _is_data(first.names):
        return first
    if width == 1:
        return header(["column 1"], filled[0].first_row - 1)
    widths = [len(row.names) for row in filled if row.first_row >= first.first_row]
    width = min((w for w in widths if w > 1 and 5 * widths.count(w) >= len(widths)), default=width)
    return header([f"column {place + 1}" for place in range(width)], first.first_row - 1)


def _is_typed(cells: list[str]) -> bool:
    """Whether a row holds a time, a link or an id, as no header does."""
    return any(
        (kind := kind_of(cell)) in (Kind.TIME, Kind.LINK) or (kind == Kind.NUMBER and len(cell) > 8)
        for cell in cells
    )


def _is_data(cells: list[str]) -> bool:
    return _is_typed(cells) or any(count_words(cell) > _LONGEST_NAME for cell in cells)
