"""Measures that also ask when: date F1, and aligned ROUGE (Martschat and Markert 2017)."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import TypeAlias

from mbsum.evaluation.passages import Passage
from mbsum.evaluation.rouge import Grams, Overlap, ngrams
from mbsum.evaluation.words import Wording, Words

Days: TypeAlias = dict[date | None, list[Words]]


def timeline_scores(
    summary: Sequence[Passage], reference: Sequence[Passage], wording: Wording
) -> dict[str, Overlap]:
    """``aligned-rouge-1``, ``aligned-rouge-2`` and ``dates``. An undated line matches nothing."""
    found, wanted = _by_day(summary, wording), _by_day(reference, wording)
    found_days, wanted_days = found.keys() - {None}, wanted.keys() - {None}
    return {
        **{
            f"aligned-rouge-{n}": Overlap.balancing(
                _aligned_share(found, wanted, n), _aligned_share(wanted, found, n)
            )
            for n in (1, 2)
        },
        "dates": Overlap.of(len(found_days & wanted_days), len(found_days), len(wanted_days)),
    }


def _by_day(passages: Sequence[Passage], wording: Wording) -> Days:
    days: Days = defaultdict(list)
    for passage, words in zip(passages, wording.split([p.text for p in passages]), strict=True):
        days[passage.day].append(words)
    return days


def _aligned_share(source: Days, target: Days, n: int) -> float:
    """The share of the source's n-grams found on the target's best day, discounted by distance."""
    found = total = 0.0
    words_on = {other: ngrams(target[other], 1) for other in sorted(filter(None, target))}
    for day, lines in source.items():
        grams, words = ngrams(lines, n), ngrams(lines, 1)
        total += grams.total()
        if day and words_on:
            partner = min(words_on, key=lambda other: _cost(day, words, other, words_on[other]))
            found += _nearness(day, partner) * (grams & ngrams(target[partner], n)).total()
    return found / max(total, 1)


def _cost(day: date, ours: Grams, other_day: date, theirs: Grams) -> tuple[float, float]:
    """Distance in time by distance in content. The nearer day breaks a tie."""
    shared = sum(min(ours[word], theirs[word]) for word in ours.keys() & theirs.keys())
    distance = 1 - _nearness(day, other_day)
    return distance * (1 - Overlap.of(shared, ours.total(), theirs.total()).f), distance


def _nearness(day: date, other: date) -> float:
    return 1 / (abs((day - other).days) + 1)
