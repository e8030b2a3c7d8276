"""Times the API step by step in one process: python steps.py JOB PATH...

Prints a JSON line of name and seconds for each. A run on the sample has done most imports.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar
from urllib.request import ProxyHandler, build_opener

import mbsum

FORMATS = ("text", "markdown", "json", "csv", "html", "atom")
REPORTS = {"text": "txt", "markdown": "md", "latex": "tex"} | {
    n: n for n in ("json", "csv", "html")
}
_REQUESTS = (
    *("", "summary", "edits", "export/html", "posts", "posts?order=best", "posts?episode=0"),
    *("preview?query=it", "posts?query=we", "preview?query=the+OR+and"),
)
_LOOPBACK = build_opener(ProxyHandler({}))
_Result = TypeVar("_Result")


def lap(name: str, step: Callable[..., _Result], *arguments: Any) -> _Result:
    start = time.perf_counter()
    result = step(*arguments)
    print(json.dumps([name, time.perf_counter() - start]), flush=True)
    return result


def offline_stages() -> list:
    """A language model's time is its server's."""
    return [stage for stage in mbsum.plugins() if stage.name != "llm"]


def pipeline(posts: str) -> None:
    """Each stage on one corpus, given what the default stages before it have found."""
    config = mbsum.Config().updated({"budget": "30posts"})
    mbsum.run(config=config, posts=mbsum.SAMPLE).render("html")
    summary = lap("run", lambda: mbsum.run(posts, config=config))
    corpus, episodes, scores = summary.corpus, summary.episodes, summary.scores
    for stage in offline_stages():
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


def explorer(posts: str) -> None:
    """Requests once the summary is there. Each waits for its answer, as the page does."""
    command = [sys.executable, "-m", "mbsum", "explore", posts, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline().strip()

        def get(path: str) -> None:
            while _LOOPBACK.open(address + path).status == HTTPStatus.ACCEPTED:
                time.sleep(0.01)

        try:
            get("summary")
            for path in _REQUESTS:
                lap(f"/{path}", get, path)
        finally:
            server.terminate()


if __name__ == "__main__":
    _, job, *paths = sys.argv
    {f.__name__: f for f in (pipeline, readers, judged, explorer)}[job](*paths)
