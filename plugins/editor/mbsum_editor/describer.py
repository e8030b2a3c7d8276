"""The describer ``editor``."""

from mbsum import Corpus, Description, Ints
from mbsum_editor.moments.describing import describe_episodes
from mbsum_editor.moments.gathering import draft_moments


class EditorDescriber:
    def prepare(self, corpus: Corpus) -> None:
        draft_moments(corpus)

    def describe(self, corpus: Corpus, labels: Ints) -> Description:
        return describe_episodes(corpus, labels)
