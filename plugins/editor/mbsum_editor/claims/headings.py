"""A heading for an entry: the clause that best says what its supporters say, in their own words."""

from dataclasses import dataclass
from operator import itemgetter
from typing import Self

import numpy as np

from mbsum import Corpus, Ints, TokenKind
from mbsum_editor.claims.clauses import FEWEST_WORDS, Clause, WordClasses, clauses, plain
from mbsum_editor.claims.numerals import numbers_in
from mbsum_editor.words.bags import compacted
from mbsum_editor.words.opposites import DENIAL, NEGATION, UNDOINGS, meaning
from mbsum_editor.words.table import word_table

_JOINING = "~after ~while ~because ~when ~amid as following tras após enquanto dopo après nach"
"""Words that open a clause which a headline can do without."""
_LIMITING = "~only ~unless if ~except ~until"
"""Words that open a clause without which it would say too much."""
_LONGEST = 100
_COST_PER_WORD = 0.03
"""The share of the news that a further word must add."""
_UNFINISHED, _LEAST_SAID = 0.2, 0.4
_BORROWED = 0.03
_LEAST_OWN = 0.75
"""The share of a supporter's clause that the entry must say too, so that it says nothing else."""


def heading(corpus: Corpus, text: int, supporting: Ints, closest: Ints) -> str | None:
    """``closest`` are a few supporters whose wording may be borrowed."""
    sources = np.concatenate([[text], closest[closest != text]])
    if not corpus.tfidf[sources].nnz:
        return None
    news = _News.of(corpus, sources, supporting)
    lines = [
        (round(news.merit(clause) - _BORROWED * (place > 0), 4), str(clause))
        for place, post in enumerate(corpus.posts["text"].gather(corpus.leads[sources]))
        for clause in clauses(post, news.classes)
        if news.keeps_sense(clause, is_borrowed=place > 0) and len(str(clause)) <= _LONGEST
    ]
    _, best = max(lines, key=itemgetter(0), default=(0, None))
    return best[0].upper() + best[1:] if best and best[:2].islower() else best


@dataclass(frozen=True)
class _News:
    """What an entry says, word by word."""

    shares: dict[str, float]
    """Each word's share of the news, 0 for one that only supporters use."""
    figures: set[str]
    turning: set[str]
    """Words such as "not" and "lifted", in the entry or a supporter."""
    turns: set[str]
    """Those in the entry."""
    is_denial: bool
    classes: WordClasses

    @classmethod
    def of(cls, corpus: Corpus, sources: Ints, supporting: Ints) -> Self:
        tokens, used = compacted(corpus.tokens, sources)
        words, terms = tokens.vocabulary.str.strip_chars("#$"), corpus.terms.of_token[used]
        weights = corpus.tfidf[supporting][:, np.maximum(terms, 0)].sum(axis=0)
        weights *= np.isin(terms, corpus.tfidf[sources[:1]].indices)
        rows = word_table().find(tokens.vocabulary)
        groups = [_JOINING, _LIMITING, DENIAL, " ".join([NEGATION, DENIAL, *UNDOINGS.values()])]
        joining, limiting, denying, turning = (
            set(words.filter(each)) for each in meaning(tokens.vocabulary, rows, groups).T
        )
        slight = set(words.filter(tokens.are(TokenKind.STOP_WORD)))
        post = corpus.posts["text"][int(corpus.leads[sources[0]])].lower()
        turns = turning & set(map(plain, post.split()))
        return cls(
            dict(zip(words, weights / (weights.sum() or 1), strict=True)),
            set(words.gather(tokens.ids[~np.isnan(numbers_in(tokens, rows))])),
            turning,
            turns,
            bool(turns & denying) or "not true" in post,
            WordClasses(slight, joining, limiting, denying),
        )

    def keeps_sense(self, clause: Clause, is_borrowed: bool) -> bool:
        """Without its "not" or "false", or with another's, a clause would say the opposite."""
        words, dropped = set(map(plain, clause.words)), set(map(plain, clause.dropped))
        said = self._said(words)
        if not said or self.turning & dropped or self.turning & words - self.turns:
            return False
        if not is_borrowed:
            # A denial is often a sentence of its own, beside the rumour that it quotes.
            return not self.is_denial or (bool(self.turns & words) and sum(said) > _LEAST_SAID)
        figures = (word for word in words if word in self.figures or word[:1].isdigit())
        is_own = sum(share > 0 for share in said) >= _LEAST_OWN * len(said)
        return is_own and self.turns <= words and all(map(self.shares.get, figures))

    def merit(self, clause: Clause) -> float:
        words = set(map(plain, clause.words))
        said = sum(self._said(words))
        cost = _COST_PER_WORD * (len(clause.words) - 3 * bool(self.turns & words))
        cost += (len(words) < FEWEST_WORDS) + _UNFINISHED * (not clause.is_finished)
        return said - cost - max(_LEAST_SAID - said, 0)

    def _said(self, words: set[str]) -> list[float]:
        return [self.shares.get(word, 0) for word in sorted(words - self.classes.slight)]
