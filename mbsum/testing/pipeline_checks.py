"""The checks of detectors, rankers, composers, describers and judges."""

import tomllib
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import msgspec
import numpy as np

from mbsum.api import Pipeline
from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.episodes import BACKGROUND, Episodes
from mbsum.core.model import Model
from mbsum.core.picks import Edits
from mbsum.evaluation.topics import SAMPLE, read_topics
from mbsum.pipeline.config import Config
from mbsum.pipeline.config_toml import as_toml
from mbsum.plugin.composing import compose_news
from mbsum.plugin.configured import ConfiguredStage
from mbsum.plugin.protocols import Trainable
from mbsum.plugin.registry import Kind, installed
from mbsum.testing.checks import Checks, require
from mbsum.testing.streams import awkward_streams

_ORDINARY = "an ordinary stream"


def pipeline_checks(kind: Kind, config: Config) -> Checks:
    pipeline = Pipeline(config)
    first = cache(partial(_result, kind, pipeline, _ordinary()))
    for name, posts in awkward_streams().items():
        yield name, first if name == _ORDINARY else partial(_result, kind, pipeline, Corpus(posts))
    yield "a second run", partial(_check_repeats, kind, pipeline, first)
    yield "the saved settings", lambda: _check_repeats(kind, _saved(pipeline), first)
    if kind == "composer":
        for budget in ("1words", "1posts", "100000posts"):
            other = Pipeline(config.updated({"budget": budget}))
            yield f"a budget of {budget}", partial(_result, kind, other, _ordinary())
        yield "pins, drops and earlier entries", partial(_check_edits, pipeline)
        if hasattr(installed().find("composer", config.composer.name).load(), "update"):
            yield "an update", partial(_check_update, pipeline)
    if issubclass(installed().find("ranker", config.ranker.name).load(), Trainable):
        yield "training", partial(_check_training, pipeline)


def _result(kind: Kind, pipeline: Pipeline, corpus: Corpus) -> list[Any]:
    """The stage's output, which the pipeline checks, with several episodes, with one and none."""
    if kind == "detector":
        return [pipeline.detect(corpus).labels.tolist()]
    corpus = pipeline.described(corpus)
    rows, results = np.arange(len(corpus)), list[Any]()
    for labels in (rows * 4 // len(corpus) - 1, rows * 0, rows * 0 + BACKGROUND):
        episodes = Episodes.from_labels(corpus, labels)
        scores = pipeline.rank(corpus, episodes)
        if kind == "ranker":
            results.append(scores.values.tolist())
            continue
        # Only these two have a part in turning picks into entries.
        chosen = (
            pipeline.compose(corpus, episodes, scores).entries
            if kind in ("describer", "judge")
            else pipeline.choose(corpus, episodes, scores).picks
        )
        is_tight = pipeline.budget.costs(corpus.posts, rows).max() > pipeline.budget.limit
        require(chosen or is_tight, "It chose no post, though any one would fit.")
        results.append(chosen)
    return results


def _saved(pipeline: Pipeline) -> Pipeline:
    return Pipeline(Config.load(tomllib.loads(as_toml(pipeline.config))))


def _check_repeats(kind: Kind, pipeline: Pipeline, first: Callable[[], list[Any]]) -> None:
    corpus = _ordinary()

    def contents() -> list[bytes | str]:
        matrices = (corpus.words, corpus.hashtags, corpus.presence, corpus.tfidf)
        parts = [matrix.sorted_indices().data.tobytes() for matrix in matrices]
        return [*parts, corpus.posts.frame.write_csv()]

    before, again = contents(), _result(kind, pipeline, corpus)
    require(contents() == before, "It changed what other stages will read. Work on a copy.")
    require(
        again == first(),
        "The result changed. Draw all randomness from rng, and keep nothing between calls.",
    )


def _check_edits(pipeline: Pipeline) -> None:
    """The host refuses a result that is over the budget once the kept entries are counted."""
    corpus = _ordinary()
    rows = pipeline.analyse(corpus).rows.tolist()
    unchosen = [row for row in corpus.leads.tolist() if row not in rows]
    edits = Edits(tuple(unchosen[:1]), tuple(rows[:1]), tuple(rows[: len(rows) // 2]))
    pipeline.run(corpus, edits)


def _check_update(pipeline: Pipeline) -> None:
    """The host refuses old posts, dropped ones, and more than a cap allows."""
    analysis = pipeline.analyse(_ordinary())
    corpus, rows = analysis.corpus, analysis.rows
    is_new = np.arange(len(corpus)) >= len(corpus) // 2
    kept, later = rows[~is_new[rows]].tolist(), rows[is_new[rows]].tolist()
    edits = Edits((), tuple(later[:1]), tuple(kept))
    composer = ConfiguredStage.of("composer", pipeline.config.composer)
    found = corpus, analysis.episodes, analysis.scores
    for cap in (Budget.unlimited(), Budget(len(kept) + 1, "posts")):
        compose_news(composer, *found, pipeline.budget, cap, edits, is_new)


def _check_training(pipeline: Pipeline) -> None:
    model = pipeline.train(read_topics(SAMPLE))
    saved = msgspec.json.decode(msgspec.json.encode(model), type=Model)
    _result("ranker", Pipeline(pipeline.config.updated({"ranker.model": saved})), _ordinary())


def _ordinary() -> Corpus:
    return Corpus(awkward_streams()[_ORDINARY])
