"""Each post's language: as the export labels it, or else by its script and its commonest words."""

import polars as pl

from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.wordlists import STOP_WORDS_OF

UNKNOWN = "und"
_NO_LANGUAGE = r"^(?:und|zxx|art|q[a-t][a-z])$"
_FORMER_CODES = {"in": "id", "iw": "he"}
# The first match wins: Japanese also uses Han, and Persian and Ukrainian add letters to a script.
_SCRIPTS = {
    "ja": r"[\p{Hiragana}\p{Katakana}]{2}",
    "ko": r"\p{Hangul}{2}",
    "zh": r"\p{Han}{2}",
    "th": r"\p{Thai}{2}",
    "ur": "[ٹڈڑںے]",
    "fa": "[پچژگکی]",
    "ar": r"\p{Arabic}{2}",
    "he": r"\p{Hebrew}{2}",
    "hi": r"\p{Devanagari}{2}",
    "el": r"\p{Greek}{3}",
    "uk": "[іїєґ]",
    "ru": r"\p{Cyrillic}{2}",
}
_LATIN = ("en", "es", "pt", "fr", "it", "de", "nl", "tr", "id")


def primary(tags: pl.Expr) -> pl.Expr:
    """``pt`` for ``pt-br``."""
    return tags.str.replace(r"[-_].*", "").replace(_FORMER_CODES)


def languages_of(posts: pl.DataFrame) -> pl.Series:
    stated = posts.select(primary(pl.col("lang")).str.replace(_NO_LANGUAGE, UNKNOWN)).to_series()
    unlabelled = stated.is_null().arg_true()
    return stated.scatter(unlabelled, _guess(posts["text"].gather(unlabelled), stated))


def _guess(texts: pl.Series, stated: pl.Series) -> pl.Series:
    text, words = pl.col("text"), pl.col("words")
    votes = [
        words.list.eval(pl.element().is_in(STOP_WORDS_OF[code])).list.sum().alias(code)
        for code in _LATIN
    ]
    by_script = [pl.when(text.str.contains(s)).then(pl.lit(code)) for code, s in _SCRIPTS.items()]
    evidence = (
        pl.LazyFrame({"text": texts})
        .select(text.str.to_lowercase().str.replace_all(rf"{LINK_PATTERN}|[@#]\w+", " "))
        .with_columns(words=text.str.extract_all(r"[\p{Latin}']+"))
        .select(*votes, script=pl.coalesce(by_script), has_words=words.list.len() > 0)
        .collect(engine="streaming")
    )
    # A tie, such as a headline with no telling word, goes to the stream's commoner language.
    most = pl.max_horizontal(_LATIN)
    leads = evidence.filter(most > 0).select((pl.col(code) == most).sum() for code in _LATIN)
    commonest_first = sorted(_LATIN, key=lambda code: -leads[code][0] - (stated == code).sum())
    by_words = pl.coalesce(pl.when(pl.col(c) == most).then(pl.lit(c)) for c in commonest_first)
    guess = pl.coalesce("script", pl.when("has_words").then(by_words), pl.lit(UNKNOWN))
    return evidence.select(guess).to_series()
