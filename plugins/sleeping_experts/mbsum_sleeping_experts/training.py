"""Learning the experts and the thresholds from labelled topics."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mbsum import Floats, InputError, Ints, JudgedTopic
from mbsum_sleeping_experts.chains import Chains
from mbsum_sleeping_experts.experts import GRADES, OK, VITAL, Experts, Thresholds
from mbsum_sleeping_experts.patterns import Patterns

_EXAMPLES_PER_GRADE = 50
_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """A topic's examples: each distinct pair of a text and a grade that a copy of it was given."""

    patterns: Patterns
    """With a row per example."""
    grades: Ints
    importance: Floats
    """Equal in total for each grade and capped, so that no grade or topic swamps the others."""


def training_sets(topics: Sequence[JudgedTopic]) -> list[TrainingSet]:
    sets = {topic: _training_set(topic) for topic in topics}
    if not any(sets.values()):
        raise InputError(
            "The ranker sleeping-experts has nothing to learn from. Give a topic whose labels.csv "
            "uses at least two of vital, ok and irrelevant."
        )
    if unused := [topic.name for topic in topics if sets[topic] is None]:
        logging.getLogger("mbsum").warning(
            f"sleeping-experts left out topics without two grades of label: {', '.join(unused)}."
        )
    return [graded for graded in sets.values() if graded]


def learn(start: Experts, sets: Sequence[TrainingSet]) -> Experts:
    """Add these examples to what the experts have met, and set the thresholds on them."""
    tallies = dict(start.tallies)
    for graded in sets:
        by_grade = np.eye(len(GRADES))[graded.grades] * graded.importance[:, None]
        woken = graded.patterns.awake.T @ by_grade
        for name, tally in zip(graded.patterns.names, woken, strict=True):
            if tally.any():
                tallies[name] = tuple((tally + tallies.get(name, 0)).round(_DECIMALS).tolist())
    experts = Experts(start.beta, dict(sorted(tallies.items())))
    return replace(experts, thresholds=_thresholds(experts, sets))


def _training_set(topic: JudgedTopic) -> TrainingSet | None:
    if topic.relevance is None:
        return None
    corpus, judged = topic.corpus, topic.relevance >= 0
    texts, grades = np.unique([corpus.text_of[judged], topic.relevance[judged]], axis=1)
    sizes = np.bincount(grades, minlength=len(GRADES))
    if np.count_nonzero(sizes) < 2:
        return None
    patterns = Patterns.of(corpus, Chains.of(corpus))
    importance = min(_EXAMPLES_PER_GRADE, sizes[sizes > 0].min()) / sizes[grades]
    return TrainingSet(replace(patterns, awake=patterns.awake[texts]), grades, importance)


def _thresholds(experts: Experts, sets: Sequence[TrainingSet]) -> Thresholds:
    """Those that give as many examples each verdict as the labels do, or as near as ties allow."""
    votes = np.vstack([experts.vote(graded.patterns) for graded in sets])
    sizes = np.bincount(np.concatenate([each.grades for each in sets]), minlength=len(GRADES))
    vital = _cut(votes[:, VITAL], sizes[VITAL])
    return Thresholds(vital, _cut(votes[votes[:, VITAL] <= vital, OK], sizes[OK]))


def _cut(shares: Floats, wanted: int) -> float:
    """A threshold, halfway between two shares, that about ``wanted`` of them exceed."""
    levels = np.unique(np.append(shares.round(_DECIMALS), [0, 1]))
    cuts = np.append((levels[:-1] + levels[1:]) / 2, 1)[::-1]
    above = len(shares) - np.searchsorted(np.sort(shares), cuts, "right")
    return round(float(cuts[np.abs(above - wanted).argmin()]), _DECIMALS + 1)
