"""python -m mbsum_editor.training plugins/editor/labels DATA"""

import argparse
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.metrics import average_precision_score

from mbsum_editor.model import shipped_model
from mbsum_editor.training import examples
from mbsum_editor.training.fitting import Examples, fit, held_out
from mbsum_editor.training.labels import Labels

# In order, since later parts see the output of earlier ones: always from a fold that left the
# topic out. The number is the inverse of the penalty.
PARTS = {
    "kinds": (examples.kinds, 4),
    "news": (examples.news, 1.5),
    "reversals": (examples.reversals, 15),
    "informs": (examples.informs, 1.5),
    "developments": (examples.developments, 1),
    "quantities": (examples.quantities, 5),
    "series": (examples.series, 3),
    "same": (examples.same_claim, 10),
    "corrections": (examples.corrections, 3),
    "worth": (examples.worth, 0.3),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Fit the editor's weights, and save them in place."
    )
    parser.add_argument("labels", type=Path)
    parser.add_argument("data", type=Path)
    labels, model = Labels(*vars(parser.parse_args()).values()), shipped_model()
    model.folds.update({Path(topic).name: fold for topic, fold in labels.folds.items()})
    print("| Part | Examples | Average precision, left out (chance) |\n|---|---|---|")
    for part, (examples_from, strength) in PARTS.items():
        joined = Examples.joined(examples_from(labels))
        model.weights[part] = fit(joined, max(labels.folds.values()) + 1, strength)
        odds = held_out(joined, model.weights[part])
        scores = softmax(odds, axis=1) if odds.shape[1] > 1 else odds
        classes = np.unique(joined.targets)[-scores.shape[1] :]
        truths = [joined.targets == each for each in classes]
        cells = (
            f"{average_precision_score(truth, own):.2f} ({truth.mean():.2f})"
            for truth, own in zip(truths, scores.T, strict=True)
        )
        print(f"| {part} | {len(odds):,} | {', '.join(cells)} |", flush=True)
    model.save()


main()
