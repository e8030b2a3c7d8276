"""Episode micro-F1, and the share of known events that 30 posts name, over several seeds.

python benchmarks/timelines.py DATA
"""

import argparse
import csv
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean

import numpy as np
from scipy.optimize import linear_sum_assignment

import mbsum

STREAMS = {
    "apple/posts.jsonl.gz": "apple/known-events.csv",
    "covid-london": "covid-london.known-events.csv",
}


def share_named(summary: mbsum.Summary, events_file: Path) -> float:
    """An entry names an event if it matches its pattern within three days. Each counts once."""

    def names(entry: mbsum.Entry, event: dict[str, str]) -> bool:
        age = entry.time - datetime.fromisoformat(event["date"]).replace(tzinfo=UTC)
        is_timely = timedelta(0) <= age < timedelta(days=3)
        return is_timely and bool(re.search(event["pattern"], entry.text, re.IGNORECASE))

    events = list(csv.DictReader(events_file.read_text(encoding="utf-8").splitlines()))
    matches = np.array([[names(entry, event) for event in events] for entry in summary.entries])
    return matches[linear_sum_assignment(matches, maximize=True)].sum() / len(events)


def report(name: str, scores: list[float]) -> None:
    spread = f"{min(scores):.2f} to {max(scores):.2f}"
    print(f"| `{name}` | {scores[0]:.2f} | {mean(scores):.2f} | {spread} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--config", help="a preset or a file, in place of the defaults")
    options = parser.parse_args()
    config = mbsum.Config.load(options.config).updated({"budget": "30posts"})
    pipelines = [mbsum.Pipeline(config.updated({"seed": seed})) for seed in range(options.seeds)]

    print("| Data | Seed 0 | Mean | Range |\n|---|---|---|---|")
    for topic in mbsum.read_topics(options.data / "episodes"):
        found = [pipeline.detect(topic.corpus) for pipeline in pipelines]
        scores = [mbsum.episode_scores(each.labels, topic.episodes) for each in found]
        report(f"episodes/{topic.name}", [each["micro-f1"] for each in scores])
    streams = options.data / "streams"
    for posts, events in STREAMS.items():
        corpus = mbsum.Corpus(mbsum.read(streams / posts))
        shares = [share_named(pipeline.run(corpus), streams / events) for pipeline in pipelines]
        report(f"streams/{Path(posts).parts[0]}", shares)


if __name__ == "__main__":
    main()
