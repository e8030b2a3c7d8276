"""Table 2 of Harabagiu & Hickl (2011): five systems' pyramid scores at 250 words."""

from itertools import product
from statistics import variance

import publishing

from mbsum.evaluation.comparison.results import Comparison
from mbsum.evaluation.reports.tables import interval

BASELINES = {"Topic baseline": "topic", "User baseline": "user", "Hybrid baseline": "hybrid"}
RANKERS = {**BASELINES, "Event-Only": "event-em", "User-Only": "sleeping-experts"}
PIPELINES = {name: f"none+{ranker}+top" for name, ranker in RANKERS.items()}
CLAIMS = {
    "Event-Only beats every baseline": list(product(["Event-Only"], BASELINES)),
    "User-Only beats every baseline": list(product(["User-Only"], BASELINES)),
    "Event-Only beats User-Only": [("Event-Only", "User-Only")],
    "Hybrid is the best baseline": list(
        product(["Hybrid baseline"], ["Topic baseline", "User baseline"])
    ),
}
# People's judgements only, as in the paper: no automatic matching.
MEASURE = "pyramid-listed"


def row(comparison: Comparison, system: str) -> list[str]:
    scores = [score for score in comparison.scores(system, MEASURE).values() if score is not None]
    return [
        system,
        f"{publishing.mean(comparison, system, MEASURE):.3f}",
        interval(comparison.mean(system, MEASURE)),
        f"{variance(scores):.3f}",
    ]


def main() -> None:
    given = publishing.arguments(__doc__)
    blocks = []
    for dataset in ("nuggets", "crisis"):
        comparison = publishing.compare(
            f"harabagiu-hickl-table-2-{dataset}",
            given.reports,
            given.data / dataset,
            PIPELINES,
            metrics="pyramid",
            budget="250words",
            train_on=[given.data / "crisis", given.data / "news"],
        )
        means = {name: publishing.mean(comparison, name, MEASURE) for name in RANKERS}
        ratio = means["Event-Only"] / max(means[name] for name in BASELINES)
        rows = [row(comparison, system.name) for system in comparison.systems]
        blocks += [
            f"#### On `{dataset}`",
            publishing.grid(["System", "Pyramid score", "95% CI", "σ²"], rows),
            f"Event-Only scores {ratio:.2f} times the best baseline.",
            publishing.claims_table(comparison, MEASURE, CLAIMS),
        ]
    publishing.publish("harabagiu-hickl-table-2", blocks, given.update)


if __name__ == "__main__":
    main()
