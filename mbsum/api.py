"""The commands as functions."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack, overload

from mbsum.core.corpus import Corpus
from mbsum.core.entries import Entry
from mbsum.core.episodes import Episodes
from mbsum.core.errors import InputError, OptionError
from mbsum.core.model import Model
from mbsum.core.numbering import warm_up
from mbsum.core.picks import NO_EDITS, Edits
from mbsum.core.posts import Posts
from mbsum.core.scores import Scores
from mbsum.inputs.inspection import Inspection
from mbsum.inputs.loading import Input, Records, inspect_posts, read_posts, require_posts
from mbsum.inputs.settings import Reading
from mbsum.outputs.summary import Summaries, Summary
from mbsum.pipeline.analysis import Analysis
from mbsum.pipeline.config import Config
from mbsum.pipeline.evidence import findings_of
from mbsum.pipeline.findings import Findings
from mbsum.pipeline.groups import run_groups
from mbsum.pipeline.outside import analyse_matching
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.partitions.opening import opened
from mbsum.pipeline.stages import Stages
from mbsum.plugin import stage_files

if TYPE_CHECKING:
    from mbsum.evaluation.comparison.datasets import Paths
    from mbsum.live.saved import Saved

PathLike: TypeAlias = str | os.PathLike[str]
StageChoice: TypeAlias = str | Mapping[str, Any]
"""A stage's name, or its ``name`` and options: ``{"name": "crp", "sweeps": 40}``."""
Ids: TypeAlias = str | Sequence[str] | None
Settings: TypeAlias = PathLike | Mapping[str, Any] | Config | None


class Pipeline(Stages):
    """The stages of a config, to run together or one at a time on a `Corpus`."""

    def run(self, corpus: Corpus, edits: Edits = NO_EDITS) -> Summary:
        """Summarise these posts as one stream: reading, filtering and grouping come before."""
        if corpus.posts.unmatched is not None and edits == NO_EDITS:
            return self._published(lambda: findings_of(analyse_matching(corpus, self), self.config))
        return self._published(lambda: findings_of(self.analyse(corpus, edits), self.config))

    def _published(self, find: Callable[[], Findings]) -> Summary:
        if not self.config.pseudonymise:
            return Summary.of(find())
        with stage_files.withholding() as withheld:
            summary = Summary.of(find()).pseudonymised()
        if withheld:
            # No file of an unknown layout can be masked, but one made from masked posts is safe.
            self.analyse(summary.corpus)
        return summary

    def compose(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, edits: Edits = NO_EDITS
    ) -> Summary:
        return self._summary(self.choose(corpus, episodes, scores, edits))

    def edit(self, summary: Summary) -> Summary:
        """A summary from the same stages and budget, with this config's pins, drops and title.

        Only the composer runs, and only for a drop that it has not seen.
        """
        summary.require_every_post("edit it without a new run")
        return self._summary(self.revise(summary.analysis))

    def _summary(self, analysis: Analysis) -> Summary:
        return Summary.of(findings_of(analysis, self.config))


def read(posts: Input, *, config: Settings = None, **reading: Unpack[Reading]) -> Posts:
    """Read posts once, to run several pipelines on them.

    The options are the flags of ``mbsum run``: ``columns``, ``date_order``, ``encoding``,
    ``timezone``, and the filters ``since``, ``until``, ``query``, ``exclude``, ``lang`` and
    ``author``. They overrule ``config``.
    """
    return read_posts(posts, Config.load(config).updated(reading))


def inspect(posts: Input, *, config: Settings = None, **reading: Unpack[Reading]) -> Inspection:
    """Read as `read` does, and tell how: the formats, their fields, and each record's fate."""
    return inspect_posts(posts, Config.load(config).updated(reading))


