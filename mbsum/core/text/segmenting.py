"""Words in scripts that are written without spaces, by ICU's dictionaries."""

import re

import polars as pl

from mbsum.core.text.stop_words import stop_words_of

SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_ENDING = re.compile("(?![はがのをにでともへやかだ])[ぁ-ゖ]")  # Hiragana, but no particle.


def spaced(runs: pl.Series) -> pl.Series:
    """These runs of characters, with spaces between their words."""
    from icu4py.breakers import WordBreaker

    # The script chooses the dictionary, whatever the locale.
    return pl.Series([_joined([*WordBreaker(run, "und")]) for run in runs], dtype=pl.String)


def _joined(words: list[str]) -> str:
    """A word that the dictionary lacks, such as 疫情 or 消え, comes as lone characters."""
    text, is_open, grammar = "", False, stop_words_of("zh")
    for word in words:
        is_lone = len(word) == 1 and "\u3400" <= word <= "\u9fff" and word not in grammar
        joins = is_open and (is_lone or _ENDING.match(word))
        text += f"{word[0]} {word[1:]}".rstrip() if joins else f" {word}"
        is_open = is_lone and not is_open
    return text[1:]
