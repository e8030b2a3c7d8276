"""Giving each ranker that learns a model that never saw the topic that it is scored on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mbsum.core.errors import InputError
from mbsum.core.model import Model
from mbsum.evaluation.comparison.datasets import load, overlaps
from mbsum.evaluation.comparison.sharing import Detections, Memo, SharingStages, key_of
from mbsum.evaluation.comparison.systems import with_option
from mbsum.evaluation.topics import Topic
from mbsum.pipeline.config import Config
from mbsum.plugin.configured import ConfiguredStage
from mbsum.plugin.protocols import Trainable

_RETRAIN = "Add other judged topics to retrain on, as a DATASET or with --train-on."


@dataclass(frozen=True)
class Fold:
    origin: str | None = None
    """Which model a ranker that learns is given: retrained, shipped or given."""
    trained_on: tuple[str, ...] = ()
    retrained: Model | None = None
    seconds: float | None = None
    notes: tuple[str, ...] = ()

    def applied_to(self, config: Config) -> Config:
        if self.retrained is None:
            return config
        return replace(config, ranker=with_option(config.ranker, "model", self.retrained))


class Folds:
    def __init__(self, topics: Sequence[Topic], *, retrain: bool) -> None:
        for topic in topics:
            load(topic)
        self.detections = Detections(topics)
        self._judged = [t for t in topics if t.references or t.pyramid or t.relevance is not None]
        self._overlaps = overlaps(topics) if retrain else None
        self._models: Memo[Model] = Memo()

    def leaving_out(self, topic: Topic, config: Config) -> Fold:
        ranker = ConfiguredStage.of("ranker", config.ranker)
        if not isinstance(ranker.stage, Trainable):
            return Fold()
        if _names_model(config.ranker.options):
            return _as_it_is(topic, config, "given", "Leave out its model option to retrain it.")
        if self._overlaps is None:
            return _as_it_is(topic, config, "shipped", "Leave out --no-retrain.")
        if not (others := tuple(t for t in self._judged if t not in self._overlaps[topic])):
            return _as_it_is(topic, config, "shipped", _RETRAIN)
        pipeline = SharingStages(config, self.detections)
        for other in others:
            pipeline.detect(other.corpus)  # Here, so that it does not count as training time.
        try:
            key = key_of(config, "describer", "judge", "detector", "ranker"), others
            model, seconds = self._models.get(key, lambda: pipeline.train(others))
        except InputError as error:
            fold = _as_it_is(topic, config, "shipped", f"Retraining it failed: {error}")
            return replace(
                fold, notes=(f"The shipped model was used, as retraining failed: {error}",)
            )
        if not model.parameters:
            return Fold()
        _refuse_if_seen(topic, model, f"retrained {config.ranker.name}", "Its plugin is at fault.")
        return Fold("retrained", _names(model), model, seconds)


def _as_it_is(topic: Topic, config: Config, origin: str, remedy: str) -> Fold:
    model = ConfiguredStage.of("ranker", config.ranker).load()
    # A ranker made of other rankers has an empty model if none of them learns.
    if not model.parameters:
        return Fold()
    _refuse_if_seen(topic, model, f"{origin} {config.ranker.name}", remedy)
    return Fold(origin, _names(model))


def _refuse_if_seen(topic: Topic, model: Model, which: str, remedy: str) -> None:
    if topic.corpus.posts.fingerprint in model.trained_on:
        raise InputError(f"The {which} model was trained on this topic. {remedy}")
    if topic.name in model.trained_on.values():
        raise InputError(f"The {which} model was trained on a topic of this name. {remedy}")


def _names_model(options: Mapping[str, Any]) -> bool:
    inner = [value for value in options.values() if isinstance(value, Mapping)]
    return options.get("model") is not None or any(map(_names_model, inner))


def _names(model: Model) -> tuple[str, ...]:
    return tuple(sorted(model.trained_on.values()))
