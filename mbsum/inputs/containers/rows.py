"""The rows of a delimited file, so that a damaged row costs only itself.

Fast parsers let one stray quote swallow the rows after it. So Polars gets only what has been
shown to be regular, and the rest of each block is taken a row at a time.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from mbsum.core.limits import LONGEST_ROW, check_length
from mbsum.inputs.columns.kinds import Column, Kind, kind_of

_QUOTE, _LINE_END = b'"\n'
_LONGEST_MENDED = 20_000


@dataclass(frozen=True)
class RowParser:
    separator: str
    width: int
    places: Sequence[int]
    """The cells to keep, in ascending order."""
    columns: Sequence[Column | None]
    """A sample of each column, and None in the place of the text."""

    def parse(self, blocks: Iterable[bytes]) -> Iterator[pl.DataFrame]:
        """Batches of the kept cells, named by place, with ``skipped`` if any row is damaged."""
        rest = ""
        for block in blocks:
            text = rest.encode() + block
            if regular := self._regular_length(text):
                yield self._parse_regular(memoryview(text)[:regular])
            *lines, unfinished = text[regular:].decode().split("\n")
            rows, used = self._parse_carefully([f"{line}\n" for line in lines], is_last=False)
            if rows:
                yield self._frame(rows)
            rest = "\n".join([*lines[used:], unfinished])
            check_length(len(rest), LONGEST_ROW, "row")
        if rest:
            yield self._frame(self._parse_carefully(re.findall(r".*\n|.+", rest), is_last=True)[0])

    def _regular_length(self, text: bytes) -> int:
        """How far the rows are properly quoted and have the right number of cells."""
        if self.width == 1:
            return 0
        data = np.frombuffer(text, np.uint8)
        places = np.flatnonzero(
            (data == _QUOTE) | (data == _LINE_END) | (data == ord(self.separator))
        )
        marks = data[places]
        is_quote = marks == _QUOTE
        is_quoted = np.logical_xor.accumulate(is_quote)
        # A quote opens just after another mark, and closes just before one.
        is_apart = np.diff(places, prepend=-1, append=len(data)) > 1
        strays = places[is_quote & np.where(is_quoted, is_apart[:-1], is_apart[1:])]
        ends_cell = ~is_quote & ~is_quoted & (places < strays.min(initial=len(data)))
        row_ends = np.flatnonzero(marks[ends_cell] == _LINE_END)
        rows = np.logical_and.accumulate(np.diff(row_ends, prepend=-1) == self.width).sum()
        return int(places[ends_cell][row_ends[rows - 1]]) + 1 if rows else 0

    def _parse_regular(self, text: memoryview) -> pl.DataFrame:
        # The header keeps Polars from taking a post's first bytes for a mark or a compression.
        header = self.separator.join(map(str, range(self.width)))
        return pl.read_csv(
            f"{header}\n".encode() + text,
            separator=self.separator,
            columns=list(self.places),
            infer_schema=False,
        )

    def _parse_carefully(
        self, lines: list[str], is_last: bool
    ) -> tuple[list[list[str] | None], int]:
        """Rows, with None for a damaged one, and how many lines they took."""
        rows: list[list[str] | None] = []
        at = 0
        while at < len(lines):
            reader = csv.reader(
                (lines[line] for line in range(at, len(lines))),
                delimiter=self.separator,
                skipinitialspace=True,
                strict=True,
            )
            try:
                cells = next(reader)
            except csv.Error as error:
                if not is_last and "end of data" in str(error):
                    break
                cells = None
            # After damage, a short line is more likely a piece of that row than a row.
            may_be_short = lines[at].endswith("\n") and rows[-1:] != [None]
            if cells is not None and self._fits(cells, may_be_short and reader.line_num == 1):
                rows.append(cells)
                at += reader.line_num
            else:
                rows.append(self._unquoted(lines[at]))
                at += 1
        return rows, at

    def _fits(self, cells: list[str], may_be_short: bool) -> bool:
        """Some writers leave out empty cells at the end of a row, or add some."""
        if len(cells) >= self.width or not any(cells):
            return not any(cell.strip() for cell in cells[self.width :])
        return may_be_short and len(cells) > 1

    def _unquoted(self, line: str) -> list[str] | None:
        """A row from a writer that does not quote, or does not double the quotes in a text."""
        line = line.removesuffix("\n")
        if self.width == 1:
            return [line] if line.count('"') % 2 == 0 else None
        separator = re.escape(self.separator)
        cell = rf'(?:^|{separator})(".*?"(?={separator}|$)|[^{separator}]*)'
        cells = re.findall(cell, line) if len(line) < _LONGEST_MENDED else []
        # Writers of tabs often do not quote, so there a lone quote may be the text's own.
        if self.separator != "\t" and any(c.startswith('"') and c.count('"') == 1 for c in cells):
            return None
        if len(cells) > self.width and not any(cell.startswith('"') for cell in cells):
            cells = self._with_whole_text(cells)
        if len(cells) != self.width:
            return None
        quoted = [cell for cell in cells if cell.startswith('"')]
        does_quote = len(quoted) > 1 or any(self.separator in cell for cell in quoted)
        return [_without_quotes(cell, does_quote) for cell in cells]

    def _with_whole_text(self, cells: list[str]) -> list[str]:
        """Surplus cells are pieces of the text, if then all others look as their columns do."""
        if None not in self.columns:
            return cells
        start = self.columns.index(None)
        end = start + len(cells) - self.width + 1
        joined = [*cells[:start], self.separator.join(cells[start:end]), *cells[end:]]
        fits = (
            column is None
            or (column.kind != Kind.WORDS and kind_of(cell) in (column.kind, Kind.BLANK))
            for cell, column in zip(joined, self.columns, strict=True)
        )
        return joined if all(fits) else cells

    def _frame(self, rows: list[list[str] | None]) -> pl.DataFrame:
        columns = {
            str(place): [row[place] if row and place < len(row) else None for row in rows]
            for place in self.places
        }
        columns["skipped"] = ["malformed" if row is None else None for row in rows]
        return pl.DataFrame(columns, dict.fromkeys(columns, pl.String))


def _without_quotes(cell: str, does_quote: bool) -> str:
    """Unless they are the text's own, as in ``"Late" is now "never"``."""
    is_wrapped = len(cell) > 1 and cell[0] == cell[-1] == '"'
    is_own = cell.count('"') % 2 == 0 and re.match(r'"[^"]*[^"\s(]"\W.*"', cell[:-1])
    return cell[1:-1] if is_wrapped and (does_quote or not is_own) else cell
