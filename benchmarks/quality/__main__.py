"""The quality of the default pipeline, with every topic left out of every model's training.

python benchmarks/quality DATA [--sections SECTION...] [--only ROW]...
python benchmarks/quality DATA --write-topics FOLDER
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import mbsum
import measures
from judged import FOLDS, Data, default_episodes, write_topics
from mbsum import Corpus, Post
from mbsum.core.budget import count_words
from mbsum.core.entries import posts_at
from mbsum.evaluation.statistics import Estimate

HERE = Path(__file__).parent
STREAMS = ("streams/apple", "streams/covid-london", "streams/bolsonaro")
ABLATIONS = {
    "The default": {},
    "With seed 1": {"seed": 1},
    "With seed 2": {"seed": 2},
    "No kinds of post": {"describer": "no-kinds"},
    "No claims": {"describer": "no-claims"},
    "No moments": {"describer": "no-moments"},
    "`top` for our composer": {"composer": "top"},
    "No `crp`": {"detector": "none"},
    "`crp` without life cycles": {"detector": {"life_cycles": False}},
    "A random ranker for `ltr`": {"ranker": "random"},
    "`event-em` for `ltr`": {"ranker": "event-em"},
    "The same with one structure": {"ranker": {"name": "event-em", "structures": 1}},
    "`sleeping-experts` for `ltr`": {"ranker": "sleeping-experts"},
}


class System:
    def __init__(self, data: Data, settings: dict) -> None:
        self.data, self.config, self._ranked = data, mbsum.Config.load(settings), {}

    def entries(
        self, name: str, budget: str = "250words", corpus: Corpus | None = None
    ) -> list[Post]:
        corpus, config = corpus or self.data.corpus(name), self.config.updated({"budget": budget})
        if config.ranker.name in ("ltr", "sleeping-experts"):
            config = config.updated(
                {"ranker.model": self.data.model(config.ranker.name, FOLDS[name])}
            )
        pipeline = mbsum.Pipeline(config)
        if corpus not in self._ranked:
            usual = mbsum.Config()
            is_usual = (
                replace(config, ranker=usual.ranker, composer=usual.composer, budget=usual.budget)
                == usual
            )
            episodes = default_episodes(corpus) if is_usual else pipeline.detect(corpus)
            self._ranked[corpus] = episodes, pipeline.rank(corpus, episodes)
        return posts_at(corpus.posts, pipeline.choose(corpus, *self._ranked[corpus]).rows)


def ablation(data: Data, only: Sequence[str]) -> None:
    mbsum.load_plugin(HERE / "ablated.py")
    columns = "Editor's R-2|Inform|`crisis` R-2|Pyramid|Repeats|Tolls|Known events|Goals"
    print(f"| |{columns}|\n" + "|---" * 9 + "|")
    for row in only or ABLATIONS:
        print(f"| {row} | {' | '.join(_cells(System(data, ABLATIONS[row])))} |", flush=True)


def _cells(system: System) -> list[str]:
    data, topics = system.data, system.data.topics
    informative = {name: system.entries(name) for name in data.names_in("informative")}
    nuggets = {name: system.entries(name) for name in data.names_in("nuggets")}
    crisis = {name: data.references(name, by_editor=False) for name in data.names_in("crisis")}
    scores = [
        [
            measures.rouge_2(e, data.references(name, by_editor=True))
            for name, e in informative.items()
        ],
        [measures.share_informing(e, topics[name]) for name, e in informative.items()],
        [
            measures.rouge_2(system.entries(name, f"{count_words(r[0])}words"), r)
            for name, r in crisis.items()
        ],
        [measures.pyramid_score(e, topics[name]) for name, e in nuggets.items()],
        [measures.share_repeated(e, topics[name]) for name, e in nuggets.items()],
    ]
    tolls = [
        measures.is_told_right(measures.tolls_in(system.entries(n)), *r)
        for n, r in data.tolls.items()
    ]
    events = [
        measures.share_named(system.entries(n, "30posts"), data.known_events(n)) for n in STREAMS
    ]
    goals = [
        measures.share_named(system.entries(n, "10posts"), data.known_events(n))
        for n in data.names_in("matches")
    ]
    return [
        *(f"{e.mean:.3f} ±{(e.high - e.low) / 2:.3f}" for e in map(Estimate.of, scores)),
        f"{sum(tolls)}/{len(tolls)}",
        ", ".join(f"{named}/{known}" for named, known in events),
        "{}/{}".format(*np.sum(goals, axis=0)),
    ]


def entries(data: Data, _: Sequence[str]) -> None:
    """The share of promotions and machine-made posts on amazon, by model-labelled ids."""
    system, posts = System(data, {}), data.corpus("streams/amazon").posts
    chosen = [
        entry
        for month in posts["time"].dt.strftime("%Y-%m").unique().sort()
        for corpus in [Corpus(mbsum.read(posts, since=month, until=month), topic="amazon")]
        for entry in system.entries("streams/amazon", "12posts", corpus)
    ]
    labels = dict(pl.read_csv(HERE / "amazon_entries.csv", infer_schema=False).iter_rows())
    routine = [labels[entry.id] == "routine" for entry in chosen if entry.id in labels]
    print(
        f"amazon: {sum(routine)} of {len(routine)} labelled entries are promotions or machine-made"
    )
    for entry in (entry for entry in chosen if entry.id not in labels):
        print("Not labelled:", entry.id, json.dumps(entry.text[:200], ensure_ascii=False))


def stability(data: Data, _: Sequence[str]) -> None:
    print("| Stream | Kept with another seed | Kept without 1% of the other posts |\n|---|---|---|")
    for name in (*STREAMS, "streams/ottawa-threads", *data.names_in("informative")[::3]):
        budget, posts = "30posts" if name in STREAMS else "250words", data.corpus(name).posts
        usual = {entry.id for entry in System(data, {}).entries(name, budget)}
        is_kept = posts["id"].is_in(usual) | pl.Series(
            np.random.default_rng(0).random(len(posts)) > 0.01
        )
        fewer = Corpus(replace(posts, frame=posts.frame.filter(is_kept)), topic=Path(name).name)
        others = (
            System(data, {"seed": 1}).entries(name, budget),
            System(data, {}).entries(name, budget, fewer),
        )
        kept = (len(usual & {entry.id for entry in each}) / len(usual) for each in others)
        print(f"| `{name}` | {' | '.join(f'{share:.2f}' for share in kept)} |", flush=True)


def sampling(data: Data, _: Sequence[str]) -> None:
    """What is lost when a real stream is summarised from a sample, as a larger one would be."""
    name, system = "streams/covid-london", System(data, {})
    whole = data.corpus(name)
    moment_of = default_episodes(whole).moments.of_text[whole.text_of]

    def moments(entries: Sequence[Post]) -> set[int]:
        return {moment_of[whole.posts["id"].index_of(entry.id)] for entry in entries} - {-1}

    def sample(most: int) -> Corpus:
        # Only the posts are taken from this run, whose models have seen the stream.
        run = mbsum.run(data.folder / name, max_posts=most, detector="none")
        return Corpus(run.corpus.posts, topic=whole.topic)

    told = moments(system.entries(name, "30posts"))
    print("| `--max-posts` | Posts held | Known events | The whole's moments |\n|---|---|---|---|")
    for most in (0, 500_000, 200_000, 100_000):
        held = sample(most) if most else whole
        entries = system.entries(name, "30posts", held)
        events = "{}/{}".format(*measures.share_named(entries, data.known_events(name)))
        shared = f"{len(moments(entries) & told)}/{len(told)}"
        print(f"| {most:,} | {len(held):,} | {events} | {shared} |", flush=True)


def episodes(data: Data, _: Sequence[str]) -> None:
    print("| Episode micro-F1, five seeds | Mean | Range |\n|---|---|---|")
    for topic in mbsum.read_topics(data.folder / "episodes"):
        found = (mbsum.Pipeline(mbsum.Config(seed=seed)).detect(topic.corpus) for seed in range(5))
        scores = [mbsum.episode_scores(each.labels, topic.episodes)["micro-f1"] for each in found]
        print(
            f"| `{topic.name}` | {np.mean(scores):.2f} | {min(scores):.2f} to {max(scores):.2f} |"
        )


def main() -> None:
    sections = {each.__name__: each for each in (ablation, entries, stability, sampling, episodes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sections", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--only", action="append", choices=ABLATIONS, default=[], metavar="ROW")
    parser.add_argument("--write-topics", type=Path, metavar="FOLDER", help="to train a ranker on")
    options = parser.parse_args()
    if options.write_topics:
        write_topics(options.data, options.write_topics)
        return
    with TemporaryDirectory() as folder:
        write_topics(options.data, Path(folder))
        data = Data(options.data, Path(folder))
        for name in options.sections:
            sections[name](data, options.only)


if __name__ == "__main__":
    main()
