"""Contract checks for any stage, to call from a plugin's tests. See docs/guide/extend.md."""

import io
import os
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from mbsum.api import Pipeline, read
from mbsum.core.corpus import Corpus
from mbsum.core.episodes import BACKGROUND, Episodes
from mbsum.core.errors import MbsumError, OptionError, PluginError, unknown
from mbsum.core.model import Model
from mbsum.core.picks import Edits
from mbsum.core.posts import Posts
from mbsum.core.scores import Scores
from mbsum.evaluation.topics import SAMPLE, read_topics
from mbsum.inputs.sources.fetching import fetch
from mbsum.pipeline.config import Config
from mbsum.pipeline.config_toml import as_toml
from mbsum.plugin.describing import ConfiguredDescriber
from mbsum.plugin.hookspecs import Stage
from mbsum.plugin.protocols import Trainable
from mbsum.plugin.registry import HOST, Kind, Registered, installed
from mbsum.plugin.source import Source

__all__ = ["awkward_streams", "check_stage"]

_Checks = Iterator[tuple[str, Callable[[], object]]]
_KIND_BY_METHOD: dict[str, Kind] = {
    "detect": "detector",
    "rank": "ranker",
    "compose": "composer",
    "recognises": "reader",
    "describe": "describer",
    "connect": "source",
}
_FETCHED = 200
_OTHER_FILES = {
    "empty.txt": b"",
    "posts.txt": b"The bridge is shut\nThe ferry is late\n",
    "posts.csv": b"id,text\n1,The bridge is shut\n",
    "posts.jsonl": b'{"id": "1", "text": "The bridge is shut"}\n',
}


def check_stage(
    stage: str | type[Any],
    options: Mapping[str, Any] | None = None,
    *,
    example: str | os.PathLike[str] | None = None,
) -> None:
    """Raise an AssertionError that lists each way in which a stage breaks its contract.

    ``stage`` is a registered name or a class. A reader needs an ``example`` file in its format,
    and a source an ``example`` query.
    """
    __tracebackhide__ = True
    failures = []
    with _registered(stage) as origin:
        if origin.kind == "reader":
            checks = _reader_checks(origin, example)
        elif origin.kind == "source":
            checks = _source_checks(origin, options or {}, example)
        else:
            choice = {"name": origin.name, **(options or {})}
            stages = {"detector": "none", "ranker": _Noise.NAME, origin.kind: choice}
            checks = _pipeline_checks(origin.kind, Config().updated(stages))
        for case, check in checks:
            try:
                with redirect_stdout(io.StringIO()) as printed:
                    check()
                _require(not printed.getvalue(), "It prints into the results. Use mbsum.progress.")
            except MbsumError as error:
                failures.append(f"- {case}: {error}")
    if failures:
        raise AssertionError("\n".join([f"The {origin} breaks its contract.", *failures]))


@contextmanager
def _registered(stage: str | type[Any]) -> Iterator[Registered]:
    """The stage, and beside it a ranker for the checks that need one and do not test it."""
    registry = installed()
    before = registry.stages
    registry.stages = [*before, Registered("ranker", Stage(_Noise.NAME, "", _Noise), HOST)]
    try:
        if isinstance(stage, str):
            kinds = [entry.kind for entry in before if entry.name == stage]
            if not kinds:
                raise unknown("stage", stage, {entry.name for entry in before})
            if len(set(kinds)) > 1:
                raise OptionError(f"{stage!r} names two kinds of stage. Give the class instead.")
            yield registry.find(kinds[0], stage)
        else:
            kinds = [kind for method, kind in _KIND_BY_METHOD.items() if hasattr(stage, method)]
            if not kinds:
                raise OptionError(f"{stage} has none of the methods {', '.join(_KIND_BY_METHOD)}.")
            origin = Registered(kinds[0], Stage(stage.__name__, "", stage), stage.__module__)
            registry.stages.append(origin)
            yield origin
    finally:
        registry.stages = before


class _Noise:
    NAME = "noise for checks"

    def rank(self, corpus: Corpus, episodes: Episodes, rng: np.random.Generator) -> Scores:
        return Scores(rng.normal(size=len(corpus)), groups=rng.integers(-1, 3, len(corpus)))


def _pipeline_checks(kind: Kind, config: Config) -> _Checks:
    pipeline = Pipeline(config)
    for name, posts in awkward_streams().items():
        yield name, partial(_result, kind, pipeline, Corpus(posts))
    yield "a second run, from the saved settings", partial(_check_repeats, kind, pipeline)
    yield "the shared corpus", partial(_check_untouched, kind, pipeline)
    if kind == "composer":
        for budget in ("1words", "1posts", "100000posts"):
            other = Pipeline(config.updated({"budget": budget}))
            yield f"a budget of {budget}", partial(_result, kind, other, _ordinary())
        yield "pins, drops and earlier entries", partial(_check_edits, pipeline)
    if issubclass(installed().find("ranker", config.ranker.name).load(), Trainable):
        yield "training", partial(_check_training, pipeline)


