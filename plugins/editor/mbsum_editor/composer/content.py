"""The default composer's second aim: to cover what is said, in few words."""

import numpy as np
from scipy import sparse

from mbsum import Corpus, Floats, Ints, Selection, Sparse, TokenKind

_GAIN_WEIGHT, _PHRASE_WEIGHT, _NOVELTY_WEIGHT, _BREVITY_WEIGHT = 8.5, 4.8, 6.0, 10.5
_MOST_TO_COVER = 1200
_COPY_POWER, _ASIDE_CLAIM = 0.9, 0.3
_SCORE_ODDS, _COPY_ODDS, _SUREST = 1.3, 0.3, 0.9


class ContentObjective:
    """What each candidate would add for its cost, on a log scale.

    Every text should be close to some chosen post (facility location), and the phrases that good
    posts share should each be said once.
    """

    def __init__(
        self, corpus: Corpus, selection: Selection, percentile: Floats, depth: Floats, room: float
    ) -> None:
        """The candidates come best first, with the standing of their scores."""
        self._selection = selection
        copies = corpus.copies[selection.texts]
        is_aside = corpus.is_reply[selection.leads] | corpus.solicits[selection.leads]
        claims = copies**_COPY_POWER * np.exp(-depth / 2) * np.where(is_aside, _ASIDE_CLAIM, 1)
        self._weights = claims[:_MOST_TO_COVER]
        self._cosines = (selection.vectors[:_MOST_TO_COVER] @ selection.vectors.T).toarray()
        self._covered = np.zeros((len(self._weights), 1))
        self._gains = np.einsum("t,tc->c", self._weights, self._cosines)

        # The chance that a person's summary would have each text, and so each phrase.
        odds = np.exp(_SCORE_ODDS * percentile) * copies**_COPY_ODDS
        self._phrases = _word_pairs(corpus, selection.texts)
        self._unsaid = -np.expm1(-np.minimum(odds * room / odds.sum(), _SUREST) @ self._phrases)
        for chosen in np.flatnonzero(selection.is_taken):
            self.take(int(chosen))

    def merit(self) -> Floats:
        merit: Floats = (
            _GAIN_WEIGHT * np.log(np.maximum(self._gains, 1e-3))
            + _PHRASE_WEIGHT * np.log(self._phrases @ self._unsaid + 0.02)
            + _NOVELTY_WEIGHT * self._selection.novelty()
            - _BREVITY_WEIGHT * np.log1p(self._selection.costs)
        )
        return merit

    def take(self, chosen: int) -> None:
        closer = np.flatnonzero(self._cosines[:, chosen] > self._covered[:, 0])
        before, after = self._covered[closer], self._cosines[closer, chosen, None]
        lost = np.clip(self._cosines[closer], before, after) - before
        self._gains -= np.einsum("t,tc->c", self._weights[closer], lost)
        self._covered[closer] = after
        self._unsaid[self._phrases[[chosen]].indices] = 0


def _word_pairs(corpus: Corpus, texts: Ints) -> Sparse:
    """Texts × pairs of words or numbers that have only stop words and tags between them."""
    tokens = corpus.tokens.take(texts)
    tokens = tokens.filter(tokens.are(TokenKind.WORD, TokenKind.NUMBER)[tokens.ids])
    terms = corpus.terms.of_token[tokens.ids].astype(np.int64)
    rows = np.repeat(np.arange(len(texts)), tokens.lengths)
    in_one_text = rows[:-1] == rows[1:]
    pairs = (terms[:-1] * len(corpus.terms) + terms[1:])[in_one_text]
    distinct, columns = np.unique(pairs, return_inverse=True)
    where = (rows[1:][in_one_text], columns)
    return sparse.csr_array((np.ones(len(pairs)), where), (len(texts), len(distinct))).sign()
