"""Cutting a whole column of texts into lower-case tokens."""

import numpy as np
import polars as pl

from mbsum.core.arrays import Ints
from mbsum.core.numbering import alphabetical, numbered
from mbsum.core.text import ragged
from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.pieces import Pieces
from mbsum.core.text.segmenting import SOUTHEAST_ASIAN, spaced
from mbsum.core.threads import in_threads

_LINK = rf"{LINK_PATTERN}|(?:www\.|pic\.twitter\.com/)\S*"
LINK_TOKEN = "\ue000"  # A private-use character stands for every link.
UNSPACED = rf"\p{{Han}}\p{{Hiragana}}\p{{Katakana}}{SOUTHEAST_ASIAN}"
_RUN = rf"[\p{{Han}}\p{{Hiragana}}]+|[{SOUTHEAST_ASIAN}]+"
_LETTER = rf"[\w--{UNSPACED}\ufe0f\u200d]"
FIGURE_PREFIX = r"[-+−<>≤≥]?\p{Sc}?"
MARKS = "?❌↑↓📈📉"
_TOKEN = "|".join(
    [
        rf"{FIGURE_PREFIX}\d+(?:[.,:]\d+)*{_LETTER}*",
        r"[#@]\w+",
        rf"\$?{_LETTER}+(?:['’]{_LETTER}+)*",
        _RUN,
        r"\p{Katakana}[\p{Katakana}ー]*",
        rf"[{MARKS}{LINK_TOKEN}]",
    ]
)
_ARABIC_ORNAMENTS = "[\u0640\u064b-\u0652]"  # Stretching, and the optional vowel marks.
_BATCH = 20_000


def tokenise(texts: pl.Series) -> tuple[pl.Series, Ints, Ints]:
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
        found, ends = ragged.take(*ragged.take(spellings, edges, own), batch.ids)
        ids.append(found)
        lengths.append(np.diff(ends[batch.offsets]))
    return vocabulary, np.concatenate(ids), ragged.offsets_of(np.concatenate(lengths))


def _tokenised(pieces: pl.Series) -> tuple[pl.Series, Ints, Ints]:
    frame = _with_spaces(pieces).to_frame().lazy()
    tokens = frame.select(_tokens_of(pl.first())).collect(engine="streaming").to_series()
    flat = tokens.explode(empty_as_null=False)
    ids, firsts = numbered(flat.hash().to_numpy())
    seen = flat.gather(firsts).str.replace_all("’", "'", literal=True)
    seen = seen.str.replace_all(rf"(.){_ARABIC_ORNAMENTS}+", "${1}")
    vocabulary, places = alphabetical(seen.alias("token"))
    return vocabulary, places[ids], ragged.offsets_of(tokens.list.len().to_numpy())


def _tokens_of(texts: pl.Expr) -> pl.Expr:
    return texts.str.to_lowercase().str.replace_all(_LINK, LINK_TOKEN).str.extract_all(_TOKEN)


def _with_spaces(texts: pl.Series) -> pl.Series:
    """Texts in a script without spaces, written out as their tokens. The others are untouched."""
    rows = texts.str.contains(rf"[\p{{Han}}\p{{Hiragana}}{SOUTHEAST_ASIAN}]{{2}}").arg_true()
    if rows.is_empty():
        return texts
    # Weibo closes a hashtag with a second sign, and the sentence runs on from there.
    closed = texts.gather(rows).str.replace_all(r"#(\w*\p{Han}\w*)#", " #${1} ")
    tokens = pl.select(_tokens_of(pl.lit(closed))).to_series()
    distinct = tokens.explode().drop_nulls().unique()
    runs = distinct.filter(distinct.str.contains(rf"^(?:{_RUN})$"))
    words = tokens.list.eval(pl.element().replace(runs, spaced(runs)))
    return texts.clone().scatter(rows, words.list.join(" "))
