"""A costly judge's close reading of the few pairs of entries that may be shown as linked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mbsum.core.corpus import Corpus
from mbsum.core.judge import Relation
from mbsum.core.picks import Pick
from mbsum.plugin.claims.follow_ups import (
    FOLLOW_UP_DAYS,
    LINKED,
    RELATED,
    is_denial_believed,
    overtaking,
)
from mbsum.plugin.claims.nearness import is_within, likeness


def with_checked_links(
    corpus: Corpus, picks: Sequence[Pick], published: Mapping[int, int | None]
) -> tuple[Pick, ...]:
    """``published`` has the links of earlier entries, by row. No two of them are read again."""
    if not corpus.judge.is_costly or len(picks) < 2:
        return tuple(picks)
    pairs = [pair for pair in _proposed(corpus, picks) if not published.keys() >= {*pair}]
    links = {row: later for row, later in published.items() if later in {p.row for p in picks}}
    links = _confirmed(corpus, pairs[: len(picks)]) | links
    return tuple(
        replace(pick, superseded_by=links[pick.row], is_sure=True)
        if pick.row in links
        else replace(pick, is_sure=pick.superseded_by is None)
        for pick in picks
    )


def _proposed(corpus: Corpus, picks: Sequence[Pick]) -> list[tuple[int, int]]:
    """Earlier and later rows: the composer's links, and then the entries that are most alike."""
    rows = np.sort([pick.row for pick in picks])
    texts = corpus.text_of[rows]
    is_near = [is_within(corpus, texts, text, FOLLOW_UP_DAYS) for text in texts]
    alike = np.triu(likeness(corpus, texts, texts) * is_near, 1).round(5)
    firsts, seconds = np.nonzero(alike > RELATED)
    order = np.argsort(-alike[firsts, seconds], kind="stable")
    own = [(pick.row, pick.superseded_by) for pick in picks if pick.superseded_by is not None]
    others = zip(rows[firsts[order]].tolist(), rows[seconds[order]].tolist(), strict=True)
    return list(dict.fromkeys([*own, *others]))


def _confirmed(corpus: Corpus, pairs: list[tuple[int, int]]) -> dict[int, int]:
    """For each row that is overtaken, its denial or else its latest update."""
    chances, is_undated = corpus.answers.check(pairs), np.isnan(corpus.posts.seconds)
    denies = chances[:, Relation.CONTRADICTS] > chances[:, Relation.UPDATES]
    links = {}
    for is_denial, (row, later), chance in sorted(
        zip(denies, pairs, overtaking(chances), strict=True)
    ):
        if chance >= LINKED and (
            is_denial_believed(corpus, *corpus.text_of[[row, later]].tolist())
            if is_denial
            else is_undated[row] or not is_undated[later]
        ):
            links[row] = later
    return links
