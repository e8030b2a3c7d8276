"""What the papers' benchmarks share: their arguments, their verdicts, and their page."""

import argparse
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import mbsum
from mbsum.cli import console
from mbsum.evaluation.comparison.results import Comparison
from mbsum.evaluation.comparison.systems import pipeline_config
from mbsum.evaluation.reports.prose import markdown_table
from mbsum.evaluation.reports.tables import Cell, Table, p_value
from mbsum.evaluation.statistics import SIGNIFICANT, Difference, holm

RESULTS = Path(__file__).parents[2] / "docs" / "benchmarks-papers.md"


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of the datasets")
    parser.add_argument(
        "--update", action="store_true", help="rewrite it in docs/benchmarks-papers.md"
    )
    parser.add_argument("--reports", type=Path, metavar="FOLDER", help="keep the full reports")
    return parser.parse_args()


def compare(
    name: str, reports: Path | None, dataset: Path, pipelines: Any, **options: Any
) -> Comparison:
    """Without a judge, as in the papers. Publish nothing from a run with a failure."""
    named = pipelines if isinstance(pipelines, dict) else {each: each for each in pipelines}
    pipelines = {key: pipeline_config(own).updated({"judge": "none"}) for key, own in named.items()}
    try:
        with console.reporting():
            comparison = mbsum.compare(dataset, pipelines, **options)
    except mbsum.MbsumError as error:
        sys.exit(f"Error: {error}")
    if reports:
        reports.mkdir(parents=True, exist_ok=True)
        for extension in ("html", "json"):
            comparison.save(reports / f"{name}.{extension}")
    for system, topic, error in comparison.failures:
        sys.exit(f"{system} failed on {topic}: {error}")
    return comparison


def mean(comparison: Comparison, system: str, measure: str) -> float:
    estimate = comparison.mean(system, measure)
    if estimate is None:
        sys.exit(f"{system} has no {measure} on some topic.")
    return estimate.mean


def grid(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    cells = [[Cell(text) for text in row] for row in rows]
    return markdown_table(Table("", header, cells, text_columns=text_columns))


def claims_table(
    comparison: Comparison, measure: str, claims: Mapping[str, Sequence[tuple[str, str]]]
) -> str:
    """A claim is some pairs of systems, the first of each said to score above the second."""
    rows = []
    for claim, pairs in claims.items():
        gaps = [gap for pair in pairs if (gap := comparison.difference(*pair, measure))]
        adjusted = holm([gap.p or 1.0 for gap in gaps])
        closest = min(range(len(pairs)), key=lambda at: gaps[at].estimate.mean)
        evidence = (
            f"{' − '.join(pairs[closest])}: {gaps[closest].estimate.mean:+.3f}, "
            f"p {p_value(adjusted[closest])}"
        )
        ahead = f"{sum(gap.estimate.mean > 0 for gap in gaps)} of {len(pairs)}"
        rows.append([claim, _verdict(gaps, adjusted), ahead, evidence])
    return grid(["The paper's claim", "Here", "Pairs in order", "Weakest pair"], rows, 4)


def _verdict(gaps: Sequence[Difference], p_values: Sequence[float]) -> str:
    if any(gap.estimate.mean <= 0 for gap in gaps):
        return "Does not hold"
    return "Holds" if max(p_values) < SIGNIFICANT else "Same direction, not significant"


def publish(name: str, blocks: Sequence[str], update: bool) -> None:
    """Print the result, and put it between its two markers in the page."""
    result = "\n\n".join(blocks)
    print(result)
    if update:
        start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
        page = RESULTS.read_text(encoding="utf-8")
        page, found = re.subn(f"(?s){start}.*{end}", lambda _: f"{start}\n{result}\n{end}", page)
        if not found:
            sys.exit(f"{RESULTS} has lost its markers {start} and {end}.")
        RESULTS.write_text(page, encoding="utf-8")
