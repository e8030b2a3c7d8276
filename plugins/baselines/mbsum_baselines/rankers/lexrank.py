"""The ranker ``lexrank``: Erkan and Radev, JAIR 2004."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import sparse

from mbsum import BACKGROUND, Corpus, Episodes, Scores, Sparse, option
from mbsum_baselines.rankers.groups import split_terms
from mbsum_baselines.rankers.walks import cosine_graph, pagerank

_PAIRS_PER_BLOCK = 2_000_000
_CONTINUOUS = (
    "There are too many pairs of texts to apply a threshold, so this is "
    "continuous LexRank, which weighs each link by its cosine."
)


@dataclass(frozen=True)
class LexRanker:
    """PageRank over the graph of similar texts within each episode. The mean score is 1."""

    threshold: float = option(
        0.1, "Link texts whose cosine is above this; 0 weighs by cosine", at_least=0, at_most=0.99
    )
    damping: float = option(0.85, "The chance of following a link", at_least=0, at_most=0.99)
    max_pairs: int = option(
        20_000_000, "Drop the threshold if texts share terms more often than this", at_least=0
    )

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        vectors, _, _ = split_terms(corpus.tfidf, episodes.labels[corpus.leads] - BACKGROUND)
        pairs = (np.bincount(vectors.indices) ** 2).sum()
        is_pruned = self.threshold > 0 and pairs <= self.max_pairs
        graph = _links(vectors, self.threshold).dot if is_pruned else cosine_graph(vectors)
        values = pagerank(graph, vectors.shape[0], self.damping)
        notes = (_CONTINUOUS,) if self.threshold and not is_pruned else ()
        return Scores(values[corpus.text_of], notes=notes)


def _links(vectors: Sparse, threshold: float) -> Sparse:
    """1 for each pair above the threshold, found a block of rows at a time to bound memory."""
    by_term = vectors.T.tocsr()
    work = np.cumsum(vectors.sign() @ np.diff(by_term.indptr))
    _, starts = np.unique(work // _PAIRS_PER_BLOCK, return_index=True)
    blocks = []
    for start, stop in zip(starts, [*starts[1:], len(work)], strict=True):
        block = vectors[start:stop] @ by_term
        block.data = (block.data > threshold).astype(np.float64)
        block.eliminate_zeros()
        blocks.append(block.copy())  # Lets go of the room that the zeros took.
    links: Sparse = sparse.vstack(blocks, format="csr")
    return links
