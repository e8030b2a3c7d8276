"""The topics that no shipped model has seen, and what is known of them."""

import csv
import sys
from functools import cache, cached_property
from pathlib import Path

import mbsum
from mbsum import Corpus

sys.path.append(str(Path(__file__).parents[2] / "plugins" / "editor" / "training"))
from labels import Labels

CRISES = ("crisis/", "informative/", "humaid/", "kawarith/")


class Data(Labels):
    use = "test"

    def names_in(self, *datasets: str) -> list[str]:
        return [topic for each in datasets for topic in self.topics(self.use, within=each)]

    def references(self, name: str) -> list[str]:
        files = sorted((self.data / name / "references").glob("*.txt"))
        return [file.read_text(encoding="utf-8") for file in files]

    def known_events(self, name: str) -> Path:
        inside = self.data / name / "known-events.csv"
        return inside if inside.exists() else self.data / f"{name}.known-events.csv"

    @cached_property
    def tolls(self) -> dict[str, tuple[int, int]]:
        rows = csv.DictReader((self.data / "tolls.csv").read_text().splitlines())
        ranges = {row["topic"]: (int(row["least"]), int(row["most"])) for row in rows}
        return {name: ends for name, ends in ranges.items() if self.uses[name] == self.use}


@cache
def default_episodes(corpus: Corpus) -> mbsum.Episodes:
    return mbsum.Pipeline(mbsum.Config()).detect(corpus)
