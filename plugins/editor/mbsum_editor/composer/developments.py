"""The composer's second pass: the news that adds most to what is told, for its length.

The weights were found by search, for the sum of the quality measures in docs/benchmarks.md.
"""

import numpy as np
from scipy import sparse

from mbsum import Bools, Corpus, Floats, Ints, Sparse, TokenKind
from mbsum_editor.choosing import best
from mbsum_editor.composer.candidates import Candidates, eventfulness
from mbsum_editor.kinds.habits import timeliness

_FEW_TEXTS, _MANY_TEXTS = 225, 900
"""Among few texts, a summary can cover what is said. Among many, it has to choose the news."""
_WORTH, _INFORMS, _RANKED = 1.8, 0.6, 2.0
_GRAVITY, _SUPERSEDED = 1.8, -1.3
_SUPPORT, _UNTOLD_SUPPORT = 1.1, 3.0
_LENGTH, _SHORTEST = -3.7, 9
"""Being shorter than a headline earns nothing."""
_CUT_OFF = 0.15
"""A text that breaks off is charged for what it leaves unsaid, or it would win by being short."""
_NOVELTY, _NEW_WORDING, _NEW_PHRASES, _EVENT = 1.5, 1.0, 0.7, 1.0
_NEW_STORY = 1.2
"""For the first entry from one of the detector's episodes."""
_LEAST_NEWS, _LEAST_NEWS_STANDING = 0.33, 0.6
"""As shares of the best candidate's chance. The summary stops short rather than go below them."""
_BACKED, _LENIENCE = 0.3, 0.9
_STANDING = 0.3
"""Below this timeliness, a text says what is said all the time."""
_ENOUGH_ENTRIES = 8
"""So many show how long this stream's news is. What fits in less room is only filler."""
_ENTRIES = 16
"""About how many posts a person's summary holds."""
_REASON = "It gives news that no other entry does."


def tell_developments(candidates: Candidates) -> None:
    corpus, selection = candidates.corpus, candidates.selection
    texts, likeness = selection.texts, selection.claims.likeness
    covering = np.interp(np.log(len(corpus.leads)), np.log([_FEW_TEXTS, _MANY_TEXTS]), [1, 0])
    own, eventful = (
        _own_merit(candidates, covering),
        eventfulness(candidates.salience, candidates.fit),
    )
    is_news = _is_news(candidates, eventful, covering)
    phrases = _word_pairs(corpus, texts)
    # The chance that a person's summary would have each text, and so each phrase.
    appeal = np.exp(candidates.worth / 3)
    unsaid = -np.expm1(-np.minimum(appeal * _ENTRIES / appeal.sum(), 0.9) @ phrases)
    is_new_story = candidates.episodes >= 0
    newly_taken = [*selection.settled, *selection.taken]

    while (is_waiting := candidates.is_waiting & is_news).any():
        lengths = selection.costs[selection.taken]
        if len(lengths) >= _ENOUGH_ENTRIES and selection.left < lengths.min():
            return
        for taken in newly_taken:
            unsaid[phrases.indices[phrases.indptr[taken] : phrases.indptr[taken + 1]]] = 0
            is_new_story &= candidates.episodes != candidates.episodes[taken]
            # Once a moment is told, another post on it probably says the same.
            eventful = np.where(
                candidates.moments == candidates.moments[taken], -abs(eventful), eventful
            )
        untold = likeness @ (corpus.copies[texts] * selection.novelty)
        merit = own + (
            _NOVELTY * np.log(selection.novelty + 0.01)
            + _NEW_WORDING * np.log(1.01 - selection.closeness)
            + _NEW_PHRASES * np.log(phrases @ unsaid + 0.02)
            + _UNTOLD_SUPPORT * covering * np.log(untold + 0.05)
            + _EVENT * eventful
            + _NEW_STORY * is_new_story
        )
        newly_taken = selection.take(best(merit, is_waiting), _REASON, merit)


def _own_merit(candidates: Candidates, covering: float) -> Floats:
    features = candidates.features
    length = np.maximum(candidates.selection.costs, _SHORTEST) * (1 + _CUT_OFF * features["cut"])
    merit: Floats = (
        (1 - covering) * (_WORTH * candidates.worth + _INFORMS * features["informs"])
        + covering * _SUPPORT * features["claim's support"]
        + (1 - covering / 2) * _RANKED * candidates.ranked
        + np.where(features["superseded"], _SUPERSEDED, _GRAVITY * features["gravity"])
        + _LENGTH * np.log(length)
    )
    return merit


def _is_news(candidates: Candidates, eventful: Floats, covering: float) -> Bools:
    """Among few texts, a moment or an echo can stand in for sounding like news."""
    selection = candidates.selection
    is_backed = np.maximum(eventful, candidates.features["support"]) > _BACKED
    # Where everything fits, there is no better news to leave room for.
    is_backed |= selection.costs.sum() <= selection.limit
    least = _LEAST_NEWS * np.where(is_backed, 1 - _LENIENCE * covering, 1)
    is_standing = timeliness(candidates.corpus, selection.texts) < _STANDING
    is_news: Bools = candidates.news >= np.where(is_standing, _LEAST_NEWS_STANDING, least)
    return is_news


def _word_pairs(corpus: Corpus, texts: Ints) -> Sparse:
    """Texts × pairs of words or numbers that have only stop words and tags between them."""
    tokens = corpus.tokens.take(texts)
    tokens = tokens.only(tokens.are(TokenKind.WORD, TokenKind.NUMBER))
    terms = corpus.terms.of_token[tokens.ids].astype(np.int64)
    rows = np.repeat(np.arange(len(texts)), tokens.lengths)
    in_one_text = rows[:-1] == rows[1:]
    pairs = (terms[:-1] * len(corpus.terms) + terms[1:])[in_one_text]
    distinct, columns = np.unique(pairs, return_inverse=True)
    edges = rows[1:][in_one_text].searchsorted(np.arange(len(texts) + 1))
    found = sparse.csr_array((np.ones(len(pairs)), columns, edges), (len(texts), len(distinct)))
    found.sum_duplicates()
    found.data[:] = 1
    return found
