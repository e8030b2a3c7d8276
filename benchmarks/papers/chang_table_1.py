"""Table 1 of Chang et al. (2016): eight systems' timelines, by ROUGE, on the crisis topics."""

from itertools import product
from statistics import fmean

import publishing

from mbsum.evaluation.comparison.results import Comparison
from mbsum.evaluation.reports.tables import interval

UNSUPERVISED = {"LexRank": "none+lexrank+top", "ETS": "none+ets+top", "TPM-like": "none+tpm+top"}
DETECTORS = {
    "K-Means+LTR": {"name": "kmeans", "episodes": "known"},
    "Hiscovery+LTR": {"name": "hiscovery", "episodes": "known"},
    "DTM+LTR": {"name": "dtm", "episodes": "known"},
    "Timeline-Sumy": {"name": "crp", "episodes": "known"},
}
FILLED = ", filled"
PIPELINES = {
    **UNSUPERVISED,
    "LTR": "none+ltr+top",
    **{
        name + suffix: {"detector": detector, "ranker": "ltr", "composer": composer}
        for suffix, composer in (("", "per-episode"), (FILLED, "coverage"))
        for name, detector in DETECTORS.items()
    },
}
RIVALS = [name for name in DETECTORS if name != "Timeline-Sumy"]
CLAIMS = {
    "Timeline-Sumy is best": [("Timeline-Sumy", name) for name in [*UNSUPERVISED, "LTR", *RIVALS]],
    "Supervised systems beat unsupervised ones": list(product(["LTR", *DETECTORS], UNSUPERVISED)),
    "The same, with filled timelines": list(
        product(["LTR", *(name + FILLED for name in DETECTORS)], UNSUPERVISED)
    ),
    "TPM-like is the best unsupervised system": [("TPM-like", "LexRank"), ("TPM-like", "ETS")],
    "LTR is worse without episodes": [("Timeline-Sumy", "LTR")],
    "The same, against filled Timeline-Sumy": [("Timeline-Sumy" + FILLED, "LTR")],
    "Other detectors do worse": [("Timeline-Sumy", name) for name in RIVALS],
    "The same, among filled timelines": [
        ("Timeline-Sumy" + FILLED, name + FILLED) for name in RIVALS
    ],
}


def row(comparison: Comparison, system: str) -> list[str]:
    summaries = [outcome.lines for outcome in comparison.outcomes_of(system).values()]
    lengths = [len(lines) for lines in summaries if lines is not None]
    return [
        system,
        f"{publishing.mean(comparison, system, 'rouge-2-f'):.3f}",
        interval(comparison.mean(system, "rouge-2-f")),
        f"{publishing.mean(comparison, system, 'rouge-l-f'):.3f}",
        f"{fmean(lengths):.0f}" if lengths else "",
    ]


def main() -> None:
    given = publishing.arguments(__doc__)
    comparison = publishing.compare(
        "chang-table-1",
        given.reports,
        given.data / "crisis",
        PIPELINES,
        metrics="rouge",
        budget="reference-posts",
    )
    rows = [row(comparison, system.name) for system in comparison.systems]
    blocks = [
        publishing.grid(["System", "ROUGE-2", "95% CI", "ROUGE-L", "Posts"], rows),
        publishing.claims_table(comparison, "rouge-2-f", CLAIMS),
    ]
    publishing.publish("chang-table-1", blocks, given.update)


if __name__ == "__main__":
    main()
