"""The language of a post or a stream: as the export labels it, or else as py3langid identifies it.

The identifier takes half a second to load and half a minute for a million posts. So it sees a
sample of a stream that is not plainly English, and every post only when someone asks.
"""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any

import polars as pl

from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.stop_words import LISTED, stop_words_of

UNKNOWN = "und"
_NO_LANGUAGE = r"^(?:und|zxx|art|q[a-t][a-z])$"
# Other codes and names, in English and in the language itself. Posts with any other are identified.
_SPELLINGS = {
    "ar": "ara arabic العربية",
    "de": "deu ger german deutsch",
    "en": "eng english",
    "es": "spa spanish español espanol",
    "fa": "fas per persian farsi",
    "fr": "fra fre french français",
    "he": "iw heb hebrew",
    "hi": "hin hindi",
    "id": "in ind indonesian",
    "it": "ita italian italiano",
    "ja": "jpn japanese 日本語",
    "ko": "kor korean 한국어",
    "nl": "nld dut dutch nederlands",
    "no": "nb nor norwegian norsk",
    "pl": "pol polish polski",
    "pt": "por portuguese português",
    "ru": "rus russian русский",
    "sv": "swe swedish svenska",
    "th": "tha thai",
    "tr": "tur turkish türkçe",
    "uk": "ukr ukrainian",
    "zh": "zho chi chinese 中文",
}
_CODES = {name: code for code, names in _SPELLINGS.items() for name in names.split()}
_NOT_WORDS = rf"{LINK_PATTERN}|[@#$][A-Za-z0-9_]\w*|\bRT\b|[^\p{{L}}\p{{M}}'’ ]"
_LONGEST_READ = 300
_SAMPLE = 500
_LEAST_EVIDENCE = 20
# How much likelier than the stream's main language, as a logarithm, another has to be.
_MARGIN = 12


def code_of(labels: pl.Expr) -> pl.Expr:
    """``pt`` for ``pt-br`` or ``portuguese``, and null for a name that is not known."""
    first = labels.str.extract(r"(\p{L}+)").replace(_CODES)
    return (
        pl.when(first.str.contains("^[a-z]{2,3}$")).then(first).str.replace(_NO_LANGUAGE, UNKNOWN)
    )


def languages_of(posts: pl.DataFrame) -> pl.Series:
    stated = _stated(posts)
    unlabelled = stated.is_null().arg_true()
    return stated.scatter(unlabelled, _identify(posts["text"].gather(unlabelled)))


def labelled_foreign(posts: pl.DataFrame) -> pl.Series:
    """Whether a post's label is not the stream's main language, if it has one."""
    if not posts["lang"].count():
        return posts["lang"].is_not_null()
    stated = _stated(posts).replace(UNKNOWN, None)
    is_main = stated == pl.Series([stated.drop_nulls().mode().min()], dtype=pl.String)
    return (~is_main).fill_null(False) & (3 * is_main.sum() > stated.count())


def main_language(texts: pl.Series, uses: Mapping[str, int]) -> str:
    """English, unless the ``uses`` of the commonest words show another's grammar to be commoner."""

    words = set(uses)

    def votes(code: str) -> int:
        return sum(map(uses.__getitem__, stop_words_of(code) & words))

    needed = max(1.5 * votes("en"), _LEAST_EVIDENCE)
    if not any(votes(code) >= needed for code in LISTED):
        return "en"
    found = _commonest(_words(_sample(texts)))
    return found if found not in LISTED or votes(found) >= needed else "en"


def _stated(posts: pl.DataFrame) -> pl.Series:
    labels = posts["lang"].drop_nulls().unique()
    codes = pl.select(code_of(pl.lit(labels))).to_series()
    return posts["lang"].replace(labels, codes)


def _identify(texts: pl.Series) -> pl.Series:
    """A few words fit many languages, so a doubtful text goes to the commonest."""
    if texts.is_empty():
        return texts
    words = _words(texts)
    distinct = words.filter(words != "").unique()
    main = _commonest(_sample(words))

    def language(text: str) -> str:
        best, score = _identifier().classify(text)
        is_clear = best == main or score - dict(_identifier().rank(text))[main] > _MARGIN
        return str(best) if is_clear else main

    found = pl.Series(map(language, distinct), dtype=pl.String)
    return words.replace_strict(distinct, found, default=UNKNOWN, return_dtype=pl.String)


def _commonest(words: pl.Series) -> str:
    counts = Counter(_identifier().classify(text)[0] for text in words if text)
    return max(sorted(counts), key=counts.__getitem__, default="en")


def _sample(texts: pl.Series) -> pl.Series:
    return texts.gather_every(len(texts) // _SAMPLE + 1)


def _words(texts: pl.Series) -> pl.Series:
    bare = texts.fill_null("").str.head(_LONGEST_READ).str.replace_all(_NOT_WORDS, " ")
    return bare.str.to_lowercase().str.strip_chars()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # The others are dialects and pidgins, which would take posts from the languages near them.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
