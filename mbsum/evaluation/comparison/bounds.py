"""The floor and the ceiling of a table: chance, and oracles that see the judgements."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.random import Generator
from scipy import sparse

from mbsum.core.arrays import Floats, Ints, Sparse
from mbsum.evaluation.comparison import measures
from mbsum.evaluation.comparison.judge import Judge
from mbsum.evaluation.comparison.outcomes import Outcome
from mbsum.evaluation.comparison.systems import System
from mbsum.evaluation.episodes import agreement, numbered
from mbsum.evaluation.passages import Passage
from mbsum.evaluation.rouge import ngrams, wording_of
from mbsum.evaluation.words import Wording, Words

DRAWS = 20
FLOOR = System("random (floor)", "floor")
ROUGE_ORACLE = System("ROUGE oracle", "ceiling")
PYRAMID_ORACLE = System("pyramid oracle", "ceiling")

_Worth: TypeAlias = Callable[[list[int]], tuple[float, Floats]]
"""The worth of some chosen candidates, and what it would be with each candidate added."""


def bounds(judge: Judge, rng: Generator) -> dict[str, Outcome]:
    found = {FLOOR.name: _by_chance(judge, rng)}
    if measures.ROUGE in judge.metrics:
        found[ROUGE_ORACLE.name] = _only("rouge", judge.posts(_best_for_rouge(judge)))
    if measures.PYRAMID in judge.metrics:
        found[PYRAMID_ORACLE.name] = _only("pyramid", judge.posts(_best_for_pyramid(judge)))
    return found


def _only(prefix: str, outcome: Outcome) -> Outcome:
    """An oracle is a ceiling only for what it aims at."""
    return replace(
        outcome, scores={m: v for m, v in outcome.scores.items() if m.startswith(prefix)}
    )


def _by_chance(judge: Judge, rng: Generator) -> Outcome:
    """The mean over random summaries, and over random episodes of the true sizes."""
    draws = [
        judge.posts(_random_posts(judge, rng)) if judge.needs_summaries else Outcome()
        for _ in range(DRAWS)
    ]
    scores = [dict(draw.scores) for draw in draws]
    if measures.EPISODES in judge.metrics:
        _, true = numbered(judge.topic.episodes or ())
        scores = [each | agreement(true, rng.permutation(true)) for each in scores]
    shared = [measure for measure in scores[0] if all(measure in each for each in scores)]
    means = {measure: fmean(each[measure] for each in scores) for measure in shared}
    return Outcome(means, units_from=draws[0].units_from)


def _random_posts(judge: Judge, rng: Generator) -> Ints:
    rows: list[int] = []
    left = judge.budget.limit
    waiting = rng.permutation(np.flatnonzero(judge.costs))
    while len(waiting := waiting[judge.costs[waiting] <= left]):
        spent = np.cumsum(judge.costs[waiting])
        fitting = np.searchsorted(spent, left, "right")
        rows += list(waiting[:fitting])
        left, waiting = left - spent[fitting - 1], waiting[fitting:]
    return np.array(rows, np.int64)


def _best_for_rouge(judge: Judge) -> Ints:
    """Aims at ROUGE-2 F, averaged over the references, with a little of ROUGE-1 F."""
    wording = wording_of(judge.rules.rouge)
    texts = judge.topic.corpus.posts["text"]
    rows = np.flatnonzero(texts.is_first_distinct())
    candidates = _words_in(texts.gather(rows), wording)
    lengths = np.bincount(candidates["text"], minlength=len(rows))
    references = [wording.split(reference.splitlines()) for reference in judge.topic.references]
    aims = [
        (weight, _rouge_worth(candidates, lengths, reference, n))
        for reference in references
        for n, weight in ((1, 0.1), (2, 1.0))
    ]

    def worth(chosen: list[int]) -> tuple[float, Floats]:
        parts = [(weight, *aim(chosen)) for weight, aim in aims]
        now = sum(weight * now for weight, now, _ in parts)
        return now, np.sum([weight * then for weight, _, then in parts], axis=0)

    return rows[_greedy(worth, judge.costs[rows], judge.budget.limit)]


def _words_in(texts: pl.Series, wording: Wording) -> pl.DataFrame:
    """Each ``word`` in order, with its ``text``. None holds a space, so a piece is split once."""
    pieces = texts.str.split(" ").to_frame("piece").with_row_index("text").explode("piece")
    distinct = pieces["piece"].unique()
    spaced = pl.Series((" ".join(*wording.split([piece])) for piece in distinct), dtype=pl.String)
    words = pl.DataFrame({"piece": distinct, "word": spaced.str.split(" ")}).explode("word")
    words = words.filter(pl.col("word") != "")
    return pieces.join(words, on="piece", maintain_order="left_right").drop("piece")


def _rouge_worth(
    candidates: pl.DataFrame, lengths: Ints, reference: Sequence[Words], n: int
) -> _Worth:
    """ROUGE-N F, but for the n-grams that span two posts."""
    wanted = ngrams(reference, n)
    limits = np.array(list(wanted.values()))
    places = [f"word {place}" for place in range(n)]
    columns = pl.DataFrame(list(wanted), dict.fromkeys(places, pl.String), orient="row")
    shared = (
        candidates.lazy()
        .with_columns(pl.col("word").shift(-at).alias(name) for at, name in enumerate(places))
        .filter(pl.col("text") == pl.col("text").shift(1 - n))
        .join(columns.lazy().with_row_index("column"), on=places)
        .select("text", "column")
        .collect()
    )
    counts = _counts(shared.to_numpy(), (len(lengths), len(wanted)))

    def worth(chosen: list[int]) -> tuple[float, Floats]:
        missing = np.maximum(limits - counts[chosen].sum(axis=0), 0)
        useful = counts.copy()
        useful.data = np.minimum(counts.data, missing[counts.indices])
        found, both = (limits - missing).sum(), max(limits.sum(), 1) + lengths[chosen].sum()
        return 2 * found / both, 2 * (found + useful.sum(axis=1)) / (both + lengths)

    return worth


def _best_for_pyramid(judge: Judge) -> Ints:
    scorer, posts = judge.pyramid, judge.topic.corpus.posts
    passages = (Passage(text, posts=(id_,)) for id_, text in posts.frame["id", "text"].iter_rows())
    pairs = [
        (row, unit)
        for row, passage in enumerate(passages)
        for unit in scorer.judged(passage.posts).union(*scorer.guessed([passage]))
    ]
    weights = np.array(scorer.weights)
    units = _counts(np.array(pairs, np.int64).reshape(-1, 2), (len(posts), len(weights)))

    def worth(chosen: list[int]) -> tuple[float, Floats]:
        is_found = units[chosen].sum(axis=0) > 0
        now = weights @ is_found
        return now, now + units @ (weights * ~is_found)

    return np.array(_greedy(worth, judge.costs, judge.budget.limit), np.int64)


def _greedy(worth: _Worth, costs: Ints, limit: int) -> list[int]:
    """The better of two passes: by gain per word, and by gain alone, which suits small budgets."""

    def fill(prices: Ints) -> list[int]:
        chosen: list[int] = []
        while True:
            now, then = worth(chosen)
            gains = np.where(costs <= limit - costs[chosen].sum(), (then - now) / prices, 0)
            gains[chosen] = 0
            if gains.max() <= 1e-12:
                return chosen
            chosen.append(int(gains.argmax()))

    passes = fill(np.maximum(costs, 1)), fill(np.ones_like(costs))
    return max(passes, key=lambda chosen: worth(chosen)[0])


def _counts(pairs: Ints, shape: tuple[int, int]) -> Sparse:
    """How often each pair of a row and a column is given."""
    return sparse.csr_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), shape=shape)
