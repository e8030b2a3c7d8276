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
from mbsum_event_structure_em.annotation.words import Words

_LONGEST_READ = 2000
_ONLY_ENGLISH = """the and that this with from you your they their them we our what who which when
    how why about after been has have had are were not would should could it its to of for is be"""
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
        is_understood = _are_in(annotator.language, corpus, corpus.leads[texts], words)
        foreign = np.flatnonzero(~is_understood)

        tagged = find_mentions(tagging, corpus, annotator.stop_words)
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


def _are_in(language: str, corpus: Corpus, rows: Ints, words: Words) -> Bools:
    if language == "xx":  # spaCy's code for a pipeline of many languages.
        return np.ones(len(rows), bool)
    is_unlabelled = corpus.posts["lang"].gather(rows).is_null().to_numpy()
    is_plain = (language == "en") & is_unlabelled & (words.count(words.among(_ONLY_ENGLISH)) >= 2)
    # Identifying is slow, so one plainly English post stands in for them all. They cannot be left
    # out, as a doubtful text gets the commonest language of those that are asked about.
    asked = np.where(is_plain, rows[is_plain.argmax()], rows)
    is_in: Bools = is_plain | corpus.languages(asked).is_in([language, "und"]).to_numpy()
    return is_in
