"""A judgement on a post holds for its copies too, so measures go by texts."""

from collections.abc import Iterable

import polars as pl

from mbsum import Ints, Topic


def texts_of(topic: Topic, ids: Iterable[str]) -> Ints:
    """-1 for an id that no post has."""
    corpus, wanted = topic.corpus, pl.Series("id", list(ids), pl.String).to_frame()
    known = pl.DataFrame({"id": corpus.posts["id"], "text": corpus.text_of})
    found = wanted.join(known, "id", "left", maintain_order="left")
    return found["text"].cast(pl.Int64).fill_null(-1).to_numpy()
