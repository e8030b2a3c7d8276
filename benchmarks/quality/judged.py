"""The judged topics with the editor's picks as a further reference, and rankers for each fold."""

import csv
import shutil
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import polars as pl

import mbsum
from mbsum import Corpus, Model, Topic

LABELS = Path(__file__).parents[2] / "plugins" / "editor" / "labels"
TRAINING_SETS = ("crisis", "informative", "news", "nuggets")
FOLDS = dict(pl.read_csv(LABELS / "folds.csv").iter_rows())
"""Topics about one event share a fold, also across sets."""


def write_topics(data: Path, folder: Path) -> None:
    """A copy of the training sets, with ``references/editor.txt`` where the editor made picks."""
    picks = pl.read_csv(LABELS / "developments.csv", infer_schema=False).filter(role="picked")
    for name in TRAINING_SETS:
        for file in filter(Path.is_file, (data / name).rglob("*")):
            (copy := folder / file.relative_to(data)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    for (name,), rows in picks.group_by("topic"):
        posts = mbsum.read_topics(data / name)[0].corpus.posts.frame
        texts = posts.filter(pl.col("id").is_in(rows["id"].implode()))["text"]
        (folder / name / "references").mkdir(exist_ok=True)
        lines = "".join(" ".join(text.split()) + "\n" for text in texts)
        (folder / name / "references" / "editor.txt").write_text(lines, encoding="utf-8")


@dataclass(frozen=True)
class Data:
    folder: Path
    copy: Path
    """From `write_topics`."""

    @cached_property
    def topics(self) -> dict[str, Topic]:
        names = (name for name in FOLDS if name.startswith(TRAINING_SETS))
        return {name: mbsum.read_topics(self.copy / name)[0] for name in names}

    def names_in(self, dataset: str) -> list[str]:
        return [name for name in FOLDS if name.startswith(f"{dataset}/")]

    @cache  # noqa: B019 (one instance lives as long as the script)
    def corpus(self, name: str) -> Corpus:
        if name in self.topics:
            return self.topics[name].corpus
        place = self.folder / name
        return Corpus(mbsum.read(sorted(place.glob("posts.*")) or place), topic=place.name)

    @cache  # noqa: B019
    def model(self, ranker: str, fold: int) -> Model:
        others = [topic for name, topic in self.topics.items() if FOLDS[name] != fold]
        if ranker == "sleeping-experts":
            others = [topic for topic in others if topic.relevance is not None]
        return _Detecting(mbsum.Config.load({"ranker": ranker})).train(others)

    def references(self, name: str, *, by_editor: bool) -> list[str]:
        files = sorted((self.copy / name / "references").glob("*.txt"))
        chosen = (file for file in files if (file.name == "editor.txt") == by_editor)
        return [file.read_text(encoding="utf-8") for file in chosen]

    def known_events(self, name: str) -> Path:
        inside = self.folder / name / "known-events.csv"
        return inside if inside.exists() else self.folder / f"{name}.known-events.csv"

    @cached_property
    def tolls(self) -> dict[str, tuple[int, int]]:
        rows = csv.DictReader((self.folder / "tolls.csv").read_text().splitlines())
        return {row["topic"]: (int(row["least"]), int(row["most"])) for row in rows}


class _Detecting(mbsum.Pipeline):
    """Detects each topic's episodes once for all folds."""

    def detect(self, corpus: Corpus) -> mbsum.Episodes:
        return default_episodes(corpus)


@cache
def default_episodes(corpus: Corpus) -> mbsum.Episodes:
    return mbsum.Pipeline(mbsum.Config()).detect(corpus)
