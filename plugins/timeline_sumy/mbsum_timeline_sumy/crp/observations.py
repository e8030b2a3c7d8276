"""What the model sees of each distinct text: its words, its hashtags and its time bin."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d

from mbsum import Corpus, Floats, Ints, Sparse, membership, rank_within

_FEWEST_USES = 2
_LARGEST_VOCABULARY = 20_000
# Few posts have more, and with these limits a text's likelihood ratio fits in a float.
_MOST_WORDS, _MOST_HASHTAGS = 30, 8
_BLUR = 4.0


@dataclass(frozen=True, eq=False)
class Texts:
    """Texts as the steps after sampling see them: a term is one, as a word or as a hashtag."""

    presence: Sparse
    """Texts × terms."""
    bins: Ints
    """Each text's time bin, or ``bin_count`` if it is undated."""
    bin_count: int

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        return cls(corpus.presence, corpus.clock.bins[corpus.leads], corpus.clock.size)

    def take(self, texts: Ints) -> Self:
        return type(self)(self.presence[texts], self.bins[texts], self.bin_count)

    def histograms(self, members: Sparse) -> Floats:
        """Groups × bins, smoothed over time. The last column counts the undated texts."""
        by_bin = membership(self.bins, self.bin_count + 1)
        counts: Floats = (members @ by_bin.T).toarray().astype(np.float64)
        counts[:, :-1] = gaussian_filter1d(counts[:, :-1], _BLUR, axis=1)
        return counts


@dataclass(frozen=True, eq=False)
class Observations:
    features: Sparse
    """Texts × features, words first and then hashtags. A repeat within a text counts once."""
    word_count: int
    """How many of the features are words."""
    base: Floats
    """Each feature's share of its own kind, towards which every table is smoothed."""
    bins: Ints
    """Each text's time bin, or ``len(volume)`` if it is undated."""
    volume: Floats
    """Each bin's share of the dated texts."""

    @classmethod
    def of(cls, corpus: Corpus, texts: Ints) -> Self:
        words = _common(corpus.words_of(texts), _MOST_WORDS)
        hashtags = _common(corpus.hashtags[texts], _MOST_HASHTAGS)
        volume = corpus.clock.volume(corpus.leads)
        return cls(
            sparse.csr_array(sparse.hstack([words, hashtags], format="csr")),
            words.shape[1],
            np.concatenate([_shares(words), _shares(hashtags)]),
            corpus.clock.bins[corpus.leads[texts]],
            volume / max(volume.sum(), 1),
        )

    def undated(self) -> Self:
        return replace(self, bins=np.zeros_like(self.bins), volume=np.empty(0))


def _uses(bag: Sparse) -> Ints:
    return np.bincount(bag.indices, minlength=bag.shape[1])


def _common(bag: Sparse, most_per_text: int) -> Sparse:
    """Ones for the common terms of a bag. A long text keeps its commonest."""
    uses = _uses(bag)
    commonest = np.sort(np.argsort(-uses, kind="stable")[:_LARGEST_VOCABULARY])
    vocabulary = commonest[uses[commonest] >= _FEWEST_USES]
    kept = bag[:, vocabulary]
    lengths = np.diff(kept.indptr)
    is_long = lengths > most_per_text
    places = np.flatnonzero(np.repeat(is_long, lengths))
    texts = np.repeat(np.flatnonzero(is_long), lengths[is_long])
    kept.data[:] = 1
    kept.data[places] = rank_within(texts, uses[vocabulary][kept.indices[places]]) < most_per_text
    kept.eliminate_zeros()
    return kept


def _shares(bag: Sparse) -> Floats:
    uses = np.maximum(_uses(bag), 1)
    shares: Floats = uses / max(uses.sum(), 1)
    return shares
