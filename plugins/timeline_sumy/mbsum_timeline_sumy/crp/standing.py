"""Telling episodes from standing topics and chatter, which the sampler gives tables too."""

import numpy as np
import polars as pl

from mbsum import BACKGROUND, Corpus, Floats, Ints, Sparse, membership, row_sums, sum_by
from mbsum_timeline_sumy.crp.bursts import find_bursts

_LONGEST_EPISODE = 60 * 86_400
"""Seconds. Within this, bursts on one subject are taken as phases of one story."""
_MOST_BURSTS = 300
_FEWEST_POSTS = 5
_CLEAR_FOCUS, _FAINT_FOCUS = 0.2, 0.03


def split_standing(corpus: Corpus, labels: Ints) -> Ints:
    """Give each burst of a long-running topic a new label.

    Tables do not share word distributions, so an event that recurs in the same words, such as a
    company's quarterly results, ends up at one table.
    """
    if (
        corpus.clock.size < 2
        or np.ptp(corpus.clock.starts) + corpus.clock.width <= _LONGEST_EPISODE
    ):
        return labels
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
    """Send to the background what is tiny, or has no terms, or only vague ones and no burst."""
    members = membership(labels, labels.max() + 1)
    focus = _focus(corpus, members)
    is_kept = focus >= _CLEAR_FOCUS
    # A burst alone proves nothing: the sampler makes one of any chatter by taking a stretch of it.
    vague = np.flatnonzero(~is_kept & (focus >= _FAINT_FOCUS))
    for burst in find_bursts(corpus, members[vague].T.tocsr(), 10 * _MOST_BURSTS):
        is_kept[vague[burst.series]] = True
    is_kept &= members @ corpus.copies >= _FEWEST_POSTS
    return np.where(np.append(is_kept, False)[labels], labels, BACKGROUND)


def _focus(corpus: Corpus, members: Sparse) -> Floats:
    """The sum over terms of their squared excess share: 1 for one term that all its texts use."""
    counts = row_sums(members, corpus.presence)
    counts.data[counts.data == 1] = 0  # Most are, and they would come to nothing below.
    counts.eliminate_zeros()
    cells = counts.tocoo()
    usual = corpus.term_uses / len(corpus.leads)
    # Less a standard error, so that a few texts that share a word by chance are not a subject.
    shares = (cells.data - np.sqrt(cells.data)) / members.sum(axis=1)[cells.row]
    excess = np.maximum(shares - usual[cells.col], 0)
    return sum_by(cells.row, excess**2, members.shape[0])
