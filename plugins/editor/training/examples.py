"""What the transformer learns from: labelled posts, and small groups of posts with their pairs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import permutations, product

import numpy as np
import polars as pl

from labels import FOLDER, MAIN_DEVELOPMENTS, TOP_DEVELOPMENTS, Labels
from mbsum import PostKind, Relation

SAME, UPDATES, CONTRADICTS, OTHER = Relation
Pair = tuple[int, int, tuple[Relation, ...]]
"""The places of an earlier and a later post, and the relations of which one holds."""

USABLE = 2
"""The news value, from 0 to 3, at which an editor could use a post."""
_WORTH_OF_VALUE = (0.0, 0.0, 0.15, 0.6)
_READ_WHOLE = 4000
_KINDS = dict(zip("rwcopmf", PostKind, strict=True))
_WRITTEN = {
    **{"AA": (SAME,), "UU": (SAME,), "CC": (SAME, OTHER)},
    **{"AU": (UPDATES,), "AC": (CONTRADICTS,), "AO": (OTHER,), "OA": (OTHER,)},
    **{"UA": (UPDATES, OTHER), "CA": (CONTRADICTS, OTHER), "UO": (OTHER,), "OC": (OTHER,)},
}
_PUBLIC = {
    "ans-ar-train": {"same": (SAME,), "contradicts": (CONTRADICTS, UPDATES), "other": (OTHER,)},
    "snli-edited-train": {"entails": (SAME,), "contradicts": (CONTRADICTS, OTHER)},
    "rumoureval-train": {"deny": (CONTRADICTS,), "query": (OTHER,), "comment": (OTHER,)},
}


@dataclass
class Post:
    """Whatever is None was not labelled."""

    text: str
    kind: PostKind | None = None
    is_news: bool | None = None
    worth: float | None = None
    heading: tuple[int, int] | None = None
    """Where it stands in the text, or (0, 0) if the post has none."""


@dataclass
class Group:
    posts: list[Post]
    pairs: list[Pair] = field(default_factory=list)
    developments: list[int] | None = None
    """A number for each post. Negative ones are known only to differ from the others."""


@dataclass
class Claims:
    """One topic's claims, from which any number of groups can be drawn."""

    posts: list[list[Post]]
    ranks: np.ndarray
    """Of each claim's development."""
    links: dict[tuple[int, int], Relation]
    cosines: np.ndarray
    """Of the claims' words. Posts that are alike but differ teach most."""

    def draw(self, rng: np.random.Generator, size: int = 9) -> Group:
        chosen = [int(rng.choice(np.flatnonzero(self.ranks == rng.choice(np.unique(self.ranks)))))]
        for relation in (UPDATES, CONTRADICTS):
            if linked := [ends for ends, each in self.links.items() if each == relation]:
                # A long series of tolls would otherwise be all that is drawn.
                ranks = self.ranks[[later for _, later in linked]]
                own = np.flatnonzero(ranks == rng.choice(np.unique(ranks)))
                chosen += linked[rng.choice(own)] * (rng.random() < 0.3 * len(set(ranks)))
        while len(set(chosen)) < min(size, len(self.posts)):
            chances = self.cosines[rng.choice(chosen)] ** 2 + 0.003
            chances[chosen] = 0
            chances /= np.bincount(self.ranks)[self.ranks]
            chosen.append(int(rng.choice(len(chances), p=chances / chances.sum())))
        drawn = [
            (claim, self.posts[claim][place])
            for claim in dict.fromkeys(chosen)
            for place in rng.permutation(len(self.posts[claim]))[:2]
        ]
        pairs = [
            (first, second, self._relations(drawn[first][0], drawn[second][0]))
            for first, second in permutations(range(len(drawn)), 2)
        ]
        return Group([post for _, post in drawn], pairs, [self.ranks[c] for c, _ in drawn])

    def _relations(self, first: int, second: int) -> tuple[Relation, ...]:
        if first == second:
            return (SAME,)
        if (first, second) in self.links:
            return (self.links[first, second],)
        if (backwards := self.links.get((second, first))) is not None:
            # An outdated figure that is posted late updates nothing.
            return (OTHER,) if backwards == UPDATES else (CONTRADICTS, OTHER)
        return (OTHER,) if self.ranks[first] != self.ranks[second] else (SAME, UPDATES, OTHER)


