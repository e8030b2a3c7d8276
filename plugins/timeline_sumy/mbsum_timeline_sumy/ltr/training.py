"""Learning the lexicon and the trees from judged topics."""

from collections.abc import Sequence
from dataclasses import dataclass

import lightgbm
import numpy as np
import polars as pl
from numpy.random import Generator
from scipy import sparse

from mbsum import Example, Floats, InputError, Ints
from mbsum_timeline_sumy.ltr import features, lexicon
from mbsum_timeline_sumy.ltr.grades import grade

_MOST_TEXTS = 2000
_FOLDS = 5
_GRADES = 4
_LEAF = 40
_LARGEST_LIST = 60
_STRIPPED_SHARE = 0.25
_BOOSTING = {
    "objective": "lambdarank",
    "label_gain": list(range(_GRADES + 1)),
    "learning_rate": 0.05,
    "num_leaves": 12,
    "feature_fraction": 0.35,
    "bagging_fraction": 0.5,
    "bagging_freq": 1,
    "lambda_l2": 5,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass(frozen=True, eq=False)
class _Judged:
    """One topic's graded texts."""

    example: Example
    texts: Ints
    grades: Floats
    weights: Floats


def train(examples: Sequence[Example], trees: int, rng: Generator) -> tuple[dict[str, float], str]:
    """The lexicon, and the trees in LightGBM's text format."""
    topics = [judged for example in examples if (judged := _judge(example, rng))]
    if not topics:
        raise InputError(
            "Nothing tells better posts from worse. Give a topic a labels.csv with several "
            'grades, references/*.txt, or a pyramid.json with posts and "judged": "all".'
        )
    weights = np.concatenate([topic.weights for topic in topics])
    weights /= weights.mean()
    words, wording = _learn_lexicon(topics, weights, rng)
    table = pl.concat(_describe(topic, rng) for topic in topics).with_columns(wording=wording)
    grades = np.concatenate([topic.grades for topic in topics])

    lists = [
        offset + rows for offset, topic in _with_offsets(topics) for rows in _lists(topic, rng)
    ]
    rows = np.concatenate(lists)
    dataset = lightgbm.Dataset(
        table.to_numpy()[rows],
        np.round(grades[rows] * _GRADES),
        weight=weights[rows],
        group=[len(each) for each in lists],
        feature_name=table.columns,
    )
    fitted = {
        "seed": rng.integers(2**31),
        "min_data_in_leaf": min(_LEAF, len(rows) // 20),
        "monotone_constraints": [features.DIRECTIONS.get(name, 0) for name in table.columns],
    }
    booster = lightgbm.train(_BOOSTING | fitted, dataset, trees)
    if not booster.feature_importance().any():
        raise InputError(
            f"Nothing can be learned from these {len(grades)} texts. Judge more posts."
        )
    return words, booster.model_to_string()


def _judge(example: Example, rng: Generator) -> _Judged | None:
    grades, kinds = grade(example.topic)
    texts = np.sort(rng.permutation(np.flatnonzero(np.isfinite(grades)))[:_MOST_TEXTS])
    if len(set(grades[texts])) < 2:
        return None
    # A grade that rests on more judgements counts for more, and a large topic not in proportion.
    return _Judged(example, texts, grades[texts], kinds[texts] * len(texts) ** -0.25)


def _with_offsets(topics: Sequence[_Judged]) -> list[tuple[int, _Judged]]:
    offsets = np.cumsum([0, *(len(topic.texts) for topic in topics[:-1])])
    return list(zip(offsets.tolist(), topics, strict=True))


def _learn_lexicon(
    topics: Sequence[_Judged], weights: Floats, rng: Generator
) -> tuple[dict[str, float], Floats]:
    """The lexicon, and each text's score from one that did not see its topic.

    The trees then trust the lexicon only as far as it carries over to a new topic.
    """
    corpora = [topic.example.topic.corpus for topic in topics]
    stems = lexicon.vocabulary(corpora)
    blocks = [
        lexicon.design(c, topic.texts, stems) for c, topic in zip(corpora, topics, strict=True)
    ]
    rows = sparse.csr_array(sparse.vstack(blocks))
    targets = np.concatenate([topic.grades - topic.grades.mean() for topic in topics])
    folds = np.repeat(np.arange(len(topics)) % _FOLDS, [len(topic.texts) for topic in topics])
    if len(topics) == 1:
        folds = rng.integers(_FOLDS, size=len(targets))
    unseen = np.zeros(len(targets))
    for fold in np.unique(folds):
        rest = folds != fold
        unseen[~rest] = rows[~rest] @ lexicon.fit(rows[rest], targets[rest], weights[rest])
    learned = lexicon.fit(rows, targets, weights).round(4).tolist()
    return dict(zip(stems, learned, strict=True)), unseen


def _describe(topic: _Judged, rng: Generator) -> pl.DataFrame:
    """Features, with some hidden so that the trees learn to do without counts and times."""
    corpus, episodes = topic.example.topic.corpus, topic.example.episodes
    table = features.describe(corpus, episodes, topic.texts, features.centrality(corpus, episodes))
    counts = (*features.POPULARITY, "audience", "spread")
    hidden = (counts, ("peak_gap", "after_peak"), ("main_language",))
    return table.with_columns(
        pl.when(pl.Series(rng.random(table.height) > _STRIPPED_SHARE))
        .then(pl.col(names))
        .name.keep()
        for names in hidden
    )


def _lists(topic: _Judged, rng: Generator) -> list[Ints]:
    """The lists that LambdaRank orders: each episode, and random ones across the episodes.

    The paper needs only the first kind. The second makes scores comparable between episodes.
    """
    labels = topic.example.episodes.labels[topic.example.topic.corpus.leads[topic.texts]]
    shuffled = rng.permutation(len(labels))
    wholes = [shuffled, *(shuffled[labels[shuffled] == label] for label in np.unique(labels))]
    return [
        part for whole in wholes for part in np.array_split(whole, -(-len(whole) // _LARGEST_LIST))
    ]
