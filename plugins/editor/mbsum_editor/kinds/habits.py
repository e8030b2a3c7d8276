"""The stream's own evidence that a text is routine: a filled template, or a standing notice."""

import numpy as np
import polars as pl
from scipy import sparse

from mbsum import Bools, Corpus, Floats, Ints, TokenKind, sum_by, unit_rows
from mbsum_editor.caching import once_per_corpus

_FEW_USES = 4
"""So few can look evenly spread by chance."""
_SAME_TEMPLATE, _FEWEST_FILLINGS = 0.6, 4
_LATE = 0.2
"""A copy that comes this share of the stream after its text is no longer spreading news."""


@once_per_corpus
def templates(corpus: Corpus) -> Ints:
    """A number that texts share if they have the same words, whatever their figures and tags."""
    tokens = corpus.tokens
    codes = np.random.default_rng(0).integers(2**63, size=len(tokens.vocabulary), dtype=np.uint64)
    codes *= tokens.are(TokenKind.WORD, TokenKind.STOP_WORD)
    cells = (np.ones(len(tokens.ids), np.uint64), tokens.ids, tokens.offsets)
    return np.asarray(sparse.csr_array(cells, (len(tokens), len(codes))) @ codes, np.uint64)


@once_per_corpus
def habits(corpus: Corpus) -> Floats:
    """Texts × signs of routine, each 0 for a text that is said once."""
    tokens = corpus.tokens
    words = tokens.filter(tokens.are(TokenKind.WORD)[tokens.ids])
    first, second = (
        np.append(words.ids, 0)[np.minimum(words.offsets[:-1] + n, len(words.ids))] for n in (0, 1)
    )
    opening = np.where(
        words.lengths > 1, first.astype(np.int64) << 32 | second, -np.arange(len(words)) - 1
    )
    texts = pl.DataFrame(
        {"voice": corpus.voices[corpus.leads], "form": templates(corpus), "opening": opening}
    )
    # Two versions are a newsroom's update.
    signs = texts.with_columns(
        (pl.len().over("voice", name) / 2).log().clip(lower_bound=0).alias(name)
        for name in ("form", "opening")
    ).select(
        "form",
        "opening",
        # An account that fills templates does so in its other posts too, with more variety.
        habit=2 * (pl.col("opening") > 0).mean().over("voice"),
    )
    return np.column_stack([signs.to_numpy(), _recurrence(corpus)]).astype(np.float32)


def fills_template(corpus: Corpus, texts: Ints) -> Bools:
    """Whether a text's account often posts much the same words, whatever its figures and tags.

    This finds looser templates than `habits` does, and is too slow to ask of every text.
    """
    voices = corpus.voices[corpus.leads]
    by_them = np.flatnonzero(np.isin(voices, voices[texts]))
    cells = corpus.words[by_them].tocoo()
    is_word = ~corpus.terms.stems.gather(cells.col).str.contains(r"^\d").to_numpy()
    rows, terms = cells.row[is_word], cells.col[is_word]
    # Each account gets columns of its own, so that only its own texts are compared.
    keys = voices[by_them[rows]].astype(np.int64) * len(corpus.terms) + terms
    distinct, columns = np.unique(keys, return_inverse=True)
    words = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(by_them), len(distinct)))
    words = unit_rows(words)
    alike = (words[by_them.searchsorted(texts)] @ words.T > _SAME_TEMPLATE).sum(axis=1)
    fills: Bools = alike >= _FEWEST_FILLINGS
    return fills


def share_listed(corpus: Corpus, texts: Ints) -> Floats:
    """The share of a text that is figures and tags. A sensor's reading is little else."""
    tokens = corpus.tokens.take(texts)
    listed = tokens.count(tokens.are(TokenKind.NUMBER, TokenKind.HASHTAG))
    worded = tokens.count(tokens.are(TokenKind.WORD, TokenKind.STOP_WORD))
    share: Floats = listed / np.maximum(listed + worded, 1)
    return share


def timeliness(corpus: Corpus, texts: Ints) -> Floats:
    """From 0 if a text's terms are in even use all through the stream, to 1 if only at one time."""
    vectors = corpus.tfidf[texts]
    if corpus.clock.size < 2:
        return np.ones(len(texts))
    places = np.linspace(0, 1, len(corpus.leads), dtype=np.float32)
    uses, total, squares = np.array([places**0, places, places**2]) @ corpus.presence
    variance = (squares - total**2 / np.maximum(uses, 1)) / np.maximum(uses - 1, 1)
    # Places that are spread evenly have a variance of 1/12.
    timely: Floats = vectors.power(2) @ (
        1 - np.minimum(12 * variance, 1) * uses / (uses + _FEW_USES)
    )
    return timely


def _recurrence(corpus: Corpus) -> Floats:
    """How often a text is posted afresh long after its first time, as an advertisement is."""
    clock, is_fresh = corpus.clock, corpus.posts["original_author"].is_null().to_numpy()
    lags = clock.bins - clock.bins[corpus.leads][corpus.text_of]
    is_late = is_fresh & (clock.bins < clock.size) & (lags > _LATE * clock.size)
    late = sum_by(corpus.text_of, is_late * 1)
    recurrence: Floats = np.log1p(late) * late / corpus.copies
    return recurrence