def posts_by_topic(labels: Labels, use: str) -> dict[str, dict[int, Post]]:
    """By text, with all that the label files say of each."""
    found: dict[str, dict[int, Post]] = {topic: {} for topic in labels.topics(use)}

    def each(name: str) -> Iterator[tuple[Post, dict[str, str]]]:
        for topic, rows in labels.by_topic(name, use):
            texts, wordings = labels.texts(topic, rows["id"]), labels.wordings(topic, rows["id"])
            for text, wording, row in zip(texts, wordings, rows.iter_rows(named=True), strict=True):
                yield found[topic].setdefault(text, Post(wording)), row

    for post, row in each("headings"):  # First, because the places are in this very wording.
        post.heading = int(row["start"]), int(row["stop"])
    for post, row in each("kinds"):
        post.kind, post.is_news = PostKind[row["kind"].upper()], int(row["value"]) >= USABLE
        post.worth = _WORTH_OF_VALUE[int(row["value"])]
    for topic, worth in _listed_worth(labels, use):
        corpus = labels.corpus(topic)
        # In a large stream the editor read a sample, so what is not listed may still be major.
        texts = np.flatnonzero((worth > 0) | (len(worth) < _READ_WHOLE))
        for text, wording in zip(texts, corpus.posts["text"][corpus.leads[texts]], strict=True):
            found[topic].setdefault(text, Post(wording)).worth = worth[text]
    return found


def _listed_worth(labels: Labels, use: str) -> Iterator[tuple[str, np.ndarray]]:
    """For each text, the mean over the editors' lists."""
    for topic in labels.topics(use):
        if len(ranks := np.array(labels.lists(topic))):
            steps = [ranks == 0, ranks <= TOP_DEVELOPMENTS, ranks <= MAIN_DEVELOPMENTS]
            yield topic, np.select(steps, [0, 1, 0.8], 0.25).mean(axis=0)


def claims(labels: Labels, use: str, posts: dict[str, dict[int, Post]]) -> Iterator[Claims]:
    links, tables = dict(labels.by_topic("links", use)), dict(labels.by_topic("claims", use))
    for topic in labels.topics(use, within="nuggets/"):
        units = enumerate(labels.judged(topic).pyramid.units)
        rows = [(number, number, str(id_)) for number, unit in units for id_ in unit.posts]
        tables[topic] = pl.DataFrame(rows, ["rank", "claim", "id"], orient="row")
    for topic, rows in tables.items():
        corpus, parts = labels.corpus(topic), rows.partition_by("claim", maintain_order=True)
        places = {part["claim"][0]: place for place, part in enumerate(parts)}
        texts = [np.unique(labels.texts(topic, part["id"])) for part in parts]
        vectors = corpus.tfidf[[each[0] for each in texts]]
        yield Claims(
            [
                [
                    posts[topic].get(t) or Post(corpus.posts["text"][int(corpus.leads[t])])
                    for t in own
                ]
                for own in texts
            ],
            np.array([int(part["rank"][0]) for part in parts]),
            {
                (places[earlier], places[later]): Relation[relation.upper()]
                for _, earlier, later, relation in links.get(topic, pl.DataFrame()).iter_rows()
            },
            (vectors @ vectors.T).toarray().astype(np.float64),
        )


def labelled_pairs(labels: Labels, use: str) -> Iterator[Group]:
    for topic, rows in labels.by_topic("pairs", use):
        ends = (labels.wordings(topic, rows[end]) for end in ("earlier", "later"))
        for earlier, later, relation in zip(*ends, rows["relation"], strict=True):
            allowed = tuple(Relation[name.upper()] for name in relation.split(" or "))
            yield Group([Post(earlier), Post(later)], [(0, 1, allowed)])


def public_pairs(labels: Labels) -> Iterator[Group]:
    kept_out = [topic.partition("/")[2] for topic in labels.topics("tune", "test")]
    for name, relations in _PUBLIC.items():
        table = pl.read_csv(labels.data / "pairs" / f"{name}.csv.gz", infer_schema=False)
        for topic, first, second, label in table.iter_rows():
            if topic not in kept_out and label in relations:
                yield Group([Post(first), Post(second)], [(0, 1, relations[label])])


def written_stories() -> Iterator[Group]:
    for file in sorted(FOLDER.glob("written*/*.txt")):
        for story in file.read_text(encoding="utf-8").strip().split("\n\n"):
            lines = story.split("\n")
            pairs = [
                (first, second, _WRITTEN[roles])
                for first, second in product(range(len(lines)), repeat=2)
                if first != second and (roles := lines[first][0] + lines[second][0]) in _WRITTEN
            ]
            developments = [-(line[0] == "O") for line in lines]
            yield Group([_written_post(line[2:]) for line in lines], pairs, developments)


def written_posts() -> list[Post]:
    lines = (FOLDER / "written-posts.txt").read_text(encoding="utf-8").splitlines()
    return list(map(_written_post, lines))


def _written_post(line: str) -> Post:
    kind, value, marked = _KINDS[line[0]], int(line[1]), line[3:]
    span = re.search(r"\[\[.*\]\]", marked)
    heading = (span.start(), span.end() - len("[[]]")) if span else (0, 0)
    text = re.sub(r"\[\[|\]\]", "", marked).replace("<url>", " " * len("<url>"))
    return Post(text, kind, value >= USABLE, _WORTH_OF_VALUE[value], heading)
