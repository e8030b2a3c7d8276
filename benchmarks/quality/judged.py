"""The topics that no shipped model has seen, as datasets for `mbsum.compare`."""

import sys
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import mbsum

sys.path.append(str(Path(__file__).parents[2] / "plugins" / "editor" / "training"))
from labels import Labels

CRISES = ("crisis/", "informative/", "humaid/", "kawarith/")


class Data(Labels):
    use = "test"

    def names_in(self, *datasets: str) -> list[str]:
        return [topic for each in datasets for topic in self.topics(self.use, within=each)]

    @cache  # noqa: B019
    def folder(self, name: str) -> Path:
        """Links to the topic's own files, beside our labels for it."""
        source = (self.data / name).resolve()
        (folder := Path(self._scratch.name, name.replace("/", "-"))).mkdir()
        has_posts = any(source.glob("posts.*"))
        for file in source.iterdir():
            (folder / (file.name if has_posts else f"posts.{file.name}")).symlink_to(file)
        if (beside := source.with_name(f"{source.name}.known-events.csv")).exists():
            (folder / "known-events.csv").symlink_to(beside)
        if len(toll := pl.read_csv(self.data / "tolls.csv").filter(topic=name)):
            toll.write_csv(folder / "tolls.csv")
        if lists := [self._listed(name, *each) for each in enumerate(self.lists(name))]:
            pl.concat(lists).write_csv(folder / "developments.csv")
        return folder

    def _listed(self, name: str, editor: int, ranks: mbsum.Ints) -> pl.DataFrame:
        corpus, texts = self.corpus(name), np.flatnonzero(ranks)
        ids = corpus.posts["id"].gather(corpus.leads[texts])
        return pl.DataFrame({"id": ids, "rank": ranks[texts], "editor": editor})

    @cached_property
    def _scratch(self) -> TemporaryDirectory:
        return TemporaryDirectory()
