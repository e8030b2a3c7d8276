"""Mixing the examples into batches, so that each step teaches every question."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

import examples
from examples import Claims, Group, Post
from labels import Labels
from mbsum import Relation

_PAIRS_A_GROUP = 12
_KEPT_FOR_SCORING = 12
"""One written story in so many."""


@dataclass
class Lessons:
    kinds: list[Post]
    listed: list[Post]
    """Posts of which only the worth is known."""
    claims: list[Claims]
    stories: list[Group]
    pairs: list[Group]
    public: list[Group]

    @classmethod
    def of(cls, labels: Labels, use: str) -> Self:
        by_topic = examples.posts_by_topic(labels, use)
        posts = [post for own in by_topic.values() for post in own.values()]
        posts += examples.written_posts() * 2 if use == "train" else []
        stories = enumerate(examples.written_stories())
        return cls(
            [post for post in posts if post.kind is not None],
            [post for post in posts if post.kind is None],
            list(examples.claims(labels, use, by_topic)),
            [story for n, story in stories if (n % _KEPT_FOR_SCORING > 0) == (use == "train")],
            list(examples.labelled_pairs(labels, use)),
            list(examples.public_pairs(labels)) if use == "train" else [],
        )

    def share(self, share: float, rng: np.random.Generator) -> Self:
        """With only some of the labels, for a learning curve."""
        fewer = {
            name: [own[n] for n in rng.permutation(len(own))[: int(share * len(own))]]
            for name, own in vars(self).items()
        }
        return replace(self, **fewer)

    def texts(self) -> list[str]:
        groups = (*self.stories, *self.pairs, *self.public)
        return [p.text for p in (*self.kinds, *self.listed, *(p for g in groups for p in g.posts))]

    def batch(self, rng: np.random.Generator) -> list[Group]:
        def some(items: list[Any], count: int) -> list[Any]:
            return [items[place] for place in rng.integers(len(items), size=count)]

        groups = [some(self.claims, 1)[0].draw(rng), *some(self.stories, 2)]
        return [
            Group(some(self.kinds, 11) + some(self.listed, 5)),
            *(_with_fewer_pairs(group, rng) for group in groups),
            *(self._crossed(rng) for _ in range(3)),
            *some(self.pairs, 14),
            *some(self.public, 2),
        ]

    def _crossed(self, rng: np.random.Generator) -> Group:
        """Two stories under one name. Without these, an apology in a town disputes all its news.

        Stories that stand near each other are in one language.
        """
        place = rng.integers(len(self.stories))
        first, second = self.stories[place], self.stories[place - rng.integers(1, 12)]
        follow_ups = {later for _, later, own in second.pairs if Relation.OTHER not in own}
        later = second.posts[rng.choice(sorted(follow_ups) or [0])].text
        names = [_main_name(story) for story in (second, first)]
        other = rng.integers(1, len(first.posts))
        texts = [first.posts[0].text, first.posts[other].text]
        texts.append(later.replace(*names) if all(names) else later)
        pairs = [(earlier, 2, (Relation.OTHER,)) for earlier in (0, 1)]
        return Group(list(map(Post, texts)), pairs, [0, first.developments[other], 1])


def _main_name(story: Group) -> str | None:
    words = (w for post in story.posts for w in re.findall(r"(?<=\w )\w{4,}", post.text))
    names = Counter(word for word in words if word.istitle())
    return max(names, key=names.get, default=None)


def _with_fewer_pairs(group: Group, rng: np.random.Generator) -> Group:
    """Each relation gets a fair share, however many of the group's pairs are unrelated."""
    pairs = [pair for pair in group.pairs if len(pair[2]) < 3]
    counts = Counter(relations for *_, relations in pairs)
    shares = {(Relation.OTHER,): 2.5, **{each: 0.3 for each in counts if len(each) > 1}}
    chances = np.array([shares.get(relations, 1) / counts[relations] for *_, relations in pairs])
    count = min(_PAIRS_A_GROUP, len(pairs))
    drawn = rng.choice(len(pairs), count, replace=False, p=chances / chances.sum())
    return replace(group, pairs=[pairs[place] for place in drawn])
