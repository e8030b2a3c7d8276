"""The composer ``top``: the best unique posts, as in Harabagiu and Hickl 2011."""

from dataclasses import dataclass

from mbsum import Budget, Corpus, Edits, Episodes, Pick, Scores, option, select, take_in_order


@dataclass(frozen=True)
class TopPosts:
    too_similar: float = option(
        0.6, "Skip a post whose cosine with a chosen one is above this", at_least=0, at_most=1
    )

    def compose(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, budget: Budget, edits: Edits
    ) -> list[Pick]:
        promise = scores.values[corpus.leads]
        return select(corpus, promise, budget, take_in_order, edits, self.too_similar)
