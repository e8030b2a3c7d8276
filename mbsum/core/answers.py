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

    @property
    def is_costly(self) -> bool:
        """Whether `screen` is only a quick stand-in for `relate`."""

    def relate(self, pairs: Sequence[tuple[Text, Text]]) -> Floats: ...

    def screen(self, pairs: Sequence[tuple[Text, Text]]) -> Floats: ...

    def overview(self, texts: Sequence[Text]) -> list[tuple[str, Sequence[int]]]: ...


class Answers:
    def __init__(
        self, judge: CheckedJudge, posts: Posts, leads: Ints, mask: Callable[[str], str]
    ) -> None:
        self._judge, self._posts, self._leads, self._mask = judge, posts, leads, mask
        self._places = np.full(len(leads), -1, np.int32)
        """Each text's row in the columns of the reading so far."""
        self._columns: list[Floats] = []
        self._relations: dict[tuple[int, int], Floats] = {}
        self._checks: dict[tuple[int, int], Floats] = {}
        self._headings: dict[int, str | None] = {}
        self._asking = RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        """A corpus travels to another process without its answers."""
        return type(self), (self._judge, self._posts, self._leads, self._mask)

    def read(self, texts: Ints) -> Reading:
        if not len(texts):
            return Reading(np.zeros((0, len(PostKind))), np.zeros(0), np.zeros(0), np.zeros((0, 0)))
        with self._asking:
            if new := [*dict.fromkeys(texts[self._places[texts] < 0].tolist())]:
                found = self._judge.read(self.texts(self._leads[new]))
                assert found.vectors is not None
                added = [found.probabilities, found.news, found.worth, found.vectors]
                known = self._columns or [np.asarray(each)[:0] for each in added]
                self._columns = list(map(np.concatenate, zip(known, added, strict=True)))
                self._places[new] = len(known[0]) + np.arange(len(new))
            places = self._places[texts]
            return Reading(*(column[places] for column in self._columns))

    def relate(self, these: Ints | int, those: Ints | int) -> Floats:
        """Pairs × `Relation`: how the later text of each pair stands to the earlier one."""

        def ask(new: list[tuple[int, int]]) -> Iterable[Floats]:
            return self._judge.screen(self._pairs(self._leads[np.array(new)]))

        ends = (np.atleast_1d(order(these, those)).tolist() for order in (np.minimum, np.maximum))
        rows = self._answered(self._relations, list(zip(*ends, strict=True)), ask)
        return np.array(rows).reshape(-1, len(Relation))

    def check(self, pairs: list[tuple[int, int]]) -> Floats:
        """As `relate`, but a costly judge's own word, on earlier and later posts by their rows."""
        rows = self._answered(
            self._checks, pairs, lambda new: self._judge.relate(self._pairs(np.array(new)))
        )
        return np.array(rows).reshape(-1, len(Relation))

    def overview(self, rows: Ints) -> list[tuple[str, Sequence[int]]]:
        """Sentences about these posts, each with the places of those that it cites."""
        return self._judge.overview(self.texts(rows)) if len(rows) else []

    def head(self, rows: Ints) -> list[str | None]:
        """For posts, not texts: a heading must be true to the very post that it stands over."""
        return self._answered(
            self._headings, rows.tolist(), lambda new: self._judge.head(self.texts(np.array(new)))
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

    def _pairs(self, rows: Ints) -> list[tuple[Text, Text]]:
        texts = self.texts(rows.ravel())
        return list(zip(texts[::2], texts[1::2], strict=True))

    def texts(self, rows: Ints) -> list[Text]:
        """These posts, as a judge is given them."""
        posts, places = self._posts, pl.Series(rows)
        names = ("text", "time", "original_author", "author")
        columns = (posts[name].gather(places) for name in names)
        return [
            Text.of(text, time, voice or author, self._mask)
            for text, time, voice, author in zip(*columns, strict=True)
        ]
