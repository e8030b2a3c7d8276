"""ROUGE (Lin 2004): how many of a reference's words and word sequences a summary shares."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from itertools import chain
from statistics import fmean
from typing import Self, TypeAlias

from mbsum.core.errors import InputError, unknown
from mbsum.evaluation.words import VARIANTS, Wording, Words

Lines: TypeAlias = Sequence[Words]
Grams: TypeAlias = Counter[tuple[str, ...]]

_LONGEST_SKIP = 4


@dataclass(frozen=True)
class Overlap:
    precision: float
    recall: float
    f: float

    @classmethod
    def of(cls, shared: float, in_summary: float, in_reference: float) -> Self:
        return cls.balancing(shared / max(in_summary, 1), shared / max(in_reference, 1))

    @classmethod
    def balancing(cls, precision: float, recall: float) -> Self:
        return cls(precision, recall, 2 * precision * recall / (precision + recall or 1))

    @classmethod
    def mean(cls, overlaps: Sequence["Overlap"]) -> Self:
        return cls(*map(fmean, zip(*map(astuple, overlaps), strict=True)))


def rouge(
    summary: str | Sequence[str],
    references: str | Sequence[str],
    *,
    variant: str = "cleaned",
    best_reference: bool = False,
) -> dict[str, Overlap]:
    """``rouge-1``, ``rouge-2``, ``rouge-l``, ``rouge-lsum`` and ``rouge-su4``.

    The summary is a text or its posts in time order. ``variant`` is cleaned, stemmed or plain.
    Scores are the mean over the references, or else those against the one with the highest F.
    """
    wording = wording_of(variant)
    lines = wording.split(summary.splitlines() if isinstance(summary, str) else summary)
    texts = [references] if isinstance(references, str) else references
    if not texts:
        raise InputError("ROUGE needs a reference summary. Give at least one.")
    wanted = [wording.split(text.splitlines()) for text in texts]
    return {
        name: combined([measure(lines, reference) for reference in wanted], best_reference)
        for name, measure in MEASURES.items()
    }


def wording_of(variant: str) -> Wording:
    if variant not in VARIANTS:
        raise unknown("ROUGE variant", variant, VARIANTS)
    return VARIANTS[variant]


def combined(overlaps: Sequence[Overlap], best: bool) -> Overlap:
    return max(overlaps, key=lambda overlap: overlap.f) if best else Overlap.mean(overlaps)


def ngrams(lines: Lines, n: int) -> Grams:
    words = _joined(lines)
    return Counter(zip(*(words[start:] for start in range(n)), strict=False))


def _skip_grams(lines: Lines) -> Grams:
    """Words, and ordered pairs of words with at most four others between them."""
    words, grams = _joined(lines), ngrams(lines, 1)
    for distance in range(1, _LONGEST_SKIP + 2):
        grams.update(zip(words, words[distance:], strict=False))
    return grams


def _shared_grams(count: Callable[[Lines], Grams], summary: Lines, reference: Lines) -> Overlap:
    found, wanted = count(summary), count(reference)
    return Overlap.of((found & wanted).total(), found.total(), wanted.total())


def _whole_subsequence(summary: Lines, reference: Lines) -> Overlap:
    found, wanted = _joined(summary), _joined(reference)
    return Overlap.of(len(_common_subsequence(found, wanted)), len(found), len(wanted))


def _linewise_subsequence(summary: Lines, reference: Lines) -> Overlap:
    """Each reference line gets the union of its longest matches with the summary's lines."""
    matched = Counter(
        wanted[position]
        for wanted in reference
        for position in {at for found in summary for at in _common_subsequence(found, wanted)}
    )
    available = Counter(_joined(summary))
    return Overlap.of((matched & available).total(), available.total(), len(_joined(reference)))


def _common_subsequence(found: Words, wanted: Words) -> list[int]:
    """The positions in ``wanted`` of a longest common subsequence, last first."""
    places = dict.fromkeys(found, 0)
    shared = [position for position, word in enumerate(wanted) if word in places]
    if len(shared) < 2:  # As for most pairs of lines.
        return shared
    for position in shared:
        places[wanted[position]] |= 1 << position
    # A column of the usual table is one integer, with a 0 bit wherever the length grows.
    columns = [everywhere := (1 << len(wanted)) - 1]
    for word in found:
        matches = columns[-1] & places[word]
        columns.append(((columns[-1] + matches) | (columns[-1] - matches)) & everywhere)

    def length(row: int, column: int) -> int:
        return row - (columns[column] & ((1 << row) - 1)).bit_count()

    positions = []
    row, column = len(wanted), len(found)
    while row and column:
        if wanted[row - 1] == found[column - 1]:
            row, column = row - 1, column - 1
            positions.append(row)
        elif length(row, column - 1) > length(row - 1, column):
            column -= 1
        else:
            row -= 1
    return positions


def _joined(lines: Lines) -> Words:
    return list(chain.from_iterable(lines))


MEASURES: dict[str, Callable[[Lines, Lines], Overlap]] = {
    "rouge-1": partial(_shared_grams, partial(ngrams, n=1)),
    "rouge-2": partial(_shared_grams, partial(ngrams, n=2)),
    "rouge-l": _whole_subsequence,
    "rouge-lsum": _linewise_subsequence,
    "rouge-su4": partial(_shared_grams, _skip_grams),
}
