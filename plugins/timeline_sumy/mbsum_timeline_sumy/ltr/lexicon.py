"""A linear model of how newsworthy a text's wording is, whose score the trees take as a feature."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from mbsum import Corpus, Floats, Ints, Sparse, unit_rows

_FEWEST_TOPICS = 5
_FEWEST_TEXTS = 10
_RIDGE = 8.0


def vocabulary(corpora: Sequence[Corpus]) -> list[str]:
    """Stems that several topics use, which keeps any one topic's names out of the model."""
    topics: Counter[str] = Counter()
    texts: Counter[str] = Counter()
    for corpus in corpora:
        used = {
            stem: n
            for stem, n in zip(corpus.terms.stems, corpus.word_uses, strict=True)
            if n and stem.isalpha()
        }
        topics.update(used.keys())
        texts.update(used)
    fewest_topics = min(_FEWEST_TOPICS, (len(corpora) + 1) // 2)
    return sorted(s for s in topics if topics[s] >= fewest_topics and texts[s] >= _FEWEST_TEXTS)


def design(corpus: Corpus, texts: Ints, stems: Sequence[str]) -> Sparse:
    """Texts × stems, cut from rows of length 1 over all the words of each text."""
    column = corpus.terms.stems.replace_strict(
        pl.Series(stems, dtype=pl.String), np.arange(len(stems)), default=-1
    ).to_numpy()
    words = unit_rows(corpus.words_of(texts).sign()).tocoo()
    known = column[words.col] >= 0
    where = (words.row[known], column[words.col[known]])
    return sparse.csr_array((words.data[known], where), shape=(len(texts), len(stems)))


def fit(rows: Sparse, targets: Floats, weights: Floats) -> Floats:
    """Weighted ridge regression."""
    from scipy.sparse.linalg import lsqr  # Slow to import, and only training needs it.

    if not rows.nnz:
        return np.zeros(rows.shape[1])
    root = np.sqrt(weights)
    solved = lsqr(rows * root[:, None], targets * root, damp=_RIDGE, atol=1e-4, btol=1e-4)
    return np.asarray(solved[0], np.float64)


def score(corpus: Corpus, texts: Ints, lexicon: Mapping[str, float]) -> Floats:
    scores: Floats = design(corpus, texts, list(lexicon)) @ np.array(list(lexicon.values()))
    return scores
