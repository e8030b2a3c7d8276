"""The stream's own evidence that a text is routine: a filled template, or a repeated notice."""

import numpy as np

from mbsum import Corpus, Floats, Ints, TokenKind, Tokens, group_sizes, sum_by
from mbsum_editor.caching import once_per_corpus

_LATE = 0.2
"""A copy that comes this share of the stream after its text is no longer spreading news."""


def _templates(corpus: Corpus) -> Ints:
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
        for shared in (_templates(corpus), _openings(corpus.tokens))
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


def _recurrence(corpus: Corpus) -> Floats:
    """How often a text is posted afresh long after its first time, as an advertisement is."""
    clock, is_fresh = corpus.clock, corpus.posts["original_author"].is_null().to_numpy()
    lags = clock.bins - clock.bins[corpus.leads][corpus.text_of]
    is_late = is_fresh & (clock.bins < clock.size) & (lags > _LATE * clock.size)
    late = sum_by(corpus.text_of, is_late * 1)
    recurrence: Floats = np.log1p(late) * late / corpus.copies
    return recurrence
