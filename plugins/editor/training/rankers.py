"""Training the shipped rankers on the same topics, since `ltr` builds on the skim."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import mbsum
from labels import Labels

_PLUGINS = Path(__file__).parents[2]
RANKERS = {
    "ltr": ("crp", "timeline_sumy/mbsum_timeline_sumy/ltr", "crisis informative news nuggets"),
    "sleeping-experts": ("none", "sleeping_experts/mbsum_sleeping_experts", "crisis news"),
}
"""Each one's detector, folder and sets of topics."""


def train_rankers(labels: Labels) -> None:
    with TemporaryDirectory() as scratch:
        for ranker, (detector, folder, sets) in RANKERS.items():
            topics = [
                t for each in sets.split() for t in labels.topics("train", "tune", within=each)
            ]
            copies = [
                _with_picks(labels, topic, Path(scratch) / ranker / topic) for topic in topics
            ]
            model = mbsum.train(copies, ranker=ranker, detector=detector)
            model.save(_PLUGINS / folder / "model.json")


def _with_picks(labels: Labels, topic: str, copy: Path) -> Path:
    """A copy of the topic, in which an editor's picks are a further reference."""
    for file in filter(Path.is_file, (labels.data / topic).rglob("*")):
        (own := copy / file.relative_to(labels.data / topic)).parent.mkdir(
            parents=True, exist_ok=True
        )
        shutil.copyfile(file, own)
    if (listed := dict(labels.by_topic("developments", "train", "tune")).get(topic)) is not None:
        picks = labels.wordings(topic, listed.filter(pl.col("role") == "picked")["id"])
        (copy / "references").mkdir(exist_ok=True)
        lines = "".join(" ".join(text.split()) + "\n" for text in picks)
        (copy / "references" / "editor.txt").write_text(lines, encoding="utf-8")
    return copy
