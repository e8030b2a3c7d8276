"""The commands as functions."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeAlias, Unpack, overload

from mbsum.comparison.datasets import Paths, shared_reading, topics_in
from mbsum.config import Config, Reading
from mbsum.data.corpus import Corpus
from mbsum.data.model import Model
from mbsum.data.summary import Summary
from mbsum.errors import InputError, OptionError
from mbsum.fanout.workers import Workers
from mbsum.groups.running import run_groups
from mbsum.groups.summaries import Summaries
from mbsum.pipeline import Pipeline
from mbsum.readers.loading import Input, Settings, read

PathLike: TypeAlias = str | os.PathLike[str]
StageChoice: TypeAlias = str | Mapping[str, Any]
"""A stage's name, or its ``name`` and options: ``{"name": "crp", "sweeps": 40}``."""


class _Options(Reading, total=False):
    detector: StageChoice | None
    ranker: StageChoice | None
    composer: StageChoice | None
    budget: str | None
    seed: int | None
    top_groups: int | None
    config: Settings
    jobs: int | None
    dask: str | None


@overload
def run(
    posts: Input | Corpus | None = None, *, group_by: str, **options: Unpack[_Options]
) -> Summaries: ...
@overload
def run(
    posts: Input | Corpus | None = None, *, group_by: None = None, **options: Unpack[_Options]
) -> Summary: ...
def run(
    posts: Input | Corpus | None = None,
    *,
    detector: StageChoice | None = None,
    ranker: StageChoice | None = None,
    composer: StageChoice | None = None,
    budget: str | None = None,
    seed: int | None = None,
    group_by: str | None = None,
    top_groups: int | None = None,
    config: Settings = None,
    jobs: int | None = None,
    dask: str | None = None,
    **reading: Unpack[Reading],
) -> Summary | Summaries:
    """Summarise posts: paths, a Polars or pandas frame, dicts, or else the config's input.

    ``config`` is a preset, a file or a mapping, and the other arguments overrule it. Pass one
    `Corpus` to several runs, and its posts are read and tokenised once. ``reading`` takes the
    options of `mbsum.read`, such as ``since``, ``query`` and ``timezone``.

    With ``group_by``, here or in the config, the result is `Summaries`. The groups are spread over
    ``jobs`` processes, or over the cluster whose scheduler is at ``dask``.
    """
    stages = {"detector": detector, "ranker": ranker, "composer": composer}
    groups = {"group_by": group_by, "top_groups": top_groups}
    changes = {**stages, **reading, **groups, "budget": budget, "seed": seed}
    settings, workers = Config.load(config).updated(changes), Workers(jobs, dask)
    if posts is None:
        posts = settings.found_input()
        if not posts:
            raise InputError("There is no input. Give posts, or mbsum.SAMPLE to try it out.")
    settings = replace(settings, input=()).updated({"input": _paths(posts)})
    given = posts.posts if isinstance(posts, Corpus) else posts
    if settings.group_by:
        return run_groups(given, settings, workers)
    if dask is not None or settings.top_groups:
        flag = "--top-groups" if dask is None else "--dask"
        raise OptionError(f"{flag} is for groups. Add --group-by COLUMN, or leave it out.")
    pipeline = Pipeline(settings)
    found = read(given, config=settings)
    return pipeline.run(posts if isinstance(posts, Corpus) and found is given else Corpus(found))


def train(
    datasets: Paths,
    *,
    ranker: StageChoice | None = None,
    detector: StageChoice | None = None,
    seed: int | None = None,
    config: Settings = None,
) -> Model:
    """Train a ranker on judged topics, read as ``config`` says. `Model.save` writes the result."""
    settings = Config.load(config).updated({"ranker": ranker, "detector": detector, "seed": seed})
    return Pipeline(settings).train(topics_in(datasets, shared_reading([settings])))


def _paths(posts: Input | Corpus) -> list[PathLike]:
    """The input's paths, and "-" if there is more beside them, so that no rerun leaves it out."""
    items = posts if isinstance(posts, list | tuple) else [posts]
    paths = [item for item in items if isinstance(item, str | os.PathLike)]
    return [*paths, "-"] if 0 < len(paths) < len(items) else paths
