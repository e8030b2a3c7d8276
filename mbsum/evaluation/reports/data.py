"""Reports for programs and spreadsheets, and the sheet for assessors."""

import json
import os
from collections.abc import Iterator
from importlib.metadata import version
from itertools import combinations
from typing import Any

import msgspec

from mbsum.core.text.escaping import one_line
from mbsum.evaluation.comparison.assessment import HEADER, sheet_rows
from mbsum.evaluation.comparison.results import Comparison
from mbsum.evaluation.comparison.systems import System
from mbsum.evaluation.rouge import wording_of
from mbsum.outputs.tables import csv_table
from mbsum.pipeline.config import SLOTS

FORMAT = 1


def as_json(comparison: Comparison) -> str:
    document = {
        "format": FORMAT,
        "settings": {
            **msgspec.to_builtins(comparison.rules),
            "words": str(wording_of(comparison.rules.rouge)),
            "seed": comparison.seed,
            "seeds": comparison.seeds,
        },
        "topics": [
            {
                "name": judge.name,
                "posts": len(judge.topic.corpus),
                "fingerprint": judge.topic.corpus.posts.fingerprint,
                "budget": str(judge.budget),
            }
            for judge in comparison.topics
        ],
        "systems": [_system(comparison, system) for system in comparison.systems],
        "differences": list(_differences(comparison)),
        "notes": comparison.notes,
        "versions": {name: version(name) for name in ("mbsum", "nltk", "scikit-learn", "scipy")},
    }
    return json.dumps(msgspec.to_builtins(document, enc_hook=os.fspath), indent=2) + "\n"


def as_csv(comparison: Comparison) -> str:
    """A row for each score and each failure. A row without a topic is a mean."""
    rows: list[list[Any]] = []
    for system in comparison.systems:
        name = one_line(system.name)
        for measure in comparison.measures:
            if mean := comparison.mean(system.name, measure):
                rows.append([name, "", measure, mean.mean, mean.low, mean.high, "", "", ""])
        for topic, outcome in comparison.outcomes_of(system.name).items():
            times = {"seconds": outcome.seconds, "training-seconds": outcome.training_seconds}
            sources = outcome.model, outcome.units_from
            for measure, value in {**outcome.scores, **times}.items():
                if value is not None:
                    rows.append([name, one_line(topic), measure, value, "", "", *sources, ""])
            if outcome.error:
                rows.append([name, one_line(topic), "failed", *[""] * 5, one_line(outcome.error)])
    header = ["system", "topic", "measure", "value", "low", "high", "model", "units_from", "error"]
    return csv_table(header, rows)


def as_sheet(comparison: Comparison) -> str:
    rivals = [system.name for system in comparison.systems if not system.is_bound]
    rows: list[tuple[str, ...]] = []
    for judge in comparison.topics:
        outcomes = comparison.outcomes[judge.name]
        made = (outcomes[name].lines for name in rivals if name in outcomes)
        texts = [[line.text for line in lines] for lines in made if lines is not None]
        rows += sheet_rows(judge.topic, texts)
    return csv_table(HEADER, rows)


def _system(comparison: Comparison, system: System) -> dict[str, Any]:
    config = system.config.without_secrets().to_dict() if system.config else {}
    means = {measure: comparison.mean(system.name, measure) for measure in comparison.measures}
    return {
        "name": system.name,
        "role": system.role,
        "config": {key: config[key] for key in (*SLOTS, "judge", "seed")} if config else None,
        "path": system.path,
        "means": {measure: mean for measure, mean in means.items() if mean},
        "topics": comparison.outcomes_of(system.name),
    }


def _differences(comparison: Comparison) -> Iterator[dict[str, Any]]:
    """Every pair of systems on each headline measure. These p-values are not adjusted."""
    names = [system.name for system in comparison.systems if system.role != "ceiling"]
    for measure in (metric.headline for metric in comparison.metrics):
        for system, other in combinations(names if measure in comparison.measures else (), 2):
            if gap := comparison.difference(system, other, measure):
                yield {
                    "measure": measure,
                    "system": system,
                    "less": other,
                    **msgspec.to_builtins(gap),
                }
