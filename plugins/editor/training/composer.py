"""Fitting the composer's weights, by a search for the most developments told."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

import mbsum
from labels import Labels, share_leading, share_told
from mbsum import Reading, Selection
from mbsum.plugin.claims.nearness import signs_of_likeness
from mbsum_editor.composer.coverage import take_the_best
from mbsum_editor.composer.merit import WEIGHTS, WEIGHTS_FILE, Candidates, weighed
from mbsum_editor.composer.shortlist import promise, standing

_BUDGET = mbsum.Budget(250, "words")
_FITTED = {"choice": ("novelty",), "importance": ("support",)}
"""The measures cannot see wording, chatter or a large stream's events. Left to them, the other
weights drift towards short, lone posts that read worse."""
_ROUNDS, _TRIES, _BEST_TRIES = 5, 40, 10


@dataclass
class Topic:
    candidates: Candidates
    reading: Reading
    costs: np.ndarray
    ranks: list[np.ndarray]
    """For each editor: each candidate's rank, and then those of the other texts."""

    def chosen(self, weights: dict[str, float]) -> np.ndarray:
        take_the_best(rehearsal := _Rehearsal(self), self.candidates, weights)
        return np.array(rehearsal.taken)


class _Rehearsal:
    """A `Selection` that reads no pairs, and is a hundred times as fast."""

    def __init__(self, topic: Topic) -> None:
        self.reading, self.costs, self.limit = topic.reading, topic.costs, _BUDGET.limit
        self.is_open, self.novelty = self.costs <= self.limit, np.ones(len(self.costs))
        self.is_near_copy = False
        self.settled, self.taken, self._likeness = [], [], topic.candidates.likeness

    def take(self, candidate: int, _: str) -> None:
        self.taken.append(candidate)
        self.novelty = self.novelty * (1 - mbsum.dense_row(self._likeness, candidate))
        self.is_open &= self.costs <= self.limit - self.costs[self.taken].sum()
        self.is_open[candidate] = False


def fit_composer(labels: Labels) -> None:
    """On topics that the transformer has not seen, or it would be trusted too much."""
    names = [name for name in labels.topics("tune") if labels.lists(name)]
    print("For LIKENESS in mbsum/plugin/claims/nearness.py:", likeness_weights(labels))
    topics = [shortlisted(labels, name) for name in names]
    WEIGHTS.update(fitted_weights(topics))
    WEIGHTS_FILE.write_text(json.dumps(WEIGHTS, indent=2) + "\n", encoding="utf-8")


def fitted_weights(topics: Sequence[Topic]) -> dict[str, dict[str, float]]:
    choice = _searched("choice", lambda weights: told(topics, weights))
    chosen = [topic.chosen(choice) for topic in topics]

    def leading(weights: dict[str, float]) -> float:
        orders = (
            own[np.argsort(-weighed(topic.candidates.signs, weights)[own])]
            for topic, own in zip(topics, chosen, strict=True)
        )
        return _mean(share_leading, topics, list(orders))

    return {"choice": choice, "importance": _searched("importance", leading)}


def told(topics: Sequence[Topic], weights: dict[str, float]) -> float:
    return _mean(share_told, topics, [topic.chosen(weights) for topic in topics])


def _mean(measure: Callable, topics: Sequence[Topic], chosen: Sequence[np.ndarray]) -> float:
    pairs = zip(topics, chosen, strict=True)
    return np.mean([np.mean([measure(ranks, own) for ranks in t.ranks]) for t, own in pairs])


def _searched(part: str, measure: Callable) -> dict[str, float]:
    """Each round moves to the mean of its best tries, which a lucky peak cannot attract."""
    start = WEIGHTS[part]
    rng, mean = np.random.default_rng(0), np.array(list(start.values()), np.float64)
    spread = (0.2 + 0.3 * np.abs(mean)) * [name in _FITTED[part] for name in start]
    for _ in range(_ROUNDS):
        tries = mean + spread * rng.normal(size=(_TRIES, len(mean)))
        scores = [measure(dict(zip(start, each, strict=True))) for each in tries]
        mean, spread = tries[np.argsort(scores)[-_BEST_TRIES:]].mean(axis=0), 0.9 * spread
    return dict(zip(start, mean.round(2).tolist(), strict=True))


def shortlisted(labels: Labels, name: str) -> Topic:
    corpus, pipeline, found = labels.corpus(name), mbsum.Pipeline(mbsum.Config()), []
    episodes = pipeline.detect(corpus)
    ranked = standing(corpus, pipeline.rank(corpus, episodes))

    def keep(selection: Selection) -> None:
        candidates = Candidates.of(corpus, selection, episodes.moments, ranked)
        ranks = [np.append(each[selection.texts], each) for each in labels.lists(name)]
        found.append(Topic(candidates, selection.reading, selection.costs, ranks))

    mbsum.select(corpus, promise(corpus, episodes.moments, ranked), _BUDGET, keep)
    return found[0]


def likeness_weights(labels: Labels) -> list[float]:
    """From the topics that the transformer has not seen, among texts that an editor listed."""
    signs, truths, rng = [], [], np.random.default_rng(0)
    for name in labels.topics("tune"):
        for ranks in labels.lists(name):
            listed = rng.permutation(np.flatnonzero(ranks))
            texts = listed[mbsum.rank_within(ranks[listed], listed * 0) < 10]
            pairs = np.triu_indices(len(texts), 1)
            own = signs_of_likeness(labels.corpus(name), texts, texts)
            signs.append(np.column_stack([sign[pairs] for sign in own]))
            truths.append(np.equal.outer(ranks[texts], ranks[texts])[pairs])
    fitted = LogisticRegression(C=100).fit(np.vstack(signs), np.concatenate(truths))
    return np.append(fitted.coef_, fitted.intercept_).round(2).tolist()
