"""Each judgement against the number of labels. Every point is a training of its own."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib.figure import Figure

from exporting import export
from labels import Labels
from lessons import Lessons
from scoring import scores
from tuning import tune, untuned

_SHARES, _STEPS = (1 / 32, 1 / 8, 1 / 2, 1), 2400
_PICTURE = Path(__file__).parents[3] / "docs" / "images" / "learning-curves.png"


def draw_curves(labels: Labels) -> None:
    lessons, unseen, points = Lessons.of(labels, "train"), Lessons.of(labels, "tune"), []
    for share in _SHARES:
        network, tokenizer = untuned(lessons)
        fewer = lessons.share(share, np.random.default_rng(0))
        tune(network, tokenizer, fewer, round(share * _STEPS))
        with TemporaryDirectory() as folder:
            export(network, tokenizer, Path(folder))
            points.append(scores(Path(folder), unseen, 1000))
        print(share, points[-1], flush=True)
    draw(points)


def draw(points: list[dict[str, float]]) -> None:
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    for name in points[0]:
        style = "o--" if name.startswith("written") else "o-"
        axes.plot(_SHARES, [point[name] for point in points], style, label=name)
    axes.set(xscale="log", xlabel="Share of the training labels", ylabel="Average precision")
    axes.set_xticks(_SHARES, [f"{share:.0%}" for share in _SHARES])
    axes.minorticks_off()
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(_PICTURE, dpi=110)
