"""A describer by name, held to its contract."""

from typing import Any, Self

from mbsum.core.arrays import Ints
from mbsum.core.corpus import Corpus
from mbsum.core.describer import Description
from mbsum.core.progress import LOGGER
from mbsum.plugin.configured import is_per_post
from mbsum.plugin.options import Choice
from mbsum.plugin.partial_stage import PartialStage

_NOW_THE_JUDGES = ("classify", "find_claims", "trace")


class ConfiguredDescriber(PartialStage):
    kind = "describer"

    @classmethod
    def built(cls, choice: Choice) -> Self:
        made = super().built(choice)
        if unused := [name for name in _NOW_THE_JUDGES if hasattr(made._own.stage, name)]:
            LOGGER.warning(
                f"The {made._own.origin} has {' and '.join(unused)}, which mbsum no longer calls. "
                "Make a judge of that part: see 0.5.0 in the changelog."
            )
        return made

    def prepare(self, corpus: Corpus) -> None:
        self._call("prepare", [corpus], lambda _: True, "anything")

    def describe(self, corpus: Corpus, labels: Ints) -> Description:
        def is_valid(found: Any) -> bool:
            return (
                isinstance(found, Description)
                and len(found.salience) == len(found.terms) == labels.max() + 1
                and is_per_post(found.in_burst, corpus, "b")
            )

        promise = "a Description that covers all that it was given"
        description: Description = self._call("describe", [corpus, labels], is_valid, promise)
        return description
