"""A describer by name, held to its contract."""

from dataclasses import dataclass, field

from mbsum.core.arrays import Ints
from mbsum.core.corpus import Corpus
from mbsum.core.describer import Description
from mbsum.plugin.configured import ConfiguredStage, is_per_post
from mbsum.plugin.options import DEFAULT_DESCRIBER, Choice


@dataclass(frozen=True)
class ConfiguredDescriber:
    """It keeps only the name and options, so that a corpus can travel to another process."""

    choice: Choice = field(default_factory=lambda: DEFAULT_DESCRIBER)

    def describe(self, corpus: Corpus, labels: Ints) -> Description:
        describer = ConfiguredStage.of("describer", self.choice)
        with describer.origin.blamed():
            found: Description = describer.stage.describe(corpus, labels)
            describer.require(
                isinstance(found, Description)
                and len(found.salience) == len(found.terms) == labels.max() + 1
                and is_per_post(found.in_burst, corpus, "b"),
                "an mbsum.Description of every episode and post",
            )
        return found
