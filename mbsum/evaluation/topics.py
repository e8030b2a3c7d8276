"""Datasets: folders of posts with whichever judgements exist. See docs/reference/datasets.md."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from sys import maxsize

import msgspec
import numpy as np
from xopen import xopen

from mbsum.core.arrays import Ints
from mbsum.core.corpus import Corpus
from mbsum.core.errors import InputError
from mbsum.core.pyramid import Pyramid
from mbsum.evaluation.passages import Passage, PostFinder, is_dated, parse_passages
from mbsum.inputs.loading import read_posts
from mbsum.inputs.settings import ReadSettings

SAMPLE = Path(__file__).parents[1] / "sample"
"""The folder of the bundled fictional topic."""

_GRADES = {"irrelevant": 0, "ok": 1, "vital": 2}


@dataclass(frozen=True, eq=False)
class Topic:
    """A folder's posts and judgements, each read on first use."""

    folder: Path
    settings: ReadSettings = field(default_factory=ReadSettings, repr=False)
    _tables: dict[str, str] = field(default_factory=dict, init=False, repr=False)
    _found: dict[str, bool] = field(default_factory=dict, init=False, repr=False)

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def files(self) -> list[Path]:
        patterns = ("posts.*", "labels.csv", "episodes.csv", "pyramid.json", "references/*.txt")
        return [file for pattern in patterns for file in self.folder.glob(pattern)]

    @cached_property
    def corpus(self) -> Corpus:
        try:
            posts = read_posts(sorted(self.folder.glob("posts.*")), self.settings)
            return Corpus(posts, topic=self.name)
        except InputError as error:
            is_named = str(self.folder) in str(error)
            raise error if is_named else InputError(f"{self.folder}: {error}") from None

    @cached_property
    def references(self) -> tuple[str, ...]:
        """Each reference's lines, without the dates of a timeline."""
        return tuple("\n".join(line.text for line in lines) for lines in self._reference_lines)

    @cached_property
    def timelines(self) -> tuple[list[Passage], ...]:
        """The references whose every line has a date: its own, or that of the post it quotes."""
        traced = (list(map(self.finder.trace, lines)) for lines in self._reference_lines)
        return tuple(filter(is_dated, traced))

    @cached_property
    def finder(self) -> PostFinder:
        return PostFinder(self.corpus.posts)

    @cached_property
    def _reference_lines(self) -> list[list[Passage]]:
        paths = sorted(self.folder.glob("references/*.txt"))
        references = [parse_passages(read_text(path)) for path in paths]
        if [] in references:
            raise InputError(f"{paths[references.index([])]} is empty. Fill it in or remove it.")
        return references

    @cached_property
    def relevance(self) -> Ints | None:
        """Per post: 2 vital, 1 ok, 0 irrelevant, -1 unjudged. None without ``labels.csv``."""
        labels = self._judgements("labels.csv", "relevance")
        if labels is None:
            return None
        for label in filter(None, labels):
            if label.lower() not in _GRADES:
                raise InputError(
                    f"{self.folder / 'labels.csv'} has the relevance {label!r}. "
                    "Use vital, ok or irrelevant."
                )
        return np.array([_GRADES[label.lower()] if label else -1 for label in labels])

    @cached_property
    def episodes(self) -> list[str | None] | None:
        """Per post: its true episode, "background", or None. None without ``episodes.csv``."""
        return self._judgements("episodes.csv", "episode")

    @cached_property
    def pyramid(self) -> Pyramid | None:
        path = self.folder / "pyramid.json"
        if not path.exists():
            return None
        try:
            pyramid = msgspec.json.decode(read_text(path), type=Pyramid)
        except msgspec.DecodeError as error:
            raise InputError(f"{path} is not a pyramid: {error}.") from None
        listed = [str(post) for unit in pyramid.units for post in unit.posts]
        if listed and not self.corpus.posts["id"].is_in(listed).any():
            raise InputError(f"{path} lists none of the posts beside it. Check its ids.")
        if not listed and not any(unit.text for unit in pyramid.units):
            raise InputError(f"{path} has only weights. Give each unit a text or its posts.")
        return pyramid

    @cached_property
    def unit_texts(self) -> tuple[str, ...]:
        """What each unit says: its text, or else one of its posts."""
        if self.pyramid is None:
            return ()
        texts = dict(self.corpus.posts.frame.select("id", "text").iter_rows())
        return tuple(
            unit.text or next(filter(None, (texts.get(str(post)) for post in unit.posts)), "")
            for unit in self.pyramid.units
        )

    def has(self, file: str) -> bool:
        """The answer and a CSV file's text are kept, for workers that cannot see the folder."""
        if file not in self._found:
            path = self.folder / file
            if path.suffix == ".csv" and path.exists():
                self._tables[file] = read_text(path)
            self._found[file] = path.exists()
        return self._found[file]

    def table(self, file: str, *columns: str, optional: Sequence[str] = ()) -> list[list[str]]:
        """These columns of a CSV file in its folder. One that is ``optional`` may be empty."""
        path = self.folder / file
        text = self._tables[file] if file in self._tables else read_text(path)
        return list(filter(any, _columns_in(text, path, columns, optional)))

    def _judgements(self, file: str, column: str) -> list[str | None] | None:
        path = self.folder / file
        if not path.exists():
            return None
        judged = {row[0]: row[1] for row in read_columns(path, "id", column)}
        values = [judged.get(post) or None for post in self.corpus.posts["id"]]
        if not any(values):
            raise InputError(f"{path} judges none of the posts beside it. Check its ids.")
        return values


def read_topics(
    datasets: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
) -> list[Topic]:
    """The topics of these datasets, by name. A dataset is a topic or a folder of topics."""
    found = set()
    for dataset in [datasets] if isinstance(datasets, str | os.PathLike) else datasets:
        root = Path(dataset)
        posts = list(root.glob("posts.*")) or list(root.glob("*/posts.*"))
        if not posts:
            raise InputError(
                f"{root} is not a dataset. Give a folder that holds a posts file, such as "
                "posts.jsonl, or a folder of such folders."
            )
        found |= {file.parent.resolve() for file in posts}
    return [Topic(folder) for folder in sorted(found, key=lambda path: (path.name, path))]


def read_text(path: Path) -> str:
    try:
        with xopen(path, encoding="utf-8-sig", threads=0) as file:
            return str(file.read())
    except (OSError, UnicodeError, EOFError) as error:
        raise InputError(f"Cannot read {path} as UTF-8 text: {error}.") from None


def read_columns(path: Path, *columns: str, optional: Sequence[str] = ()) -> Iterator[list[str]]:
    """These columns of a table, as a spreadsheet may have saved it."""
    return _columns_in(read_text(path), path, columns, optional)


def _columns_in(
    text: str, path: Path, columns: Sequence[str], optional: Sequence[str]
) -> Iterator[list[str]]:
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=separator)
        try:
            rows = iter(list(map(tuple, reader)))  # Lists would keep the garbage collector busy.
        except csv.Error:
            continue
        for row in rows:
            header = [cell.strip().lower() for cell in row]
            if set(columns) <= set(header):
                places = [
                    header.index(c) if c in header else maxsize for c in (*columns, *optional)
                ]
                return ([row[at].strip() if at < len(row) else "" for at in places] for row in rows)
    raise InputError(f"{path} needs to be a table with the header {','.join(columns)}.")
