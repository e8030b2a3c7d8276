"""Lower-case tokens for a whole column of texts, held as integer arrays."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from mbsum.core.arrays import Bools, Ints
from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.segmenting import SOUTHEAST_ASIAN, spaced
from mbsum.core.text.wordlists import STOP_WORDS, STOP_WORDS_OF

_LINK = rf"{LINK_PATTERN}|(?:www\.|pic\.twitter\.com/)\S*"
_LINK_TOKEN = "\ue000"  # A private-use character stands for every link.
UNSPACED = rf"\p{{Han}}\p{{Hiragana}}\p{{Katakana}}{SOUTHEAST_ASIAN}"
_RUN = rf"\p{{Han}}+|[{SOUTHEAST_ASIAN}]+"
_LETTER = rf"[\w--{UNSPACED}\ufe0f\u200d]"
_FIGURE_PREFIX = r"[-+−<>≤≥]?\p{Sc}?"
_MARKS = "?❌↑↓📈📉"
_TOKEN = "|".join(
    [
        rf"{_FIGURE_PREFIX}\d+(?:[.,:]\d+)*{_LETTER}*",
        r"[#@]\w+",
        rf"\$?{_LETTER}+(?:['’]{_LETTER}+)*",
        _RUN,
        r"\p{Katakana}[\p{Katakana}ー]*|\p{Hiragana}+",
        rf"[{_MARKS}{_LINK_TOKEN}]",
    ]
)
_ARABIC_ORNAMENTS = "[\u0640\u064b-\u0652]"  # Stretching, and the optional vowel marks.
_LEAST_EVIDENCE = 20


class TokenKind(IntEnum):
    WORD = 0
    STOP_WORD = 1
    NUMBER = 2
    HASHTAG = 3
    """Also a cashtag such as $ACME."""
    MENTION = 4
    LINK = 5
    MARK = 6
    """A sign that can turn a claim into a doubt, or into its opposite."""


@dataclass(frozen=True, eq=False)
class Tokens:
    """Text i is ``vocabulary[ids[offsets[i]:offsets[i + 1]]]``."""

    vocabulary: pl.Series
    kinds: Ints
    """The `TokenKind` of each vocabulary entry."""
    ids: Ints
    offsets: Ints
    language: str = "en"
    """The language that most of the texts are in, as far as their stop words tell."""

    @classmethod
    def of(cls, texts: pl.Series) -> Self:
        categories = pl.Categories.random()
        tokens = (
            pl.LazyFrame({"text": _with_spaces(texts)})
            .select(
                pl.col("text")
                .str.to_lowercase()
                .str.replace_all(_LINK, _LINK_TOKEN)
                .str.extract_all(_TOKEN)
                .cast(pl.List(pl.Categorical(categories)))
            )
            .collect(engine="streaming")
            .to_series()
        )
        # Threads number the categories in any order; sorting makes the ids repeatable.
        seen = categories.to_series().str.replace_all("’", "'", literal=True)
        seen = seen.str.replace_all(rf"(.){_ARABIC_ORNAMENTS}+", "${1}")
        renumbered = (seen.rank("dense") - 1).to_numpy().astype(np.int32)
        vocabulary = seen.unique().sort().alias("token")
        ids = renumbered[tokens.explode().to_physical().to_numpy()]
        language = _main_language(vocabulary, np.bincount(ids, minlength=len(vocabulary)))
        offsets = _offsets(tokens.list.len().to_numpy())
        return cls(vocabulary, _classify(vocabulary, language), ids, offsets, language)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def are(self, *kinds: TokenKind) -> Bools:
        """Which vocabulary entries are of these kinds."""
        return np.isin(self.kinds, kinds)

    def count(self, entries: Bools) -> Ints:
        """How many tokens of each text are among these vocabulary entries."""
        return self.filter(entries[self.ids]).lengths

    def filter(self, keep: Bools) -> Self:
        """The same texts with only the flagged tokens."""
        kept_before = np.zeros(len(keep) + 1, np.int32)
        np.cumsum(keep, out=kept_before[1:])
        return replace(self, ids=self.ids[keep], offsets=kept_before[self.offsets].astype(np.int64))

    def take(self, texts: Ints) -> Self:
        """Only these texts, in this order."""
        lengths = self.lengths[texts]
        offsets = _offsets(lengths)
        source = np.repeat((self.offsets[texts] - offsets[:-1]).astype(np.int32), lengths)
        source += np.arange(offsets[-1], dtype=np.int32)
        return replace(self, ids=self.ids[source], offsets=offsets)


def _offsets(lengths: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _with_spaces(texts: pl.Series) -> pl.Series:
    """Texts in a script without spaces, written out as their tokens. The others are untouched."""
    rows = texts.str.contains(rf"[\p{{Han}}{SOUTHEAST_ASIAN}]{{2}}").arg_true()
    if rows.is_empty():
        return texts
    # Weibo closes a hashtag with a second sign, and the sentence runs on from there.
    closed = texts.gather(rows).str.replace_all(r"#(\w*\p{Han}\w*)#", " #${1} ")
    tokens = closed.str.to_lowercase().str.replace_all(_LINK, _LINK_TOKEN).str.extract_all(_TOKEN)
    distinct = tokens.explode().drop_nulls().unique()
    runs = distinct.filter(distinct.str.contains(rf"^(?:{_RUN})$"))
    words = tokens.list.eval(pl.element().replace(runs, spaced(runs)))
    return texts.clone().scatter(rows, words.list.join(" "))


def _main_language(vocabulary: pl.Series, uses: Ints) -> str:
    """English, unless another language's stop words are plainly commoner."""
    votes = {
        code: uses[vocabulary.is_in(words).to_numpy()].sum()
        for code, words in STOP_WORDS_OF.items()
    }
    leader = max(votes, key=votes.__getitem__)
    return leader if votes[leader] >= max(1.5 * votes["en"], _LEAST_EVIDENCE) else "en"


def _classify(vocabulary: pl.Series, language: str) -> Ints:
    token = pl.col("token")
    # In Japanese, what is written in hiragana is nearly all grammar.
    particles = "".join(word for word in STOP_WORDS_OF["zh"] if len(word) == 1)
    is_slight = token.str.contains(rf"^(?:[a-zà-ÿ_]|\p{{Hiragana}}+|[{particles}]+)$")
    rules = {
        TokenKind.LINK: token == _LINK_TOKEN,
        TokenKind.MARK: token.is_in(list(_MARKS)),
        TokenKind.MENTION: token.str.starts_with("@"),
        TokenKind.NUMBER: token.str.contains(rf"^{_FIGURE_PREFIX}\d"),
        TokenKind.HASHTAG: token.str.contains(r"^[#$]"),
        TokenKind.STOP_WORD: token.is_in(STOP_WORDS | STOP_WORDS_OF[language]) | is_slight,
    }
    first_match = pl.coalesce(
        *(pl.when(rule).then(kind.value) for kind, rule in rules.items()), TokenKind.WORD.value
    )
    return vocabulary.to_frame().select(first_match.cast(pl.Int8)).to_series().to_numpy()
