"""What an annotator returns."""

from dataclasses import dataclass
from typing import Protocol

import polars as pl

from mbsum_event_structure_em.annotation.words import Words

EVENTS = pl.Schema({"token": pl.Int64(), "tense": pl.String()})
"""The tense is past, present, future or none."""
ENTITIES = pl.Schema({"token": pl.Int64(), "stop": pl.Int64(), "kind": pl.String()})
"""An entity runs from its token up to its stop. It is a person, a place, an organisation or a name
of some other kind."""


@dataclass(frozen=True, eq=False)
class Tagging:
    words: Words
    events: pl.DataFrame
    entities: pl.DataFrame


class Annotator(Protocol):
    @property
    def language(self) -> str:
        """Its ISO 639 code."""

    @property
    def most_texts(self) -> int:
        """How many texts it gets through in a time that a user will wait."""

    @property
    def stop_words(self) -> frozenset[str]:
        """Those that name nothing in its language, beside the stream's own stop words."""

    def tag(self, texts: pl.Series) -> Tagging:
        """Find the events and entities of each text."""
