"""What is compared: pipelines, and summaries made elsewhere."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, TypeAlias

from mbsum.core.budget import Budget, count_words
from mbsum.core.errors import InputError, MbsumError, OptionError, unknown
from mbsum.core.progress import LOGGER
from mbsum.evaluation.passages import Passage, parse_passages
from mbsum.evaluation.topics import Topic, read_text
from mbsum.inputs.settings import Reading
from mbsum.pipeline.config import SLOTS, Config, presets
from mbsum.pipeline.stages import Stages
from mbsum.plugin.options import Choice, options_of
from mbsum.plugin.registry import KINDS, installed

PipelineChoice: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Config
"""Stages joined by ``+``, a preset, a config file, or a configuration."""
Pipelines: TypeAlias = (
    str | os.PathLike[str] | Config | Sequence[PipelineChoice] | Mapping[str, PipelineChoice]
)
"""One pipeline, several, or several by name."""

_PAPERS = ("event-user", "harabagiu-hickl", "timeline-sumy")
_BASELINES = ("none+lexrank+top", "none+popularity+top", "none+embedding+top", "kmeans+centroid")
_AS_PUBLISHED = ",judge=none"


@dataclass(frozen=True)
class System:
    name: str
    role: Literal["pipeline", "summaries", "floor", "ceiling"]
    config: Config | None = None
    path: Path | None = None

    @property
    def is_bound(self) -> bool:
        return self.role in ("floor", "ceiling")


def usual_pipelines() -> list[str]:
    """Those that can be built, so that one faulty plugin does not stop the rest."""
    usable = []
    for choice in ("default", *_PAPERS, *(each + _AS_PUBLISHED for each in _BASELINES)):
        try:
            Stages(pipeline_config(choice))
            usable.append(choice)
        except MbsumError as error:
            LOGGER.warning(f"{choice} is left out. {error}")
    return usable


def pipeline_config(choice: PipelineChoice) -> Config:
    """In ``kmeans+lexrank``, each part overrules the defaults and the parts before it."""
    if not isinstance(choice, str) or Path(choice).suffix in (".toml", ".json"):
        return Config.load(choice)
    if choice.endswith(_AS_PUBLISHED):
        return pipeline_config(choice.removesuffix(_AS_PUBLISHED)).updated({"judge": "none"})
    stages = [entry for entry in installed().stages if entry.kind in SLOTS]
    config = Config()
    for position, part in enumerate(map(str.strip, choice.split("+"))):
        kinds = sorted({entry.kind for entry in stages if entry.name == part})
        if len(kinds) > 1:
            raise OptionError(f"{part!r} names two kinds of stage. Write {kinds[0]}={part}.")
        if kinds and (position or part not in presets()):
            config = config.updated({kinds[0]: part})
        elif part in ("default", *presets()):
            if position:
                raise OptionError(f"In {choice!r}, {part} would undo the stages. Put it first.")
            config = config if part == "default" else Config.load(part)
        else:
            valid = {"default", *presets(), *(entry.name for entry in stages)}
            raise unknown("stage or preset", part, valid)
    return config


def stages_of(config: Config) -> str:
    return "+".join(getattr(config, slot).name for slot in SLOTS)


def pipeline_systems(pipelines: Pipelines, seed: int | None) -> list[System]:
    if isinstance(pipelines, str | os.PathLike | Config):
        pipelines = [pipelines]
    named = pipelines.items() if isinstance(pipelines, Mapping) else [("", p) for p in pipelines]
    systems = []
    for name, choice in named:
        config = replace(pipeline_config(choice), input=()).updated({"seed": seed})
        name = name or (str(choice) if isinstance(choice, str | os.PathLike) else stages_of(config))
        systems.append(System(name, "pipeline", config))
    return systems


def has_option(config: Config, key: str) -> bool:
    """Whether a key such as ``detector.episodes`` means anything to this pipeline."""
    slot, option, *_ = *key.replace("-", "_").split("."), ""
    if slot == "judge" and not option:
        return True
    return slot in Reading.__annotations__ or any(
        option in options_of(installed().find(kind, getattr(config, kind).name).load())
        for kind in KINDS
        if kind == slot and kind in (*SLOTS, "judge")
    )


def with_option(choice: Choice, key: str, value: Any) -> Choice:
    return Choice(choice.name, {**choice.options, key: value})


def outside_system(name: str, path: Path, topics: Sequence[Topic]) -> System:
    if not path.exists():
        raise InputError(f"There is no {path}. Give a text file, or a folder with TOPIC.txt files.")
    if not path.is_dir() and len(topics) > 1:
        raise InputError(
            f"{path} is one summary, but there are {len(topics)} topics. "
            "Give a folder with a TOPIC.txt for each."
        )
    if path.is_dir() and len({topic.name for topic in topics}) < len(topics):
        raise InputError(f"Two topics share a name, so the files in {path} fit both. Rename one.")
    if path.is_dir() and not any((path / f"{topic.name}.txt").exists() for topic in topics):
        raise InputError(f"{path} has no topic's summary. Add one, such as {topics[0].name}.txt.")
    return System(name, "summaries", path=path)


def read_summary(path: Path, topic: Topic, budget: Budget) -> tuple[list[Passage], tuple[str, ...]]:
    """A topic's summary, cut to the budget that binds the pipelines, and a note if it was cut."""
    file = path / f"{topic.name}.txt" if path.is_dir() else path
    if not file.exists():
        raise InputError(f"There is no {file}. Add it.")
    passages = list(map(topic.finder.trace, parse_passages(read_text(file))))
    kept = passages[: budget.limit] if budget.unit == "posts" else _first_words(passages, budget)
    notes = () if kept == passages else ("The summary was over the budget, and was cut to it.",)
    return kept, notes


def _first_words(passages: Sequence[Passage], budget: Budget) -> list[Passage]:
    kept: list[Passage] = []
    left = budget.limit
    for passage in passages:
        if (cost := count_words(passage.text)) > left:
            # Part of a post no longer says what the post was judged to say.
            words = [word for word in passage.text.split() if count_words(word)][:left]
            return [*kept, Passage(" ".join(words), passage.day)] if words else kept
        kept.append(passage)
        left -= cost
    return kept
