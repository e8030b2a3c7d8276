"""Chains as patterns that name no user, post or date, and so recur on other topics.

A pattern is a measure and a level, such as "quote > repost: 4+". A text shows every level that it
reaches, so one that goes beyond anything seen in training still wakes the levels that were seen.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Self, TypeAlias

import numpy as np
import polars as pl
from scipy import sparse

from mbsum import Bools, Corpus, Floats, Ints, Sparse, max_by
from mbsum_sleeping_experts.chains import RESPONSES, Action, Chains

_COUNTS = (0, 1, 2, 4, 8, 16, 64, 256, 1024)
_MINUTES = (0, 1, 10, 60, 360, 1440)
_FOLLOWERS = (0, 100, 1000, 10_000, 100_000, 1_000_000)

_Measure: TypeAlias = tuple[str, Floats | Ints, tuple[int, ...]]
"""A name, a value per text, and its levels. NaN, or a value below them all, wakes nothing."""


@dataclass(frozen=True, eq=False)
class Patterns:
    names: list[str]
    awake: Sparse
    """Texts × names: 1 where a text shows a pattern."""

    @classmethod
    def of(cls, corpus: Corpus, chains: Chains) -> Self:
        names, columns = [], []
        for name, is_shown in _each_pattern(corpus, chains):
            names.append(name)
            columns.append(np.flatnonzero(is_shown).astype(np.int32))
        offsets = np.cumsum([0, *map(len, columns)], dtype=np.int32)
        entries = (np.ones(offsets[-1], np.int8), np.concatenate(columns), offsets)
        return cls(names, sparse.csc_array(entries, (len(corpus.leads), len(names))).tocsr())

    def shown_by(self, texts: Ints) -> list[str]:
        return [self.names[column] for column in np.unique(self.awake[texts].indices)]


def _each_pattern(corpus: Corpus, chains: Chains) -> Iterator[tuple[str, Bools]]:
    # Every text has one of these, so even a post without a chain wakes an expert.
    own_action = chains.action[corpus.leads]
    for action in Action:
        yield f"is a {action.name.lower()}", own_action == action
    for source in (_responses, _threads, _platform_counts, _authors):
        for name, values, (lowest, *levels) in source(corpus, chains):
            least = str(lowest) if levels[0] == lowest + 1 else f"under {levels[0]}"
            yield f"{name}: {least}", (lowest <= values) & (values < levels[0])
            for level in levels:
                yield f"{name}: {level}+", values >= level


def _responses(corpus: Corpus, chains: Chains) -> Iterator[_Measure]:
    """How many accounts ended each sequence of one or two actions on a text, and how soon."""
    parent, action = chains.forest.parent, chains.action
    posts = np.flatnonzero(parent >= 0)
    for response in RESPONSES:
        acting = posts[action[posts] == response]
        yield response.name.lower(), _accounts(corpus, acting, parent[acting]), _COUNTS

    seconds = corpus.posts.seconds
    delay = np.full(len(corpus.leads), np.nan)
    np.fmin.at(delay, corpus.text_of[parent[posts]], seconds[posts] - seconds[parent[posts]])
    yield "minutes to the first response", delay / 60, _MINUTES

    posts = posts[parent[parent[posts]] >= 0]
    for first, second in product(RESPONSES, repeat=2):
        acting = posts[(action[parent[posts]] == first) & (action[posts] == second)]
        if len(acting):
            breadth = _accounts(corpus, acting, parent[parent[acting]])
            yield f"{first.name} > {second.name}".lower(), breadth, _COUNTS[1:]


def _threads(corpus: Corpus, chains: Chains) -> Iterator[_Measure]:
    forest = chains.forest
    yield "depth in its thread", forest.depth[corpus.leads], _COUNTS[1:]
    yield "longest chain", max_by(corpus.text_of, forest.height), _COUNTS[1:]
    yield "posts in its chains", max_by(corpus.text_of, forest.descendants), _COUNTS


def _platform_counts(corpus: Corpus, chains: Chains) -> Iterator[_Measure]:
    """Actions that the platform counted, though the input may hold none of them."""
    for column in ("reposts", "likes", "replies"):
        yield f"counted {column}", max_by(corpus.text_of, corpus.posts.numbers(column)), _COUNTS


def _authors(corpus: Corpus, chains: Chains) -> Iterator[_Measure]:
    """Who acts, in terms that are not their name."""
    yield "followers", max_by(corpus.text_of, corpus.posts.numbers("followers")), _FOLLOWERS

    author = corpus.posts.frame.select(pl.coalesce("original_author", "author"))[corpus.leads]
    name = pl.first().str.to_lowercase()
    texts = author.select(pl.when(name.is_not_null()).then(pl.len().over(name)).cast(pl.Float64))
    yield "texts by its author", texts.to_series().to_numpy(), _COUNTS[1:]


def _accounts(corpus: Corpus, acting: Ints, targets: Ints) -> Ints:
    """For each text, how many accounts acted on it. Neither its author nor a repeat counts."""
    is_other = corpus.accounts[acting] != corpus.accounts[targets]
    acts = pl.DataFrame({"text": corpus.text_of[targets], "account": corpus.accounts[acting]})
    return np.bincount(acts.filter(is_other).unique()["text"], minlength=len(corpus.leads))
