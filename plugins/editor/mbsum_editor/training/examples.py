"""The training examples of each part that looks at single texts or at pairs."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from mbsum import Ints, PostKind, max_by
from mbsum_editor.claims.comparing import Texts, compare
from mbsum_editor.claims.figures import QUANTITIES, Figures
from mbsum_editor.claims.grouping import find_claims
from mbsum_editor.claims.reversals import Stances, contrast, signs_of_reversal
from mbsum_editor.claims.series import series_features
from mbsum_editor.composer.worth import worth_features
from mbsum_editor.kinds.classifier import design, word_bags
from mbsum_editor.training.fitting import Examples, table
from mbsum_editor.training.labels import Labels
from mbsum_editor.words.bags import table_rows

_USABLE = 2
"""The news value, from 0 to 3, at which an editor could use a post."""
_NO_SERIES = "0"
"""Marks a figure that was labelled for its quantity only."""
_PAIRS_PER_TOPIC, _CANDIDATES = 300, 1200


def kinds(labels: Labels) -> Iterator[Examples]:
    for topic, rows in labels.by_topic("kinds"):
        features = design(labels.corpus(topic), labels.texts(topic, rows["id"])).matrix()
        targets = np.array([PostKind[kind.upper()] for kind in rows["kind"]])
        yield Examples.of(features, targets, labels.folds[topic])


def news(labels: Labels) -> Iterator[Examples]:
    """A value at either end of the scale is surer, and counts double."""
    for topic, rows in labels.by_topic("kinds"):
        features = design(labels.corpus(topic), labels.texts(topic, rows["id"])).matrix()
        values = rows["value"].cast(int).to_numpy()
        yield Examples.of(features, values >= _USABLE, labels.folds[topic], 1.0 + (values % 3 == 0))


def reversals(labels: Labels) -> Iterator[Examples]:
    """Corrections against other news, by their words alone: their make-up is that of any report."""
    for topic, rows in labels.by_topic("kinds"):
        rows = rows.filter(pl.col("kind").is_in(["report", "warning", "correction"]))
        corpus = labels.corpus(topic)
        bags = word_bags(corpus.tokens.take(labels.texts(topic, rows["id"])), table_rows(corpus))
        targets = (rows["kind"] == "correction").to_numpy()
        yield Examples.of(bags.anchors(), targets, labels.folds[topic])


def informs(labels: Labels) -> Iterator[Examples]:
    """The crowd's judgement that a post gives any information."""
    for topic in labels.topics_in("informative"):
        corpus, relevance = labels.corpus(topic), labels.judged(topic).relevance
        assert relevance is not None
        grades = max_by(corpus.text_of, relevance)
        texts = np.flatnonzero(grades >= 0)
        yield Examples.of(design(corpus, texts).matrix(), grades[texts] > 0, labels.folds[topic])


def developments(labels: Labels) -> Iterator[Examples]:
    """Whether a text tells something that the editor listed. The chosen wording counts most."""
    for topic, rows in labels.by_topic("developments"):
        corpus, texts = labels.corpus(topic), labels.texts(topic, rows["id"])
        is_listed, weights = np.zeros(len(corpus.leads), bool), np.full(len(corpus.leads), 0.5)
        is_listed[texts] = True
        weights[texts] = rows["role"].replace_strict({"picked": 5, "best": 3, "other": 1})
        yield Examples.of(
            design(corpus, np.arange(len(corpus.leads))).matrix(),
            is_listed,
            labels.folds[topic],
            weights,
        )


def quantities(labels: Labels) -> Iterator[Examples]:
    for topic, rows in labels.by_topic("figures"):
        figures, _, found, _ = _figures(labels, topic, rows)
        yield Examples.of(figures.design().matrix(), found, labels.folds[topic])


def series(labels: Labels) -> Iterator[Examples]:
    for topic, rows in labels.by_topic("figures"):
        figures, texts, found, numbers = _figures(labels, topic, rows)
        for quantity in range(len(QUANTITIES)):
            if len(own := np.flatnonzero((found == quantity) & (numbers != _NO_SERIES))) > 1:
                givers = Texts(labels.corpus(topic), texts[figures.owners[own]])
                first, second = np.triu_indices(len(own), 1)
                pairs = table(series_features(givers, figures.values[own]), first, second)
                is_same = numbers[own[first]] == numbers[own[second]]
                yield Examples.of(pairs, is_same, labels.folds[topic], 1 / len(own))


