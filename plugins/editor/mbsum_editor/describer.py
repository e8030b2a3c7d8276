"""The describer ``editor``."""

from mbsum import Corpus, Description, Ints
from mbsum_editor.salience.describing import describe_episodes


class EditorDescriber:
    def describe(self, corpus: Corpus, labels: Ints) -> Description:
        return describe_episodes(corpus, labels)
