"""``mbsum.compare``: every system on every topic."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from mbsum.core.errors import InputError, OptionError, unknown
from mbsum.core.files import short_names
from mbsum.evaluation.comparison import bounds, sharing
from mbsum.evaluation.comparison.assessment import read_assessments, summary_code
from mbsum.evaluation.comparison.datasets import Paths, shared_reading, topics_in
from mbsum.evaluation.comparison.folds import Folds
from mbsum.evaluation.comparison.jobs import Detecting, Scoring
from mbsum.evaluation.comparison.judge import Judge, Rules
from mbsum.evaluation.comparison.measures import QUALITY
from mbsum.evaluation.comparison.outcomes import Outcome, over_seeds
from mbsum.evaluation.comparison.plugged import every_metric, metric_names
from mbsum.evaluation.comparison.results import Comparison
from mbsum.evaluation.comparison.systems import (
    Pipelines,
    outside_system,
    pipeline_systems,
    read_summary,
    usual_pipelines,
)
from mbsum.evaluation.topics import SAMPLE, Topic
from mbsum.pipeline.config import Config
from mbsum.pipeline.config_toml import toml_value
from mbsum.pipeline.parallel.workers import Workers

_MOST_SEEDS = 100


def compare(
    datasets: Paths = SAMPLE,
    pipelines: Pipelines = (),
    *,
    summaries: Mapping[str, str | os.PathLike[str]] | None = None,
    metrics: Iterable[str] = (),
    budget: str = "reference",
    rouge: str = "cleaned",
    best_reference: bool = False,
    train_on: Paths = (),
    retrain: bool = True,
    assessed: Paths = (),
    seed: int | None = None,
    seeds: int = 1,
    jobs: int | None = None,
    dask: str | None = None,
) -> Comparison:
    """Score pipelines, and summaries made elsewhere, on judged topics at equal budgets.

    A mapping of ``pipelines`` names them. ``summaries`` maps a name to a text file, or to a folder
    with a TOPIC.txt for each topic. With neither, the usual pipelines are compared. Every other
    system is tested against the first. The rest mirrors ``mbsum compare --help``.
    """
    if train_on and not retrain:
        raise OptionError("--train-on has no use with --no-retrain. Leave out one of them.")
    if not 1 <= seeds <= _MOST_SEEDS:
        raise OptionError(f"--seeds must be from 1 to {_MOST_SEEDS}.")
    if seeds > 1 and assessed:
        raise OptionError("Assessors judged one seed's summaries. Leave out --seeds.")
    workers = Workers(jobs, dask)
    systems = [
        replace(system, config=sharing.checked(system.config or Config()))
        for system in pipeline_systems(pipelines or ([] if summaries else usual_pipelines()), seed)
    ]
    configs = {system.name: system.config for system in systems if system.config}
    reading = shared_reading(list(configs.values()))
    topics = topics_in(datasets, reading)
    folders = {topic.folder for topic in topics}
    training_topics = topics + [t for t in topics_in(train_on, reading) if t.folder not in folders]
    systems += [outside_system(name, Path(at), topics) for name, at in (summaries or {}).items()]
    systems += [bounds.FLOOR, bounds.ROUGE_ORACLE, bounds.PYRAMID_ORACLE]
    [(name, uses)] = Counter(system.name for system in systems).most_common(1)
    if uses > 1:
        raise OptionError(f"Two systems are called {name!r}. Give each a name of its own.")

    sheets = [assessed] if isinstance(assessed, str | os.PathLike) else assessed
    assessments = read_assessments(map(Path, sheets))
    asked = [metrics] if isinstance(metrics, str) else list(metrics)
    rules = Rules(_metrics(asked, bool(assessments)), budget, rouge, best_reference)
    judges = [Judge(name, topic, rules, assessments) for name, topic in _named(topics)]
    seed = Config().updated({"seed": seed}).seed
    with workers:
        scored = [judge for judge in judges if judge.metrics]
        if not scored:
            needs = ", ".join(f"{m.name} {' or '.join(m.needs)}" for m in every_metric() if m.needs)
            raise InputError(
                "No topic has the judgements to score by. ROUGE needs references/*.txt, "
                f"pyramid needs pyramid.json, episodes needs episodes.csv, {needs}."
            )
        folds = Folds(training_topics, retrain=retrain)
        outcomes = _outcomes(scored, configs, folds, seed, seeds, workers)
    for judge in (judge for judge in scored if judge.needs_summaries):
        ours = outcomes[judge.name] | {s.name: _outside(judge, s.path) for s in systems if s.path}
        outcomes[judge.name] = {s.name: ours[s.name] for s in systems if s.name in ours}
    used = [s for s in systems if any(s.name in each for each in outcomes.values())]
    notes = tuple(_notes(judges, asked, outcomes, reading))
    return Comparison(tuple(used), tuple(scored), outcomes, rules, seed, notes, seeds)


def _outcomes(
    judges: Sequence[Judge],
    configs: Mapping[str, Config],
    folds: Folds,
    seed: int,
    seeds: int,
    workers: Workers,
) -> dict[str, dict[str, Outcome]]:
    """Of the pipelines and the bounds, by topic and then by system."""
    named = {judge.name: judge.topic for judge in judges}
    pipelines = [replace(c, seed=c.seed + n) for c in configs.values() for n in range(seeds)]
    topics, starts = list(named.values()), dict(zip(configs, count(0, seeds), strict=False))
    sizes = [len(topic.corpus) for topic in topics]
    memos = workers.map(Detecting(pipelines), topics, sizes, "Detecting episodes in topics")
    folds.detections.memos.update(zip(topics, memos, strict=True))
    scoring = Scoring(pipelines, named, judges[0].rules, judges[0].assessments, folds, seed)
    results = workers.map(scoring, list(named), sizes, "Scoring topics")
    return {
        name: {each: over_seeds(outcomes[at : at + seeds]) for each, at in starts.items()} | limits
        for name, (outcomes, limits) in zip(named, results, strict=True)
    }


def _outside(judge: Judge, path: Path) -> Outcome:
    try:
        passages, notes = read_summary(path, judge.topic, judge.budget)
    except InputError as error:
        return Outcome(error=str(error))
    outcome = judge.summary(passages, judge.topic.finder.entries(passages))
    return replace(outcome, notes=notes + outcome.notes)


def _metrics(asked: Sequence[str], are_assessed: bool) -> list[str]:
    names = metric_names()
    for metric in asked:
        if metric not in names:
            raise unknown("metric", metric, names)
    usual = [metric for metric in names if are_assessed or metric != QUALITY.name]
    return list(asked or usual)


def _named(topics: Sequence[Topic]) -> list[tuple[str, Topic]]:
    """Topics that share a name are told apart by the folders above them."""
    uses = Counter(topic.name for topic in topics)
    paths = zip(topics, short_names([topic.folder for topic in topics]), strict=True)
    return [(topic.name if uses[topic.name] == 1 else path, topic) for topic, path in paths]


def _notes(
    judges: Sequence[Judge],
    asked: Sequence[str],
    outcomes: Mapping[str, Mapping[str, Outcome]],
    config: Config,
) -> Iterator[str]:
    if reading := config.reading():
        settings = ", ".join(f"{key} = {toml_value(value)}" for key, value in reading.items())
        yield f"For every system, the posts were read with {settings}."
    if unscored := [judge.name for judge in judges if not judge.metrics]:
        yield f"Not scored, for want of judgements: {', '.join(unscored)}."
    for metric in () if set(asked) == set(metric_names()) else asked:
        if not any(each.name == metric for judge in judges for each in judge.metrics):
            yield f"No topic has the judgements for the metric {metric}."
    made = {
        summary_code(judge.topic, [line.text for line in outcome.lines])
        for judge in judges
        for outcome in outcomes.get(judge.name, {}).values()
        if outcome.lines is not None
    }
    if stale := judges[0].assessments.keys() - made:
        yield (
            f"Assessed summaries that no system made in this run: {len(stale)}. "
            "Use the pipelines, budget, seed and pyramid that made the sheet."
        )
