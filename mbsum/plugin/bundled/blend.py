"""The ranker that combines other rankers by weight. See docs/methods/blend.md."""

import math
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from typing import Any

import msgspec
import numpy as np
from numpy.random import Generator

from mbsum.core.arrays import percentiles
from mbsum.core.corpus import Corpus
from mbsum.core.episodes import Episodes
from mbsum.core.errors import InputError, OptionError, unknown
from mbsum.core.model import Model
from mbsum.core.progress import progress
from mbsum.core.scores import Scores
from mbsum.plugin.configured import ConfiguredStage
from mbsum.plugin.options import Choice, convert, option
from mbsum.plugin.protocols import Example, Trainable

_NAME, _FORMAT = "blend", 1


@dataclass(frozen=True)
class Blend:
    """Every part gets its own copy of ``rng``, and so does just what it would do alone."""

    weights: Mapping[str, Any] = option(
        {"event-em": 1.0, "sleeping-experts": 1.0},
        "Each ranker's weight, as in ranker.weights.ltr=2; any that you give replace the default",
    )
    parts: Mapping[str, Mapping[str, Any]] = option(
        {}, "Each ranker's own options, as in ranker.parts.ltr.model=FILE"
    )
    model: str | Model | None = option(
        None, "A blend saved by mbsum train; it overrules the models of the parts"
    )

    def __post_init__(self) -> None:
        """Check every part now, and spell out its options so that the config repeats the run."""
        weights = {label: _weight(label, self.weights[label]) for label in sorted(self.weights)}
        if not any(weights.values()):
            raise OptionError("The blend has no weight above 0. Try --set ranker.weights.NAME=1.")
        if strays := sorted(self.parts.keys() - weights.keys()):
            raise unknown("part of the blend (each needs a weight):", strays[0], weights)
        choices = {label: self._build(label).choice for label in weights}
        parts = {label: {"name": part.name, **part.options} for label, part in choices.items()}
        object.__setattr__(self, "weights", weights)
        object.__setattr__(self, "parts", parts)
        if self.model is not None:
            self._saved_models(self.model)

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        scores = {}
        for label, part in self._active_parts().items():
            progress(f"Ranking posts by {label}")
            scores[label] = part.rank(corpus, episodes, deepcopy(rng))
        # Among texts, since among posts one much-reposted text would push its neighbours apart.
        standings = [percentiles(s.values, s.values[corpus.leads]) for s in scores.values()]
        weights = np.array([self.weights[label] for label in scores])
        grouped = [label for label in scores if scores[label].groups is not None]
        grouping = max(grouped, key=self.weights.__getitem__, default=None)
        return Scores(
            np.average(standings, axis=0, weights=weights / weights.max()),
            groups=None if grouping is None else scores[grouping].groups,
            details={
                "parts": {label: part.details for label, part in scores.items()},
                "groups_from": grouping,
            },
            notes=tuple(f"{label}: {note}" for label in scores for note in scores[label].notes),
        )

    def train(self, examples: Sequence[Example], rng: Generator) -> Model:
        """Trains the parts that learn. The weights stay as they were given."""
        learners = _learners(self._active_parts()).items()
        return _bundle({label: part.train(examples, deepcopy(rng)) for label, part in learners})

    def load(self) -> Model:
        learners = _learners(self._active_parts()).items()
        return _bundle({label: part.load() for label, part in learners})

    def _build(self, label: str, **overruling: Any) -> ConfiguredStage:
        """A part's label is its ranker's name, unless its options give another ``name``."""
        options = {**self.parts.get(label, {}), **overruling}
        return ConfiguredStage.of("ranker", Choice(label).updated(options))

    def _weighted_parts(self) -> dict[str, ConfiguredStage]:
        return {label: self._build(label) for label, weight in self.weights.items() if weight}

    def _active_parts(self) -> dict[str, ConfiguredStage]:
        """The parts that count, each with its share of ``model``."""
        models = {} if self.model is None else self._saved_models(self.model)
        fitted = {label: self._build(label, model=model) for label, model in models.items()}
        return self._weighted_parts() | fitted

    def _saved_models(self, source: str | Model) -> dict[str, Model]:
        """A model for every part that learns, so that none falls back on another unnoticed."""
        bundle = Model.load(source, ranker=_NAME, format=_FORMAT)
        remedy = "Train this blend again with mbsum train."
        with Model.checking(source):
            saved = msgspec.convert(bundle.parameters, dict[str, Model])
        learners = _learners(self._weighted_parts())
        for label, part in learners.items():
            if label not in saved or saved[label].ranker != part.origin.name:
                raise InputError(f"{source} holds no model for the part {label!r}. {remedy}")
        return {label: replace(saved[label], trained_on=bundle.trained_on) for label in learners}


def _weight(label: str, given: Any) -> float:
    weight: float = convert(given, float, f"weight of {label!r} in the blend")
    if not 0 <= weight < math.inf:
        raise OptionError(f"The weight of {label!r} in the blend must be a number, 0 or more.")
    return weight


def _learners(parts: Mapping[str, ConfiguredStage]) -> dict[str, ConfiguredStage]:
    return {label: part for label, part in parts.items() if isinstance(part.stage, Trainable)}


def _bundle(models: Mapping[str, Model]) -> Model:
    """One model, which has seen every topic that any of its parts has."""
    seen = {key: name for model in models.values() for key, name in model.trained_on.items()}
    return Model(_NAME, _FORMAT, {label: asdict(model) for label, model in models.items()}, seen)
