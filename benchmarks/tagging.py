"""The accuracy of event-em's annotators: python benchmarks/tagging.py DATA [PIPELINE]"""

import argparse
from pathlib import Path

import mbsum
from mbsum_event_structure_em.annotation.builtin import BuiltinAnnotator
from mbsum_event_structure_em.annotation.spacy_pipeline import SpacyAnnotator
from mbsum_event_structure_em.annotation.tagging import Annotator
from mbsum_event_structure_em.training.accuracy import entity_accuracy, event_accuracy
from mbsum_event_structure_em.training.corpora import headline_case, read_btc, read_timeml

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds annotation/")
    parser.add_argument("pipeline", nargs="?", default="en_core_web_sm", help="a name or folder")
    arguments = parser.parse_args()
    try:
        builtin, peer = BuiltinAnnotator.load(), SpacyAnnotator.load(arguments.pipeline)
        print_accuracy(arguments.data / "annotation", {"built-in": builtin, "spaCy": peer})
    except mbsum.MbsumError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
