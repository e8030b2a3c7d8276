"""Times the API step by step in one process: python steps.py JOB PATH...

Prints a JSON line of name and seconds for each. A run on the sample has done most imports.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import mbsum

FORMATS = ("text", "markdown", "json", "csv", "html", "atom")
REPORTS = {"text": "txt", "markdown": "md", "latex": "tex"} | {
    n: n for n in ("json", "csv", "html")
}
_Result = TypeVar("_Result")


def lap(name: str, step: Callable[..., _Result], *arguments: Any) -> _Result:
    start = time.perf_counter()
    result = step(*arguments)
    print(json.dumps([name, time.perf_counter() - start]), flush=True)
    return result


def pipeline(posts: str) -> None:
    """Each stage on one corpus, given what the default stages before it have found."""
    config = mbsum.Config().updated({"budget": "30posts"})
    mbsum.run(config=config, posts=mbsum.SAMPLE).render("html")
    summary = lap("run", lambda: mbsum.run(posts, config=config))
    corpus, episodes, scores = summary.corpus, summary.episodes, summary.scores
    for stage in mbsum.plugins():
        if stage.kind in ("detector", "ranker", "composer"):
            chosen = mbsum.Pipeline(config.updated({stage.kind: stage.name}))
            step = {
                "detector": (chosen.detect, corpus),
                "ranker": (chosen.rank, corpus, episodes),
                "composer": (chosen.compose, corpus, episodes, scores),
            }[stage.kind]
            lap(f"{stage.kind} {stage.name}", *step)
    for name in FORMATS:
        lap(f"format {name}", summary.render, name)


def readers(*files: str) -> None:
    """Each file is named after its reader."""
    mbsum.read(mbsum.SAMPLE)
    for file in files:
        lap(f"reader {Path(file).stem.partition('.')[2]}", mbsum.read, file)


def judged(topics: str) -> None:
    mbsum.compare(mbsum.SAMPLE, ["default"]).render("html")
    lap("train", mbsum.train, topics)
    comparison = lap("compare", mbsum.compare, topics, ["default"])
    for name in REPORTS:
        lap(f"report {name}", comparison.render, name)


def tagging(texts: str) -> None:
    import polars as pl

    from mbsum_event_structure_em.annotation.builtin import BuiltinAnnotator

    distinct = pl.Series(json.loads(Path(texts).read_text())["texts"]).unique()
    lap("tagging", BuiltinAnnotator.load().tag, distinct)


if __name__ == "__main__":
    _, job, *paths = sys.argv
    {f.__name__: f for f in (pipeline, readers, judged, tagging)}[job](*paths)
