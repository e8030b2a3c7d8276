"""``mbsum compare``"""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Exit, Option

import mbsum
from mbsum.cli import console, flags
from mbsum.core.errors import OptionError
from mbsum.core.files import STANDARD, check_outputs
from mbsum.evaluation.reports import FORMATS

if TYPE_CHECKING:
    from mbsum.pipeline.config import Config

_Value = TypeVar("_Value")
_PART = re.compile(r"""(?:\[[^\]]*\]|\{[^}]*\}|"[^"]*"|[^,])+""")
"""Up to the next comma that is not inside a TOML value."""


def compare(
    datasets: Annotated[list[Path] | None, flags.DATASET] = None,
    pipeline: Annotated[
        list[str] | None,
        Option(
            "--pipeline",
            "-p",
            metavar="SPEC",
            help="Stages joined by +, a preset or a config file, then any options: "
            "kmeans+ltr,detector.episodes=8,name=Mine. Repeat it for each pipeline; the others "
            "are tested against the first. [default: the default, the presets and four baselines]",
        ),
    ] = None,
    options: Annotated[
        list[str] | None,
        Option(
            "--set", metavar="KEY=VALUE", help="An option for every pipeline whose stage has it."
        ),
    ] = None,
    judge: Annotated[
        str | None,
        Option(
            metavar="NAME", help="The judge of every pipeline. With none, they run as published."
        ),
    ] = None,
    summaries: Annotated[
        list[str] | None,
        Option(
            metavar="[NAME=]PATH",
            help="Summaries made elsewhere: a text file, or a folder of TOPIC.txt files.",
        ),
    ] = None,
    metric: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="rouge, pyramid, episodes, quality, or a measure from mbsum plugins. "
            "[default: all that the topics have judgements for]",
        ),
    ] = None,
    budget: Annotated[
        str,
        Option(
            metavar="SIZE",
            help="For every system: 250words, 30posts, or the references' length in words "
            "(reference) or lines (reference-posts); without references, those mean 250words.",
        ),
    ] = "reference",
    rouge: Annotated[
        str, Option(metavar="cleaned|stemmed|plain", help="Which words ROUGE counts.")
    ] = "cleaned",
    best_reference: Annotated[
        bool, Option("--best-reference", help="Take ROUGE's best reference, not their mean.")
    ] = False,
    train_on: Annotated[
        list[Path] | None, Option(metavar="DATASET", help="More topics to retrain rankers on.")
    ] = None,
    no_retrain: Annotated[
        bool, Option("--no-retrain", help="Score shipped models, on topics that they never saw.")
    ] = False,
    sheet: Annotated[
        Path | None, Option(metavar="FILE", help="Also write a blind CSV sheet for assessors.")
    ] = None,
    assessed: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A filled-in sheet, one for each assessor.")
    ] = None,
    seed: flags.Seed = None,
    seeds: Annotated[
        int, Option(metavar="N", help="Run each pipeline with so many seeds, and take the mean.")
    ] = 1,
    plugin: flags.Plugins = None,
    jobs: flags.Jobs = None,
    dask: flags.Dask = None,
    format: Annotated[
        str | None,
        Option(
            metavar="text|markdown|csv|json|latex|html",
            help="[default: by -o's extension, or text]",
        ),
    ] = None,
    output: Annotated[
        list[Path] | None,
        Option("--output", "-o", metavar="FILE", help="Write the report here. Can be repeated."),
    ] = None,
) -> None:
    """Score pipelines on judged topics, and say which is better and how sure that is."""
    from mbsum.evaluation.comparison.plugged import every_metric, metric_names
    from mbsum.evaluation.comparison.systems import usual_pipelines

    flags.load_plugins(plugin)
    targets = [(path, FORMATS.choose(path, format)) for path in output or [STANDARD]]
    targets += [(sheet, "sheet")] if sheet else []
    datasets = datasets or [console.sample("dataset")]
    specs = pipeline or ([] if summaries else usual_pipelines())
    pipelines = _by_name(list(map(_pipeline, specs)))
    for option in [*[f"judge={judge}"] * bool(judge), *(options or ())]:
        pipelines |= _with_option(pipelines, option)
    outside = _by_name([_summaries(spec) for spec in summaries or ()])
    topics = mbsum.read_topics([*datasets, *(train_on or ())])
    inputs = [*(assessed or ()), *(file for topic in topics for file in topic.files)]
    inputs += [file for path in outside.values() for file in (path, *path.glob("*.txt"))]
    inputs += [t.folder / name for each in every_metric() for name in each.needs for t in topics]
    config_files = [part.strip() for spec in specs for part in _PART.findall(spec)]
    inputs += flags.files_behind(pipelines.values(), config_files, plugin)
    check_outputs([path for path, _ in targets], inputs)

    metrics = [name for names in metric or () for name in names.lower().split(",")]
    if sheet:
        # Quality needs no judgements, so every topic gets its summaries onto the sheet.
        metrics = [*metrics, "quality"] if metrics else metric_names()

    comparison = mbsum.compare(
        datasets,
        pipelines,
        summaries=outside,
        metrics=metrics,
        budget=budget,
        rouge=rouge,
        best_reference=best_reference,
        train_on=train_on or (),
        retrain=not no_retrain,
        assessed=assessed or (),
        seed=seed,
        seeds=seeds,
        jobs=jobs,
        dask=dask,
    )
    console.deliver({path: comparison.render(kind) for path, kind in targets})
    if failures := comparison.failures:
        system, topic, error = failures[0]
        more = f" The report lists {len(failures) - 1} more." if len(failures) > 1 else ""
        console.say(f"{system} failed on {topic}. {error}{more}")
        raise Exit(1)


def _pipeline(spec: str) -> tuple[str, "Config"]:
    from mbsum.evaluation.comparison.systems import pipeline_config

    parts = [part.strip() for part in _PART.findall(spec)]
    names = [part.removeprefix("name=") for part in parts if part.startswith("name=")]
    options = [part for part in parts if "=" in part and not part.startswith("name=")]
    if any(option.startswith("budget=") for option in options):
        raise OptionError("Pipelines are compared at one budget. Give it with --budget.")
    stages = "+".join(part for part in parts if "=" not in part)
    base = pipeline_config(stages or ("default" if options else ""))
    return (names[-1] if names else spec), flags.configure(None, options, **base.to_dict())


def _with_option(pipelines: dict[str, "Config"], option: str) -> dict[str, "Config"]:
    """The pipelines that have the option, with it set."""
    from mbsum.evaluation.comparison.systems import has_option

    [key] = flags.pairs([option], "--set")
    changed = {
        name: flags.configure(None, [option], **config.to_dict())
        for name, config in pipelines.items()
        if has_option(config, key)
    }
    if not changed:
        raise OptionError(f"No pipeline has the option {key!r}. See: mbsum plugins NAME")
    return changed


def _summaries(spec: str) -> tuple[str, Path]:
    name, _, path = spec.partition("=")
    return (name, Path(path)) if path and not Path(spec).exists() else (spec, Path(spec))


def _by_name(named: list[tuple[str, _Value]]) -> dict[str, _Value]:
    names = [name for name, _ in named]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise OptionError(f"{repeated[0]!r} is given twice. Leave one out, or name it otherwise.")
    return dict(named)
