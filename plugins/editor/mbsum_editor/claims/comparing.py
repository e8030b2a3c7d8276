"""How alike two texts are, in the measures that the models of pairs use."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from mbsum import Bools, Corpus, Floats, Ints, Sparse
from mbsum_editor.caching import once_per_corpus
from mbsum_editor.words.bags import renumbered
from mbsum_editor.words.table import word_table
from mbsum_editor.words.wording import Wording

Features = dict[str, Floats]
_RELATED, _SYNONYM = 0.45, 0.8
"""The cosines at which one word starts to stand for another, and does so fully."""
_HOUR = 3600
_BLOCK = 500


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
    def posts(self) -> list[str]:
        """As their leads are written."""
        return self.corpus.posts["text"][self.corpus.leads[self.numbers]].to_list()

    @cached_property
    def wording(self) -> Wording:
        return Wording.of(self.corpus, self.numbers)

    @cached_property
    def _columns(self) -> tuple[Ints, Ints]:
        return renumbered(self.tfidf.indices, len(self.corpus.terms))

    @property
    def terms(self) -> Ints:
        """Those that are used. They are the columns of `shares`."""
        return self._columns[0]

    @cached_property
    def shares(self) -> Sparse:
        """Each term's share of its text's meaning, in rows that sum to 1."""
        cells = (self.tfidf.data**2, self._columns[1], self.tfidf.indptr)
        return sparse.csr_array(cells, (len(self), len(self.terms)))

    @cached_property
    def users(self) -> Sparse:
        """`terms` × texts: 1 where a text uses a term."""
        cells = (np.ones_like(self.tfidf.data), self._columns[1], self.tfidf.indptr)
        return sparse.csc_array(cells, (len(self.terms), len(self))).tocsr()

    @cached_property
    def word_vectors(self) -> Floats:
        """Of `terms`."""
        names = self.corpus.terms.names[self.terms].to_list()
        return word_table().vectors(word_table().find(name.removeprefix("#") for name in names))

    @cached_property
    def figures(self) -> Ints:
        """The places among `terms` of the numbers."""
        stems = self.corpus.terms.stems[self.terms].to_list()
        return np.flatnonzero([stem[:1].isdecimal() for stem in stems])

    def using(self, term: int) -> Ints:
        """The places of the texts that use this one of `terms`."""
        return self.users.indices[self.users.indptr[term] : self.users.indptr[term + 1]]

    @cached_property
    def has_figure(self) -> Bools:
        is_figure = np.zeros(len(self.terms), np.float32)
        is_figure[self.figures] = 1
        found: Bools = self.shares @ is_figure > 0
        return found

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
        return np.where(self.is_undated, 0, hours)


def compare(left: Texts, right: Texts) -> Features:
    """Each measure as left × right. None changes if the two are swapped."""
    _, own, same = np.intersect1d(left.terms, right.terms, assume_unique=True, return_indices=True)
    matches = _matches(left, right, own, same)
    covered = _covered(left, matches, right)
    covering = covered.T if left is right else _covered(right, matches.T.tocsr(), left).T
    gap = np.abs(left.hours[:, None] - right.hours).astype(np.float32)
    shared = np.zeros(gap.shape, bool)
    for figure in np.flatnonzero(np.isin(own, left.figures, kind="table")):
        shared[left.using(own[figure])[:, None], right.using(same[figure])] = True
    both = left.has_figure[:, None] & right.has_figure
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


def _matches(left: Texts, right: Texts, own: Ints, same: Ints) -> Sparse:
    """Left terms × right terms: how far each stands for the other, from 0 to 1.

    The left terms ``own`` are the right terms ``same``, whether or not the table knows them.
    """
    height, width = len(left.terms), len(right.terms)
    cells, degrees = [], []
    for start in range(0, height + 1, _BLOCK):
        # Among the same terms, each pair is measured once and then mirrored.
        first = start if left is right else 0
        cosines = left.word_vectors[start : start + _BLOCK] @ right.word_vectors[first:].T
        inside = (own >= start) & (own < start + _BLOCK)
        cosines[own[inside] - start, same[inside] - first] = 1
        found = np.flatnonzero(cosines > _RELATED)
        rows, columns = np.divmod(found, max(width - first, 1))
        cells.append([rows + start, columns + first])
        degrees.append(np.minimum((cosines.take(found) - _RELATED) / (_SYNONYM - _RELATED), 1))
    rows, columns = np.hstack(cells).astype(np.int32)
    edges = rows.searchsorted(np.arange(height + 1)).astype(np.int32)
    matches = sparse.csr_array((np.concatenate(degrees), columns, edges), (height, width))
    return matches.maximum(matches.T) if left is right else matches


def _covered(texts: Texts, matches: Sparse, others: Texts) -> Floats:
    """Texts × others: the share of each text that the other also says, in any words."""
    said = matches @ others.users
    np.minimum(said.data, 1, out=said.data)
    covered: Floats = (texts.shares @ said).toarray()
    return covered
