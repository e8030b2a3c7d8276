"""Bags of stemmed terms."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
import Stemmer
from scipy import sparse

from mbsum.core.arrays import Ints, Sparse, unit_rows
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
        uses = np.bincount(tokens.ids, minlength=len(tokens.vocabulary))
        is_term = tokens.are(TokenKind.WORD, TokenKind.NUMBER, TokenKind.HASHTAG)
        entries = np.flatnonzero(is_term & (uses > 0))
        spellings = tokens.vocabulary.gather(entries).str.replace_all(r"^[-+−<>≤≥]|'s$", "")
        if tokens.language in ("fr", "it"):
            spellings = spellings.str.replace(_ELIDED, "")
        bare = spellings.str.replace_all(r"^[#\p{Sc}]|,", "").to_list()
        stemmer = Stemmer.Stemmer(
            tokens.language if tokens.language in _STEMMED.split() else "en", 0
        )
        stems = pl.Series(stemmer.stemWords(bare), dtype=pl.String)
        of_token = np.full(len(uses), -1, np.int32)
        of_token[entries] = stems.rank("dense").to_numpy() - 1
        commonest_first = np.lexsort((-uses[entries], of_token[entries]))
        _, first = np.unique(of_token[entries][commonest_first], return_index=True)
        named = commonest_first[first]
        return cls(spellings.gather(named).alias("term"), stems.gather(named), of_token)

    def __len__(self) -> int:
        return len(self.names)

    def counts(self, tokens: Tokens, *kinds: TokenKind) -> Sparse:
        """A texts × terms matrix that counts the tokens of these kinds."""
        kept = tokens.filter(tokens.are(*kinds)[tokens.ids])
        matrix = sparse.csr_array(
            (
                np.ones(len(kept.ids), np.float32),
                self.of_token[kept.ids],
                kept.offsets.astype(np.int32),
            ),
            shape=(len(tokens), len(self)),
        )
        matrix.sum_duplicates()
        return matrix


def tfidf(presence: Sparse) -> Sparse:
    """Unit rows of smoothed inverse document frequencies. In a post, a repeat adds nothing."""
    texts, terms = presence.shape
    idf = np.log((1 + texts) / (1 + np.bincount(presence.indices, minlength=terms))) + 1
    weights = idf.astype(np.float32)[presence.indices]
    return unit_rows(sparse.csr_array((weights, presence.indices, presence.indptr), (texts, terms)))
