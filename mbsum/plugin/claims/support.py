"""The posts that were found to give an entry's news. Its count, list and first report are these."""

import numpy as np

from mbsum.core.arrays import Ints
from mbsum.core.corpus import Corpus
from mbsum.core.judge import Relation
from mbsum.plugin.claims.nearness import near_in_words, nearest

SURELY_SAME = 0.9
_LEAST_COSINE, _CLOSE = 0.2, 0.45
_DAYS = 7
"""Further apart, even the same words are probably about another event."""
_NEAREST, _EARLIEST = 8, 2
"""So many wordings are read. A text's copies then come free."""


def supporting_texts(corpus: Corpus, text: int) -> Ints:
    """In time order, with the text itself. There may be more, which the judge has not read."""
    asked = wordings_to_read(corpus, text)
    is_same = corpus.answers.relate(text, asked)[:, Relation.SAME] >= SURELY_SAME
    return np.sort(np.append(asked[is_same], text))


def supporting_rows(corpus: Corpus, *texts: int) -> Ints:
    is_supporting = np.zeros(len(corpus.leads), bool)
    for text in texts:
        is_supporting[supporting_texts(corpus, text)] = True
    return np.flatnonzero(is_supporting.take(corpus.text_of))


def wordings_to_read(corpus: Corpus, text: int) -> Ints:
    if corpus.judge.is_none:
        return np.zeros(0, np.int64)
    near, cosines = near_in_words(corpus, text, _DAYS)
    merit = (cosines > _LEAST_COSINE) * cosines**3 * (1 + np.log(corpus.copies[near]))
    earliest = near[(cosines > _CLOSE) & (near < text)][:_EARLIEST]
    return np.union1d(nearest(near, merit, _NEAREST), earliest)
