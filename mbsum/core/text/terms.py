"""Bags of stemmed terms."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
import Stemmer
from scipy import sparse

from mbsum.core.arrays import Bools, Ints, Sparse, max_by
from mbsum.core.numbering import alphabetical, occurrences
from mbsum.core.text.tokens import TokenKind, Tokens

_STEMMED = "ar ca da de el en es fi fr hi hu id it nl no pt ro ru sv tr"
_ELIDED = r"^(?:[cdjlmnst]|qu|un|(?:a|da|de|ne|su)ll)'"


@dataclass(frozen=True, eq=False)
class Terms:
    """What texts are about: "Floods", "flooding" and "#flood" are one term.

    Stop words, mentions and links are not terms.
    """

    names: pl.Series
    """Each term in its commonest spelling."""
    stems: pl.Series
    """Each term's stem, which unlike its name is the same in every corpus of a language."""
    of_token: Ints
    """The term of each vocabulary entry, or -1."""

    @classmethod
    def of(cls, tokens: Tokens) -> Self:
        uses = occurrences(tokens.ids, len(tokens.vocabulary))
        is_term = tokens.are(TokenKind.WORD, TokenKind.NUMBER, TokenKind.HASHTAG)
        entries = np.flatnonzero(is_term & (uses > 0))
        spellings = tokens.vocabulary.gather(entries).str.replace_all(r"^[-+−<>≤≥]|'s$", "")
        if tokens.language in ("fr", "it"):
            spellings = spellings.str.replace(_ELIDED, "")
        bare = spellings.str.replace_all(r"^[#\p{Sc}]|,", "").to_list()
        stemmer = Stemmer.Stemmer(
            tokens.language if tokens.language in _STEMMED.split() else "en", 0
        )
        stems, terms = alphabetical(pl.Series(stemmer.stemWords(bare), dtype=pl.String))
        of_token = np.full(len(uses), -1, np.int32)
        of_token[entries] = terms
        commonest = np.flatnonzero(uses[entries] == max_by(terms, uses[entries])[terms])
        named = commonest[np.unique(terms[commonest], return_index=True)[1]]
        return cls(spellings.gather(named).alias("term"), stems, of_token)

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def are_figures(self) -> Bools:
        return self.stems.str.contains(r"^\d").to_numpy()

    def counts(self, tokens: Tokens, *kinds: TokenKind) -> Sparse:
        """A texts × terms matrix that counts the tokens of these kinds."""
        terms, offsets = tokens.translated(np.where(tokens.are(*kinds), self.of_token, -1))
        cells = np.ones(len(terms), np.float32), terms, offsets.astype(np.int32)
        matrix = sparse.csr_array(cells, shape=(len(tokens), len(self)))
        matrix.sum_duplicates()
        return matrix


def tfidf(presence: Sparse, uses: Ints) -> Sparse:
    """Unit rows of smoothed inverse document frequencies. In a post, a repeat adds nothing."""
    idf = (np.log((1 + presence.shape[0]) / (1 + uses)) + 1).astype(np.float32)
    weights = idf[presence.indices]
    weights /= np.repeat(np.sqrt(presence @ idf**2), np.diff(presence.indptr))
    return sparse.csr_array((weights, presence.indices, presence.indptr), presence.shape)
