"""A judge by name, held to its contract."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mbsum.core.arrays import Floats
from mbsum.core.corpus import Corpus
from mbsum.core.errors import InputError
from mbsum.core.judge import Reading, Relation, Text, Written
from mbsum.core.kinds import Kinds, PostKind
from mbsum.plugin.options import EDITOR
from mbsum.plugin.partial_stage import PartialStage

_ROUNDING = 1e-3


class ConfiguredJudge(PartialStage):
    kind = "judge"

    @property
    def is_none(self) -> bool:
        return self.choice.name == "none"

    @property
    def is_costly(self) -> bool:
        return hasattr(self._own.stage, "screen")

    @property
    def trained_on(self) -> set[str]:
        """The fingerprints of the topics that have taught any of its answers."""
        stages = (self._having(method).stage for method in ("skim", "read", "relate"))
        return {each for stage in stages for each in getattr(stage, "trained_on", ())}

    def skim(self, corpus: Corpus) -> Kinds:
        def is_valid(found: Any) -> bool:
            return isinstance(found, Kinds) and _covers(found, len(corpus.leads))

        kinds: Kinds = self._call("skim", [corpus], is_valid, "Kinds with chances for every text")
        return kinds

    def read(self, texts: Iterable[str]) -> Reading:
        """Each post's kind and worth. Vectors that a judge leaves out come from the default one."""
        given = _as_texts(texts)

        def is_valid(found: Any) -> bool:
            return (
                isinstance(found, Reading)
                and _covers(found, len(given))
                and _are_chances(found.worth, (len(given),))
                and (found.vectors is None or np.shape(found.vectors)[:-1] == (len(given),))
            )

        promise = "a Reading with a kind and a worth from 0 to 1 for every post"
        reading: Reading = self._call("read", [given], is_valid, promise)
        if reading.vectors is None:
            return replace(reading, vectors=self._default.stage.read(given).vectors)
        return reading

    def relate(self, pairs: Iterable[tuple[str, str]]) -> Floats:
        """For each earlier and later post, the chances of same, updates, contradicts and other."""
        return self._related("relate", pairs)

    def screen(self, pairs: Iterable[tuple[str, str]]) -> Floats:
        """As `relate`, for the thousands of pairs of a run."""
        return self._related("screen" if self.is_costly else "relate", pairs)

    def _related(self, method: str, pairs: Iterable[tuple[str, str]]) -> Floats:
        given = [tuple(_as_texts(pair)) for pair in pairs]
        if any(len(pair) != 2 for pair in given):
            raise InputError("Give the judge pairs of texts: [(earlier, later), ...].")
        if not given:
            return np.zeros((0, len(Relation)))

        def is_valid(found: Any) -> bool:
            is_table = _are_chances(found, (len(given), len(Relation)))
            return is_table and np.allclose(np.sum(found, axis=1), 1, atol=_ROUNDING)

        promise = "four chances that add up to 1 for every pair"
        return np.asarray(self._call(method, [given], is_valid, promise), np.float64)

    def head(self, texts: Iterable[str]) -> list[str | None]:
        """For each post a heading, or None. One that is blank, or no shorter, counts as none."""
        given = _as_texts(texts)

        def is_valid(found: Any) -> bool:
            return len(found) == len(given) and all(isinstance(h, str | None) for h in found)

        found = self._call("head", [given], is_valid, "a string or None for every post")
        lines = (_on_one_line(heading or "") for heading in found)
        return [h if 0 < len(h) < len(text) else None for h, text in zip(lines, given, strict=True)]

    def overview(self, texts: Iterable[str]) -> list[tuple[str, Sequence[int]]]:
        """Sentences about these posts, each with the places of those that it cites."""
        given = _as_texts(texts)
        if not hasattr(self._own.stage, "overview"):
            return []

        def is_valid(found: Any) -> bool:
            places = {*range(len(given))}
            return all(text.strip() and cited and places >= {*cited} for text, cited in found)

        found = self._call("overview", [given], is_valid, "sentences that each cite some posts")
        return [(_on_one_line(text), cited) for text, cited in found]


def load_judge(choice: str | Mapping[str, Any] | None = None) -> ConfiguredJudge:
    """A judge to question on any strings: by name, by ``name`` and options, or else the default."""
    return ConfiguredJudge.built(EDITOR.updated(choice or {}))


def _on_one_line(text: str) -> str:
    return (Written if isinstance(text, Written) else str)(" ".join(text.split()))


def _as_texts(texts: Iterable[str]) -> list[Text]:
    given = list(texts)
    if isinstance(texts, str) or not all(isinstance(text, str) for text in given):
        raise InputError("Give the judge a list of texts, or for relate a list of pairs of texts.")
    return [text if isinstance(text, Text) else Text(text) for text in given]


def _covers(kinds: Kinds, count: int) -> bool:
    has_kinds = _are_chances(kinds.probabilities, (count, len(PostKind)))
    return has_kinds and _are_chances(kinds.news, (count,))


def _are_chances(values: Any, shape: tuple[int, ...]) -> bool:
    array = np.asarray(values)
    return array.shape == shape and bool(((array >= 0) & (array <= 1 + _ROUNDING)).all())
