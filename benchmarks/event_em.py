"""event-em, its ablations and its paper's baselines: python benchmarks/event_em.py DATA"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import mbsum
from mbsum.core.budget import count_words
from mbsum.evaluation.statistics import Difference, Estimate

DATASETS = ("crisis", "nuggets", "informative")
EDITORS_PICKS = Path(__file__).parents[1] / "plugins/editor/labels/developments.csv"
RANKERS: dict[str, dict[str, Any]] = {
    "event-em": {"name": "event-em"},
    "one structure": {"name": "event-em", "structures": 1},
    "no relations": {"name": "event-em", "relations": False},
    **{name: {"name": name} for name in ("topic", "user", "hybrid")},
}


def topics_of(folder: Path) -> Iterator[tuple[mbsum.Topic, Sequence[str], str]]:
    """Each topic, its references and its budget. The editor's picks stand in for judgements."""
    rows = list(csv.DictReader(EDITORS_PICKS.read_text(encoding="utf-8").splitlines()))
    for topic in mbsum.read_topics(folder):
        if topic.references:
            yield topic, topic.references, f"{count_words(topic.references[0])}words"
        elif topic.pyramid:
            yield topic, (), "250words"
        else:
            name, posts = f"{folder.name}/{topic.name}", topic.corpus.posts
            ids = [row["id"] for row in rows if (row["topic"], row["role"]) == (name, "picked")]
            reference = "\n".join(posts["text"].filter(posts["id"].is_in(ids)))
            yield topic, [reference], "250words"


def score(topic: mbsum.Topic, references: Sequence[str], summary: mbsum.Summary) -> float:
    """Cleaned ROUGE-2 F where there is a reference, or else the modified pyramid score."""
    if references:
        return mbsum.rouge([entry.text for entry in summary.entries], references)["rouge-2"].f
    return mbsum.modified_pyramid(topic, [entry.id for entry in summary.entries])


def topic_scores(
    folder: Path, rankers: dict[str, dict[str, Any]], composer: str, seeds: int
) -> dict[str, list[float]]:
    """For each ranker, each topic's mean over the seeds."""
    scores = defaultdict(list)
    for topic, references, budget in topics_of(folder):
        trials = defaultdict(list)
        for seed in range(seeds):
            base = mbsum.Config(seed=seed, budget=budget).updated(
                {"composer": composer, "judge": "none"}
            )
            episodes = mbsum.Pipeline(base).detect(topic.corpus)
            for name, ranker in rankers.items():
                pipeline = mbsum.Pipeline(base.updated({"ranker": ranker}))
                ranked = pipeline.rank(topic.corpus, episodes)
                summary = pipeline.compose(topic.corpus, episodes, ranked)
                trials[name].append(score(topic, references, summary))
        for name, values in trials.items():
            scores[name].append(fmean(values))
    return scores


def print_table(title: str, rows: dict[str, list[Estimate]], form: str) -> None:
    print(f"| {title} | {' | '.join(DATASETS)} |\n|---|{'---|' * len(DATASETS)}")
    for name, row in rows.items():
        cells = (f"{cell.mean:{form}} [{cell.low:{form}}, {cell.high:{form}}]" for cell in row)
        print(f"| {name} | {' | '.join(cells)} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"holds {', '.join(DATASETS)}")
    parser.add_argument("pipeline", nargs="?", help="also try this spaCy pipeline as annotator")
    parser.add_argument("--composer", default="top")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    rankers = dict(RANKERS)
    if arguments.pipeline:
        rankers["with spaCy"] = {"name": "event-em", "annotator": arguments.pipeline}

    columns = [
        topic_scores(arguments.data / dataset, rankers, arguments.composer, arguments.seeds)
        for dataset in DATASETS
    ]
    means = {name: [Estimate.of(column[name]) for column in columns] for name in rankers}
    leads = {
        name: [Difference.of(column["event-em"], column[name]).estimate for column in columns]
        for name in rankers
        if name != "event-em"
    }
    print_table("Ranker", means, ".3f")
    print_table("event-em's lead over", leads, "+.3f")


if __name__ == "__main__":
    main()
