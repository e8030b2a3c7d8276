"""A judge's answers about the texts of one corpus. Questions go in batches, and none goes twice."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from threading import RLock
from typing import Any, Protocol, TypeVar

import numpy as np
import polars as pl

from mbsum.core.arrays import Floats, Ints
from mbsum.core.judge import Judge, Reading, Relation, Text
from mbsum.core.kinds import PostKind
from mbsum.core.posts import Posts

_Question = TypeVar("_Question", bound=Hashable)


class CheckedJudge(Judge, Protocol):
    """A judge as the host holds it. It answers every question, and its readings have vectors."""

    @property
    def is_none(self) -> bool:
        """Whether the user has chosen to do without a judge."""

    def relate(self, pairs: Sequence[tuple[Text, Text]]) -> Floats: ...


class Answers:
    def __init__(self, judge: CheckedJudge, posts: Posts, leads: Ints) -> None:
        self._judge, self._posts, self._leads = judge, posts, leads
        self._readings: dict[int, Any] = {}
        self._relations: dict[tuple[int, int], Floats] = {}
        self._headings: dict[int, str | None] = {}
        self._asking = RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        """A corpus travels to another process without its answers."""
        return type(self), (self._judge, self._posts, self._leads)

    def read(self, texts: Ints) -> Reading:
        def ask(new: list[int]) -> Iterable[Any]:
            found = self._judge.read(self._texts(self._leads[new]))
            assert found.vectors is not None
            return zip(found.probabilities, found.news, found.worth, found.vectors, strict=True)

        if not len(texts):
            return Reading(np.zeros((0, len(PostKind))), np.zeros(0), np.zeros(0), np.zeros((0, 0)))
        rows = self._answered(self._readings, texts.tolist(), ask)
        return Reading(*map(np.array, zip(*rows, strict=True)))

    def relate(self, these: Ints | int, those: Ints | int) -> Floats:
        """Pairs × `Relation`: how the later text of each pair stands to the earlier one."""

        def ask(new: list[tuple[int, int]]) -> Iterable[Floats]:
            texts = self._texts(self._leads[np.ravel(new)])
            return self._judge.relate(list(zip(texts[::2], texts[1::2], strict=True)))

        ends = (np.atleast_1d(order(these, those)).tolist() for order in (np.minimum, np.maximum))
        rows = self._answered(self._relations, list(zip(*ends, strict=True)), ask)
        return np.array(rows).reshape(-1, len(Relation))

    def head(self, rows: Ints) -> list[str | None]:
        """For posts, not texts: a heading must be true to the very post that it stands over."""
        return self._answered(
            self._headings, rows.tolist(), lambda new: self._judge.head(self._texts(np.array(new)))
        )

    def _answered(
        self,
        known: dict[_Question, Any],
        questions: list[_Question],
        ask: Callable[[list[_Question]], Iterable[Any]],
    ) -> list[Any]:
        with self._asking:
            if new := [each for each in dict.fromkeys(questions) if each not in known]:
                known.update(zip(new, ask(new), strict=True))
        return [known[each] for each in questions]

    def _texts(self, rows: Ints) -> list[Text]:
        posts, places = self._posts, pl.Series(rows)
        names = ("text", "time", "original_author", "author")
        columns = (posts[name].gather(places) for name in names)
        return [
            Text.of(text, time, voice or author)
            for text, time, voice, author in zip(*columns, strict=True)
        ]
