"""Pyramid scores: the weight of the content units that a summary expresses."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from mbsum.core.budget import Budget, word_counts
from mbsum.core.errors import InputError
from mbsum.evaluation.matching import UnitMatcher, sentences
from mbsum.evaluation.passages import Passage
from mbsum.evaluation.topics import Topic


class PyramidScorer:
    """Finds one topic's units in summaries, and weighs them. Units are numbered from 0."""

    def __init__(self, topic: Topic, budget: Budget) -> None:
        if topic.pyramid is None:
            raise InputError(f"{topic.folder} has no pyramid.json. Add one.")
        units = topic.pyramid.units
        self.weights = [unit.weight for unit in units]
        self._room = _posts_that_fit(topic, budget)
        self._listed = defaultdict(set)
        for number, unit in enumerate(units):
            for post in unit.posts:
                self._listed[str(post)].add(number)
        self.lists_posts = bool(self._listed)
        self._lists_every_post = self.lists_posts and topic.pyramid.judged == "all"
        self._has_text = any(unit.text for unit in units)
        self._matcher = UnitMatcher([unit.text or "" for unit in units])

    def judged(self, post_ids: Iterable[str]) -> set[int]:
        """The units under which ``pyramid.json`` lists any of these posts."""
        return {number for post in post_ids for number in self._listed.get(post, ())}

    def is_guessed(self, passage: Passage) -> bool:
        """Whether the judgements leave this line open, and the matcher has text to go by."""
        return self._has_text and not (passage.posts and self._lists_every_post)

    def can_judge(self, passage: Passage) -> bool:
        return self._has_text or bool(passage.posts)

    def guessed(self, passages: Sequence[Passage]) -> list[set[int]]:
        """For each line, the units that only the automatic matcher finds."""
        return [
            self._guess(p) - self.judged(p.posts) if self.is_guessed(p) else set() for p in passages
        ]

    def _guess(self, passage: Passage) -> set[int]:
        """A post is matched whole; prose by the sentence, or a paragraph would match anything."""
        parts = [passage.text] if passage.posts else sentences(passage.text)
        return set().union(*self._matcher.match(parts))

    def modified(self, expressed: Collection[int]) -> float:
        """Against as many of the heaviest units as posts of mean length fit the budget."""
        return self._share_of_ideal(expressed, self._room)

    def original(self, expressed: Collection[int], idle_lines: int) -> float:
        """Against as many units as the summary has. A line with none is a unit of weight 0."""
        return self._share_of_ideal(expressed, len(expressed) + idle_lines)

    def _share_of_ideal(self, expressed: Collection[int], size: int) -> float:
        ideal = sum(sorted(self.weights, reverse=True)[:size])
        weight = sum(self.weights[number] for number in sorted(expressed))
        return min(1.0, weight / ideal) if ideal else 0.0


def modified_pyramid(topic: Topic, post_ids: Iterable[str], budget: str = "250words") -> float:
    """The modified score of these posts, by the judgements in ``pyramid.json`` alone."""
    scorer = PyramidScorer(topic, Budget.parse(budget))
    return scorer.modified(scorer.judged(post_ids))


def _posts_that_fit(topic: Topic, budget: Budget) -> int:
    if budget.unit == "posts":
        return budget.limit
    words = int(word_counts(topic.corpus.posts["text"]).sum())
    return max(1, round(budget.limit * len(topic.corpus) / max(words, 1)))
