"""The whole of the preprocessing, for some of a corpus's texts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from mbsum import Bools, Corpus, Ints, TokenKind
from mbsum_event_structure_em.annotation.mentions import (
    EVENT,
    IS_ENTITY,
    find_mentions,
    plain_mentions,
)
from mbsum_event_structure_em.annotation.relations import identities, precedences
from mbsum_event_structure_em.annotation.tagging import Annotator

_LONGEST_READ = 2000
_REPOST_PREFIX = r"^(?:\s*(?i:RT) ?@[\w.@-]*\w:?)+"


@dataclass(frozen=True, eq=False)
class Annotations:
    """Arrays have an entry per annotated text, and ``text`` in the frames indexes them."""

    mentions: pl.DataFrame
    """``text``, ``key``, ``label`` and ``kind``."""
    relations: pl.DataFrame
    """``text``, ``type`` (precedes or identity), and the keys ``source`` and ``target``."""
    is_understood: Bools
    lengths: Ints
    """In words."""

    def __len__(self) -> int:
        return len(self.lengths)

    def having(self, rows: pl.DataFrame) -> Bools:
        """Which texts have any of these mentions or relations."""
        return np.bincount(rows["text"].to_numpy(), minlength=len(self)) > 0

    @classmethod
    def of(cls, corpus: Corpus, texts: Ints, annotator: Annotator) -> Self:
        """``texts`` must ascend. Those in another language get their plain words and no tags."""
        posts = corpus.posts.frame[corpus.leads[texts]]
        tagging = annotator.tag(
            posts["text"].str.replace(_REPOST_PREFIX, "").str.head(_LONGEST_READ)
        )
        words = tagging.words
        is_understood = _are_in(annotator.language, corpus, texts)
        foreign = np.flatnonzero(~is_understood)

        tagged = find_mentions(tagging, corpus, annotator.language)
        tagged = tagged.filter(is_understood[tagged["text"].to_numpy()])
        plain = plain_mentions(corpus, texts[foreign])
        plain = plain.with_columns(text=foreign[plain["text"].to_numpy()])

        events, entities = tagged.filter(kind=EVENT), tagged.filter(IS_ENTITY)
        relations = [
            precedences(words, events).with_columns(type=pl.lit("precedes")),
            identities(events, entities).drop("token").with_columns(type=pl.lit("identity")),
        ]
        return cls(
            mentions=pl.concat([tagged.select(plain.columns), plain]),
            relations=pl.concat(relations),
            is_understood=is_understood,
            lengths=corpus.tokens.count(~corpus.tokens.are(TokenKind.LINK, TokenKind.MARK))[texts],
        )


def _are_in(language: str, corpus: Corpus, texts: Ints) -> Bools:
    if language == "xx":  # spaCy's code for a pipeline of many languages.
        return np.ones(len(texts), bool)
    return corpus.languages(corpus.leads[texts]).is_in([language, "und"]).to_numpy()
