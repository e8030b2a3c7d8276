"""Training targets from whichever judgements a topic has."""

import re
from itertools import pairwise

import numpy as np

from mbsum import LINK_PATTERN, Floats, Ints, JudgedTopic, max_by

_WORTH = np.array([0.0, 0.3, 1.0, np.nan])
"""Of irrelevant, ok, vital and unjudged (-1) posts."""
_NOT_WORDS = re.compile(rf"{LINK_PATTERN}|^rt\b|[@#]\w+")
_SHORT_POST = 8


def grade(topic: JudgedTopic) -> tuple[Floats, Ints]:
    """For each text: from 0 to 1, or NaN; and how many kinds of judgement that is the mean of."""
    signals = np.array([_by_labels(topic), _by_references(topic), _by_pyramid(topic)])
    judged = np.isfinite(signals).sum(axis=0)
    return np.where(judged, np.nansum(signals, axis=0) / np.maximum(judged, 1), np.nan), judged


def _unjudged(topic: JudgedTopic) -> Floats:
    return np.full(len(topic.corpus.leads), np.nan)


def _best_of_copies(topic: JudgedTopic, per_post: Floats) -> Floats:
    return max_by(topic.corpus.text_of, per_post, len(topic.corpus.leads))


def _by_labels(topic: JudgedTopic) -> Floats:
    if topic.relevance is None:
        return _unjudged(topic)
    return _best_of_copies(topic, _WORTH[topic.relevance])


def _by_references(topic: JudgedTopic) -> Floats:
    """The share of a text's word pairs that are in a reference."""
    wanted = {
        pair for text in topic.references for line in text.splitlines() for pair in _pairs(line)
    }
    if not wanted:
        return _unjudged(topic)
    texts = map(_pairs, topic.corpus.posts["text"].gather(topic.corpus.leads))
    return np.array([len(pairs & wanted) / max(len(pairs), _SHORT_POST) for pairs in texts])


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"\w+", _NOT_WORDS.sub(" ", text.lower()))))


def _by_pyramid(topic: JudgedTopic) -> Floats:
    """The weight of the units that a text expresses, on a log scale."""
    if topic.pyramid is None or topic.pyramid.judged != "all":
        return _unjudged(topic)
    rows = {post: row for row, post in enumerate(topic.corpus.posts["id"])}
    weights = np.zeros(len(rows))
    for unit in topic.pyramid.units:
        weights[[rows[str(post)] for post in unit.posts if str(post) in rows]] += unit.weight
    if weights.max() <= 0:
        return _unjudged(topic)
    return _best_of_copies(topic, np.log1p(weights) / np.log1p(weights.max()))
