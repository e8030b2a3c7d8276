"""The ranker ``ets``: Yan et al. (2011), the graph method that Chang et al. describe."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import sparse

from mbsum import Corpus, Episodes, Ints, Scores, Sparse, option, rank_within
from mbsum_baselines.periods import periods_of_texts
from mbsum_baselines.rankers.groups import split_terms
from mbsum_baselines.rankers.walks import Graph, cosine_graph, divrank

_MOST_DATES = 1000
_KERNEL_REACH = 3


@dataclass(frozen=True)
class EtsRanker:
    """Ranks each date's texts among themselves and against nearby dates. Episodes play no part."""

    spread: float = option(
        2.0, "σ: the width of the Gaussian kernel, in dates", at_least=0.5, at_most=30
    )
    global_weight: float = option(
        0.5, "The weight of the rank across dates, against that within one", at_least=0, at_most=1
    )

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        dates = periods_of_texts(corpus, _MOST_DATES)
        within, across = (
            divrank(graph, len(dates)).round(9)
            for graph in date_graphs(corpus.tfidf, dates, self.spread)
        )
        merged = self.global_weight * rank_within(dates, across)
        merged += (1 - self.global_weight) * rank_within(dates, within)
        # Highest averages: any number of top texts is split over the dates by their volume.
        volume = np.bincount(dates, corpus.copies)[dates]
        values = volume / (2 * rank_within(dates, -merged) + 1)
        return Scores(values[corpus.text_of], groups=dates[corpus.text_of])


def date_graphs(tfidf: Sparse, dates: Ints, spread: float) -> tuple[Graph, Graph]:
    """Cosines between texts of one date, and between texts of two, damped by their distance."""
    vectors, date, term = split_terms(tfidf, dates)
    cosines, loops = cosine_graph(vectors), vectors.power(2).sum(axis=1)
    kernel = _kernel(date, term, spread)
    return (
        lambda values: cosines(values) - loops * values,
        lambda values: vectors @ (kernel @ (values @ vectors)),
    )


def _kernel(date: Ints, term: Ints, spread: float) -> Sparse:
    """Joins the columns that hold one term on different dates."""
    order = np.lexsort((date, term))
    later = sparse.csr_array((len(order), len(order)))
    reach = int(_KERNEL_REACH * spread)
    for step in range(1, reach + 1):
        first, second = order[:-step], order[step:]
        distance = date[second] - date[first]
        near = (term[first] == term[second]) & (distance <= reach)
        weights = np.exp(-0.5 * (distance[near] / spread) ** 2)
        later = later + sparse.csr_array((weights, (first[near], second[near])), later.shape)
    return later + later.T
