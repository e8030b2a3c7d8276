"""How alike two texts are, in the measures that the models of pairs use."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from mbsum import Bools, Corpus, Floats, Ints, Sparse
from mbsum_editor.caching import once_per_corpus
from mbsum_editor.words.table import word_table

Features = dict[str, Floats]
_RELATED, _SYNONYM = 0.45, 0.8
"""The cosines at which one word starts to stand for another, and does so fully."""
_HOUR = 3600
_BLOCK = 2000


@dataclass(frozen=True, eq=False)
class Texts:
    """Some texts of a corpus, with the views of them that comparisons share."""

    corpus: Corpus
    numbers: Ints

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def tfidf(self) -> Sparse:
        return self.corpus.tfidf[self.numbers]

    @cached_property
    def terms(self) -> Ints:
        """Those that are used. They are the columns of `shares`."""
        return np.unique(self.tfidf.indices)

    @cached_property
    def shares(self) -> Sparse:
        """Each term's share of its text's meaning, in rows that sum to 1."""
        cells = (self.tfidf.data**2, self.terms.searchsorted(self.tfidf.indices), self.tfidf.indptr)
        return sparse.csr_array(cells, (len(self), len(self.terms)))

    @cached_property
    def rows(self) -> Ints:
        """Each term's row in the word table."""
        return word_table().find(self.corpus.terms.names.gather(self.terms).str.strip_prefix("#"))

    @cached_property
    def word_vectors(self) -> Floats:
        return word_table().vectors(self.rows)

    @cached_property
    def figures(self) -> Sparse:
        """Texts × the corpus's terms: 1 for each number."""
        is_figure = self.corpus.terms.stems.gather(self.tfidf.indices).str.contains(r"^\d")
        cells = (is_figure.to_numpy().astype(np.float32), self.tfidf.indices, self.tfidf.indptr)
        return sparse.csr_array(cells, self.tfidf.shape)

    @cached_property
    def on_topic(self) -> Floats:
        """Each text's cosine with the stream's news."""
        cosines: Floats = self.tfidf @ _stream_centroid(self.corpus)
        return cosines

    @cached_property
    def is_undated(self) -> Bools:
        found: Bools = np.isnan(self.corpus.posts.seconds[self.corpus.leads[self.numbers]])
        return found

    @cached_property
    def hours(self) -> Floats:
        """From the stream's start. Undated texts are all at the start."""
        seconds = self.corpus.posts.seconds
        hours: Floats = (seconds[self.corpus.leads[self.numbers]] - seconds[0]) / _HOUR
        return np.nan_to_num(hours)


def compare(left: Texts, right: Texts) -> Features:
    """Each measure as left × right. None changes if the two are swapped."""
    matches = _matches(left, right)
    covered = _covered(left, matches, right)
    covering = covered.T if left is right else _covered(right, sparse.csr_array(matches.T), left).T
    gap = np.abs(left.hours[:, None] - right.hours).astype(np.float32)
    shared = (left.figures @ right.figures.T).toarray() > 0
    both = (left.figures.sum(axis=1) > 0)[:, None] & (right.figures.sum(axis=1) > 0)
    return {
        "less covered": np.sqrt(np.minimum(covered, covering)),
        "more covered": np.sqrt(np.maximum(covered, covering)),
        "hours apart": np.log1p(gap),
        "bins apart": np.log1p(gap * np.float32(_HOUR / left.corpus.clock.width)),
        "same figure": shared.astype(np.float32),
        "other figures": (both & ~shared).astype(np.float32),
    }


@once_per_corpus
def _stream_centroid(corpus: Corpus) -> Floats:
    total = (corpus.copies**0.5 * corpus.kinds.news).astype(np.float32) @ corpus.tfidf
    centroid: Floats = total / (np.linalg.norm(total) or 1)
    return centroid


def _matches(left: Texts, right: Texts) -> Sparse:
    """Left terms × right terms: how far each stands for the other, from 0 to 1."""
    _, own, same = np.intersect1d(left.terms, right.terms, assume_unique=True, return_indices=True)
    shape = (len(left.terms), len(right.terms))
    blocks: list[Sparse] = [sparse.csr_array(np.zeros((0, shape[1]), np.float32))]
    for start in range(0, shape[0], _BLOCK):
        cosines = left.word_vectors[start : start + _BLOCK] @ right.word_vectors.T
        found = np.flatnonzero(cosines > _RELATED)
        degree = np.minimum((cosines.ravel()[found] - _RELATED) / (_SYNONYM - _RELATED), 1)
        blocks.append(sparse.csr_array((degree, np.divmod(found, shape[1])), cosines.shape))
    identical = sparse.csr_array((np.ones(len(own), np.float32), (own, same)), shape)
    return sparse.csr_array(sparse.vstack(blocks)).maximum(identical)


def _covered(texts: Texts, matches: Sparse, others: Texts) -> Floats:
    """Texts × others: the share of each text that the other also says, in any words."""
    said = sparse.csr_array(matches @ others.shares.sign().T)
    np.minimum(said.data, 1, out=said.data)
    covered: Floats = (texts.shares @ said).toarray()
    return covered
