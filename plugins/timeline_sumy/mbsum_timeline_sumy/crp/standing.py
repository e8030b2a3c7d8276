"""Telling episodes from standing topics and chatter, which the sampler gives tables too."""

import numpy as np
import polars as pl

from mbsum import BACKGROUND, Corpus, Floats, Ints, Sparse, membership, sum_by
from mbsum_timeline_sumy.crp.bursts import find_bursts

_LONGEST_EPISODE = 60 * 86_400
"""Seconds. Within this, bursts on one subject are taken as phases of one story."""
_MOST_BURSTS = 300
_FEWEST_POSTS = 5
_LEAST_FOCUS, _LEAST_SWELL = 0.2, 0.5


def split_standing(corpus: Corpus, labels: Ints) -> Ints:
    """Give each burst of a long-running topic a new label.

    Tables do not share word distributions, so an event that recurs in the same words, such as a
    company's quarterly results, ends up at one table.
    """
    seconds = pl.Series(corpus.posts.seconds[corpus.leads], nan_to_null=True)
    span = pl.col("seconds").quantile(0.9) - pl.col("seconds").quantile(0.1)
    spans = pl.DataFrame({"label": labels, "seconds": seconds}).select(span.over("label"))
    is_standing = (spans.to_series().to_numpy() > _LONGEST_EPISODE) & (labels != BACKGROUND)
    if not is_standing.any():
        return labels

    count = labels.max() + 1
    uses = membership(np.where(is_standing, labels, -1), count).T.tocsr()
    bursts = find_bursts(corpus, uses, _MOST_BURSTS)
    labels, bins = labels.copy(), corpus.clock.bins[corpus.leads]
    for number, burst in enumerate(bursts):
        during = labels[slice(*np.searchsorted(bins, [burst.start, burst.stop]))]
        during[during == burst.series] = count + number
    return labels


def drop_chatter(corpus: Corpus, labels: Ints) -> Ints:
    """Send to the background what is tiny, or has neither terms nor a burst of its own."""
    members = membership(labels, labels.max() + 1)
    is_kept = _focus(corpus, members) >= _LEAST_FOCUS
    vague = np.flatnonzero(~is_kept)
    volume = corpus.clock.volume(corpus.leads)
    excess = volume - corpus.clock.ordinary(volume)
    sizes = members.sum(axis=1)
    for burst in find_bursts(corpus, members[vague].T.tocsr(), 10 * _MOST_BURSTS):
        # The sampler can make a burst of any chatter, by taking that of one stretch. A true one
        # swells the stream by much of its own size.
        table = vague[burst.series]
        is_kept[table] |= excess[burst.start : burst.stop].sum() > _LEAST_SWELL * sizes[table]
    is_kept &= members @ corpus.copies >= _FEWEST_POSTS
    return np.where(np.append(is_kept, False)[labels], labels, BACKGROUND)


def _focus(corpus: Corpus, members: Sparse) -> Floats:
    """The sum over terms of their squared excess share: 1 for one term that all its texts use."""
    cells = (members @ corpus.presence).tocoo()
    usual = corpus.presence.sum(axis=0) / len(corpus.leads)
    # Less a standard error, so that a few texts that share a word by chance are not a subject.
    shares = (cells.data - np.sqrt(cells.data)) / members.sum(axis=1)[cells.row]
    excess = np.maximum(shares - usual[cells.col], 0)
    return sum_by(cells.row, excess**2, members.shape[0])