class _Options(Reading, total=False):
    detector: StageChoice | None
    ranker: StageChoice | None
    composer: StageChoice | None
    describer: StageChoice | None
    judge: StageChoice | None
    budget: str | None
    seed: int | None
    title: str | None
    pin: Ids
    drop: Ids
    update: "PathLike | Summary | Summaries | Saved | None"
    top_groups: int | None
    max_posts: int | None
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
    describer: StageChoice | None = None,
    judge: StageChoice | None = None,
    budget: str | None = None,
    seed: int | None = None,
    title: str | None = None,
    pin: Ids = None,
    drop: Ids = None,
    update: "PathLike | Summary | Summaries | Saved | None" = None,
    group_by: str | None = None,
    top_groups: int | None = None,
    max_posts: int | None = None,
    config: Settings = None,
    jobs: int | None = None,
    dask: str | None = None,
    **reading: Unpack[Reading],
) -> Summary | Summaries:
    """Summarise posts: paths, a Polars or pandas frame, dicts, or else the config's input.

    ``config`` is a preset, a file or a mapping, and the other arguments overrule it. Pass one
    `Corpus` to several runs, and its posts are read and tokenised once. ``reading`` takes the
    options of `mbsum.read`, such as ``since``, ``query`` and ``timezone``.

    ``pin`` and ``drop`` take the ids of posts, and change only the entries that they name.
    ``update`` is an earlier summary or its JSON file. Its settings and entries stay, and later
    posts add what is news.

    With ``group_by``, here or in the config, the result is `Summaries`. Files with more than
    ``max_posts`` posts are worked on in partitions. Groups and partitions are spread over ``jobs``
    processes, or over the cluster whose scheduler is at ``dask``.
    """
    stages = {"detector": detector, "ranker": ranker, "composer": composer}
    stages |= {"describer": describer, "judge": judge}
    groups = {"group_by": group_by, "top_groups": top_groups}
    edits = {"title": title, "pin": pin, "drop": drop}
    limits = {"budget": budget, "max_posts": max_posts}
    changes = {**stages, **reading, **groups, **edits, **limits, "seed": seed}
    workers = Workers(jobs, dask)
    if update is not None:
        from mbsum.live.saved import Saved

        saved = Saved.of(update)
        settings = saved.config.overlaid(config).updated(changes)
        is_capped = budget is not None or settings.budget != saved.config.budget
        return saved.updated(
            posts, _paths([] if posts is None else posts), settings, workers, is_capped=is_capped
        )
    settings = Config.load(config).updated(changes)
    if posts is None:
        posts = settings.found_input()
        if not posts:
            raise InputError("There is no input. Give posts, or mbsum.SAMPLE to try it out.")
    settings = replace(settings, input=()).updated({"input": _paths(posts)})
    given = posts.posts if isinstance(posts, Corpus) else posts
    if settings.group_by:
        summaries = Summaries.gathering(*run_groups(given, settings, workers))
        return summaries.pseudonymised() if settings.pseudonymise else summaries
    if settings.top_groups:
        raise OptionError("--top-groups is for groups. Add --group-by COLUMN, or leave it out.")
    pipeline = Pipeline(settings)
    Thread(target=warm_up).start()
    if isinstance(given, Posts):
        found = read_posts(given, settings)
    else:
        with opened(given, pipeline.config, workers) as stream:
            if not isinstance(stream, Records):
                from mbsum.pipeline.partitions.running import summarise

                return pipeline._published(partial(summarise, stream, pipeline))
            found = require_posts(stream.settled()[0])
        del stream  # The records take as much memory as the posts.
    if not isinstance(posts, Corpus):
        return pipeline.run(Corpus(found))
    return pipeline.run(posts if found is given else Corpus(found, topic=posts.topic))


def watch(
    inputs: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    config: Settings = None,
    format: str | None = None,
    every: float = 1,
    once: bool = False,
) -> Iterator[Entry]:
    """Keep ``output`` current as files and folders grow, and yield each new entry.

    It goes on where the last watch of that output stopped. With ``once``, it ends when it has
    caught up.
    """
    from mbsum.live.watching import Watch

    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    watching = Watch([os.fspath(p) for p in paths], Path(output), Config.load(config), format)
    return (entry for _, entry in watching.entries(every, once=once))


def train(
    datasets: "Paths",
    *,
    ranker: StageChoice | None = None,
    detector: StageChoice | None = None,
    seed: int | None = None,
    config: Settings = None,
) -> Model:
    """Train a ranker on judged topics, read as ``config`` says. `Model.save` writes the result."""
    from mbsum.evaluation.comparison.datasets import shared_reading, topics_in

    settings = Config.load(config).updated({"ranker": ranker, "detector": detector, "seed": seed})
    return Pipeline(settings).train(topics_in(datasets, shared_reading([settings])))


def _paths(posts: Input | Corpus) -> list[PathLike]:
    """The input's paths, and "-" if there is more beside them, so that no rerun leaves it out."""
    items = posts if isinstance(posts, list | tuple) else [posts]
    paths = [item for item in items if isinstance(item, str | os.PathLike)]
    return [*paths, "-"] if 0 < len(paths) < len(items) else paths
