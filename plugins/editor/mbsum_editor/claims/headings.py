"""A heading for an entry: the clause that best says what its supporters say, in their own words."""

from dataclasses import dataclass

import numpy as np

from mbsum import Ints, TokenKind
from mbsum_editor.claims.clauses import FEWEST_WORDS, Clause, WordClasses, clauses, plain
from mbsum_editor.claims.comparing import Texts
from mbsum_editor.claims.numerals import numbers_in
from mbsum_editor.words.opposites import DENIAL, NEGATION, UNDOINGS

_JOINING = "~after ~while ~because ~when ~amid as following tras após enquanto dopo après nach"
"""Words that open a clause which a headline can do without."""
_LIMITING = "~only ~unless if ~except ~until"
"""Words that open a clause without which it would say too much."""
_TURNING = " ".join([NEGATION, DENIAL, *UNDOINGS.values()])
_LONGEST = 100
_COST_PER_WORD = 0.03
"""The share of the news that a further word must add."""
_UNFINISHED, _LEAST_SAID = 0.2, 0.4
_BORROWED = 0.03
_LEAST_OWN = 0.75
"""The share of a supporter's clause that the entry must say too, so that it says nothing else."""


class Headings:
    """For entries among these texts, which hold their supporters too. All are given by place."""

    def __init__(self, texts: Texts) -> None:
        self._texts, corpus, wording = texts, texts.corpus, texts.wording
        self._words = np.array([each.strip("#$") for each in wording.spellings], object)
        self._terms = corpus.terms.of_token[wording.entries]
        self._meanings = wording.meaning(_JOINING, _LIMITING, DENIAL, _TURNING)
        self._is_slight = wording.tokens.are(TokenKind.STOP_WORD)
        self._is_figure = ~np.isnan(numbers_in(wording))

    def of(self, entry: int, supporting: Ints, closest: Ints) -> str | None:
        """``closest`` are a few supporters whose wording may be borrowed."""
        sources = [entry, *closest[closest != entry].tolist()]
        if not len(_cells(self._texts.tfidf.indptr, sources)):
            return None
        news = self._news(sources, supporting)
        offered = [
            (round(news.merit(clause) - _BORROWED * (source != entry), 4), clause, source != entry)
            for source in sources
            for clause in clauses(self._texts.posts[source], news.classes)
        ]
        for _, clause, is_borrowed in sorted(offered, key=lambda each: -each[0]):
            if news.keeps_sense(clause, is_borrowed) and len(line := str(clause)) <= _LONGEST:
                return line[0].upper() + line[1:] if line[:2].islower() else line
        return None

    def _news(self, sources: list[int], supporting: Ints) -> "_News":
        """The first of the sources is the entry."""
        tokens, tfidf = self._texts.wording.tokens, self._texts.tfidf
        places = _cells(tokens.offsets, sources)
        used = np.unique(tokens.ids[places])
        words, cells = self._words[used], _cells(tfidf.indptr, supporting.tolist())
        own = dict.fromkeys(tfidf.indices[_cells(tfidf.indptr, sources[:1])].tolist(), 0.0)
        for term, weight in zip(
            tfidf.indices[cells].tolist(), tfidf.data[cells].tolist(), strict=True
        ):
            if term in own:
                own[term] += weight
        weights = np.array([own.get(term, 0.0) for term in self._terms[used].tolist()])
        joining, limiting, denying, turning = (set(words[each]) for each in self._meanings[used].T)
        post = self._texts.posts[sources[0]].lower()
        turns = turning & set(map(plain, post.split()))
        return _News(
            dict(zip(words, (weights / (weights.sum() or 1)).tolist(), strict=True)),
            set(self._words[tokens.ids[places[self._is_figure[places]]]]),
            turning,
            turns,
            bool(turns & denying) or "not true" in post,
            WordClasses(set(words[self._is_slight[used]]), joining, limiting, denying),
        )


def _cells(edges: Ints, rows: list[int]) -> Ints:
    """The places of these rows' items, where row i runs from ``edges[i]`` to ``edges[i + 1]``."""
    return np.concatenate([np.arange(edges[row], edges[row + 1]) for row in rows])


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