def same_claim(labels: Labels) -> Iterator[Examples]:
    """Labelled pairs, and pairs within and across the assessors' and the editor's clusters."""
    for topic, rows in labels.by_topic("pairs"):
        rows = rows.filter(pl.col("relation") != "no news")
        features = table(compare(*_pairs(labels, topic, rows)), *np.diag_indices(len(rows)))
        yield Examples.of(features, (rows["relation"] == "same").to_numpy(), labels.folds[topic])
    for topic, rows in labels.by_topic("developments"):
        yield _clustered(labels, topic, rows["id"], rows["rank"].cast(int).to_numpy())
    for topic in labels.topics_in("nuggets"):
        pyramid = labels.judged(topic).pyramid
        assert pyramid is not None
        units = {str(post): n for n, unit in enumerate(pyramid.units) for post in unit.posts}
        yield _clustered(labels, topic, pl.Series(list(units)), np.array(list(units.values())))


def corrections(labels: Labels) -> Iterator[Examples]:
    """Of the pairs with a sign of reversal. A correction that is missed is the worse mistake."""
    for topic, rows in labels.by_topic("pairs"):
        left, right = _pairs(labels, topic, rows)
        stances = Stances.of(Texts(left.corpus, np.concatenate([left.numbers, right.numbers])))
        earlier, later = np.arange(2 * len(rows)).reshape(2, -1)
        first, second, negates = signs_of_reversal(stances, earlier, later)
        kept, negates = first[first == second], negates[first == second]
        alike = {name: each[kept, kept] for name, each in compare(left, right).items()}
        features = contrast(stances, earlier[kept], later[kept], negates, alike)
        targets = (rows["relation"] == "correction").to_numpy()[kept]
        yield Examples.of(table(features), targets, labels.folds[topic], 1.0 + 1.5 * targets)


def _figures(labels: Labels, topic: str, rows: pl.DataFrame) -> tuple[Figures, Ints, Ints, Ints]:
    """The labelled posts' figures and texts, and each figure's quantity and series."""
    rows = rows.with_columns(text=labels.texts(topic, rows["id"]))
    texts = np.unique(rows["text"])
    figures = Figures.of(Texts(labels.corpus(topic), texts))
    bare = pl.col("figure").str.replace_all(r"^[^\w]+", "").str.replace(r"(\d)[\p{L}]+$", "${1}")
    found = pl.DataFrame({"text": texts[figures.owners], "figure": figures.spellings})
    given = rows.with_columns(bare).unique(["text", "figure"], keep="first", maintain_order=True)
    found = found.with_columns(bare).join(given, ["text", "figure"], "left", maintain_order="left")
    quantity = found["quantity"].replace_strict(QUANTITIES, range(len(QUANTITIES)), default=None)
    return (
        figures,
        texts,
        quantity.fill_null(len(QUANTITIES)).to_numpy(),
        found["series"].to_numpy(),
    )


def _pairs(labels: Labels, topic: str, rows: pl.DataFrame) -> tuple[Texts, Texts]:
    corpus = labels.corpus(topic)
    earlier, later = (labels.texts(topic, rows[end]) for end in ("earlier", "later"))
    return Texts(corpus, earlier), Texts(corpus, later)


def _clustered(labels: Labels, topic: str, ids: pl.Series, clusters: Ints) -> Examples:
    numbers, first = np.unique(labels.texts(topic, ids), return_index=True)
    texts, clusters = Texts(labels.corpus(topic), numbers), clusters[first]
    left, right = np.triu_indices(len(numbers), 1)
    drawn = np.random.default_rng(0).permutation(len(left))[: 10 * _PAIRS_PER_TOPIC]
    left, right = left[drawn], right[drawn]
    features = table(compare(texts, texts), left, right)
    is_same = clusters[left] == clusters[right]
    return Examples.of(features, is_same, labels.folds[topic], _PAIRS_PER_TOPIC / len(left))


def worth(labels: Labels) -> Iterator[Examples]:
    """The wordings that the editor chose, against all other candidates. Higher ranks count more."""
    for topic, rows in labels.by_topic("developments"):
        corpus = labels.corpus(topic)
        claims = find_claims(corpus, np.argsort(-corpus.kinds.news, kind="stable")[:_CANDIDATES])
        weights, texts = np.zeros(len(corpus.leads)), labels.texts(topic, rows["id"])
        weights[texts] = rows["role"].replace_strict({"picked": 3.0, "best": 1.5, "other": 0.25})
        own = weights[claims.texts]
        features = table(worth_features(corpus, claims), np.arange(len(own)))
        yield Examples.of(features, own > 0, labels.folds[topic], np.where(own > 0, own, 1))
