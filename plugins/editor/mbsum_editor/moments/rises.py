"""Terms that are rising among the newest posts, when what follows is not known yet.

Stretches are counted in posts, not in time, so the past may be a sample.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from mbsum import Bools, Corpus, Floats, Ints, membership
from mbsum_editor.moments.surges import running_total

_REACH, _PAST = 1500, 20_000
"""The posts around the new ones that a rise may take in, and those that give the usual rates."""
_BLOCKS, _SMALLEST_BLOCK, _LARGEST_BLOCK, _MOST_BLOCKS = 150, 2, 100, 800
_SPANS = (1, 2, 4, 8, 16, 32, 64)
_HOUR, _SHORTEST_HOURS, _LONGEST_HOURS = 3600, 1 / 60, 24
_SUDDENNESS = 0.15
"""A strength is divided by this power of its length, in posts and in time."""
_LEAST_FACTOR = 3
"""A common word that only grows commoner shows a change in the collecting."""
_FEWEST_USES = 3.0
_STILL_RISING = 0.5
"""The new posts must use a term at this share of its rate in the whole rise."""
_LEAST_USE_AS_WORD = 0.1
_MOST_RISES = 400


@dataclass(frozen=True)
class Rise:
    term: int
    start: int
    stop: int
    """The first row after it."""
    strength: float


def find_rises(corpus: Corpus, weights: Floats, is_new: Bools) -> list[Rise]:
    """Each word's best stretch, the strongest first. The arrays are per post."""
    edges = _block_edges(is_new)
    rows = np.arange(max(edges[0] - _PAST, 0), min(edges[-1] + _PAST, len(corpus)))
    # The first and last block hold the posts before and after the edges.
    blocks = membership(edges.searchsorted(rows, "right"), len(edges) + 1)
    tally, posts = sparse.csr_array(blocks * weights[rows]), corpus.presence[corpus.text_of[rows]]
    new_tally = sparse.csr_array(tally[1:-1] * is_new[rows])
    uses, new_uses = tally @ posts, new_tally @ posts
    is_used = (uses[1:-1].sum(axis=0) >= _FEWEST_USES) & (new_uses.sum(axis=0) > 0)
    terms = _words_among(corpus, np.flatnonzero(is_used))
    used, used_anew = (running_total(m[:, terms].T.toarray()) for m in (uses[1:-1], new_uses))
    posted, posted_anew = (running_total(m @ np.ones(len(rows))) for m in (tally[1:-1], new_tally))

    starts, stops = _stretches(len(edges) - 1)
    seconds = corpus.posts.seconds
    hours = np.nan_to_num((seconds[edges[stops] - 1] - seconds[edges[starts]]) / _HOUR, nan=1)
    is_open = posted_anew[stops] > posted_anew[starts]
    is_open &= (hours <= _LONGEST_HOURS) | (stops - starts == 1)
    starts, stops, hours = starts[is_open], stops[is_open], hours[is_open]
    term, stretch = np.nonzero(used[:, stops] - used[:, starts] >= _FEWEST_USES)
    start, stop = starts[stretch], stops[stretch]

    def share(uses: Floats, volume: Floats, first: Ints, last: Ints) -> tuple[Floats, Floats]:
        return uses[term, last] - uses[term, first], volume[last] - volume[first]

    seen, during = share(used, posted, start, stop)
    anew, among = share(used_anew, posted_anew, start, stop)
    # A term that was as common just before is an old story.
    lately, before = share(used, posted, np.maximum(start - 2 * (stop - start), 0), start)
    outside = np.maximum(tally.sum() - during, 1e-9)
    usual = (uses.sum(axis=0)[terms[term]] - seen) / outside
    expected = np.maximum(usual, lately / (before + during / 4))
    strengths = _contrast(seen, during, expected * outside, outside)
    strengths *= seen >= _LEAST_FACTOR * expected * during
    strengths *= anew * during >= _STILL_RISING * seen * among
    strengths /= ((stop - start) * np.maximum(hours[stretch], _SHORTEST_HOURS)) ** _SUDDENNESS

    order = np.argsort(-strengths.round(4), kind="stable")[: (strengths > 1).sum()]
    best = order[np.sort(np.unique(term[order], return_index=True)[1])[:_MOST_RISES]]
    return [
        Rise(int(terms[term[at]]), int(edges[start[at]]), int(edges[stop[at]]), strengths[at])
        for at in best
    ]


def _block_edges(is_new: Bools) -> Ints:
    """Laid from the end, so that the newest posts fill a block."""
    new = np.flatnonzero(is_new)
    first, last = max(new[0] - _REACH, 0), min(new[-1] + 1 + _REACH, len(is_new))
    size = np.clip(len(is_new) // _BLOCKS, _SMALLEST_BLOCK, _LARGEST_BLOCK)
    size = max(size, (last - first) // _MOST_BLOCKS)
    return np.unique(np.append(np.arange(last, first, -size), first))


def _words_among(corpus: Corpus, terms: Ints) -> Ints:
    """Figures change daily, and tags come into fashion for no reason."""
    as_word, in_all = corpus.word_uses[terms], corpus.term_uses[terms]
    is_figure = corpus.terms.are_figures[terms]
    words: Ints = terms[~is_figure & (as_word >= _LEAST_USE_AS_WORD * in_all)]
    return words


def _stretches(blocks: int) -> tuple[Ints, Ints]:
    """Of every span, overlapping by half."""
    stops = [np.arange(blocks, span - 1, -max(span // 2, 1)) for span in _SPANS]
    starts = [each - span for each, span in zip(stops, _SPANS, strict=True)]
    return np.concatenate(starts), np.concatenate(stops)


def _contrast(seen: Floats, during: Floats, elsewhere: Floats, outside: Floats) -> Floats:
    """The log-likelihood ratio of two Poisson rates to one."""
    pooled = (seen + elsewhere) / (during + outside)
    inside: Floats = xlogy(seen, seen / (pooled * during))
    return inside + np.asarray(xlogy(elsewhere, elsewhere / (pooled * outside)))
