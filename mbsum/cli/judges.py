"""``mbsum score-judges``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import mbsum
from mbsum.cli import console, flags

_COLUMNS = {"precision": "Precision", "recall": "Recall", "f1": "F1", "average_precision": "AP"}


def score_judges(
    pairs: Annotated[
        Path, Argument(metavar="PAIRS", help="A CSV file with the columns first, second and label.")
    ],
    judge: Annotated[
        list[str] | None, Option(metavar="NAME", help="Can be repeated. [default: editor]")
    ] = None,
    plugin: flags.Plugins = None,
) -> None:
    """Score judges on pairs of texts labelled same, updates, contradicts or other."""
    from mbsum.evaluation.reports.prose import text_table
    from mbsum.evaluation.reports.tables import Cell, Table

    flags.load_plugins(plugin)
    scores, tables = mbsum.score_judges(pairs, dict.fromkeys(judge or ["editor"])), []
    for (name,), own in scores.group_by("judge", maintain_order=True):
        rows = [
            [row["relation"], f"{row['pairs']:,}", *(f"{row[key]:.3f}" for key in _COLUMNS)]
            for row in own.iter_rows(named=True)
        ]
        accuracy = "Accuracy {:.3f}, with a 95% interval of {:.3f} to {:.3f}."
        verdict = accuracy.format(*own.select("^accuracy.*$").row(0))
        header, cells = ["Relation", "Pairs", *_COLUMNS.values()], [[*map(Cell, r)] for r in rows]
        tables.append(text_table(Table(f"The judge {name}", header, cells, verdict=verdict)))
    console.show("\n\n".join(tables) + "\n")
