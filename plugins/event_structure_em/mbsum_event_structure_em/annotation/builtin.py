"""The built-in annotator: maximum-entropy taggers for English."""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Self

import numpy as np
import polars as pl

from mbsum import membership
from mbsum_event_structure_em.annotation.features import Features
from mbsum_event_structure_em.annotation.maxent import MaxEnt, shipped
from mbsum_event_structure_em.annotation.tagging import ENTITIES, EVENTS, Tagging
from mbsum_event_structure_em.annotation.words import HANDLE, Words

# F1 on held-out training data is flat from 0.25 to 0.45, and posts need the recall.
_EVENT_ABOVE = 0.25
_ENTITY_ABOVE = 0.3
# Grammar, small numbers and light verbs, which the stream's own stop words leave in.
_GRAMMAR = (
    "n't 's 'm 'd 're 've 'll ca wo may",
    "across along among around behind below beyond down onto per toward towards",
    "upon within without",
    "another either else enough every few least less neither none others several",
    "anyone anything everyone everything nobody nothing someone something whatever whether",
    "almost already although always back however never often quite rather though unless well",
    "one two three four five six seven eight nine ten first last next",
    "become call give go keep made make please put see take",
)


@dataclass(frozen=True, eq=False)
class BuiltinAnnotator:
    """The first label of ``events`` and of ``entities`` means that a token is not one."""

    events: MaxEnt
    tenses: MaxEnt
    entities: MaxEnt
    language: ClassVar[str] = "en"
    stop_words: ClassVar[frozenset[str]] = frozenset(" ".join(_GRAMMAR).split())
    most_texts: ClassVar[int] = 30_000

    @classmethod
    @cache
    def load(cls) -> Self:
        names = ("events", "tenses", "entities")
        return cls(*(MaxEnt.from_parameters(shipped(name)) for name in names))

    def tag(self, texts: pl.Series) -> Tagging:
        features = Features(Words.split(texts))
        return Tagging(features.words, self.find_events(features), self._find_entities(features))

    def find_events(self, features: Features) -> pl.DataFrame:
        words = features.words
        tokens = np.flatnonzero(words.spelt(r"^#?\p{L}[\p{L}-]+$"))
        tokens = tokens[1 - self.events.probabilities(features, tokens)[:, 0] > _EVENT_ABOVE]
        tenses = self.tenses.probabilities(features, tokens).argmax(axis=1)
        return pl.DataFrame([tokens, pl.Series(self.tenses.labels).gather(tenses)], EVENTS)

    def _find_entities(self, features: Features) -> pl.DataFrame:
        """A run of likely tokens is one entity, of the kind that they favour together."""
        words = features.words
        tokens = np.flatnonzero(words.spelt(r"\w") & ~words.among("<link>"))
        chances = self.entities.probabilities(features, tokens)
        is_inside = 1 - chances[:, 0] > _ENTITY_ABOVE
        tokens, chances = tokens[is_inside], chances[is_inside]

        can_join = np.zeros(len(words), bool)
        can_join[tokens] = ~words.spelt(rf"{HANDLE}|^#")[tokens]
        opens = ~(can_join & (words.neighbour(can_join, -1, outside=0) > 0))[tokens]
        entity_of = np.cumsum(opens) - 1
        votes = membership(entity_of, int(opens.sum())) @ chances[:, 1:]
        kinds = pl.Series(self.entities.labels[1:]).gather(votes.argmax(axis=1))
        starts = tokens[opens]
        return pl.DataFrame([starts, starts + np.bincount(entity_of), kinds], ENTITIES)
