"""Reports for the terminal and in Markdown."""

import textwrap
from collections.abc import Sequence

from rich.cells import cell_len

from mbsum.core.text import escaping
from mbsum.evaluation.comparison.results import Comparison
from mbsum.evaluation.reports import captions
from mbsum.evaluation.reports.tables import Cell, Table, all_tables, remarks

_WIDTH = 96


def as_text(comparison: Comparison) -> str:
    blocks = [captions.overview(comparison), *map(text_table, all_tables(comparison))]
    blocks += map(_wrapped, [captions.reading_guide(comparison), *remarks(comparison)])
    return "\n\n".join(blocks) + "\n"


def as_markdown(comparison: Comparison) -> str:
    blocks = ["# Comparison", captions.overview(comparison), captions.reading_guide(comparison)]
    for table in all_tables(comparison):
        blocks += [f"## {table.title}", markdown_table(table)]
    if lines := remarks(comparison):
        blocks += ["## Notes", "\n".join(f"- {escaping.markdown(line)}" for line in lines)]
    return "\n\n".join(blocks) + "\n"


def markdown_table(table: Table) -> str:
    def shown(cell: Cell) -> str:
        return f"**{cell.text}**" if cell.is_best else _markdown(cell.text)

    rule = ["---" if at < table.text_columns else "--:" for at in range(len(table.header))]
    rows = [table.header, rule, *(list(map(shown, row)) for row in table.rows)]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([grid, *map(_markdown, filter(None, [table.verdict, *table.notes]))])


def _markdown(text: str) -> str:
    """A signed number needs no escape, and would be hard to read with one."""
    return text if text.lstrip("+-<").replace(".", "").isdigit() else escaping.markdown(text)


def text_table(table: Table) -> str:
    rows = [table.header, *([escaping.one_line(cell.text) for cell in row] for row in table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        padded = [
            cell + gap if at < table.text_columns else gap + cell
            for at, (cell, gap) in enumerate(zip(cells, gaps, strict=True))
        ]
        return "  ".join(padded).rstrip()

    grid = [line(rows[0]), line(["─" * width for width in widths]), *map(line, rows[1:])]
    below = map(_wrapped, filter(None, [table.verdict, *table.notes]))
    return "\n".join([table.title, *grid, *below])


def _wrapped(text: str) -> str:
    return textwrap.fill(escaping.one_line(text), _WIDTH, break_on_hyphens=False)
