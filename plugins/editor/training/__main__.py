"""Train all of the editor again, and save it in place. It takes about two hours on two cores.

python plugins/editor/training DATA [--only PART...]
"""

import argparse
import json
from pathlib import Path

from composer import fit_composer
from curves import draw_curves
from exporting import export
from labels import Labels
from lessons import Lessons
from mbsum_editor.judge.judge import TOPICS_FILE
from mbsum_editor.judge.transformer import SHIPPED
from rankers import train_rankers
from scoring import scores
from skim import fit_skim
from tuning import tune_and_average, untuned


def tune_transformer(labels: Labels) -> None:
    lessons = Lessons.of(labels, "train")
    network, tokenizer = untuned(lessons)
    tune_and_average(network, tokenizer, lessons)
    export(network, tokenizer, SHIPPED)


def list_topics(labels: Labels) -> None:
    seen = {labels.corpus(name).posts.fingerprint: name for name in labels.topics("train", "tune")}
    TOPICS_FILE.write_text(json.dumps(seen, indent=2) + "\n", encoding="utf-8")


def score_transformer(labels: Labels) -> None:
    print("Average precision on the test topics:", scores(SHIPPED, Lessons.of(labels, "test")))


PARTS = {
    "skim": fit_skim,
    "rankers": train_rankers,
    "transformer": tune_transformer,
    "composer": fit_composer,
    "topics": list_topics,
    "scores": score_transformer,
}
"""In order, since later parts see the output of earlier ones."""


def main() -> None:
    parts = {**PARTS, "curves": draw_curves}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(PARTS), metavar="PART")
    options = parser.parse_args()
    for name in options.only:
        # Afresh, because a corpus keeps what the earlier models said of it.
        parts[name](Labels(options.data))


main()
