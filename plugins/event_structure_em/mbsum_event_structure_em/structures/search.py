"""Starting points, restarts, and the number of structures."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy import sparse

from mbsum import Floats, Ints, Sparse, unit_rows
from mbsum_event_structure_em.structures.em import Channel, Fit, Mixture, climb

_COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
_FOLDS = 5
_ENOUGH_HELD_OUT = 500
_MOST_SEARCHED = 12_000
_TRIAL_STEPS = 8
_MOST_STEPS = 60
_SEED_TRIALS = 4


def fit_best(channels: Sequence[Channel], structures: int, restarts: int, rng: Generator) -> Fit:
    """Climb a few steps from each start, and the rest of the way from the highest."""
    vectors = _vectors(channels)
    trials = (_trial(channels, vectors, structures, rng) for _ in range(restarts))
    best = max(trials, key=lambda fit: fit.objectives[-1])
    rest = climb(best.mixture, channels, _MOST_STEPS - _TRIAL_STEPS)
    return Fit(rest.mixture, best.objectives + rest.objectives[1:], rest.converged)


def choose_count(channels: Sequence[Channel], rng: Generator) -> int:
    """The fewest structures that predict held-out documents within a standard error of the best."""
    documents = rng.permutation(channels[0].counts.shape[0])[:_MOST_SEARCHED]
    if len(documents) < _FOLDS:
        return 1
    parts = np.array_split(documents, _FOLDS)[: -(-_ENOUGH_HELD_OUT * _FOLDS // len(documents))]
    folds = [_split(channels, np.setdiff1d(documents, part), part) for part in parts]
    fitting = [(seen, _vectors(seen), unseen) for seen, unseen in folds]

    def predict(count: int) -> Floats:
        fits = ((_trial(seen, vectors, count, rng), unseen) for seen, vectors, unseen in fitting)
        return np.concatenate([fit.mixture.expect(unseen)[1] for fit, unseen in fits])

    # Every count is tried: on a varied stream, a few structures often do worse than one or many.
    held_out = np.array([predict(count) for count in _COUNTS if 2 * count <= len(documents)])
    losses = held_out[held_out.sum(axis=1).argmax()] - held_out
    is_as_good = losses.mean(axis=1) <= losses.std(axis=1) / np.sqrt(losses.shape[1])
    return _COUNTS[is_as_good.argmax()]


def _split(
    channels: Sequence[Channel], seen: Ints, unseen: Ints
) -> tuple[list[Channel], list[Channel]]:
    """The background must not see the held-out documents either, or it would always win."""
    fitted = [Channel.of(channel.counts[seen]) for channel in channels]
    return fitted, [
        Channel(channel.counts[unseen], part.background)
        for channel, part in zip(channels, fitted, strict=True)
    ]


def _vectors(channels: Sequence[Channel]) -> Sparse:
    """A unit row for each document, in which rare items count most."""
    weighted = [channel.counts * -np.log(channel.background) for channel in channels]
    return unit_rows(sparse.csr_array(sparse.hstack(weighted)))


def _trial(channels: Sequence[Channel], vectors: Sparse, structures: int, rng: Generator) -> Fit:
    return climb(Mixture.start(channels, _seed(vectors, structures, rng)), channels, _TRIAL_STEPS)


def _seed(vectors: Sparse, structures: int, rng: Generator) -> Floats:
    """Documents × structures: cosines with seeds far from one another, as in greedy k-means++."""
    cosines = np.zeros((vectors.shape[0], structures))
    nearest = np.zeros(vectors.shape[0])
    for structure in range(structures if len(nearest) else 0):
        distances = np.maximum(1 - nearest, 1e-9)
        drawn = rng.choice(len(nearest), _SEED_TRIALS, p=distances / distances.sum())
        trials = vectors @ _as_columns(vectors, drawn)
        cosines[:, structure] = trials[:, np.maximum(trials.T, nearest).sum(axis=1).argmax()]
        nearest = np.maximum(nearest, cosines[:, structure])
    return np.where(cosines == nearest[:, None], cosines, 0)


def _as_columns(vectors: Sparse, rows: Ints) -> Floats:
    """``vectors[rows].toarray().T``, at a tenth of the cost for a few rows."""
    columns = np.zeros((vectors.shape[1], len(rows)))
    for column, row in enumerate(rows):
        cells = slice(*vectors.indptr[row : row + 2])
        columns[vectors.indices[cells], column] = vectors.data[cells]
    return columns
