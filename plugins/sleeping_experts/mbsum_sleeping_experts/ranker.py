"""The ranker ``sleeping-experts``."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.random import Generator

from mbsum import Corpus, Episodes, Example, Floats, Model, Scores, option
from mbsum_sleeping_experts import training
from mbsum_sleeping_experts.chains import Chains
from mbsum_sleeping_experts.experts import GRADES, OK, VITAL, Experts, Thresholds, relevance
from mbsum_sleeping_experts.patterns import Patterns

SHIPPED_MODEL = Path(__file__).with_name("model.json")
_NAME, _FORMAT = "sleeping-experts", 1
_BETA = 0.5
_POSTS_SHOWN, _PATTERNS_SHOWN = 30, 5


@dataclass(frozen=True)
class SleepingExperts:
    model: str | Model | None = option(
        None, "A file from mbsum train; the shipped model if not given"
    )
    resume: bool = option(False, "In training, continue from the model instead of starting afresh")
    beta: float | None = option(
        None,
        f"In training, the factor on wrong experts (β); {_BETA}, or a resumed model's, by default",
        at_least=0.001,
        at_most=0.999,
    )
    vital_threshold: float | None = option(
        None, "The vote that makes a post vital (C_V); learned if not given", at_least=0, at_most=1
    )
    ok_threshold: float | None = option(
        None, "The vote that makes a post ok (C_K); learned if not given", at_least=0, at_most=1
    )

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        experts = self._experts(self.load())
        chains = Chains.of(corpus)
        patterns = Patterns.of(corpus, chains)
        votes = experts.vote(patterns)
        details = {"chains": chains.census(), **self._explain(corpus, experts, patterns, votes)}
        return Scores(
            relevance(votes)[corpus.text_of], details=details, notes=_notes(corpus, chains)
        )

    def train(self, examples: Sequence[Example], rng: Generator) -> Model:
        earlier = self.load() if self.resume else None
        start = self._experts(earlier) if earlier else Experts(_BETA, {})
        sets = training.training_sets([example.topic for example in examples])
        experts = training.learn(replace(start, beta=self.beta or start.beta), sets)
        return Model(_NAME, _FORMAT, asdict(experts), earlier.trained_on if earlier else {})

    def load(self) -> Model:
        return Model.load(self.model or SHIPPED_MODEL, ranker=_NAME, format=_FORMAT)

    def _experts(self, model: Model) -> Experts:
        with Model.checking(self.model):
            return msgspec.convert(model.parameters, Experts)

    def _explain(
        self, corpus: Corpus, experts: Experts, patterns: Patterns, votes: Floats
    ) -> dict[str, Any]:
        """The verdicts, and the patterns behind them."""
        thresholds = Thresholds(
            experts.thresholds.vital if self.vital_threshold is None else self.vital_threshold,
            experts.thresholds.ok if self.ok_threshold is None else self.ok_threshold,
        )
        verdicts = thresholds.verdicts(votes)
        met = patterns.shown_by(np.arange(len(votes)))

        def describe(text: int) -> dict[str, Any]:
            shown = patterns.shown_by(np.array([text]))
            return {
                "id": corpus.posts["id"][int(corpus.leads[text])],
                "verdict": GRADES[verdicts[text]],
                "votes": {GRADES[grade]: votes[text, grade].round(4) for grade in (VITAL, OK)},
                "because": experts.strongest(shown, verdicts[text], _PATTERNS_SHOWN),
            }

        best = np.argsort(-relevance(votes), kind="stable")[:_POSTS_SHOWN]
        return {
            "thresholds": asdict(thresholds),
            "verdicts": {name: (verdicts == grade).sum() for grade, name in enumerate(GRADES)},
            "pools": {
                name: experts.strongest(met, grade, _PATTERNS_SHOWN)
                for grade, name in enumerate(GRADES)
            },
            "best": [describe(text) for text in best],
        }


def _notes(corpus: Corpus, chains: Chains) -> tuple[str, ...]:
    has_counts = any(corpus.posts[column].count() for column in ("reposts", "likes", "replies"))
    if has_counts or (chains.forest.parent >= 0).any():
        return ()
    return (
        "No post here reposts, answers or quotes another, and there are no counts of reposts or "
        "likes, so this ranker has little to go on. Try one that reads the text, such as ltr.",
    )
