"""The composer ``per-episode``: the best post of each episode."""

from dataclasses import dataclass

import numpy as np

from mbsum import (
    Budget,
    Corpus,
    Edits,
    Episodes,
    Pick,
    Scores,
    Selection,
    option,
    rank_within,
    select,
    take_in_order,
)

_CANDIDATES_PER_EPISODE = 20
"""If an episode's best post is too long or a repeat, the next best stands in."""


@dataclass(frozen=True)
class BestPerEpisode:
    """The most salient episodes come first. A stream without any gets its top posts."""

    too_similar: float = option(
        0.6, "Skip a post whose cosine with a chosen one is above this", at_least=0, at_most=1
    )

    def compose(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget, edits: Edits
    ) -> list[Pick]:
        labels, values = episodes.labels[corpus.leads], scores.values[corpus.leads]
        has_words = corpus.word_counts > 0
        places = rank_within(np.where(has_words, labels, -1), values)
        texts = np.flatnonzero(has_words & (labels >= 0) & (places < _CANDIDATES_PER_EPISODE))
        if not len(texts):
            return select(corpus, values, budget, take_in_order, edits, self.too_similar)
        texts = texts[np.lexsort((places[texts], labels[texts], -episodes.salience[labels[texts]]))]
        texts = texts[: _CANDIDATES_PER_EPISODE * 2 * budget.limit]

        selection = Selection(corpus, texts, budget, edits, self.too_similar)
        own = labels[selection.texts]
        is_waiting = np.arange(len(own)) < len(texts)
        is_waiting &= ~np.isin(own, episodes.labels[np.array(edits.kept, np.int64)])
        while (is_left := is_waiting & selection.is_open).any():
            taken = selection.take(int(is_left.argmax()), "It is the best post of its episode.")
            is_waiting &= ~np.isin(own, own[taken])
        return selection.picks
