"""Salience, bursts, key terms and moments for episodes that are numbered from 0."""

import numpy as np

from mbsum import Bools, Corpus, Description, Ints, max_by, sum_by
from mbsum_editor.moments.bursts import Rises
from mbsum_editor.moments.gathering import Draft, draft_moments, finish_moments
from mbsum_editor.moments.key_terms import key_terms
from mbsum_editor.moments.weights import weigh_posts

_STRONG_SHARE = 0.4
_OFF_BURST_WEIGHT = 0.25


def describe_episodes(corpus: Corpus, labels: Ints) -> Description:
    """An episode is as salient as its strongest moment. ``labels`` is per post.

    Moments owe nothing to the labels, so they are the same for any detector and seed. A standing
    topic has none, however large. Size settles it where nothing surges, as without times.
    """
    count, text_labels = labels.max() + 1, labels[corpus.leads]
    weights, is_dated = weigh_posts(corpus, labels), corpus.clock.bins < corpus.clock.size
    rises = Rises(corpus, np.where(is_dated, labels, -1), weights, count)
    drafts, moment_of = draft_moments(corpus)
    owners = _owners(corpus, moment_of, text_labels, len(drafts))
    strengths = np.array([draft.strength for draft in drafts])
    strongest = np.nan_to_num(max_by(owners + 1, strengths, count + 1))[1:]
    is_strong = (owners >= 0) & (strengths > _STRONG_SHARE * np.append(strongest, 0)[owners])
    strong = [(int(owners[number]), drafts[number]) for number in np.flatnonzero(is_strong)]
    in_burst = _in_burst(corpus, labels, rises, strong)

    # An episode that is mostly undated is taken to be as salient as dated ones of its size.
    size, undated = (sum_by(labels + 1, w, count + 1)[1:] for w in (weights, weights * ~is_dated))
    is_undated = 2 * undated > size
    in_burst |= ~is_dated & np.append(is_undated, False)[labels]
    salience = np.log1p(size) + strongest
    salience += is_undated * undated * strongest.sum() / max((size - undated).sum(), 1e-9)
    terms = key_terms(corpus, labels, weights * np.where(in_burst, 1, _OFF_BURST_WEIGHT))

    # Where no term surges, an episode's burst and key terms stand in for a moment.
    plain = np.flatnonzero((strongest == 0) | is_undated)
    stand_in = np.full(count + 1, -1)
    stand_in[plain] = len(drafts) + np.arange(len(plain))
    moment_of = np.where(in_burst[corpus.leads] & (moment_of < 0), stand_in[text_labels], moment_of)
    drafts = [*drafts, *(Draft.standing_in(terms[episode]) for episode in plain)]
    owners, strengths = np.append(owners, plain), np.append(strengths, salience[plain])
    moments = finish_moments(
        corpus, drafts, moment_of, sum_by(corpus.text_of, weights), owners, strengths
    )
    return Description(salience, in_burst, terms, moments)


def _owners(corpus: Corpus, moment_of: Ints, labels: Ints, count: int) -> Ints:
    """The episode that holds most of each moment's posts, or -1. The arrays are per text."""
    texts = np.flatnonzero((moment_of >= 0) & (labels >= 0))
    held = np.zeros((count, labels.max() + 2))
    np.add.at(held, (moment_of[texts], labels[texts] + 1), corpus.copies[texts])
    owners: Ints = held.argmax(axis=1) - 1
    return owners


def _in_burst(corpus: Corpus, labels: Ints, rises: Rises, strong: list[tuple[int, Draft]]) -> Bools:
    """Whether each post is in its episode's main burst, or came during one of these moments."""
    bins = corpus.clock.bins
    start, stop = (np.append(edge, 0)[labels] for edge in rises.main_bursts())
    in_burst: Bools = (bins >= start) & (bins < stop)
    for episode, draft in strong:
        during = slice(*bins.searchsorted(np.array([draft.start, draft.stop], bins.dtype)))
        in_burst[during] |= labels[during] == episode
    return in_burst
