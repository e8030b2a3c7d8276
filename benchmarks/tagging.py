"""The accuracy of event-em's annotation: python benchmarks/tagging.py DATA [PIPELINE]"""

import argparse
from pathlib import Path

from scipy.stats import binomtest

import mbsum
from mbsum_event_structure_em.annotation.builtin import BuiltinAnnotator
from mbsum_event_structure_em.annotation.spacy_pipeline import SpacyAnnotator
from mbsum_event_structure_em.annotation.tagging import Annotator
from mbsum_event_structure_em.training.accuracy import entity_accuracy, event_accuracy
from mbsum_event_structure_em.training.corpora import (
    headline_case,
    read_btc,
    read_timeml,
    read_timeml_links,
)
from mbsum_event_structure_em.training.links import identity_accuracy, precedence_accuracy

CASES = {"as written": str, "lower case": str.lower, "headline case": headline_case}


def print_accuracy(folder: Path, annotators: dict[str, Annotator]) -> None:
    news, posts = read_timeml(folder, "test"), read_btc(folder, "test")
    print("| Annotator | Text | Events | Entities | Entities, handles left out |")
    print("|---|---|---|---|---|")
    for name, annotator in annotators.items():
        for case, change in CASES.items():
            scores = (
                event_accuracy(annotator, news.recased(change)),
                entity_accuracy(annotator, posts.recased(change)),
                entity_accuracy(annotator, posts.recased(change), handles=False),
            )
            print(f"| {name} | {case} | {' | '.join(f'{score.f1:.3f}' for score in scores)} |")


def print_relations(folder: Path, annotator: Annotator) -> None:
    test = list(read_timeml_links(folder, "test"))
    # The test part has few identities, and nothing that finds them is trained on TimeML.
    both = [*read_timeml_links(folder, "train"), *test]
    scores = {
        "precedence": precedence_accuracy(annotator, test),
        "identity": identity_accuracy(annotator, both),
    }
    print("\n| Relation | Found | Judged | Precision | Links | Recall |\n|---|---|---|---|---|---|")
    for name, score in scores.items():
        precision, recall = (share(score.correct, of) for of in (score.judged, score.wanted))
        print(
            f"| {name} | {score.found} | {score.judged} | {precision} | {score.wanted} | {recall} |"
        )


def share(part: int, whole: int) -> str:
    low, high = binomtest(part, whole).proportion_ci(method="wilson")
    return f"{part / whole:.2f} [{low:.2f}, {high:.2f}]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds annotation/")
    parser.add_argument("pipeline", nargs="?", help="also score this spaCy pipeline's tags")
    arguments = parser.parse_args()
    try:
        annotators: dict[str, Annotator] = {"built-in": BuiltinAnnotator.load()}
        if arguments.pipeline:
            annotators["spaCy"] = SpacyAnnotator.load(arguments.pipeline)
        print_accuracy(arguments.data / "annotation", annotators)
        print_relations(arguments.data / "annotation", annotators["built-in"])
    except mbsum.MbsumError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
