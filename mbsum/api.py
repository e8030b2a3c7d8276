"""The commands as functions."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack, cast, overload

from mbsum.core.corpus import Corpus
from mbsum.core.entries import Entry
from mbsum.core.episodes import Episodes
from mbsum.core.errors import InputError, OptionError
from mbsum.core.model import Model
from mbsum.core.numbering import warm_up
from mbsum.core.picks import NO_EDITS, Edits
from mbsum.core.posts import Posts
from mbsum.core.scores import Scores
from mbsum.engine.advancing import advance, stages_for
from mbsum.engine.pseudonyms import published
from mbsum.engine.reading import Samples, found_in
from mbsum.engine.states import (
    State,
    earlier_inputs,
    is_of,
    is_own_input,
    marked_as_new,
    new_ids,
    remaining_inputs,
    to_repeat,
    to_update,
)
from mbsum.engine.streams import edit_stream
from mbsum.inputs.inspection import Inspection
from mbsum.inputs.loading import Input, inspect_posts, read_posts
from mbsum.inputs.settings import Reading
from mbsum.outputs.summary import Summaries, Summary
from mbsum.pipeline.config import UNNAMED, Config
from mbsum.pipeline.evidence import findings_of
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.sample import Sample
from mbsum.pipeline.stages import Stages

if TYPE_CHECKING:
    from mbsum.evaluation.comparison.datasets import Paths

PathLike: TypeAlias = str | os.PathLike[str]
StageChoice: TypeAlias = str | Mapping[str, Any]
"""A stage's name, or its ``name`` and options: ``{"name": "crp", "sweeps": 40}``."""
Ids: TypeAlias = str | Sequence[str] | None
Settings: TypeAlias = PathLike | Mapping[str, Any] | Config | None


class Pipeline(Stages):
    """The stages of a config, to run together or one at a time on a `Corpus`."""

    def run(self, corpus: Corpus, edits: Edits = NO_EDITS) -> Summary:
        """Summarise these posts as one stream: reading, filtering and grouping come before."""

        def advanced() -> State:
            if edits != NO_EDITS:
                return Summary.of(findings_of(self.analyse(corpus, edits), self.config))
            return advance(None, Samples(Sample(corpus)), self, Workers())

        return cast(Summary, published(advanced, self)[1])

    def compose(
        self, corpus: Corpus, episodes: Episodes, scores: Scores, edits: Edits = NO_EDITS
    ) -> Summary:
        return Summary.of(findings_of(self.choose(corpus, episodes, scores, edits), self.config))

    def edit(self, summary: Summary) -> Summary:
        """A summary from the same stages and budget, with this config's pins, drops and title.

        Only the composer runs, and only for a drop that it has not seen. A sampled summary's files
        are read again, since an edit may need any of their posts.
        """
        if not summary.input.sampled:
            return Summary.of(edit_stream(summary, self))
        state = summary if summary.memory.is_updated else None
        given = remaining_inputs(summary) if state else self.config.found_input()
        return cast(Summary, _advanced(state, given, self.config, Workers()))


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
    update: PathLike | Summary | Summaries | None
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
    update: PathLike | Summary | Summaries | None = None,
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
    state = None if update is None else to_update(update)
    settings = (state.config if state else Config()).overlaid(config).updated(changes)
    is_capped = budget is not None or (state is not None and settings.budget != state.config.budget)
    if state and settings.group_by != state.config.group_by:
        raise OptionError("An update keeps the summary's groups. Leave out --group-by.")
    repeated = None if state else to_repeat(settings)
    if repeated and is_own_input(repeated, None if posts is None else _paths(posts)):
        state, is_capped = repeated, False
    if state:
        posts, names = _with_earlier_files([] if posts is None else posts, state)
    else:
        posts = settings.found_input() if posts is None else posts
        if not settings.input and isinstance(posts, list) and not posts:
            raise InputError("There is no input. Give posts, or mbsum.SAMPLE to try it out.")
        names = _paths(posts)
    settings = replace(settings, input=(), saved_in=None).updated({"input": names})
    return _advanced(state, posts, settings, Workers(jobs, dask), repeated, is_capped)


def _advanced(
    state: State | None,
    posts: Input | Corpus,
    config: Config,
    workers: Workers,
    repeated: State | None = None,
    is_capped: bool = False,
) -> State:
    """``repeated`` is gone on from if these prove to be its posts, and keeps its marks."""
    stages = stages_for(config)
    Thread(target=warm_up).start()

    def advanced() -> State:
        with found_in(posts, stages.config, workers, state) as found:
            start, has_cap = state, is_capped
            if repeated and not state and is_of(repeated, found.by_time):
                start, has_cap = repeated, not repeated.memory.is_updated
            after = advance(start, found.samples(start), stages, workers, is_capped=has_cap)
        if start and start is repeated:
            return marked_as_new(after, new_ids(start) | new_ids(after))
        return after

    return published(advanced, stages)[1]


def _with_earlier_files(
    given: Input | Corpus, state: State
) -> tuple[Input | Corpus, list[PathLike]]:
    """The posts for an update, and the paths to save with it."""
    items, paths = list(given) if isinstance(given, list | tuple) else [given], _paths(given)
    if not all(isinstance(item, str | os.PathLike) or hasattr(item, "read") for item in items):
        return given, paths
    earlier = earlier_inputs(state, paths)
    is_complete = 0 < len(remaining_inputs(state)) == len(state.config.input)
    is_complete &= UNNAMED not in paths and len(paths) == len(items)
    return [*items, *earlier], [*{*paths, *earlier, *[UNNAMED] * (not is_complete)}]


def watch(
    inputs: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    config: Settings = None,
    format: str | None = None,
    every: float = 1,
    once: bool = False,
    state: PathLike | None = None,
) -> Iterator[Entry]:
    """Keep ``output`` current as files and folders grow, and yield each new entry.

    It goes on where the last watch of that output stopped, with its settings unless ``config``
    changes them. ``state`` is the folder for what it remembers. With ``once``, it ends when it has
    caught up.
    """
    from mbsum.live.watching import Watch

    def configure(start: Config) -> Config:
        return start.overlaid(config.changes() if isinstance(config, Config) else config)

    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    folder = None if state is None else Path(state)
    watching = Watch([os.fspath(path) for path in paths], Path(output), configure, format, folder)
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
    return [*paths, UNNAMED] if 0 < len(paths) < len(items) else paths
