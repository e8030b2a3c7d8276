"""Lower-case tokens for a whole column of texts, held as integer arrays."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from mbsum.core.arrays import Bools, Floats, Ints, Sparse
from mbsum.core.text.languages import main_language
from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.segmenting import SOUTHEAST_ASIAN, spaced
from mbsum.core.text.stop_words import stop_words_of, universal_stop_words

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
_CHINESE_PARTICLES = "的了是在和与與也都就还還又我你他她它这這那有不没沒很把被吗嗎呢吧啊着著"
_COMMONEST = 300
_SAMPLE = 5000
_OFTEN_MIXED_IN = ("es", "pt", "fr", "it", "de", "nl")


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
    """The language that most of the texts are in."""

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
        uses = np.bincount(ids, minlength=len(vocabulary))
        commonest = np.argsort(-uses, kind="stable")[:_COMMONEST]
        counts = dict(zip(vocabulary.gather(commonest), uses[commonest].tolist(), strict=True))
        offsets = _offsets(tokens.list.len().to_numpy())
        unclassified = cls(
            vocabulary, np.zeros_like(uses), ids, offsets, main_language(texts, counts)
        )
        return replace(unclassified, kinds=_classify(unclassified))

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

    def matrix(self, weights: Floats | None = None) -> Sparse:
        """Texts × vocabulary, with a cell for each token: its weight, or else 1."""
        cells = np.ones(len(self.ids), np.float32) if weights is None else weights
        shape = len(self), len(self.vocabulary)
        return sparse.csr_array((cells, self.ids, self.offsets.astype(np.int32)), shape)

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


def _foreign_stop_words(tokens: Tokens) -> pl.Series:
    """Other languages' stop words, if they are mostly used amid others of their list.

    So "die" is one in a stream with some German, unless its English posts use it more.
    """
    sample = tokens.take(np.arange(0, len(tokens), len(tokens) // _SAMPLE + 1))
    used, word_of = np.unique(sample.ids, return_inverse=True)
    words, text_of = tokens.vocabulary.gather(used), np.arange(len(sample)).repeat(sample.lengths)
    lists = map(stop_words_of, (tokens.language, "en", *_OFTEN_MIXED_IN))
    is_listed = np.array([words.is_in(stop_words).to_numpy()[word_of] for stop_words in lists])
    hits = np.array([np.bincount(text_of, listed, len(sample)) for listed in is_listed])
    leader = np.where(hits.max(axis=0) > 1, hits.argmax(axis=0), 0)
    fits = is_listed[leader[text_of], np.arange(len(text_of))]
    return words.filter(2 * np.bincount(word_of, fits) > np.bincount(word_of))


def _classify(tokens: Tokens) -> Ints:
    token, vocabulary = pl.col("token"), tokens.vocabulary
    stop_words = universal_stop_words().union(
        stop_words_of(tokens.language), _foreign_stop_words(tokens)
    )
    # In Japanese, what is written in hiragana is nearly all grammar.
    is_slight = token.str.contains(rf"^(?:[a-zà-ÿ_]|\p{{Hiragana}}+|[{_CHINESE_PARTICLES}]+)$")
    rules = {
        TokenKind.LINK: token == _LINK_TOKEN,
        TokenKind.MARK: token.is_in(list(_MARKS)),
        TokenKind.MENTION: token.str.starts_with("@"),
        TokenKind.NUMBER: token.str.contains(rf"^{_FIGURE_PREFIX}\d"),
        TokenKind.HASHTAG: token.str.contains(r"^[#$]"),
        TokenKind.STOP_WORD: token.is_in(stop_words) | is_slight,
    }
    first_match = pl.coalesce(
        *(pl.when(rule).then(kind.value) for kind, rule in rules.items()), TokenKind.WORD.value
    )
    return vocabulary.to_frame().select(first_match.cast(pl.Int8)).to_series().to_numpy()
