"""Lower-case tokens for a whole column of texts, held as integer arrays."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from scipy import sparse

from mbsum.core.arrays import Bools, Floats, Ints, Sparse
from mbsum.core.compiling import compiled
from mbsum.core.numbering import alphabetical, numbered, occurrences
from mbsum.core.text.languages import main_language
from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.pieces import Pieces
from mbsum.core.text.segmenting import SOUTHEAST_ASIAN, spaced
from mbsum.core.text.stop_words import stop_words_of, universal_stop_words
from mbsum.core.threads import in_threads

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
_BATCH = 20_000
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
        vocabulary, ids, offsets = _encoded(texts.fill_null("") if texts.has_nulls() else texts)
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
        return _sums(self.ids, self.offsets, self._per_entry(values, np.int64))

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

    def only(self, entries: Bools) -> Self:
        """The same texts with only the tokens that are among these vocabulary entries."""
        ids, offsets = self.translated(np.where(entries, np.arange(len(entries)), -1))
        return replace(self, ids=ids, offsets=offsets)

    def translated(self, numbers: Ints) -> tuple[Ints, Ints]:
        """The ids and offsets, with a new number for each vocabulary entry, or -1 to drop it."""
        return _translate(self.ids, self.offsets, self._per_entry(numbers, np.int32))

    def take(self, texts: Ints) -> Self:
        """Only these texts, in this order."""
        texts = np.asarray(texts)
        if len(texts) and (texts.dtype == bool or not 0 <= texts.min() <= texts.max() < len(self)):
            texts = np.arange(len(self))[texts]  # The compiled loop checks no bounds.
        ids, offsets = _take(self.ids, self.offsets, np.array(texts, np.int32))
        return replace(self, ids=ids, offsets=offsets)

    def _per_entry(self, values: Ints | Bools, kind: type[np.integer[Any]]) -> Ints:
        if values.shape != (len(self.vocabulary),):
            raise ValueError(f"expected a value for each of {len(self.vocabulary)} entries")
        return values.astype(kind)


def _offsets(lengths: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _encoded(texts: pl.Series) -> tuple[pl.Series, Ints, Ints]:
    """The vocabulary, ids and offsets. Each distinct piece between spaces is tokenised once."""
    starts = range(0, max(len(texts), 1), _BATCH)
    batches = in_threads(Pieces.of, [texts.slice(start, _BATCH) for start in starts])
    pieces = pl.concat([batch.distinct for batch in batches], rechunk=True)
    piece_of, firsts = numbered(pieces.hash().to_numpy())
    vocabulary, spellings, edges = _tokenised(pieces.gather(firsts))
    ids, lengths = [], []
    for own in np.split(piece_of, np.cumsum([len(batch.distinct) for batch in batches])[:-1]):
        batch = batches.pop(0)
        # The batch's own pieces first, as so few stay in the processor's cache.
        found, ends = _take(*_take(spellings, edges, own), batch.ids)
        ids.append(found)
        lengths.append(np.diff(ends[batch.offsets]))
    return vocabulary, np.concatenate(ids), _offsets(np.concatenate(lengths))


def _tokenised(pieces: pl.Series) -> tuple[pl.Series, Ints, Ints]:
    frame = _with_spaces(pieces).to_frame().lazy()
    tokens = frame.select(_tokens_of(pl.first())).collect(engine="streaming").to_series()
    flat = tokens.explode(empty_as_null=False)
    ids, firsts = numbered(flat.hash().to_numpy())
    seen = flat.gather(firsts).str.replace_all("’", "'", literal=True)
    seen = seen.str.replace_all(rf"(.){_ARABIC_ORNAMENTS}+", "${1}")
    vocabulary, places = alphabetical(seen.alias("token"))
    return vocabulary, places[ids], _offsets(tokens.list.len().to_numpy())


def _tokens_of(texts: pl.Expr) -> pl.Expr:
    return texts.str.to_lowercase().str.replace_all(_LINK, _LINK_TOKEN).str.extract_all(_TOKEN)


def _with_spaces(texts: pl.Series) -> pl.Series:
    """Texts in a script without spaces, written out as their tokens. The others are untouched."""
    rows = texts.str.contains(rf"[\p{{Han}}{SOUTHEAST_ASIAN}]{{2}}").arg_true()
    if rows.is_empty():
        return texts
    # Weibo closes a hashtag with a second sign, and the sentence runs on from there.
    closed = texts.gather(rows).str.replace_all(r"#(\w*\p{Han}\w*)#", " #${1} ")
    tokens = pl.select(_tokens_of(pl.lit(closed))).to_series()
    distinct = tokens.explode().drop_nulls().unique()
    runs = distinct.filter(distinct.str.contains(rf"^(?:{_RUN})$"))
    words = tokens.list.eval(pl.element().replace(runs, spaced(runs)))
    return texts.clone().scatter(rows, words.list.join(" "))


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
        TokenKind.LINK: token == _LINK_TOKEN,
        TokenKind.MARK: token.is_in(list(_MARKS)),
        TokenKind.MENTION: token.str.starts_with("@"),
        TokenKind.NUMBER: token.str.contains(rf"^{_FIGURE_PREFIX}\d"),
        TokenKind.HASHTAG: token.str.contains(r"^[#$]"),
        TokenKind.STOP_WORD: is_listed | is_slight,
    }
    first_match = pl.coalesce(
        *(pl.when(rule).then(kind.value) for kind, rule in rules.items()), TokenKind.WORD.value
    )
    entries = pl.DataFrame({"token": tokens.vocabulary, "is_foreign": is_foreign})
    return entries.select(first_match.cast(pl.Int8)).to_series().to_numpy()


@compiled
def _take(ids: Ints, offsets: Ints, rows: Ints) -> tuple[Ints, Ints]:
    edges = np.zeros(len(rows) + 1, np.int64)
    for place, row in enumerate(rows):
        edges[place + 1] = edges[place] + offsets[row + 1] - offsets[row]
    taken = np.empty(edges[-1], np.int32)
    for place, row in enumerate(rows):
        for step in range(edges[place + 1] - edges[place]):
            taken[edges[place] + step] = ids[offsets[row] + step]
    return taken, edges


@compiled
def _sums(ids: Ints, offsets: Ints, values: Ints) -> Ints:
    sums = np.zeros(len(offsets) - 1, np.int64)
    for text in range(len(sums)):
        total = 0
        for token in ids[offsets[text] : offsets[text + 1]]:
            total += values[np.uint32(token)]
        sums[text] = total
    return sums


@compiled
def _translate(ids: Ints, offsets: Ints, numbers: Ints) -> tuple[Ints, Ints]:
    """Memory that is never written to costs nothing, so the result has room for every token."""
    kept, edges, size = np.empty(len(ids) + 1, np.int32), np.zeros(len(offsets), np.int64), 0
    for text in range(len(offsets) - 1):
        for token in ids[offsets[text] : offsets[text + 1]]:
            kept[np.uint64(size)] = number = numbers[np.uint32(token)]
            size += number >= 0
        edges[text + 1] = size
    return kept[:size], edges
