"""A heading for an entry: the clause that best says what its supporters say, in their own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile

import numpy as np
import polars as pl

from mbsum import LINK_PATTERN, Corpus, Ints, TokenKind
from mbsum_editor.words.bags import compacted
from mbsum_editor.words.opposites import DENIAL, NEGATION, UNDOINGS, meaning
from mbsum_editor.words.table import word_table

_NOT_PROSE = re.compile(
    rf"{LINK_PATTERN}|\b[RM]T ?@\S+|\b(?i:via) @\S+|\S+@\S+|\S+\.[a-z]{{2,}}/\S*"
    r"|(?:(?:^|\s)[#$@][^\d\s]\S*){2,}"
)
_BREAK = re.compile(
    r"(?<=[^\sA-Z.]{2})[.][\"”’]?(?:\s|$)|[:;!]+(?:\s|$)|(?<=\?)\s|(?<!\d)\s[-–—|/>»•]+\s|"
    r"[\n|\[\]。！：；—]"
    r"|(?<=\.\.\.)|(?<=…)|[\u2190-\u2bff\U0001f000-\U0001faff\ufe0f]+"
)
_OPEN_QUOTE = re.compile(r"""(?<!\S)["“«'‘](?!.*["”»'’](?!\w))""")
_EDGES = " \t,.:;-–—*\"“”«»'‘’，…"
_JOINING = "~after ~while ~because ~when ~amid as following tras após enquanto dopo après nach"
"""Words that open a clause which a headline can do without."""
_FEWEST_WORDS, _MOST_WORDS, _LONGEST = 3, 12, 100
_COST_PER_WORD = 0.03
"""The share of the news that a further word must add."""
_UNFINISHED, _LEAST_SAID = 0.2, 0.4
_BORROWED = 0.03
_LEAST_OWN = 0.75
"""The share of a supporter's clause that the entry must say too, so that it says nothing else."""


@dataclass(frozen=True)
class _Clause:
    words: list[str]
    dropped: list[str]
    is_finished: bool


def heading(corpus: Corpus, text: int, supporting: Ints, closest: Ints) -> str | None:
    """``closest`` are a few supporters whose wording may be borrowed."""
    sources = np.concatenate([[text], closest[closest != text]])
    tokens, used = compacted(corpus.tokens, sources)
    spellings, terms = tokens.vocabulary, corpus.terms.of_token[used]
    if (terms < 0).all():
        return None
    weights = corpus.tfidf[supporting][:, np.maximum(terms, 0)].sum(axis=0) * (terms >= 0)
    is_own = np.isin(terms, corpus.tfidf[[text]].indices)
    plain = spellings.str.strip_chars("#$")
    worth = dict(zip(plain, weights * is_own / (weights[is_own].sum() or 1), strict=True))
    groups = [_JOINING, " ".join([NEGATION, DENIAL, *UNDOINGS.values()])]
    means = meaning(spellings, word_table().find(spellings), groups)
    joining, turning = (set(plain.filter(each)) for each in means.T)
    slight = set(plain.filter(tokens.are(TokenKind.STOP_WORD)))

    best, best_merit = None, -np.inf
    posts: pl.Series = corpus.posts["text"].gather(corpus.leads[sources])
    turns = turning & set(map(_plain, posts[0].split()))
    for place, post in enumerate(posts):
        for clause in _clauses(post, joining, slight):
            words = set(map(_plain, clause.words))
            said = [worth.get(word, 0) for word in words - slight]
            is_foreign = place and np.count_nonzero(said) < _LEAST_OWN * len(said)
            # Without its "not" or "false", or with another's, a clause would say the opposite.
            flips = turning & set(map(_plain, clause.dropped)) or turning & words - turns
            if (
                is_foreign
                or flips
                or (place and (turns - words or _has_other_figure(words, worth)))
            ):
                continue
            merit = sum(said) - _COST_PER_WORD * len(clause.words) - (len(words) < _FEWEST_WORDS)
            merit += bool(turns & words) * _COST_PER_WORD * 3 - _UNFINISHED * (
                not clause.is_finished
            )
            merit -= max(_LEAST_SAID - sum(said), 0) + _BORROWED * bool(place)
            line = _balanced(" ".join(clause.words)) + "…" * (not clause.is_finished)
            if round(merit, 4) > best_merit and said and len(line) <= _LONGEST:
                best, best_merit = line, round(merit, 4)
    return best[0].upper() + best[1:] if best and best[:2].islower() else best


def _clauses(post: str, joining: set[str], slight: set[str]) -> Iterator[_Clause]:
    """The ways in which each sentence may open."""
    for sentence in _BREAK.split(_NOT_PROSE.sub("\n", post)):
        words = [word.lstrip("#") for word in sentence.strip(_EDGES).split()]
        words = list(dropwhile(lambda word: word.startswith("@"), words))
        ends_in_tag = bool(re.search(r"\s[#$@][^\d\s]\S*\s*$", sentence))
        # Two commas mostly enclose an aside, before which nothing has been said yet.
        commas = [place for place, word in enumerate(words, 1) if word.endswith(",")]
        is_cut = sentence.rstrip().endswith(("...", "…"))
        for stop in range(1, min(len(words), _MOST_WORDS) + 1):
            if stop == len(words):
                yield _Clause(words, [], not is_cut and _plain(words[-1]) not in slight)
            elif _plain(words[stop - 1]) not in slight:
                is_finished = commas == [stop] or _plain(words[stop]) in joining
                is_finished |= stop == len(words) - 1 and ends_in_tag
                yield _Clause(words[:stop], words[stop:], is_finished and stop > _FEWEST_WORDS)


def _balanced(line: str) -> str:
    """Without quotation marks that were opened and not closed."""
    return _OPEN_QUOTE.sub("", line.strip(_EDGES))


def _has_other_figure(words: set[str], worth: dict[str, float]) -> bool:
    return any(word[:1].isdigit() and not worth.get(word) for word in words)


def _plain(word: str) -> str:
    return word.strip(_EDGES + "$?#()%").lower().replace("’", "'")
