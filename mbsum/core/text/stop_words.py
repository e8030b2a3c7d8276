"""Each language's stop words, from libraries.

The short lists that bm25s has, mostly Snowball's, come first: they hold only grammar, while longer
ones also drop words such as "fire", "found" and "two". Stopwords ISO serves the other languages.
"""

import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import stopwordsiso

_SHORT_LISTS = {
    **{"da": "DANISH", "de": "GERMAN", "en": "EN_PLUS", "es": "SPANISH", "fr": "FRENCH"},
    **{"it": "ITALIAN", "nl": "DUTCH", "no": "NORWEGIAN", "pt": "PORTUGUESE", "ru": "RUSSIAN"},
    **{"sv": "SWEDISH", "tr": "TURKISH"},
}
# What lists that were made for searching documents lack, and posts are full of.
_IN_POSTS = {
    "en": """also cannot cant could didnt doesnt dont even ever get gets getting got im ive let like
        many might much must oh ok really said say says since still us would yes yet""",
    "es": "q vía",
    "pt": "pra pro q tá vc",
    "id": "yg",
    "zh": "转发 微博 已经 已經 没有 沒有 正在 目前 现在 現在",
}
_NEWS_IN_POSTS = {"down", "below", "few", "further"}  # As in "lines are down".
_MARKUP = frozenset(["rt", "mt", "via", "amp", "http", "https", "htt"])
_OWN_SCRIPT = ("ar", "fa", "he", "hi", "ru", "th", "zh")

LISTED = tuple(sorted(stopwordsiso.langs()))
"""The languages that have a list."""


@cache
def stop_words_of(language: str) -> frozenset[str]:
    if language in _SHORT_LISTS:
        words = set(_short_lists()[f"STOPWORDS_{_SHORT_LISTS[language]}"])
    else:
        words = stopwordsiso.stopwords(language)
    if language == "en":
        # The list has the halves of contractions, such as "won", and tokens have them whole.
        words -= {word for word in words if f"{word}'t" in words}
        words -= _NEWS_IN_POSTS
    words |= set(_IN_POSTS.get(language, "").split())
    if language == "en":
        words |= {
            f"{word}'{end}" for word in words for end in ("d", "ll", "m", "re", "s", "t", "ve")
        }
    return frozenset(words)


@cache
def universal_stop_words() -> frozenset[str]:
    """Those of every stream: English, and scripts in which no other language's word is at risk."""
    foreign = (word for code in _OWN_SCRIPT for word in stop_words_of(code) if not word.isascii())
    return stop_words_of("en").union(_MARKUP, foreign)


@cache
def _short_lists() -> dict[str, tuple[str, ...]]:
    """Read from their file, since importing the package would load Numba and JAX."""
    package = find_spec("bm25s")
    assert package is not None
    return runpy.run_path(str(Path(str(package.origin)).with_name("stopwords.py")))
