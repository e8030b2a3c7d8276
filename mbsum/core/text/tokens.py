"""The tokens of a whole column of texts, held as integer arrays, and the kind of each."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from scipy import sparse

from mbsum.core.arrays import Bools, Floats, Ints, Sparse
from mbsum.core.numbering import numbered, occurrences
from mbsum.core.text import ragged
from mbsum.core.text.languages import main_language
from mbsum.core.text.stop_words import stop_words_of, universal_stop_words
from mbsum.core.text.tokenising import FIGURE_PREFIX, LINK_TOKEN, MARKS, tokenise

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
        vocabulary, ids, offsets = tokenise(texts.fill_null("") if texts.has_nulls() else texts)
        tokens = cls(vocabulary, np.zeros(len(vocabulary), np.int8), ids, offsets)
        uses = occurrences(tokens.ids, len(vocabulary))
        commonest = np.argsort(-uses, kind="stable")[:_COMMONEST]
        counts = dict(zip(vocabulary.gather(commonest), uses[commonest].tolist(), strict=True))
        tokens = replace(tokens, language=main_language(texts, counts))
        return replace(tokens, kinds=_classify(tokens))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def are(self, *kinds: TokenKind) -> Bools:
        """Which vocabulary entries are of these kinds."""
        return np.array([kind in kinds for kind in TokenKind]).take(self.kinds)

    def count(self, entries: Bools) -> Ints:
        """How many tokens of each text are among these vocabulary entries."""
        return self.sums(entries)

    def sums(self, values: Ints | Bools) -> Ints:
        """For each text, the sum over its tokens of a value for each vocabulary entry."""
        return ragged.sums(self.ids, self.offsets, self._per_entry(values, np.int64))

    def matrix(self, weights: Floats | None = None) -> Sparse:
        """Texts × vocabulary, with a cell for each token: its weight, or else 1."""
        cells = np.ones(len(self.ids), np.float32) if weights is None else weights
        shape = len(self), len(self.vocabulary)
        return sparse.csr_array((cells, self.ids, self.offsets.astype(np.int32)), shape)

    def only(self, entries: Bools) -> Self:
        """The same texts with only the tokens that are among these vocabulary entries."""
        ids, offsets = self.translated(np.where(entries, np.arange(len(entries)), -1))
        return replace(self, ids=ids, offsets=offsets)

    def translated(self, numbers: Ints) -> tuple[Ints, Ints]:
        """The ids and offsets, with a new number for each vocabulary entry, or -1 to drop it."""
        return ragged.translate(self.ids, self.offsets, self._per_entry(numbers, np.int32))

    def take(self, texts: Ints) -> Self:
        """Only these texts, in this order."""
        texts = np.asarray(texts)
        if len(texts) and (texts.dtype == bool or not 0 <= texts.min() <= texts.max() < len(self)):
            texts = np.arange(len(self))[texts]  # The compiled loop checks no bounds.
        ids, offsets = ragged.take(self.ids, self.offsets, np.array(texts, np.int32))
        return replace(self, ids=ids, offsets=offsets)

    def _per_entry(self, values: Ints | Bools, kind: type[np.integer[Any]]) -> Ints:
        if values.shape != (len(self.vocabulary),):
            raise ValueError(f"expected a value for each of {len(self.vocabulary)} entries")
        return values.astype(kind)


def _foreign_stop_words(tokens: Tokens) -> Ints:
    """The entries that are other languages' stop words, and mostly used amid others of their list.

    So "die" is one in a stream with some German, unless its English posts use it more.
    """
    sample = tokens.take(np.arange(0, len(tokens), len(tokens) // _SAMPLE + 1))
    word_of, firsts = numbered(sample.ids)
    used, text_of = sample.ids[firsts], np.arange(len(sample)).repeat(sample.lengths)
    words = tokens.vocabulary.gather(used).to_list()
    lists = map(stop_words_of, (tokens.language, "en", *_OFTEN_MIXED_IN))
    is_listed = np.array([[*map(each.__contains__, words)] for each in lists], bool)[:, word_of]
    hits = np.array([np.bincount(text_of, listed, len(sample)) for listed in is_listed])
    leader = np.where(hits.max(axis=0) > 1, hits.argmax(axis=0), 0)
    fits = is_listed[leader[text_of], np.arange(len(text_of))]
    foreign: Ints = used[2 * np.bincount(word_of, fits) > np.bincount(word_of)]
    return foreign


@cache
def _usual_stop_words(language: str) -> pl.Series:
    return pl.Series([*universal_stop_words(), *stop_words_of(language)]).implode()


def _classify(tokens: Tokens) -> Ints:
    token, is_foreign = pl.col("token"), np.zeros(len(tokens.vocabulary), bool)
    is_foreign[_foreign_stop_words(tokens)] = True
    # In Japanese, what is written in hiragana is nearly all grammar.
    is_slight = token.str.contains(rf"^(?:[a-zà-ÿ_]|\p{{Hiragana}}+|[{_CHINESE_PARTICLES}]+)$")
    is_listed = token.is_in(_usual_stop_words(tokens.language)) | pl.col("is_foreign")
    rules = {
        TokenKind.LINK: token == LINK_TOKEN,
        TokenKind.MARK: token.is_in(list(MARKS)),
        TokenKind.MENTION: token.str.starts_with("@"),
        TokenKind.NUMBER: token.str.contains(rf"^{FIGURE_PREFIX}\d"),
        TokenKind.HASHTAG: token.str.contains(r"^[#$]"),
        TokenKind.STOP_WORD: is_listed | is_slight,
    }
    first_match = pl.coalesce(
        *(pl.when(rule).then(kind.value) for kind, rule in rules.items()), TokenKind.WORD.value
    )
    entries = pl.DataFrame({"token": tokens.vocabulary, "is_foreign": is_foreign})
    return entries.select(first_match.cast(pl.Int8)).to_series().to_numpy()
