"""A configured stage, held to its contract. The pipeline and `blend` call rankers through it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import msgspec
import numpy as np
from numpy.random import Generator

from mbsum.core.corpus import Corpus
from mbsum.core.episodes import Episodes
from mbsum.core.errors import PluginError
from mbsum.core.model import Model
from mbsum.core.scores import Scores
from mbsum.plugin.options import Choice, settings_of
from mbsum.plugin.protocols import Example
from mbsum.plugin.registry import Kind, Registered, installed


@dataclass(frozen=True)
class ConfiguredStage:
    """A configured stage, and who answers for it."""

    origin: Registered
    stage: Any

    @classmethod
    def of(cls, kind: Kind, choice: Choice) -> Self:
        origin = installed().find(kind, choice.name)
        return cls(origin, origin.build(choice.options))

    @property
    def choice(self) -> Choice:
        with self.origin.blamed():
            return Choice(self.origin.name, settings_of(self.stage))

    def require(self, holds: Any, promise: str) -> None:
        if not holds:
            raise PluginError(f"The {self.origin} must return {promise}.")

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        with self.origin.blamed():
            scores: Scores = self.stage.rank(corpus, episodes, rng)
            self.require(isinstance(scores, Scores), "mbsum.Scores")
            self.require(
                is_per_post(scores.values, corpus, "fiu") and np.isfinite(scores.values).all(),
                f"a finite score for each of the {len(corpus)} posts",
            )
            self.require(
                scores.groups is None or is_per_post(scores.groups, corpus, "iu"),
                "no groups, or a whole number for every post",
            )
            return replace(
                scores,
                values=np.asarray(scores.values, np.float64),
                groups=None if scores.groups is None else np.asarray(scores.groups, np.int64),
                details=msgspec.to_builtins(scores.details, enc_hook=lambda array: array.tolist()),
            )

    def train(self, examples: Sequence[Example], rng: Generator) -> Model:
        with self.origin.blamed():
            return self._checked(self.stage.train(examples, rng))

    def load(self) -> Model:
        with self.origin.blamed():
            return self._checked(self.stage.load())

    def _checked(self, model: Model) -> Model:
        self.require(isinstance(model, Model), "mbsum.Model")
        return model


def is_per_post(values: Any, corpus: Corpus, number_kinds: str) -> bool:
    array = np.asarray(values)
    return array.shape == (len(corpus),) and array.dtype.kind in number_kinds
