"""From tagged tokens to mentions, each with a key that all mentions of one thing share."""

import numpy as np
import polars as pl

from mbsum import Corpus, Ints, TokenKind, rank_within
from mbsum_event_structure_em.annotation.tagging import Tagging
from mbsum_event_structure_em.annotation.words import stemmed

EVENT, QUANTITY, WORD = "event", "quantity", "word"
IS_ENTITY = ~pl.col("kind").is_in([EVENT, QUANTITY, WORD])

_READABLE = r"^(?:\d|#?\w[\w.,:'’-]{1,40})$"
_TAGGED_OFTEN = 0.3
_INFLECTION_VOTES = 3
_MOST_PLAIN = 200  # About as many as are tagged in the longest text.


def find_mentions(tagging: Tagging, corpus: Corpus, stop_words: frozenset[str]) -> pl.DataFrame:
    """Rows of ``text``, ``token``, ``key``, ``label``, ``kind`` and ``tense``, in reading order.

    A kind is `EVENT`, an entity's kind, `QUANTITY`, or `WORD` for what else takes part. Each
    word of a name is a mention, so that "Ada Quill" and "Quill" meet.
    """
    words = tagging.words
    host_stop_words = corpus.tokens.vocabulary.filter(corpus.tokens.are(TokenKind.STOP_WORD))
    is_content = words.spelt(_READABLE) & ~words.among(stop_words | {*host_stop_words})
    tokens = np.flatnonzero(is_content)
    names = tagging.entities.select(token=pl.int_ranges("token", "stop"), kind="kind").explode(
        "token"
    )
    kind = pl.coalesce(
        "kind",
        pl.when(pl.col("tense").is_not_null()).then(pl.lit(EVENT)),
        pl.when(pl.col("key").str.contains(r"^\d")).then(pl.lit(QUANTITY)),
        pl.lit(WORD),
    )
    mentions = (
        pl.DataFrame(
            {
                "text": words.text_of[tokens],
                "token": tokens,
                "key": words.stems.gather(words.ids[tokens]),
                "label": words.forms.gather(words.ids[tokens]),
                "is_hashtag": words.spelt("^#")[tokens],
            }
        )
        .join(tagging.events, on="token", how="left", maintain_order="left")
        .join(names, on="token", how="left", maintain_order="left")
        .with_columns(kind=kind)
        # A hashtag that names no event or entity only files the post.
        .filter(~pl.col("is_hashtag") | (pl.col("kind") != WORD))
    )
    return _agree(mentions).select("text", "token", "key", "label", "kind", "tense")


def plain_mentions(corpus: Corpus, texts: Ints) -> pl.DataFrame:
    """Each text's most used terms, which need no grammar. ``text`` counts along ``texts``."""
    uses = corpus.words_of(texts).tocoo()
    is_kept = rank_within(uses.row, uses.data) < _MOST_PLAIN
    terms, term_of = np.unique(uses.col[is_kept], return_inverse=True)
    labels = corpus.terms.names.gather(terms)
    columns = {"key": stemmed(labels).gather(term_of), "label": labels.gather(term_of)}
    text = uses.row[is_kept].astype(np.int64)
    return pl.DataFrame({"text": text, **columns}).with_columns(kind=pl.lit(WORD))


def commonest(mentions: pl.DataFrame, column: str) -> pl.DataFrame:
    """Each key with its commonest value in a column, the first in the alphabet if they tie."""
    counted = mentions.group_by("key", column).len()
    ordered = counted.sort("len", column, descending=[True, False])
    return ordered.unique("key", keep="first").select("key", column)


def _agree(mentions: pl.DataFrame) -> pl.DataFrame:
    """Give a key one kind throughout. Posts that write "Lyon" well mend those that write "lyon"."""
    is_tagged = pl.col("kind") != WORD
    # "Flooded" and "flooding" are easy to tag, and vouch for the commoner "floods".
    is_inflected = (pl.col("kind") == EVENT) & pl.col("label").str.contains("(ed|ing)$")
    votes = is_tagged + _INFLECTION_VOTES * is_inflected
    often = mentions.filter(is_tagged, votes.mean().over("key") >= _TAGGED_OFTEN)
    agreed = mentions.drop("kind").join(
        commonest(often, "kind"), on="key", how="left", maintain_order="left"
    )
    return agreed.with_columns(pl.col("kind").fill_null(WORD))
