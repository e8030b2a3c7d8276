"""Temporal precedence and identity between event mentions.

Both take mentions as rows of ``text``, ``token`` and ``key`` in reading order, and return rows of
``text``, ``source`` and ``target`` keys.
"""

import numpy as np
import polars as pl

from mbsum_event_structure_em.annotation.words import Words

_LATER_FIRST = "after following since because amid"
_EARLIER_FIRST = "before then until till ahead prior causing leaving prompting"
# Headlines tell the past in the present tense, so only the future sets an event apart.
_TIMES = {"past": 0, "present": 0, "future": 1}


def precedences(words: Words, events: pl.DataFrame) -> pl.DataFrame:
    """Order each two neighbouring events of a text, the source being the earlier.

    A connective decides if there is one. Or else an infinitive comes later, as in "plans to
    reopen", and so does the future tense. Events with none of these cues are left unordered.
    """
    signs = words.among(_EARLIER_FIRST).astype(int) - words.among(_LATER_FIRST)
    is_fronted = words.neighbour(words.spelt(r"^[^.!?:;]+$"), -1, outside=0) == 0
    # "After the vote, she resigned" orders its events the other way round.
    fronted = np.where(is_fronted & words.among("after following before"), -signs, 0)
    tokens = events["token"].to_numpy()
    marked = events.with_columns(
        connective=np.cumsum(np.where(is_fronted, 0, signs))[tokens],
        fronted=np.cumsum(fronted)[tokens],
        time=pl.col("tense").replace_strict(_TIMES, default=None, return_dtype=pl.Int64),
        is_infinitive=words.neighbour(words.among("to"), -1, outside=0)[tokens],
    )

    def to_next(column: str) -> pl.Expr:
        return pl.col(column).shift(-1) - pl.col(column)

    opened = pl.col("fronted") - pl.col("fronted").shift(fill_value=0)
    cues = (to_next("connective"), opened, pl.col("is_infinitive").shift(-1), to_next("time"))
    key, following = pl.col("key"), pl.col("key").shift(-1)
    is_forward = pl.coalesce(pl.when(cue != 0).then(cue > 0) for cue in cues)
    return (
        marked.select(
            "text",
            source=pl.when(is_forward).then(key).otherwise(following),
            target=pl.when(is_forward).then(following).otherwise(key),
            is_pair=(to_next("text") == 0) & (key != following) & is_forward.is_not_null(),
        )
        .filter("is_pair")
        .drop("is_pair")
    )


def identities(events: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """Mentions in different texts are of one event if they share a stem and a nearby entity.

    The source is the event, and the target the entity that identifies it. The event keeps its
    ``token``.
    """
    named = entities.select("text", "token", target="key")
    pairs = pl.concat(
        events.join_asof(named, on="token", strategy=side, suffix="_named")
        .filter(pl.col("text") == pl.col("text_named"))
        .select("text", "token", source="key", target="target")
        for side in ("backward", "forward")
    )
    return pairs.filter(pl.col("text").n_unique().over("source", "target") > 1)
