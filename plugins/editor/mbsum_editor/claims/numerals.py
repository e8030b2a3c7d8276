"""The values of numbers, in digits or in words."""

import math
import re

import numpy as np

from mbsum import Floats, TokenKind
from mbsum_editor.words.wording import Wording

_BELOW_TWENTY = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMERALS = {word: n for n, word in enumerate(_BELOW_TWENTY.split(), 1)}
_NUMERALS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_EXACT_SCALES = {"lakh": 1e5, "lakhs": 1e5, "crore": 1e7, "000": 1e3}
"""Those that the word table cannot place. "000" is the end of "40 000"."""
_SUFFIXES = {"k": 1e3, "m": 1e6, "bn": 1e9}
_DIGITS, _SUFFIX = re.compile(r"\d[\d.,:]*"), re.compile(r"(?<=\d)[a-z]+$")
_GROUP_SEPARATOR = re.compile(r"[.,](?=\d{3}\b)")
_SAME_WORD = 0.85
_LARGEST = 1e15
"""Anything longer is an id."""


def numbers_in(wording: Wording) -> Floats:
    """For each token: the value of the number that starts there, or NaN."""
    tokens = wording.tokens
    values, scales = (each[tokens.ids] for each in _meanings(wording))
    is_spelt = ~tokens.are(TokenKind.NUMBER)[tokens.ids]
    continues = np.ones(len(values) + 1, bool)
    continues[tokens.offsets] = False
    may_join = continues[:-1] & ((scales > 1) | (is_spelt & (values < 10)))

    start, end = 0, -1
    for place in np.flatnonzero(may_join).tolist():
        start = start if end == place - 1 else place - 1
        if scales[place] > 1 and not np.isnan(values[start]):
            values[start] *= scales[place]
        elif is_spelt[start] and values[start] >= 20 and values[start] % 10 == 0:
            values[start] += values[place]
        else:
            continue
        values[place], end = np.nan, place
    return np.where(values < _LARGEST, values, np.nan)


def _meanings(wording: Wording) -> tuple[Floats, Floats]:
    """For each vocabulary entry: its value or NaN, and by what it multiplies a number before it."""
    spellings = wording.spellings
    values, scales = np.full(len(spellings), np.nan), np.ones(len(spellings))
    in_digits = np.flatnonzero(wording.tokens.are(TokenKind.NUMBER))
    values[in_digits] = [_parsed(spellings[entry]) for entry in in_digits]
    # The word table makes other languages' numerals count too. The nearest is written last.
    for meanings, into in ((_NUMERALS, values), (_SCALES, scales)):
        entries, near, cosines = wording.like(*meanings, least=_SAME_WORD)
        numbers = list(meanings.values())
        for place in np.argsort(-cosines, kind="stable")[::-1]:
            into[entries[place]] = numbers[near[place]]
    return values, np.maximum(scales, [_EXACT_SCALES.get(each, 1.0) for each in spellings])


def _parsed(spelling: str) -> float:
    """Commas part groups if there are several, and so does any separator before three digits."""
    digits = "".join(_DIGITS.findall(spelling)[:1])
    digits = digits.replace(",", "") if digits.count(",") > 1 else digits
    try:
        value = float(_GROUP_SEPARATOR.sub("", digits).replace(",", "."))
    except ValueError:  # A time of day, or a date.
        return math.nan
    return value * _SUFFIXES.get("".join(_SUFFIX.findall(spelling)), 1)
