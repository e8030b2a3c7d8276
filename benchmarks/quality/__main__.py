"""The quality of the default pipeline, on the topics that no shipped model was trained on.

python benchmarks/quality DATA [--sections SECTION...] [--only ROW]...

The section language-model is run only if it is named.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

import mbsum
from judged import CRISES, Data
from labels import share_told
from mbsum import Corpus, Post
from mbsum.evaluation.statistics import Estimate
from mbsum_measures.known_events import events_of, naming

HERE = Path(__file__).parent
STREAMS = ("streams/apple", "streams/covid-london", "streams/bolsonaro")
ABLATIONS = {
    "The default": {},
    "With seed 1": {"seed": 1},
    "No judge": {"judge": "none"},
    "No pairs read": {"judge": "no-pairs"},
    "No moments": {"describer": "no-moments"},
    "`top` for our composer": {"composer": "top"},
    "No `crp`": {"detector": "none"},
    "A random ranker for `ltr`": {"ranker": "random"},
    "`event-em` for `ltr`": {"ranker": "event-em"},
}


def scored(data: Data, names: Sequence[str], rows: dict, budget: str, *metrics: str):
    """A function from a row and a measure to its scores on those of the topics that have it."""
    folders = list(map(data.folder, names))
    found = mbsum.compare(folders, rows, metrics=metrics, budget=budget, retrain=False, jobs=1)
    assert not found.failures, found.failures

    def scores(row: str, measure: str) -> list[float]:
        by_topic = found.scores(row, measure)
        return [by_topic[folder.name] for folder in folders if folder.name in by_topic]

    return scores


def with_interval(scores: Sequence[float]) -> str:
    estimate = Estimate.of(scores)
    return f"{estimate.mean:.2f} ±{(estimate.high - estimate.low) / 2:.2f}"


def ablation(data: Data, only: Sequence[str]) -> None:
    mbsum.load_plugin(HERE / "plugin.py")
    rows, of = {row: ABLATIONS[row] for row in only or ABLATIONS}, data.names_in
    crises = scored(data, of(*CRISES), rows, "250words", "developments", "tolls", "repeats")
    others = [*filter(data.lists, of("rumours/", "news/", "streams/"))]
    others = scored(data, others, rows, "250words", "developments")
    streams = scored(data, STREAMS, rows, "30posts", "known-events")
    matches = scored(data, of("matches/"), rows, "10posts", "known-events")
    floors = {
        "informative": scored(data, of("informative/"), rows, "250words", "informative"),
        "rouge-2-f": scored(data, of("crisis/"), rows, "reference", "rouge"),
        "pyramid-modified": scored(data, of("nuggets/"), rows, "250words", "pyramid"),
    }
    goals = [len(events_of(mbsum.Topic(data.folder(name)))) for name in of("matches/")]
    columns = "Told, crises|Told, others|Lead|Repeats|Tolls|Known events|Goals|Inform|R-2|Pyramid"
    print(f"| |{columns}|\n" + "|---" * 11 + "|")
    for row in rows:
        cells = [
            *(with_interval(each(row, "developments-told")) for each in (crises, others)),
            *(f"{np.mean(crises(row, each)):.2f}" for each in ("developments-leading", "repeats")),
            f"{sum(tolls := crises(row, 'tolls')):.0f}/{len(tolls)}",
            ", ".join(f"{share:.2f}" for share in streams(row, "events-named")),
            f"{np.dot(matches(row, 'events-named'), goals):.0f}/{sum(goals)}",
            *(f"{np.mean(each(row, measure)):.3f}" for measure, each in floors.items()),
        ]
        print(f"| {row} | {' | '.join(cells)} |")


def language_model(data: Data, _: Sequence[str]) -> None:
    """It needs a server. See benchmarks/recording.py."""
    rows, names = {"The default": {}, "`llm`": {"composer": "llm"}}, data.names_in(*CRISES)
    scores = scored(data, names, rows, "250words", "developments", "repeats")
    print("| |Told|Lead|Repeats|\n|---|---|---|---|")
    for row in rows:
        measures = ("developments-told", "developments-leading", "repeats")
        print(f"| {row} | {' | '.join(with_interval(scores(row, each)) for each in measures)} |")
    agreement = [
        share_told(data.lists(name)[0], data.texts(name, listed.filter(role="picked")["id"]))
        for name, listed in data.by_topic("developments", data.use)
        if len(data.lists(name)) > 1
    ]
    print(f"A second editor tells {np.mean(agreement):.2f}, on {len(agreement)} of the topics.")


def entries_of(corpus: Corpus, budget: str = "250words", seed: int = 0) -> Sequence[Post]:
    return mbsum.run(corpus, budget=budget, seed=seed).entries


def corrections(data: Data, _: Sequence[str]) -> None:
    """Of the told claims that a later one updates or contradicts, how many come with such a one."""
    claims, found = dict(data.by_topic("claims", data.use)), []
    for name, links in data.by_topic("links", data.use):
        entries = data.texts(name, pl.Series([entry.id for entry in entries_of(data.corpus(name))]))
        told = set(
            claims[name].filter(np.isin(data.texts(name, claims[name]["id"]), entries))["claim"]
        )
        for (claim, relation), own in links.group_by("earlier", "relation"):
            found += [(relation, bool(told & set(own["later"])))] * (claim in told)
    for relation in ("contradicts", "updates"):
        reached = [is_told for each, is_told in found if each == relation]
        print(f"Claims told with one that {relation} them: {sum(reached)} of {len(reached)}")


def stability(data: Data, _: Sequence[str]) -> None:
    print("| Topics | Kept with another seed | Kept without 1% of the other posts |\n|---|---|---|")
    groups = {"The crises": data.names_in(*CRISES), "The three large streams": STREAMS}
    for label, names in groups.items():
        shares = np.mean([_kept(data, name) for name in names], axis=0)
        print(f"| {label} | {' | '.join(f'{share:.2f}' for share in shares)} |", flush=True)


def _kept(data: Data, name: str) -> list[float]:
    budget, posts = "30posts" if name in STREAMS else "250words", data.corpus(name).posts
    usual = {entry.id for entry in entries_of(data.corpus(name), budget)}
    is_drawn = pl.Series(np.random.default_rng(0).random(len(posts)) > 0.01)
    fewer = Corpus(replace(posts, frame=posts.frame.filter(posts["id"].is_in(usual) | is_drawn)))
    others = entries_of(data.corpus(name), budget, seed=1), entries_of(fewer, budget)
    return [len(usual & {entry.id for entry in each}) / len(usual) for each in others]


def sampling(data: Data, _: Sequence[str]) -> None:
    """What is lost when a real stream is summarised from a sample, as a larger one would be."""
    name, whole = "streams/covid-london", data.corpus("streams/covid-london")
    unsampled = mbsum.run(whole, budget="30posts")
    moment_of = unsampled.episodes.moments.of_text[whole.text_of]

    def moments(entries: Sequence[Post]) -> set[int]:
        return {moment_of[whole.posts["id"].index_of(entry.id)] for entry in entries} - {-1}

    told, known = moments(unsampled.entries), events_of(mbsum.Topic(data.folder(name)))
    print("| `--max-posts` | Posts held | Known events | The whole's moments |\n|---|---|---|---|")
    for most in (0, 500_000, 200_000, 100_000):
        run = mbsum.run(data.data / name, max_posts=most, budget="30posts") if most else unsampled
        events = f"{len(naming(run.entries, known))}/{len(known)}"
        shared = f"{len(moments(run.entries) & told)}/{len(told)}"
        print(f"| {most:,} | {len(run.corpus):,} | {events} | {shared} |", flush=True)


def episodes(data: Data, _: Sequence[str]) -> None:
    print("| Episode micro-F1, five seeds | Mean | Range |\n|---|---|---|")
    for topic in mbsum.read_topics(data.data / "episodes"):
        found = (mbsum.Pipeline(mbsum.Config(seed=seed)).detect(topic.corpus) for seed in range(5))
        scores = [mbsum.episode_scores(each.labels, topic.episodes)["micro-f1"] for each in found]
        print(
            f"| `{topic.name}` | {np.mean(scores):.2f} | {min(scores):.2f} to {max(scores):.2f} |"
        )


def main() -> None:
    usual = {each.__name__: each for each in (ablation, corrections, stability, sampling, episodes)}
    sections = {**usual, "language-model": language_model}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sections", nargs="+", choices=sections, default=list(usual))
    parser.add_argument("--only", action="append", choices=ABLATIONS, default=[], metavar="ROW")
    options = parser.parse_args()
    data = Data(options.data)
    for name in options.sections:
        sections[name](data, options.only)


if __name__ == "__main__":
    main()
