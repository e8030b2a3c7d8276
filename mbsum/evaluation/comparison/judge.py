"""Scoring any summary of one topic, in the same way whoever made it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from mbsum.core.arrays import Ints
from mbsum.core.budget import Budget, count_words
from mbsum.core.entries import Post, posts_at
from mbsum.core.errors import OptionError
from mbsum.evaluation.comparison import measures
from mbsum.evaluation.comparison.assessment import Assessment, summary_code
from mbsum.evaluation.comparison.outcomes import Line, Outcome, UnitSource
from mbsum.evaluation.comparison.plugged import PluggedMeasure, plugged_measures
from mbsum.evaluation.episodes import episode_scores
from mbsum.evaluation.passages import Passage
from mbsum.evaluation.pyramid import PyramidScorer
from mbsum.evaluation.rouge import Overlap, combined, rouge, wording_of
from mbsum.evaluation.timelines import timeline_scores
from mbsum.evaluation.topics import Topic

_WITHOUT_REFERENCES = Budget(250, "words")
_BY_REFERENCE = ("reference", "reference-posts")


@dataclass(frozen=True)
class Rules:
    """What holds for every system."""

    metrics: Collection[str]
    budget: str
    rouge: str
    best_reference: bool

    def __post_init__(self) -> None:
        wording_of(self.rouge)
        try:
            if self.budget not in _BY_REFERENCE:
                Budget.parse(self.budget)
        except OptionError:
            raise OptionError(
                f"Cannot read the budget {self.budget!r}. "
                "Write it as 250words, 30posts, reference or reference-posts."
            ) from None


@dataclass(frozen=True, eq=False)
class Judge:
    name: str
    """The topic's name, made unique within the comparison."""
    topic: Topic
    rules: Rules
    assessments: Mapping[str, Assessment]

    @cached_property
    def budget(self) -> Budget:
        if self.rules.budget not in _BY_REFERENCE:
            return Budget.parse(self.rules.budget)
        if not self.topic.references:
            return _WITHOUT_REFERENCES
        if self.rules.budget == "reference-posts":
            return Budget(reference_lines(self.topic), "posts")
        return Budget(max(1, round(fmean(map(count_words, self.topic.references)))), "words")

    @cached_property
    def metrics(self) -> list[measures.Metric]:
        """Those that were asked for, and that the topic has the judgements for."""
        judgements = {
            measures.ROUGE: self.topic.references,
            measures.TIMELINE: self.topic.timelines,
            measures.PYRAMID: self.topic.pyramid,
            measures.EPISODES: self.topic.episodes,
            measures.QUALITY: True,
        }
        own = [m for m, has in judgements.items() if has and m.name in self.rules.metrics]
        return [*own, *(each.metric for each in self._plugged)]

    @cached_property
    def _plugged(self) -> list[PluggedMeasure]:
        asked = (each for each in plugged_measures() if each.metric.name in self.rules.metrics)
        return [each for each in asked if each.applies(self.topic)]

    @property
    def needs_summaries(self) -> bool:
        return self.metrics != [measures.EPISODES]

    @cached_property
    def pyramid(self) -> PyramidScorer:
        return PyramidScorer(self.topic, self.budget)

    @cached_property
    def costs(self) -> Ints:
        """What each post would use of the budget."""
        return self.budget.costs(self.topic.corpus.posts, np.arange(len(self.topic.corpus)))

    def episodes(self, labels: Ints) -> dict[str, float]:
        truth = self.topic.episodes
        return episode_scores(labels, truth) if truth and measures.EPISODES in self.metrics else {}

    def posts(self, rows: Ints) -> Outcome:
        """``rows`` has the most important first."""
        posts = self.topic.corpus.posts
        return self.summary(Passage.of_posts(posts, np.sort(rows)), posts_at(posts, rows))

    def summary(self, passages: Sequence[Passage], entries: Sequence[Post] | None) -> Outcome:
        """Without ``entries``, a plugin's measures cannot score it."""
        texts = [passage.text for passage in passages]
        assessment = self.assessments.get(summary_code(self.topic, texts), Assessment())
        scores = self._rouge(texts) | self._timeline(passages)
        for measure in self._plugged if entries is not None else ():
            scores |= measure.score(entries or (), self.topic)
        if assessment.qualities:
            scores["quality"] = fmean(assessment.qualities)
        outcome = Outcome(scores, tuple(Line(p.text, p.day, p.posts) for p in passages))
        if measures.PYRAMID in self.metrics:
            return self._with_pyramid(outcome, passages, assessment)
        return outcome

    def _rouge(self, texts: Sequence[str]) -> dict[str, float]:
        if measures.ROUGE not in self.metrics:
            return {}
        variant, best = self.rules.rouge, self.rules.best_reference
        return _flat(rouge(texts, self.topic.references, variant=variant, best_reference=best))

    def _timeline(self, passages: Sequence[Passage]) -> dict[str, float]:
        is_undated = passages and not any(passage.day for passage in passages)
        if measures.TIMELINE not in self.metrics or is_undated:
            return {}
        wording, best = wording_of(self.rules.rouge), self.rules.best_reference
        each = [timeline_scores(passages, wanted, wording) for wanted in self.topic.timelines]
        return _flat({name: combined([one[name] for one in each], best) for name in each[0]})

    def _with_pyramid(
        self, outcome: Outcome, passages: Sequence[Passage], assessment: Assessment
    ) -> Outcome:
        scorer = self.pyramid
        notes: tuple[str, ...] = ()
        if not assessment.votes and not all(map(scorer.can_judge, passages)):
            notes = ("Lines that are not whole posts cannot be matched to units without text.",)
            if not any(map(scorer.can_judge, passages)):
                return replace(outcome, notes=notes)

        listed = [scorer.judged(passage.posts) for passage in passages]
        source: UnitSource
        if assessment.votes:
            source, found = "assessors", assessment.units
            guessed: list[set[int]] = [set() for _ in passages]
            idle = max(0, len(passages) - len(found))
        else:
            is_automatic = any(map(scorer.is_guessed, passages))
            source = "automatic matching" if is_automatic else "judgements"
            guessed = scorer.guessed(passages)
            found = set().union(*listed, *guessed)
            idle = sum(not (sure or likely) for sure, likely in zip(listed, guessed, strict=True))

        scores = {
            **outcome.scores,
            "pyramid-modified": scorer.modified(found),
            "pyramid-original": scorer.original(found, idle),
        }
        if scorer.lists_posts:
            scores["pyramid-listed"] = scorer.modified(set().union(*listed))
        lines = tuple(
            Line(p.text, p.day, p.posts, _numbered(sure), _numbered(likely))
            for p, sure, likely in zip(passages, listed, guessed, strict=True)
        )
        return Outcome(scores, lines, _numbered(found), source, notes=notes)


def reference_lines(topic: Topic) -> int:
    return round(fmean(len(reference.splitlines()) for reference in topic.references))


def _flat(overlaps: Mapping[str, Overlap]) -> dict[str, float]:
    return {
        f"{name}-{side}": value
        for name, overlap in overlaps.items()
        for side, value in asdict(overlap).items()
    }


def _numbered(units: Collection[int]) -> tuple[int, ...]:
    return tuple(sorted(unit + 1 for unit in units))
