"""Figure 1 of Chang et al. (2016): four detectors' micro- and macro-F1."""

from pathlib import Path

import jinja2
import publishing

from mbsum.evaluation.comparison.results import Comparison

OURS = "Timeline-Sumy"
PIPELINES = {
    "K-Means": {"detector": {"name": "kmeans", "episodes": "known"}},
    "Hiscovery": {"detector": {"name": "hiscovery", "episodes": "known"}},
    "DTM": {"detector": {"name": "dtm", "episodes": "known"}},
    OURS: {"detector": "crp"},
}
MEASURES = {"micro-f1": "Micro-F1", "macro-f1": "Macro-F1"}
FIGURE = publishing.RESULTS.with_name("chang-figure-1.svg")


def draw(comparison: Comparison) -> str:
    template = Path(__file__).with_suffix(".svg.jinja").read_text(encoding="utf-8")
    return jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        comparison=comparison, systems=PIPELINES, measures=MEASURES
    )


def verdict(comparison: Comparison) -> str:
    cases = [(topic, measure) for topic in comparison.outcomes.values() for measure in MEASURES]
    wins = sum(
        max(PIPELINES, key=lambda system: topic[system].scores[measure]) == OURS
        for topic, measure in cases
    )
    return (
        f"The paper's claim that its detector is often the best "
        f"**{'holds' if 2 * wins > len(cases) else 'does not hold'}**: it is highest in {wins} of "
        f"the {len(cases)} pairs of a stream and a measure."
    )


def main() -> None:
    given = publishing.arguments(__doc__)
    comparison = publishing.compare(
        "chang-figure-1", given.reports, given.data / "episodes", PIPELINES, metrics="episodes"
    )
    rows = [
        [
            system.name,
            *(
                " / ".join(f"{topic[system.name].scores[measure]:.3f}" for measure in MEASURES)
                for topic in comparison.outcomes.values()
            ),
            " / ".join(f"{publishing.mean(comparison, system.name, m):.3f}" for m in MEASURES),
        ]
        for system in comparison.systems
    ]
    table = publishing.grid(["Micro-F1 / macro-F1", *comparison.outcomes, "Mean"], rows)
    publishing.publish("chang-figure-1", [table, verdict(comparison)], given.update)
    if given.update:
        FIGURE.write_text(draw(comparison) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
