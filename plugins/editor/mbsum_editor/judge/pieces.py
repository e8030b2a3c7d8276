"""A post as the word pieces that the transformer reads. Training cuts posts in the same way."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import regex
from tokenizers import Tokenizer

from mbsum import LINK_PATTERN

MOST_PIECES = 80
"""About 280 characters of English. A longer post is judged by its opening."""
_MOST_CHARACTERS = 1000
_UNREAD = regex.compile(rf"^RT @[\w.@-]+:?|{LINK_PATTERN}|(?<=(?<!\w)@)[\w.@-]*\w")
"""Handles too, so that a pseudonymised summary does not depend on them."""
_WORD = regex.compile(r"#|[^\s#]+")
"""A hashtag is parted from its sign, so that it has the pieces of the plain word."""
_SHOUTED = regex.compile(r"\p{Lu}{4,}")
_FIGURE = regex.compile(
    r"(?<![A-Za-z\d_])([0-9٠-٩]{1,9}(?:[.,][0-9]{3}\b){0,3})(?:[.,]([0-9]{1,2})\b)?"
)


class Mark(IntEnum):
    OWN = 0
    SHARED = 1
    SAME_FIGURE = 2
    HIGHER_FIGURE = 3
    LOWER_FIGURE = 4


@dataclass(frozen=True)
class Pieces:
    ids: list[int]
    """Between the marks of the post's start and end."""
    spans: list[tuple[int, int]]
    """Where each piece stands in the post. The two marks have (0, 0)."""
    figures: list[float]
    """The number of which each piece is a part, or 0."""
    is_whole: bool

    @classmethod
    def of(cls, text: str, tokenizer: Tokenizer) -> Self:
        read = _UNREAD.sub(lambda found: " " * len(found[0]), text[:_MOST_CHARACTERS])
        words = list(_WORD.finditer(_SHOUTED.sub(_quietened, read)))
        encoded = tokenizer.encode([word[0] for word in words], is_pretokenized=True)
        spans = [
            (0, 0) if word is None else (words[word].start() + start, words[word].start() + stop)
            for word, (start, stop) in zip(encoded.word_ids, encoded.offsets, strict=True)
        ]
        is_whole = len(spans) <= MOST_PIECES and len(text) <= _MOST_CHARACTERS
        ids, kept = encoded.ids, MOST_PIECES - 1
        ids, spans = [*ids[:-1][:kept], ids[-1]], [*spans[:-1][:kept], (0, 0)]
        values = {
            place: float(f"{regex.sub('[.,]', '', found[1])}.{found[2] or 0}")
            for found in _FIGURE.finditer(read)
            for place in range(*found.span())
        }
        return cls(ids, spans, [values.get(stop - 1, 0) for _, stop in spans], is_whole)


def _quietened(shouted: regex.Match[str]) -> str:
    """Capitals fall into many small pieces. The length must stay, for the spans."""
    quiet = shouted[0].capitalize()
    return quiet if len(quiet) == len(shouted[0]) else shouted[0]


def roles(earlier: Pieces, later: Pieces) -> list[int]:
    """For each piece of a pair, from 1: its post, and how it compares with the other post.

    A name or figure that differs is then plain to see, even one that the transformer never met.
    """
    return [*_marks(earlier, later, 1), *_marks(later, earlier, 1 + len(Mark))]


def _marks(own: Pieces, other: Pieces, first: int) -> Iterator[int]:
    unmatched = sorted({*other.figures} - {*own.figures, 0})
    for id_, figure in zip(own.ids, own.figures, strict=True):
        if not figure:
            yield first + (Mark.SHARED if id_ in other.ids else Mark.OWN)
        elif figure in other.figures:
            yield first + Mark.SAME_FIGURE
        elif not unmatched:
            yield first + Mark.OWN
        else:
            _, nearest = min((abs(math.log(each / figure)), each) for each in unmatched)
            yield first + (Mark.HIGHER_FIGURE if figure > nearest else Mark.LOWER_FIGURE)
