"""A score for each text. The paper defines none: its model only assigns posts to structures."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from mbsum import Floats, Ints, Sparse
from mbsum_event_structure_em.annotation.annotations import Annotations
from mbsum_event_structure_em.annotation.discourse import Discourse
from mbsum_event_structure_em.annotation.mentions import EVENT
from mbsum_event_structure_em.structures.em import Channel, Mixture

_MASS_POWER = 0.7  # Below 1, so that a few heavy items do not decide alone.
_NOT_A_REPORT = 0.7
_NO_EVENT = 0.7
_NOT_UNDERSTOOD = 0.5
_SHORTEST = 8  # In words. Being shorter still earns nothing.

_FEWEST_PICKS, _MOST_PICKS = 20, 200
_TEXTS_PER_PICK = 5
_ITEM_FADE = 0.5
_STRUCTURE_FADE = 1.0
_RETOLD_ABOVE = 0.25
_RETOLD = 0.25


def foreground_mass(
    mixture: Mixture, channels: Sequence[Channel], posterior: Floats, discourse: Ints
) -> Sparse:
    """Texts × items of all channels: Σₛ φ(s) √πₛ ψₛ(item) βₛ(item), discounted for chatter.

    An item counts by the square of the share of its uses that are in reports.
    """
    blocks = []
    for channel, emission in zip(channels, mixture.emissions, strict=True):
        worth = emission.belonging * emission.foreground * np.sqrt(mixture.weights)
        texts, items = channel.counts.nonzero()
        mass = np.zeros(len(items))
        for structure in range(len(mixture)):
            mass += posterior[texts, structure] * worth[items, structure]
        mass = (mass * _reported(channel.counts, discourse)[items] ** 2) ** _MASS_POWER
        blocks.append(sparse.csr_array((mass, (texts, items)), shape=channel.counts.shape))
    return sparse.csr_array(sparse.hstack(blocks))


def merit(annotations: Annotations, mentions: Sparse, posters: Ints) -> Floats:
    """What multiplies a text's mass: most for a short report of an event that many posted."""
    has_event = annotations.having(annotations.mentions.filter(kind=EVENT))
    discourse = annotations.discourse
    reads_like_one = (mentions @ _reported(mentions, discourse) + 0.5) / (mentions.sum(axis=1) + 1)
    factors: Floats = (
        np.where(discourse == Discourse.REPORT, 1, _NOT_A_REPORT)
        * reads_like_one**2
        * np.where(has_event, 1, _NO_EVENT)
        * np.where(annotations.is_understood, 1, _NOT_UNDERSTOOD)
        * posters
        / np.maximum(annotations.lengths, _SHORTEST)
    )
    return factors


def spread_scores(mass: Sparse, merits: Floats, structures: Ints, mentions: Sparse) -> Floats:
    """Score texts by what they add to the better ones, so that the top is not one story retold.

    Each pick makes its items and its structure worth less, as a seat does a party's votes. A text
    is retold if one pick holds much of its mentions, the rare ones counting most. The texts that
    are not picked follow in the order of their own worth.
    """
    item_picks, structure_picks = np.zeros(mass.shape[1]), np.zeros(structures.max() + 2)
    is_retold, is_open = np.zeros(len(merits), bool), np.ones(len(merits), bool)
    rarity = np.log((len(merits) + 1) / np.maximum(mentions.sum(axis=0), 1))
    scores, allowed = np.zeros(len(merits)), _RETOLD_ABOVE * (mentions @ rarity)

    def gains() -> Floats:
        fresh = mass @ (1 / (1 + _ITEM_FADE * item_picks)) * np.where(is_retold, _RETOLD, 1)
        gained: Floats = fresh * merits / (1 + _STRUCTURE_FADE * structure_picks[structures])
        return gained

    worth = gains()
    picks = np.clip(len(merits) // _TEXTS_PER_PICK, _FEWEST_PICKS, _MOST_PICKS)
    for _ in range(min(picks, len(merits))):
        offered = np.where(is_open, gains(), -1)
        text = offered.argmax()
        scores[text], is_open[text] = offered[text], False
        item_picks[mass[[text]].indices] += 1
        structure_picks[structures[text]] += 1
        is_retold |= mentions @ (rarity * mentions[[text]].toarray()[0]) > allowed
    return np.where(is_open, worth / (worth.max() or 1) * scores[text], scores)


def _reported(uses: Sparse, discourse: Ints) -> Floats:
    """The share of each item's uses that are in reports, smoothed.

    Replies are left out: they echo their thread's subject, whether it is news or not.
    """
    reports = uses.T @ (discourse == Discourse.REPORT)
    shares: Floats = (reports + 0.5) / (uses.T @ (discourse != Discourse.REPLY) + 1)
    return shares
