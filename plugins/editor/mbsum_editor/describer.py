"""The describer ``editor``."""

from mbsum import Claims, Corpus, Description, Ints, Kinds, Trace
from mbsum_editor.claims.grouping import find_claims
from mbsum_editor.claims.tracing import trace
from mbsum_editor.kinds.classifier import classify
from mbsum_editor.moments.describing import describe_episodes
from mbsum_editor.moments.gathering import draft_moments


class EditorDescriber:
    def classify(self, corpus: Corpus) -> Kinds:
        return classify(corpus)

    def prepare(self, corpus: Corpus) -> None:
        draft_moments(corpus)

    def describe(self, corpus: Corpus, labels: Ints) -> Description:
        return describe_episodes(corpus, labels)

    def find_claims(self, corpus: Corpus, texts: Ints) -> Claims:
        return find_claims(corpus, texts)

    def trace(self, corpus: Corpus, texts: Ints) -> list[Trace]:
        return trace(corpus, texts)
