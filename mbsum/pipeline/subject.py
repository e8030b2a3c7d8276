"""What a stream is about, in its own words, for a title."""

import re
from collections import Counter

import numpy as np

from mbsum.core.arrays import Ints
from mbsum.core.corpus import Corpus

_OF_TEXTS, _OF_ENTRIES, _ALSO_OF_TEXTS = 0.25, 0.3, 0.03
_MOST_TERMS, _FEWEST_USES = 2, 3
_IN_A_ROW = 0.4
"""Two terms are a phrase if this share of the posts that have both write them so."""
_SPELLED_FROM = 500


def subject_of(corpus: Corpus, rows: Ints) -> tuple[str, ...]:
    """The terms that run through the stream, or else through the entries at ``rows``."""
    uses = corpus.term_uses
    is_common = uses >= max(_OF_TEXTS * len(corpus.leads), _FEWEST_USES)
    if not is_common.any():
        told = np.bincount(corpus.presence[corpus.text_of[rows]].indices, minlength=len(uses))
        is_common = told >= max(_OF_ENTRIES * len(rows), _FEWEST_USES)
        is_common &= uses >= _ALSO_OF_TEXTS * len(corpus.leads)
    common = np.flatnonzero(is_common)
    common = common[np.argsort(-uses[common], kind="stable")][:_MOST_TERMS]
    if not (names := corpus.terms.names[common].to_list()):
        return ()

    texts = corpus.posts["text"]
    sample = texts.gather([*rows, *range(0, len(texts), len(texts) // _SPELLED_FROM + 1)]).to_list()
    spellings = Counter[str](re.findall(r"[#$]?\w+", " ".join(sample)))

    def spelled(name: str) -> str:
        alike = [word for word, _ in spellings.most_common() if word.lower() == name] or [name]
        # A tag such as #ESP or #WorldCup is known by its sign, but one word reads better without.
        tags = (word for word in alike[:2] if word[0] == "#" and re.search(r"[A-Z]", word[2:]))
        return next(tags, alike[0].removeprefix("#"))

    # Without spaces, so that a hashtag which joins the two counts as well.
    joined = [text.lower().replace(" ", "") for text in sample]
    with_both = [text for text in joined if all(name in text for name in names)]
    for phrase in (names, names[::-1]):
        in_a_row = sum("".join(phrase) in text for text in with_both)
        if in_a_row >= max(_IN_A_ROW * len(with_both), _FEWEST_USES):
            return (" ".join(map(spelled, phrase)),)
    return tuple(map(spelled, names))
