"""The three tables: what is measured for each row, and how it is shown."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import mbsum
from bench import Bench
from measuring import Usage
from steps import FORMATS, REPORTS

COVID, APPLE = "streams/covid-london", "streams/apple/posts.jsonl.gz"
PARIS = "crisis/parisAttacks2015/posts.jsonl"
COVID_POSTS = 566_988
PEERS = {
    "run": "BERTopic",
    "detector crp": "tomotopy HDP",
    "detector kmeans": "scikit-learn k-means",
    "ranker event-em": "spaCy",
    "ranker lexrank": "sumy LexRank",
    "ranker topic": "sumy Luhn",
}
"""The peer that does a row's work, or a part of it."""
REMARKS = {"ranker tpm": " (TPM-like)"}
SUFFIXES = {"json": "jsonl", "text": "txt", "workbook": "xlsx", "x-archive": "js"}


def targets(bench: Bench) -> None:
    heading("Targets", "Work", "mbsum", "Beside", "Result", "Target", "")
    covid, apple, paris = (bench.data / name for name in (COVID, APPLE, PARIS))

    def check(work: str, ours: Usage, other: Usage, beside: str, *claim: str, met: bool) -> None:
        verdict = "not measured" if other.failed else "met" if met else "**missed**"
        if ours.failed or other.failed:
            claim, verdict = ("", claim[1]), "**missed**" if ours.failed else verdict
        row(work, ours, beside and f"{beside}: {other}", *claim, verdict)

    def faster(work: str, ours: Usage, peer: str, theirs: Usage, least: int) -> None:
        met = theirs.seconds >= least * ours.seconds
        check(work, ours, theirs, peer, speed_up(ours, theirs), f"{least} × faster", met=met)

    default = bench.run(covid, runs=3)
    faster("covid-london", default, "tomotopy HDP", bench.peer("tomotopy HDP", covid, runs=3), 2)
    kmeans = bench.peer("scikit-learn k-means", covid)
    row("The same", default, f"scikit-learn k-means: {kmeans}", speed_up(default, kmeans), "", "")
    check("Its memory", default, default, "", "", "under 2 GB", met=default.gigabytes < 2)
    faster("apple", bench.run(apple, runs=3), "BERTopic", bench.peer("BERTopic", apple), 30)
    ours = bench.run(paris, "--detector=none", "--ranker=lexrank", "--composer=top", runs=3)
    faster("`lexrank`, Paris attacks", ours, "sumy", bench.peer("sumy LexRank", paris), 10)
    ours, theirs = bench.api("tagging", bench.texts(paris)), bench.peer("spaCy", paris)
    faster("Tagging them, model loaded", lap(ours, "tagging"), "spaCy", lap(theirs, "tagging"), 20)

    for name in names("ranker"):
        if name != mbsum.Config().ranker.name:
            ours = bench.run(covid, f"--ranker={name}")
            ratio = ours.seconds / default.seconds
            claim = f"{ratio:.2f} × the time", "at most 2 ×"
            work = f"`{name}`{REMARKS.get(f'ranker {name}', '')}, covid-london"
            check(work, ours, default, "the default", *claim, met=ratio <= 2)

    small, large = (bench.run(stream(bench, bench.largest // part)) for part in (10, 1))
    time, memory = large.seconds / small.seconds, large.gigabytes / small.gigabytes
    claim = f"{time:.1f} × the time, {memory:.1f} × the memory", "at most 12 × and 10 ×"
    met = time <= 12 and memory <= 10
    check(f"{bench.largest:,} generated posts", large, small, "a tenth", *claim, met=met)

    for command in ("--help", "plugins"):
        ours = bench.mbsum(command, runs=7)
        check(f"`mbsum {command}`", ours, ours, "", "", "under 0.3 s", met=ours.seconds < 0.3)
    with TemporaryDirectory() as cache:
        first = bench.mbsum("run", NUMBA_CACHE_DIR=cache)
    later, says_so = bench.mbsum("run", runs=3), "Compiling" in first.stderr
    extra = first.seconds - later.seconds
    claim = f"{extra:.1f} s more, {'and says so' if says_so else 'silently'}", "at most 15 s more"
    check("The first run", first, later, "later ones", *claim, met=extra <= 15 and says_so)


def stages(bench: Bench) -> None:
    given_up: set[str] = set()
    for size in sorted(bench.sizes):
        heading(f"{size:,} posts", "Work", "API, this step", "CLI, all of it", "Peer", "CLI is")
        for work, api, cli in _works(bench, size):
            peer, beside, result = PEERS.get(work), "", ""
            if peer in given_up:
                beside = f"{peer}: did not finish fewer posts"
            elif peer:
                theirs = bench.peer(peer, sample(bench, size), bench.limit)
                beside, result = f"{peer}: {theirs}", speed_up(cli, theirs)
                given_up |= {peer} if theirs.stopped or theirs.failed else set()
            row(work + REMARKS.get(work, ""), lap(api, work), cli or "", beside, result)
    print(
        "\nThe posts are drawn from covid-london; `train` and `compare` get two generated topics. "
        "The CLI runs the default stages but for the one named, and rankers without a detector. "
        "For a reader it runs `inspect`, and its `compare` writes every report."
    )


def _works(bench: Bench, size: int) -> Iterator[tuple[str, Usage, Usage | None]]:
    """Each row's name, the process that timed it through the API, and its command."""
    posts, defaults = sample(bench, size), mbsum.Config()
    api = bench.api("pipeline", posts)
    yield "run", api, bench.run(posts)
    for kind in ("detector", "ranker", "composer"):
        for name in names(kind):
            flags = [] if name == getattr(defaults, kind).name else [f"--{kind}={name}"]
            flags += ["--detector=none"] if kind == "ranker" else []
            yield f"{kind} {name}", api, bench.run(posts, *flags)
    for name in FORMATS:
        flags = [] if name == "text" else [f"--format={name}"]
        yield f"format {name}", api, bench.run(posts, *flags)

    files = {name: export(bench, size, name) for name in names("reader", plugin="mbsum")}
    api = bench.api("readers", *files.values())
    for name, file in files.items():
        yield f"reader {name}", api, bench.mbsum("inspect", file)

    topics = bench.input("topics", f"topics-{size}", size)
    api = bench.api("judged", topics)
    with TemporaryDirectory() as out:
        yield "train", api, bench.mbsum("train", topics, f"--output={out}/model.json")
        reports = (f"--output={out}/report.{suffix}" for suffix in REPORTS.values())
        yield "compare", api, bench.mbsum("compare", topics, "--pipeline=default", *reports)
    for name in REPORTS:
        yield f"report {name}", api, None


def growth(bench: Bench) -> None:
    heading("Growth", "Generated posts", "mbsum", "Time, × the row above", "Memory, the same")
    sizes = [size for part in (1000, 100, 10, 1) if (size := bench.largest // part) >= 100]
    usages = [bench.run(stream(bench, size)) for size in sizes]
    row(f"{sizes[0]:,}", usages[0], "", "")
    for size, (before, now) in zip(sizes[1:], pairwise(usages), strict=True):
        ratios = now.seconds / before.seconds, now.gigabytes / before.gigabytes
        row(f"{size:,}", now, *("" if now.failed else f"{ratio:.1f}" for ratio in ratios))


def sample(bench: Bench, size: int) -> Path:
    """At full size it is the stream itself, whose runs the targets share."""
    return bench.data / COVID if size >= COVID_POSTS else export(bench, size, "csv")


def export(bench: Bench, size: int, reader: str) -> Path:
    name = f"{size}.{reader}.{SUFFIXES.get(reader, reader)}"
    return bench.input("export", name, bench.data / COVID, size, reader)


def stream(bench: Bench, size: int) -> Path:
    return bench.input("stream", f"stream-{size}.csv", size)


def names(kind: str, plugin: str | None = None) -> list[str]:
    return [s.name for s in mbsum.plugins() if s.kind == kind and plugin in (None, s.plugin)]


def lap(usage: Usage, step: str) -> Usage:
    """One step of a process, or the process's failure if it never got there."""
    return Usage(usage.laps[step]) if step in usage.laps else replace(usage, failed=True)


def speed_up(ours: Usage | None, theirs: Usage) -> str:
    if not ours or ours.failed or theirs.failed:
        return ""
    ratio = theirs.seconds / ours.seconds
    if theirs.stopped:
        return f"over {ratio:.1f} × faster" if ratio > 1 else ""
    return f"{ratio:.1f} × faster" if ratio >= 1 else f"{1 / ratio:.1f} × slower"


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
