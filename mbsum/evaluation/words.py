"""The words that ROUGE counts.

This is not the stages' tokeniser, so that a change to a method never moves the yardstick.
"""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import regex
from nltk.stem.porter import PorterStemmer  # type: ignore[import-untyped]
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from mbsum.core.text.links import LINK_PATTERN

Words: TypeAlias = list[str]

_MARKUP = regex.compile(rf"{LINK_PATTERN}|[@#]\w+|\brt\b")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{Nd}}]--[{_UNSPACED}]]"
_MARK = r"[[\p{Mn}\p{Mc}]--[\ufe00-\ufe0f]]"
_WORD = regex.compile(rf"(?V1){_LETTER}[{_LETTER}{_MARK}]*|[[{_UNSPACED}]&&\p{{L}}]{_MARK}*")
_PORTER = PorterStemmer()


@dataclass(frozen=True)
class Wording:
    """Runs of letters and digits in lower case; in scripts without spaces, single characters."""

    drop_markup: bool = True
    drop_stop_words: bool = True
    stem: bool = True

    def split(self, texts: Iterable[str]) -> list[Words]:
        return list(map(self._words, texts))

    def _words(self, text: str) -> Words:
        text = unicodedata.normalize("NFC", text).lower()
        words: Words = _WORD.findall(_MARKUP.sub(" ", text) if self.drop_markup else text)
        if self.drop_stop_words:
            words = [word for word in words if word not in ENGLISH_STOP_WORDS]
        return list(map(_stem, words)) if self.stem else words

    def __str__(self) -> str:
        steps = {
            "lower case": True,
            "no RT, mentions, hashtags or links": self.drop_markup,
            "no English stop words (scikit-learn's list)": self.drop_stop_words,
            "Porter stems" if self.stem else "no stemming": True,
        }
        return "; ".join(step for step, is_taken in steps.items() if is_taken)


VARIANTS = {
    "cleaned": Wording(),
    "stemmed": Wording(drop_markup=False, drop_stop_words=False),
    "plain": Wording(drop_markup=False, drop_stop_words=False, stem=False),
}


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    """Words of up to three letters stay whole, as in Google's rouge-score."""
    return str(_PORTER.stem(word)) if len(word) > 3 else word
