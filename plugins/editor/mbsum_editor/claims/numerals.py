"""The values of numbers, in digits or in words."""

import numpy as np
import polars as pl

from mbsum import Floats, Ints, TokenKind, Tokens
from mbsum_editor.words.table import word_table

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
_SAME_WORD = 0.85
_LARGEST = 1e15
"""Anything longer is an id."""


def numbers_in(tokens: Tokens, rows: Ints) -> Floats:
    """For each token: the value of the number that starts there, or NaN.

    ``rows`` are the vocabulary's in the word table, so that other languages' numerals count too.
    """
    values, scales = (each[tokens.ids] for each in _meanings(tokens, rows))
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


def _meanings(tokens: Tokens, rows: Ints) -> tuple[Floats, Floats]:
    """For each vocabulary entry: its value or NaN, and by what it multiplies a number before it."""
    values, scales = np.full(len(rows), np.nan), np.ones(len(rows))
    in_digits = np.flatnonzero(tokens.are(TokenKind.NUMBER))
    values[in_digits] = _parsed(tokens.vocabulary.gather(in_digits))

    words = np.flatnonzero(rows >= 0)
    for meanings, into in ((_NUMERALS, values), (_SCALES, scales)):
        cosines = word_table().cosines(rows[words], list(meanings))
        is_same = cosines.max(axis=1) > _SAME_WORD
        into[words[is_same]] = np.array(list(meanings.values()))[cosines[is_same].argmax(axis=1)]
    exact = tokens.vocabulary.replace_strict(_EXACT_SCALES, default=1.0).to_numpy()
    return values, np.maximum(scales, exact)


def _parsed(spellings: pl.Series) -> Floats:
    """Commas part groups if there are several, and so does any separator before three digits."""
    digits = pl.first().str.extract(r"(\d[\d.,:]*)")
    has_groups = digits.str.count_matches(",") > 1
    digits = pl.when(has_groups).then(digits.str.replace_all(",", "")).otherwise(digits)
    digits = digits.str.replace_all(r"[.,](\d{3})\b", "${1}").str.replace(",", ".")
    suffix = pl.first().str.extract(r"\d([a-z]+)$").replace_strict(_SUFFIXES, default=1.0)
    value = digits.cast(pl.Float64, strict=False) * suffix.fill_null(1)
    return spellings.to_frame().select(value).to_series().to_numpy()
