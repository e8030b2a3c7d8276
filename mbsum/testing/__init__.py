"""Contract checks for any stage, to call from a plugin's tests. See docs/guide/extend.md."""

import io
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np

from mbsum.core.corpus import Corpus
from mbsum.core.episodes import Episodes
from mbsum.core.errors import MbsumError, OptionError, unknown
from mbsum.core.scores import Scores
from mbsum.pipeline.config import Config
from mbsum.plugin.hookspecs import Stage
from mbsum.plugin.registry import HOST, Kind, Registered, installed
from mbsum.testing.checks import Checks, require
from mbsum.testing.input_checks import reader_checks, source_checks
from mbsum.testing.measure_checks import measure_checks
from mbsum.testing.pipeline_checks import pipeline_checks
from mbsum.testing.streams import awkward_streams

__all__ = ["awkward_streams", "check_stage"]

_KIND_BY_METHOD: dict[str, Kind] = {
    "detect": "detector",
    "rank": "ranker",
    "compose": "composer",
    "recognises": "reader",
    "describe": "describer",
    **dict.fromkeys(("relate", "head", "skim"), "judge"),
    "connect": "source",
    "score": "measure",
    "read": "judge",  # Last, since a reader has one too.
}


def check_stage(
    stage: str | type[Any],
    options: Mapping[str, Any] | None = None,
    *,
    example: str | os.PathLike[str] | None = None,
) -> None:
    """Raise an AssertionError that lists each way in which a stage breaks its contract.

    ``stage`` is a registered name or a class. A reader needs an ``example`` file in its format,
    a source an ``example`` query, and a measure an ``example`` topic unless it can score the
    sample. Stages of several kinds that share the name are all checked.
    """
    __tracebackhide__ = True
    with _registered(stage) as origins:
        for origin in origins:
            if failures := list(_failures(origin, options or {}, example)):
                raise AssertionError("\n".join([f"The {origin} breaks its contract.", *failures]))


def _failures(
    origin: Registered, options: Mapping[str, Any], example: str | os.PathLike[str] | None
) -> Iterator[str]:
    if origin.kind == "format":
        checks: Checks = iter(
            [("its shapes", lambda: require(origin.load().shapes, "It has none."))]
        )
    elif origin.kind == "reader":
        checks = reader_checks(origin, example)
    elif origin.kind == "source":
        checks = source_checks(origin, options, example)
    elif origin.kind == "measure":
        checks = measure_checks(origin, example)
    else:
        choice = {"name": origin.name, **options}
        stages = {"detector": "none", "ranker": _Noise.NAME, origin.kind: choice}
        checks = pipeline_checks(origin.kind, Config().updated(stages))
    for case, check in checks:
        try:
            with redirect_stdout(io.StringIO()) as printed:
                check()
            require(not printed.getvalue(), "It prints into the results. Use mbsum.progress.")
        except MbsumError as error:
            yield f"- {case}: {error}"


@contextmanager
def _registered(stage: str | type[Any]) -> Iterator[list[Registered]]:
    """The stage, and beside it a ranker for the checks that need one and do not test it."""
    registry = installed()
    before = registry.stages
    registry.stages = [*before, Registered("ranker", Stage(_Noise.NAME, "", _Noise), HOST)]
    try:
        if isinstance(stage, str):
            kinds = [entry.kind for entry in before if entry.name == stage]
            if not kinds:
                raise unknown("stage", stage, {entry.name for entry in before})
            yield [registry.find(kind, stage) for kind in kinds]
        else:
            kinds = [kind for method, kind in _KIND_BY_METHOD.items() if hasattr(stage, method)]
            if not kinds:
                raise OptionError(f"{stage} has none of the methods {', '.join(_KIND_BY_METHOD)}.")
            origin = Registered(kinds[0], Stage(stage.__name__, "", stage), stage.__module__)
            registry.stages.append(origin)
            yield [origin]
    finally:
        registry.stages = before


class _Noise:
    NAME = "noise for checks"

    def rank(self, corpus: Corpus, episodes: Episodes, rng: np.random.Generator) -> Scores:
        return Scores(rng.normal(size=len(corpus)), groups=rng.integers(-1, 3, len(corpus)))
