"""The fast burn-in: start the sampler with a table for each burst.

The paper fits bursts to the total volume. That hides all but the largest episodes, so single terms
are fitted too.
"""

import numpy as np
from scipy import sparse

from mbsum import Corpus, Ints
from mbsum_timeline_sumy.crp.bursts import FEWEST_TEXTS, find_bursts

_BURSTS_PER_TABLE = 5


def seed_tables(corpus: Corpus, most: int, *, use_terms: bool) -> Ints:
    """For each text, the number of the burst that it belongs to, or -1."""
    bins = corpus.clock.bins[corpus.leads]
    labels = np.full(len(bins), -1)
    first_texts = bins.searchsorted(np.arange(corpus.clock.size + 1)).astype(np.int32)
    everything = sparse.csr_array(np.ones((len(bins), 1), np.float32))
    # Terms go first: a burst of volume takes only the texts that no term explains.
    searches = [(corpus.presence, True, most - most // 20)] if use_terms else []
    tables = 0
    for uses, as_share, room in [*searches, (everything, False, most)]:
        bursts = find_bursts(corpus, uses, most * _BURSTS_PER_TABLE, as_share=as_share)
        if not bursts:
            continue
        series, columns = np.unique([burst.series for burst in bursts], return_inverse=True)
        users = uses[:, series].tocsc()
        for burst, column in zip(bursts, columns, strict=True):
            texts = users.indices[users.indptr[column] : users.indptr[column + 1]]
            texts = texts[slice(*texts.searchsorted(first_texts[[burst.start, burst.stop]]))]
            free = texts[labels[texts] < 0]
            # If most of its texts are taken, this is another term of the same burst.
            if tables < room and len(free) >= max(FEWEST_TEXTS, len(texts) / 2):
                labels[free] = tables
                tables += 1
    return labels
