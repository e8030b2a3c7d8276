"""The quality of the default pipeline, on the topics that no shipped model was trained on.

python benchmarks/quality DATA [--sections SECTION...] [--only ROW]...
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

import mbsum
import measures
from judged import CRISES, Data, default_episodes
from labels import share_leading, share_told
from mbsum import Corpus, Post
from mbsum.core.budget import count_words
from mbsum.core.entries import posts_at
from mbsum.evaluation.statistics import Estimate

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


class System:
    def __init__(self, data: Data, settings: dict) -> None:
        self.data, self.config, self._ranked = data, mbsum.Config.load(settings), {}

    def entries(
        self, name: str, budget: str = "250words", corpus: Corpus | None = None
    ) -> list[Post]:
        """The most important first."""
        given, config = corpus or self.data.corpus(name), self.config
        pipeline = mbsum.Pipeline(config.updated({"budget": budget}))
        if given not in self._ranked:
            corpus, usual = pipeline.described(given), mbsum.Config()
            is_usual = replace(usual, ranker=config.ranker, composer=config.composer)
            is_usual = replace(is_usual, judge=config.judge) == config
            episodes = default_episodes(given) if is_usual else pipeline.detect(corpus)
            self._ranked[given] = corpus, episodes, pipeline.rank(corpus, episodes)
        picks = pipeline.choose(*self._ranked[given]).picks
        return posts_at(given.posts, np.array([pick.row for pick in picks]))


def ablation(data: Data, only: Sequence[str]) -> None:
    mbsum.load_plugin(HERE / "ablated.py")
    columns = "Told, crises|Told, others|Lead|Tolls|Known events|Goals|Inform|`crisis` R-2|Pyramid"
    print(f"| |{columns}|\n" + "|---" * 10 + "|")
    for row in only or ABLATIONS:
        print(f"| {row} | {' | '.join(cells(System(data, ABLATIONS[row])))} |", flush=True)


def cells(system: System) -> list[str]:
    data = system.data
    others = list(filter(data.lists, data.names_in("rumours/", "news/", "streams/")))
    crises = data.names_in(*CRISES)
    entries = {name: system.entries(name) for name in (*crises, *others)}

    def by_editors(measure, names: Sequence[str]) -> Estimate:
        texts = {n: data.texts(n, pl.Series([entry.id for entry in entries[n]])) for n in names}
        return Estimate.of([np.mean([measure(r, texts[n]) for r in data.lists(n)]) for n in names])

    def named(names: Sequence[str], budget: str) -> list[tuple[int, int]]:
        known = [name for name in names if data.uses[name] == data.use]
        return [
            measures.share_named(system.entries(n, budget), data.known_events(n)) for n in known
        ]

    listed = [by_editors(share_told, crises), by_editors(share_told, others)]
    tolls = [
        measures.is_told_right(measures.tolls_in(entries[name]), *ends)
        for name, ends in data.tolls.items()
    ]
    references = {name: data.references(name) for name in data.names_in("crisis/")}
    floors = [
        [measures.share_informing(entries[n], data.judged(n)) for n in data.names_in("inform")],
        [
            measures.rouge_2(system.entries(name, f"{count_words(own[0])}words"), own)
            for name, own in references.items()
        ],
        [measures.pyramid_score(system.entries(n), data.judged(n)) for n in data.names_in("nugg")],
    ]
    return [
        *(f"{each.mean:.2f} ±{(each.high - each.low) / 2:.2f}" for each in listed),
        f"{by_editors(share_leading, crises).mean:.2f}",
        f"{sum(tolls)}/{len(tolls)}",
        ", ".join(f"{found}/{known}" for found, known in named(STREAMS, "30posts")),
        "{}/{}".format(*np.sum(named(data.names_in("matches/"), "10posts"), axis=0)),
        *(f"{np.mean(each):.3f}" for each in floors),
    ]


def corrections(data: Data, _: Sequence[str]) -> None:
    """Of the told claims that a later one updates or contradicts, how many come with such a one."""
    system, claims, found = System(data, {}), dict(data.by_topic("claims", data.use)), []
    for name, links in data.by_topic("links", data.use):
        entries = data.texts(name, pl.Series([entry.id for entry in system.entries(name)]))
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
    usual = {entry.id for entry in System(data, {}).entries(name, budget)}
    is_drawn = pl.Series(np.random.default_rng(0).random(len(posts)) > 0.01)
    fewer = Corpus(replace(posts, frame=posts.frame.filter(posts["id"].is_in(usual) | is_drawn)))
    others = (
        System(data, {"seed": 1}).entries(name, budget),
        System(data, {}).entries(name, budget, fewer),
    )
    return [len(usual & {entry.id for entry in each}) / len(usual) for each in others]


def sampling(data: Data, _: Sequence[str]) -> None:
    """What is lost when a real stream is summarised from a sample, as a larger one would be."""
    name, whole = "streams/covid-london", data.corpus("streams/covid-london")
    moment_of = default_episodes(whole).moments.of_text[whole.text_of]

    def moments(entries: Sequence[Post]) -> set[int]:
        return {moment_of[whole.posts["id"].index_of(entry.id)] for entry in entries} - {-1}

    told = moments(System(data, {}).entries(name, "30posts"))
    print("| `--max-posts` | Posts held | Known events | The whole's moments |\n|---|---|---|---|")
    for most in (0, 500_000, 200_000, 100_000):
        run = mbsum.run(data.data / name if most else whole, max_posts=most, budget="30posts")
        events = "{}/{}".format(*measures.share_named(run.entries, data.known_events(name)))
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
    sections = {
        each.__name__: each for each in (ablation, corrections, stability, sampling, episodes)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sections", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--only", action="append", choices=ABLATIONS, default=[], metavar="ROW")
    options = parser.parse_args()
    data = Data(options.data)
    for name in options.sections:
        sections[name](data, options.only)


if __name__ == "__main__":
    main()
