"""Telling an event from a template. The model sees words alone, and both repeat theirs.

Reports of an event come together in time. A bot's set phrases recur throughout the stream.
"""

import numpy as np
import polars as pl
from scipy import sparse

from mbsum import Corpus, Floats, Ints, Sparse

_NEAR = 12 * 3600
_MOST_LIFT = 8


def prompt_posters(corpus: Corpus) -> Ints:
    """How many accounts posted each text near the time of its lead. A campaign runs for weeks."""
    seconds = corpus.posts.seconds
    is_far = np.abs(seconds - seconds[corpus.leads][corpus.text_of]) > _NEAR
    pairs = pl.DataFrame({"text": corpus.text_of, "account": corpus.accounts})
    return np.bincount(pairs.filter(~is_far).unique()["text"])


def timeliness(uses: Sparse, seconds: Floats) -> Sparse:
    """For each use of an item: its other uses near that time, over what chance would give.

    ``uses`` is texts × items, in time order. Undated texts come last, and are near one another.
    """
    cells, texts = sparse.coo_array(uses), len(seconds)
    start = np.searchsorted(seconds, seconds - _NEAR)[cells.row]
    stop = np.searchsorted(seconds, seconds + _NEAR, "right")[cells.row]
    # Laid out item after item, the uses near one time are a slice.
    offset = cells.col.astype(np.int64) * texts
    in_order = np.sort(offset + cells.row)
    seen = np.searchsorted(in_order, offset + stop) - np.searchsorted(in_order, offset + start) - 1
    expected = (np.bincount(cells.col)[cells.col] - 1) * (stop - start - 1) / max(texts - 1, 1)
    lift = np.minimum((seen + 1) / (expected + 1), _MOST_LIFT)
    return sparse.csr_array((lift, cells.coords), shape=uses.shape)
