"""A report as LaTeX tables, to be ``\\input`` into a document that loads booktabs."""

import re

from mbsum.core.text.escaping import one_line
from mbsum.evaluation.comparison.results import Comparison
from mbsum.evaluation.reports import captions
from mbsum.evaluation.reports.tables import Cell, Table, all_tables, remarks

_SPELLINGS = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"{{{character}}}" for character in "[*"},  # Either would extend a \\.
        **{character: f"${character}$" for character in "<>|"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "Δ": r"$\Delta$",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
        "–": "--",
        "·": r"$\cdot$",
    }
)


def as_latex(comparison: Comparison) -> str:
    preface = [captions.overview(comparison) + ".", captions.reading_guide(comparison)]
    blocks = [r"% Needs \usepackage{booktabs}.", *map(_table, all_tables(comparison))]
    return "\n\n".join([*blocks, *map(_escaped, [*preface, *remarks(comparison)])]) + "\n"


def _table(table: Table) -> str:
    caption = " ".join(filter(None, [f"{table.title}.", *table.notes, table.verdict]))
    # Without the number of topics, so that a reference outlives a larger run.
    label = "-".join(re.findall("[a-z0-9]+", table.title.partition(",")[0].lower()))
    alignment = ("l" * table.text_columns).ljust(len(table.header), "r")
    header, *rows = (
        " & ".join(map(_cell, row)) + r" \\" for row in [list(map(Cell, table.header)), *table.rows]
    )
    return "\n".join(
        [
            r"\begin{table*}",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            rf"\caption{{{_escaped(caption)}}}",
            rf"\label{{tab:{label}}}",
            r"\end{table*}",
        ]
    )


def _cell(cell: Cell) -> str:
    return rf"\textbf{{{_escaped(cell.text)}}}" if cell.is_best else _escaped(cell.text)


def _escaped(text: str) -> str:
    return one_line(text).translate(_SPELLINGS)
