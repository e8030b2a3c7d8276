"""event-em against its paper's baselines: python benchmarks/event_em.py DATA [PIPELINE]"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import mbsum
from mbsum.core.budget import count_words

SEEDS = range(3)
COMPOSERS = ("top", "coverage")


def budget_of(topic: mbsum.Topic) -> str:
    return f"{count_words(topic.references[0]) if topic.references else 250}words"


def score(topic: mbsum.Topic, summary: mbsum.Summary) -> float:
    """Cleaned ROUGE-2 F where there is a reference, or else the modified pyramid score."""
    if topic.references:
        return mbsum.rouge([entry.text for entry in summary.entries], topic.references)["rouge-2"].f
    return mbsum.modified_pyramid(topic, [entry.id for entry in summary.entries])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds crisis/ and nuggets/")
    parser.add_argument("pipeline", nargs="?", help="also try this spaCy pipeline as annotator")
    arguments = parser.parse_args()
    rankers = {name: {"name": name} for name in ("event-em", "topic", "user", "hybrid")}
    if arguments.pipeline:
        rankers["event-em, spaCy"] = {"name": "event-em", "annotator": arguments.pipeline}

    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for dataset in ("crisis", "nuggets"):
        for topic in mbsum.read_topics(arguments.data / dataset):
            for seed in SEEDS:
                base = mbsum.Config(seed=seed, budget=budget_of(topic))
                episodes = mbsum.Pipeline(base).detect(topic.corpus)
                for name, ranker in rankers.items():
                    config = base.updated({"ranker": ranker})
                    ranked = mbsum.Pipeline(config).rank(topic.corpus, episodes)
                    for composer in COMPOSERS:
                        pipeline = mbsum.Pipeline(config.updated({"composer": composer}))
                        summary = pipeline.compose(topic.corpus, episodes, ranked)
                        scores[name][f"{dataset}, {composer}"].append(score(topic, summary))

    columns = list(scores["event-em"])
    print(f"| Ranker | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for name, row in scores.items():
        print(f"| {name} | {' | '.join(f'{fmean(row[column]):.3f}' for column in columns)} |")


if __name__ == "__main__":
    main()
