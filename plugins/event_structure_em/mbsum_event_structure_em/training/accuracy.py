"""Scoring an annotator against a corpus, from raw text. A span must match exactly."""

from dataclasses import dataclass

import polars as pl

from mbsum_event_structure_em.annotation.tagging import Annotator
from mbsum_event_structure_em.training.corpora import Gold, edges


@dataclass(frozen=True)
class Accuracy:
    correct: int
    found: int
    wanted: int

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.found + self.wanted, 1)


def event_accuracy(annotator: Annotator, gold: Gold) -> Accuracy:
    tagging = annotator.tag(gold.texts)
    at, tokens = edges(tagging.words), tagging.events["token"].to_numpy()
    found = pl.DataFrame({"start": at[tokens], "end": at[tokens + 1]})
    return _compare(found, gold.spans)


def entity_accuracy(annotator: Annotator, gold: Gold, *, handles: bool = True) -> Accuracy:
    """The kind must match too. Handles are easy to find, so they can be left out of both sides."""
    tagging = annotator.tag(gold.texts)
    at, entities = edges(tagging.words), tagging.entities.filter(pl.col("kind") != "name")
    found = pl.DataFrame(
        {"start": at[entities["token"]], "end": at[entities["stop"]], "label": entities["kind"]}
    )
    is_kept = pl.lit(handles) | ~pl.col("start").is_in(at[:-1][tagging.words.spelt("^@")])
    return _compare(found.filter(is_kept), gold.spans.filter(is_kept))


def _compare(found: pl.DataFrame, wanted: pl.DataFrame) -> Accuracy:
    return Accuracy(len(found.join(wanted, on=found.columns)), len(found), len(wanted))
