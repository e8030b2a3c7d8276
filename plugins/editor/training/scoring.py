"""How well an exported transformer answers each question, on labels that it never saw."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from examples import CONTRADICTS, SAME, UPDATES, Group
from lessons import Lessons
from mbsum import in_threads
from mbsum_editor.judge.transformer import Transformer


def scores(folder: Path, lessons: Lessons, most: int = 2000) -> dict[str, float]:
    """Average precision, on at most so many examples of each sort."""
    transformer, rng = Transformer(folder), np.random.default_rng(0)

    def some(items: list, count: int = most) -> list:
        return [items[place] for place in rng.permutation(len(items))[:count]]

    kinds, posts = some(lessons.kinds), some(lessons.kinds + lessons.listed)
    of_kinds, of_posts = (
        in_threads(transformer.read, [post.text for post in each]) for each in (kinds, posts)
    )
    groups = [claims.draw(rng) for claims in lessons.claims * 4]
    found = {
        "news": ([post.is_news for post in kinds], [each.news for each in of_kinds]),
        "worth": ([post.worth > 0.5 for post in posts], [each.worth for each in of_posts]),
        "development": zip(*_on_one_development(transformer, groups), strict=True),
    }
    for name, own in (("real", some(lessons.pairs, 2 * most)), ("written", lessons.stories)):
        pairs = [
            ((group.posts[earlier].text, group.posts[later].text), set(relations))
            for group in own
            for earlier, later, relations in group.pairs
        ]
        chances = np.array(in_threads(transformer.relate, [texts for texts, _ in pairs]))
        questions = {"same": {SAME}, "follows": {UPDATES, CONTRADICTS}, "denies": {CONTRADICTS}}
        for question, wanted in questions.items():
            is_known = np.array([known <= wanted or not known & wanted for _, known in pairs])
            truth = np.array([known <= wanted for _, known in pairs])
            found[f"{name} {question}"] = truth[is_known], chances[is_known][:, [*wanted]].sum(1)
    return {name: round(average_precision_score(*both), 3) for name, both in found.items()}


def _on_one_development(transformer: Transformer, groups: list[Group]) -> Iterator[tuple]:
    for group in groups:
        read = in_threads(transformer.read, [post.text for post in group.posts])
        for first, second, _ in group.pairs:
            is_one = group.developments[first] == group.developments[second]
            yield is_one, read[first].vector @ read[second].vector
