"""How much a post counts as evidence that something happened."""

import numpy as np
from scipy import sparse

from mbsum import Corpus, Floats, Ints, PostKind, Sparse, group_sizes, membership, sum_by

_REPEAT_POWER = 0.3
_PROSE_POWER = 1.5
_USUAL_DOUBT = 1.15
"""Makes up for the small chance of being a promotion that even an ordinary post is given."""
_NEARLY_ALL = 0.9


def weigh_posts(corpus: Corpus, groups: Ints) -> Floats:
    """In a group, n posts count as n^0.3 if they share a voice, a thread or a text.

    So no bot, network or quarrel makes an event. Advertisements and strings of tags count little.
    Reactions count in full: they are no entries, but they show what mattered.
    """
    repeats = np.maximum(group_sizes(groups, voices(corpus)), corpus.copies[corpus.text_of])
    if (corpus.links.reply >= 0).any():
        threads = _unless_single(corpus.threads, corpus.threads)
        repeats = np.maximum(repeats, group_sizes(groups, threads))
    worth = (1 - corpus.kinds.of(PostKind.PROMOTION, PostKind.MACHINE)) * corpus.prose**_PROSE_POWER
    weights: Floats = repeats ** (_REPEAT_POWER - 1) * (worth * _USUAL_DOUBT)[corpus.text_of]
    return weights * _as_if_even(corpus)


def _as_if_even(corpus: Corpus) -> Floats:
    """A sample holds more of some posts than of others of their time, so those count for less.

    The root keeps part of their gain, without which a small event would go unseen again.
    """
    stands_for, bins = np.maximum(corpus.posts.weights, 1), corpus.clock.bins
    most = np.ones(corpus.clock.size + 1)
    np.maximum.at(most, bins, stands_for)
    shares: Floats = np.sqrt(stands_for / most[bins])
    return shares


def voices(corpus: Corpus) -> Ints:
    return _unless_single(corpus.accounts, corpus.voices)


def variety(voices: Ints, weights: Floats) -> float:
    """The share of the weight that is left once each voice's repeats are discounted."""
    each = sum_by(np.unique(voices, return_inverse=True)[1], weights)
    return float(np.minimum(each, each**_REPEAT_POWER).sum() / max(each.sum(), 1e-9))


def tally(corpus: Corpus, groups: Ints, weights: Floats, count: int) -> Sparse:
    """Groups × texts: a cell for each post, with its weight."""
    posts = membership(groups, count)
    cells = weights[posts.indices], corpus.text_of[posts.indices], posts.indptr
    return sparse.csr_array(cells, (count, len(corpus.leads)))


def _unless_single(origins: Ints, sources: Ints) -> Ints:
    """In one account's archive or one forum thread, every post has to count as its own source."""
    is_single = np.bincount(origins).max() >= _NEARLY_ALL * len(origins)
    return np.arange(len(sources)) if is_single else sources
