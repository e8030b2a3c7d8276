"""The two jobs of a comparison, each done for every topic and perhaps in another process."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from mbsum.core.episodes import Episodes
from mbsum.core.errors import InputError, MbsumError
from mbsum.core.progress import quietly
from mbsum.core.scores import Scores
from mbsum.core.usage import metered
from mbsum.evaluation.comparison import bounds, sharing
from mbsum.evaluation.comparison.assessment import Assessment
from mbsum.evaluation.comparison.folds import Folds
from mbsum.evaluation.comparison.judge import Judge, Rules
from mbsum.evaluation.comparison.outcomes import Outcome
from mbsum.evaluation.topics import Topic
from mbsum.pipeline.config import Config

_SEEN = "The judge was trained on these posts, so these scores are no fair test of it."


@dataclass(frozen=True)
class Detecting:
    """This comes first, since the training for any topic needs the episodes of all the others."""

    configs: Sequence[Config]

    def __call__(self, topic: Topic) -> sharing.Memo[Episodes]:
        detections = sharing.Detections([topic])
        for config in self.configs:
            if not sharing.lacks_count(config, topic):
                with quietly(), suppress(MbsumError):  # The memo keeps a failure for the report.
                    detections.of(config, topic.corpus)
        return detections.memos[topic]


@dataclass(frozen=True)
class Scoring:
    configs: Sequence[Config]
    topics: Mapping[str, Topic]
    rules: Rules
    assessments: Mapping[str, Assessment]
    folds: Folds
    seed: int

    def __call__(self, name: str) -> tuple[list[Outcome], dict[str, Outcome]]:
        """On one topic, the outcome of each pipeline, and those of the floor and the ceiling."""
        judge = Judge(name, self.topics[name], self.rules, self.assessments)
        rankings: sharing.Memo[Scores] = sharing.Memo()
        with quietly():
            outcomes = [self._outcome(judge, config, rankings) for config in self.configs]
        # Seeded by the posts, so that a topic's floor does not depend on its company.
        fingerprint = int(judge.topic.corpus.posts.fingerprint, 16)
        return outcomes, bounds.bounds(judge, np.random.default_rng([self.seed, fingerprint]))

    def _outcome(self, judge: Judge, config: Config, rankings: sharing.Memo[Scores]) -> Outcome:
        """A pipeline that fails after detecting still has its episodes scored."""
        episode_scores = {}
        try:
            if sharing.lacks_count(config, judge.topic):
                raise InputError("episodes=known needs an episodes.csv or references. Add one.")
            episodes, seconds = self.folds.detections.of(config, judge.topic.corpus)
            episode_scores = judge.episodes(episodes.labels)
            if not judge.needs_summaries:
                return Outcome(episode_scores, seconds=seconds, notes=episodes.notes)
            outcome = self._summarise(judge, replace(config, budget=str(judge.budget)), rankings)
        except MbsumError as error:
            return Outcome(episode_scores, error=str(error))
        return replace(outcome, scores={**outcome.scores, **episode_scores})

    def _summarise(self, judge: Judge, config: Config, rankings: sharing.Memo[Scores]) -> Outcome:
        corpus, detections = judge.topic.corpus, self.folds.detections
        fold = self.folds.leaving_out(judge.topic, config)
        episodes, detecting = detections.of(config, corpus)
        pipeline = sharing.SharingStages(fold.applied_to(config), detections)
        key = sharing.key_of(config, "describer", "judge", "detector", "ranker")
        scores, ranking = rankings.get(key, lambda: pipeline.rank(corpus, episodes))
        with metered() as used:
            analysis, composing = sharing.timed(lambda: pipeline.choose(corpus, episodes, scores))
        is_seen = (
            corpus.posts.fingerprint in pipeline.judge.trained_on and not pipeline.judge.is_none
        )
        return replace(
            judge.posts(np.array([pick.row for pick in analysis.picks], np.int64)),
            model=fold.origin,
            trained_on=fold.trained_on,
            seconds=detecting + ranking + composing,
            training_seconds=fold.seconds,
            tokens=used.tokens,
            notes=fold.notes + analysis.notes + (_SEEN,) * is_seen,
        )
