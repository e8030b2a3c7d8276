"""The stream's own evidence that a text is routine: a filled template, or a standing notice."""

import numpy as np
from scipy import sparse

from mbsum import Bools, Corpus, Floats, Ints, TokenKind, Tokens, group_sizes, sum_by, unit_rows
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
    is_word = tokens.are(TokenKind.WORD, TokenKind.STOP_WORD)
    return tokens.sums(np.random.default_rng(0).integers(2**63, size=len(is_word)) * is_word)


@once_per_corpus
def habits(corpus: Corpus) -> Floats:
    """Texts × signs of routine, each 0 for a text that is said once."""
    voices = corpus.voices[corpus.leads]
    # Two versions are a newsroom's update.
    form, opening = (
        np.log(np.maximum(group_sizes(voices, shared) / 2, 1))
        for shared in (templates(corpus), _openings(corpus.tokens))
    )
    # An account that fills templates does so in its other posts too, with more variety.
    habit = 2 * sum_by(voices, (opening > 0) * 1)[voices] / np.bincount(voices)[voices]
    return np.array([form, opening, habit, _recurrence(corpus)], np.float32).T


def _openings(tokens: Tokens) -> Ints:
    """A number that texts share if they have the same first two words."""
    words = tokens.only(tokens.are(TokenKind.WORD))
    openings, texts = -1 - np.arange(len(words)), np.flatnonzero(words.lengths > 1)
    first = words.offsets[texts]
    openings[texts] = words.ids[first].astype(np.int64) << 32 | words.ids[first + 1]
    return openings


def fills_template(corpus: Corpus, texts: Ints) -> Bools:
    """Whether a text's account often posts much the same words, whatever its figures and tags.

    This finds looser templates than `habits` does, and is too slow to ask of every text.
    """
    voices = corpus.voices[corpus.leads]
    by_them = np.flatnonzero(np.isin(voices, voices[texts]))
    cells = corpus.words_of(by_them).tocoo()
    is_word = ~corpus.terms.are_figures[cells.col]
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
    places, uses = np.linspace(0, 1, len(corpus.leads), dtype=np.float32), corpus.term_uses
    total, squares = places @ corpus.presence, places**2 @ corpus.presence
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
