"""What a stream is about, in its own words, for a title."""

import re
from collections import Counter

import numpy as np

from mbsum.core.arrays import Bools, Ints
from mbsum.core.corpus import Corpus
from mbsum.core.text.tokens import TokenKind

_OF_TEXTS, _OF_ENTRIES, _ALSO_OF_TEXTS = 0.25, 0.3, 0.03
_MOST_TERMS, _FEWEST_USES = 2, 3
_IN_A_ROW = 0.4
"""Two terms are a phrase if this share of the posts that have both write them so."""
_SPELLED_FROM = 500
_IN_ONE_PLACE, _SEEN_OFTEN = 0.7, 10


def subject_of(corpus: Corpus, rows: Ints, headings: str) -> tuple[str, ...]:
    """The terms that run through the stream, or else through the entries at ``rows``."""
    uses = corpus.term_uses * ~_is_boilerplate(corpus, headings.lower())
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


def _is_boilerplate(corpus: Corpus, headings: str) -> Bools:
    """For each term: whether it mostly has one place in a text, as an app's signature has.

    A subject may open every headline too, but then the entries' headings keep it.
    """
    texts = np.arange(0, len(corpus.leads), len(corpus.leads) // _SPELLED_FROM + 1)
    sample, terms = corpus.tokens.take(texts), corpus.terms
    words = sample.only(sample.are(TokenKind.WORD, TokenKind.STOP_WORD))
    used, uses = terms.of_token[words.ids], corpus.presence[texts].sum(axis=0)

    def at_one_distance(edges: Ints) -> Ints:
        places = np.arange(len(used)) - edges.repeat(words.lengths)
        cells = np.array([used, places])[:, used >= 0]
        (own, _), counts = np.unique(cells, return_counts=True, axis=1)
        found: Ints = own[(counts >= _IN_ONE_PLACE * uses[own]) & (counts >= _SEEN_OFTEN)]
        return found

    is_boilerplate = np.zeros(len(terms), bool)
    is_boilerplate[at_one_distance(words.offsets[1:])] = True
    if headings:
        for term in at_one_distance(words.offsets[:-1]).tolist():
            is_boilerplate[term] |= terms.names[term] not in headings
    return is_boilerplate
