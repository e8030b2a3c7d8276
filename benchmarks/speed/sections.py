"""The three tables: what is measured for each row, and how it is shown."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import mbsum
from bench import Bench
from generating import EVENTS, events_found
from measuring import Usage
from steps import FORMATS, REPORTS, offline_stages

COVID, APPLE = "streams/covid-london", "streams/apple/posts.jsonl.gz"
PARIS = "crisis/parisAttacks2015/posts.jsonl"
COVID_POSTS, SOME_POSTS, GROUP_SIZE = 566_988, 20_000, 20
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

    def faster(work: str, posts: Path, peer: str, least: int, *flags: str) -> Usage:
        ours, theirs = bench.run(posts, *flags, runs=3), bench.peer(peer, posts, runs=3)
        met = theirs.seconds >= least * ours.seconds
        target = f"{least} × faster" if least > 1 else "no slower"
        check(work, ours, f"{peer}: {theirs}", speed_up(ours, theirs), target, met, theirs)
        return ours

    def within(work: str, ours: Usage, beside: str, other: Usage, most: float) -> None:
        ratio = ours.seconds / other.seconds
        claim = f"{ratio:.2f} × the time", f"at most {most} ×"
        check(work, ours, f"{beside}: {other}", *claim, ratio <= most, other)

    default = faster("covid-london", covid, "tomotopy HDP", 4)
    check("Its memory", default, "", "", "under 1.2 GB", default.gigabytes < 1.2)
    few = min(SOME_POSTS, max(bench.sizes))
    faster(f"{few:,} of its posts", sample(bench, few), "tomotopy HDP", 1)
    lexrank = "--detector=none", "--ranker=lexrank", "--composer=top"
    faster("`lexrank`, Paris attacks", paris, "sumy LexRank", 4, *lexrank)
    row("apple", bench.run(apple), "", "", "", "")

    files = {name: export(bench, COVID_POSTS, name) for name in ("csv", "json", "x-archive")}
    reading = {name: bench.read(file, runs=5) for name, file in files.items()}
    for name, work in {"json": "JSON Lines", "x-archive": "an X archive"}.items():
        within(f"Reading covid-london as {work}", reading[name], "as CSV", reading["csv"], 1.5)

    grouped = bench.input("groups", f"groups-{few}.csv", sample(bench, few), GROUP_SIZE)
    ours, work = bench.mbsum("run", grouped, "--group-by=group"), f"{few // GROUP_SIZE:,} groups"
    within(f"{work} of {GROUP_SIZE} posts", ours, "ungrouped", bench.mbsum("run", grouped), 3)

    for name in names("ranker"):
        if name != mbsum.Config().ranker.name:
            work = f"`{name}`{REMARKS.get(f'ranker {name}', '')}, covid-london"
            within(work, bench.run(covid, f"--ranker={name}"), "the default", default, 2)

    explored = bench.api("explorer", covid)
    request = max(explored.laps, key=explored.laps.get, default="")
    ours = lap(explored, request)
    check(f"The explorer's slowest request: {request}", ours, "", "", "0.3 s", ours.seconds < 0.3)
    ours = bench.mbsum("--help", runs=7)
    check("`mbsum --help`", ours, "", "", "under 0.3 s", ours.seconds < 0.3)
    with TemporaryDirectory() as cache:
        first = bench.mbsum("run", NUMBA_CACHE_DIR=cache)
    row("The sample, first run", first, f"later runs: {bench.mbsum('run', runs=3)}", "", "", "")


def check(
    work: str, ours: Usage, beside: str, result: str, target: str, met: bool, *others: Usage
) -> None:
    if ours.failed or any(other.failed for other in others):
        row(work, ours, beside, "", target, "not measured")
    else:
        row(work, ours, beside, result, target, "met" if met else "**missed**")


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
    heading("Growth", "Generated posts", "mbsum", "Time, × a tenth's", "Events told", "Detected")
    seconds: dict[int, float] = {}
    for size in (bench.largest // part for part in (400, 100, 40, 10, 4, 1)):
        usage = bench.mbsum("run", stream(bench, size), "--budget=60posts", "--format=json")
        seconds[size], tenth = usage.seconds, seconds.get(size // 10)
        found = ("", "") if usage.failed else map(len, events_found(json.loads(usage.stdout)))
        row(f"{size:,}", usage, f"{usage.seconds / tenth:.1f}" if tenth else "", *found)
    print(f"\nEach stream has the same {len(EVENTS)} planted events.")


def sample(bench: Bench, size: int) -> Path:
    """At full size it is the stream itself, whose runs the targets share."""
    return bench.data / COVID if size >= COVID_POSTS else export(bench, size, "csv")


def export(bench: Bench, size: int, reader: str) -> Path:
    name = f"{size}.{reader}.{SUFFIXES.get(reader, reader)}"
    return bench.input("export", name, bench.data / COVID, size, reader)


def stream(bench: Bench, size: int) -> Path:
    return bench.input("stream", f"stream-{size}.csv", size)


def names(kind: str, plugin: str | None = None) -> list[str]:
    return [s.name for s in offline_stages() if s.kind == kind and plugin in (None, s.plugin)]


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