def _result(kind: Kind, pipeline: Pipeline, corpus: Corpus) -> list[Any]:
    """The stage's output, which the pipeline checks, with several episodes, with one and none."""
    if kind == "detector":
        return [pipeline.detect(corpus).labels.tolist()]
    describer = ConfiguredDescriber(pipeline.config.describer)
    rows, results = np.arange(len(corpus)), list[Any]()
    for labels in (rows * 4 // len(corpus) - 1, rows * 0, rows * 0 + BACKGROUND):
        episodes = Episodes.from_labels(corpus.described_by(describer), labels)
        scores = pipeline.rank(corpus, episodes)
        if kind == "ranker":
            results.append(scores.values.tolist())
            continue
        entries = pipeline.compose(corpus, episodes, scores).entries
        is_tight = pipeline.budget.costs(corpus.posts, rows).max() > pipeline.budget.limit
        _require(entries or is_tight, "It chose no post, though any one would fit.")
        results.append(entries)
    return results


def _check_repeats(kind: Kind, pipeline: Pipeline) -> None:
    saved = Pipeline(Config.load(tomllib.loads(as_toml(pipeline.config))))
    first, *others = (_result(kind, each, _ordinary()) for each in (pipeline, pipeline, saved))
    _require(
        all(other == first for other in others),
        "The result changed. Draw all randomness from rng, and keep nothing between calls.",
    )


def _check_edits(pipeline: Pipeline) -> None:
    """The host refuses a result that is over the budget once the kept entries are counted."""
    corpus = _ordinary()
    rows = pipeline.run(corpus).rows.tolist()
    unchosen = [row for row in corpus.leads.tolist() if row not in rows]
    edits = Edits(tuple(unchosen[:1]), tuple(rows[:1]), tuple(rows[: len(rows) // 2]))
    pipeline.run(corpus, edits)


def _check_untouched(kind: Kind, pipeline: Pipeline) -> None:
    corpus = _ordinary()

    def contents() -> list[bytes | str]:
        matrices = (corpus.words, corpus.hashtags, corpus.presence, corpus.tfidf)
        parts = [matrix.sorted_indices().data.tobytes() for matrix in matrices]
        return [*parts, corpus.posts.frame.write_csv()]

    before = contents()
    _result(kind, pipeline, corpus)
    _require(contents() == before, "It changed what other stages will read. Work on a copy.")


def _check_training(pipeline: Pipeline) -> None:
    model = pipeline.train(read_topics(SAMPLE))
    saved = msgspec.json.decode(msgspec.json.encode(model), type=Model)
    _result("ranker", Pipeline(pipeline.config.updated({"ranker.model": saved})), _ordinary())


def _reader_checks(origin: Registered, example: str | os.PathLike[str] | None) -> _Checks:
    if example is None or not Path(example).is_file():
        raise OptionError("A reader is checked on a file in its format. Give example=PATH.")
    reader = origin.build({})

    def reads() -> None:
        with origin.blamed():
            _require(
                reader.recognises(Source(str(example), Path(example))), "It is not recognised."
            )
        read(example)

    def declines(source: Source) -> None:
        with origin.blamed():
            # The host's readers come last, in an order that settles whose a file is.
            is_claimed = reader.recognises(source) and origin.plugin != HOST
            _require(not is_claimed, "It claims this file, so no other reader will see it.")

    yield "the example", reads
    for name, other in _OTHER_FILES.items():
        yield f"an ordinary {name}", partial(declines, Source(name, other))


def _source_checks(origin: Registered, options: Mapping[str, Any], query: object) -> _Checks:
    if not isinstance(query, str):
        raise OptionError("A source is checked on a query that finds posts. Give example=QUERY.")

    def gives_posts_and_takes_them_back() -> None:
        records = fetch({**options, "name": origin.name}, query, limit=_FETCHED)
        _require(len(records) > 1, "It finds fewer than two posts.")
        _require(len(read(records)) == len(records), "mbsum does not read each record as a post.")
        with origin.blamed(), origin.build(options).connect(query) as feed:
            posts = [feed.parse(record) for record in records]
            _require(all(posts), "It cannot parse what it wrote, so no file can be resumed.")
            newest, notice = posts[0], feed.deletion(posts[0].id)
            _require(newest.listed >= posts[-1].listed, "Its pages do not start with the newest.")
            _require(feed.look_up([newest.id]).get(newest.id), "It cannot look up a listed post.")
            is_known = not feed.parse(notice) and feed.deleted_by(notice) == newest.id
            _require(is_known, "It does not know its own notice of a deletion.")
        _require(len(read([*records, notice])) < len(records), "mbsum does not obey its deletions.")

    yield "the example", gives_posts_and_takes_them_back


def _require(holds: object, complaint: str) -> None:
    if not holds:
        raise PluginError(complaint)


def _ordinary() -> Corpus:
    return Corpus(awkward_streams()["an ordinary stream"])


@cache
def awkward_streams() -> dict[str, Posts]:
    """The streams that `check_stage` tries, by name, for further tests."""
    start, sample = datetime(2024, 3, 1, tzinfo=UTC), read(SAMPLE)
    reports = [f"{road} road shut for {n} hours" for road in ("Mill", "Quay") for n in range(2, 6)]

    def stream(texts: list[str], *minutes: int | None) -> Posts:
        times = [None if n is None else start + timedelta(minutes=n) for n in minutes]
        times += [start + timedelta(minutes=n) for n in range(len(times), len(texts))]
        pairs = enumerate(zip(texts, times, strict=True))
        return read([{"id": f"p{n}", "text": text, "time": time} for n, (text, time) in pairs])

    return {
        "an ordinary stream": replace(sample, frame=sample.frame[::12]),
        "one post": stream(["Bridge shut"]),
        "identical posts": stream(["Bridge shut"] * 5),
        "posts with no words": stream(["🙂", "https://example.org/a", "!!!"]),
        "posts with no word in common": stream([f"word{n}" for n in range(12)]),
        "posts without spaces": stream(["大桥已经关闭", "大桥重新开放", "河水正在上涨"]),
        "no authors or counts": stream(reports),
        "no times": stream(reports, *[None] * len(reports)),
        "some times missing": stream(reports, None, None, None),
        "all at one moment": stream(reports, *[0] * len(reports)),
        "a silence of years": stream(reports, -2_000_000),
    }
