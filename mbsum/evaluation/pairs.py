"""Scoring judges on pairs of texts whose relation is known."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from mbsum.core.arrays import Floats, Ints
from mbsum.core.errors import InputError
from mbsum.core.judge import Relation
from mbsum.core.progress import progress
from mbsum.core.usage import metered
from mbsum.evaluation.topics import read_columns
from mbsum.plugin.judging import load_judge

_LABELS = {each.name.lower(): each for each in Relation} | {"entails": Relation.SAME}


def score_judges(
    pairs: str | os.PathLike[str], judges: Iterable[str | Mapping[str, Any]] = ("editor",)
) -> pl.DataFrame:
    """A row for each judge and each relation in the file, which has first, second and label."""
    built = [load_judge(judge) for judge in ([judges] if isinstance(judges, str) else judges)]
    texts, truth = _labelled(Path(pairs))
    rows = []
    for judge in built:
        progress(f"Asking the judge {judge.choice.name} about {len(texts):,} pairs")
        with metered():
            rows += [
                {"judge": judge.choice.name, **row} for row in _scores(judge.relate(texts), truth)
            ]
    return pl.DataFrame(rows)


def _labelled(path: Path) -> tuple[list[tuple[str, str]], Ints]:
    rows = [row for row in read_columns(path, "first", "second", "label") if any(row)]
    if wrong := sorted({label.lower() for *_, label in rows} - _LABELS.keys()):
        raise InputError(f"{path} has the label {wrong[0]!r}. Use {', '.join(_LABELS)}.")
    truth = np.array([_LABELS[label.lower()] for *_, label in rows], np.int64)
    if len(np.unique(truth)) < 2:
        raise InputError(f"{path} needs pairs with at least two different labels.")
    return [(first, second) for first, second, _ in rows], truth


def _scores(chances: Floats, truth: Ints) -> Sequence[dict[str, Any]]:
    """A relation that the labels never use counts as "other"."""
    used, chances = np.unique(truth), chances.copy()
    unused = np.setdiff1d(np.arange(Relation.OTHER), used)
    chances[:, Relation.OTHER] += chances[:, unused].sum(axis=1)
    chances[:, unused] = 0
    guesses = chances.argmax(axis=1)
    right = binomtest(int((guesses == truth).sum()), len(truth))
    low, high = right.proportion_ci(method="wilson")
    by_relation = precision_recall_fscore_support(truth, guesses, labels=used, zero_division=0)
    return [
        {
            "relation": Relation(relation).name.lower(),
            "pairs": int(count),
            **{"precision": precision, "recall": recall, "f1": f1},
            "average_precision": average_precision_score(truth == relation, chances[:, relation]),
            **{"accuracy": right.statistic, "accuracy_low": low, "accuracy_high": high},
        }
        for relation, precision, recall, f1, count in zip(used, *by_relation, strict=True)
    ]
