"""A describer by name, held to its contract."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from mbsum.core.arrays import Ints
from mbsum.core.claims import Claims, Trace
from mbsum.core.corpus import Corpus
from mbsum.core.describer import Description
from mbsum.core.kinds import Kinds, PostKind
from mbsum.plugin.configured import ConfiguredStage, is_per_post
from mbsum.plugin.options import DEFAULT_DESCRIBER, Choice

_Found = TypeVar("_Found")


@dataclass(frozen=True)
class ConfiguredDescriber:
    """It keeps only the name and options, so that a corpus can travel to another process."""

    choice: Choice = field(default_factory=lambda: DEFAULT_DESCRIBER)

    def classify(self, corpus: Corpus) -> Kinds:
        def is_valid(found: Kinds) -> bool:
            return found.probabilities.shape == (len(found.news), len(PostKind)) and len(
                found.news
            ) == len(corpus.leads)

        return self._call("classify", Kinds, is_valid, corpus)

    def prepare(self, corpus: Corpus) -> None:
        self._call("prepare", object, lambda _: True, corpus)

    def describe(self, corpus: Corpus, labels: Ints) -> Description:
        def is_valid(found: Description) -> bool:
            has_all = len(found.salience) == len(found.terms) == labels.max() + 1
            return has_all and is_per_post(found.in_burst, corpus, "b")

        return self._call("describe", Description, is_valid, corpus, labels)

    def find_claims(self, corpus: Corpus, texts: Ints) -> Claims:
        def is_valid(found: Claims) -> bool:
            sizes = {len(found.claim_of), len(found.superseded_by), found.facts.shape[0]}
            has_all = np.array_equal(found.texts[: len(texts)], texts)
            return has_all and sizes | set(found.likeness.shape) == {len(found.texts)}

        return self._call("find_claims", Claims, is_valid, corpus, texts)

    def trace(self, corpus: Corpus, texts: Ints) -> list[Trace]:
        def is_valid(found: list[Trace]) -> bool:
            return len(found) == len(texts) and all(isinstance(each, Trace) for each in found)

        return self._call("trace", list, is_valid, corpus, texts)

    def _call(
        self, method: str, kind: type[_Found], is_valid: Callable[[_Found], bool], *given: Any
    ) -> _Found:
        describer = ConfiguredStage.of("describer", self.choice)
        if not hasattr(describer.stage, method):
            describer = ConfiguredStage.of("describer", DEFAULT_DESCRIBER)
        with describer.origin.blamed():
            found: _Found = getattr(describer.stage, method)(*given)
            promise = f"from {method} a {kind.__name__} that covers all that it was given"
            describer.require(isinstance(found, kind) and is_valid(found), promise)
        return found
