"""Cutting a post into the clauses that could stand as its heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile

from mbsum import LINK_PATTERN

_TAG = r"[#$@][^\d\s]\S*+"
_NOT_PROSE = re.compile(
    rf"{LINK_PATTERN}|\b[RM]T ?@\S+|\b(?i:via) @\S+|\S+@\S+|\S+\.[a-z]{{2,}}/\S*"
    # Tags with a word before and a lower-case word after are part of the sentence.
    rf"|(?:^|(?<!\w)\s){_TAG}(?:\s{_TAG})+|(?:\s{_TAG}){{2,}}+(?!\s[a-z])"
)
_REMOVED = "\0"
_BREAK = re.compile(
    r"(?<=[^\sA-Z.]{2})[.][\"”’]?(?:\s|$)|[:;!]+(?:\s|$)|(?<=\?)\s|(?<!\d)\s[-–—|/>»•]+\s|"
    r"[\n|\[\]。！：；—]"
    r"|(?<=\.\.\.)|(?<=…)|[\u2190-\u2bff\U0001f000-\U0001faff\ufe0f]+"
)
_OPEN_QUOTE = re.compile(r"""(?<!\S)["“«'‘](?!.*["”»'’](?!\w))""")
_EDGES = " \t,.:;-–—*\"“”«»'‘’，…" + _REMOVED
_OPENING = re.compile(rf"^(?:(?!-\d)[{re.escape(_EDGES)}])+")
FEWEST_WORDS, _MOST_WORDS = 3, 12


@dataclass(frozen=True)
class WordClasses:
    """The words of some posts, as `plain` spells them, that decide where a clause may end."""

    slight: set[str]
    joining: set[str]
    limiting: set[str]
    denying: set[str]


@dataclass(frozen=True)
class Clause:
    words: list[str]
    dropped: list[str]
    """The rest of its sentence."""
    is_finished: bool

    def __str__(self) -> str:
        return _OPEN_QUOTE.sub("", _trimmed(" ".join(self.words))) + "…" * (not self.is_finished)


def clauses(post: str, classes: WordClasses) -> Iterator[Clause]:
    """The ways in which each sentence may open."""
    label: list[str] = []
    for sentence in _BREAK.split(_NOT_PROSE.sub(_REMOVED + "\n", post)):
        words = [word.lstrip("#") for word in _trimmed(sentence).split()]
        words = list(dropwhile(lambda word: word.startswith("@"), words))
        # A label such as "FALSE:" belongs to the sentence after it.
        if len(words) < FEWEST_WORDS and classes.denying & set(map(plain, words)):
            label = [*words[:-1], words[-1] + ":"]
        elif words:
            yield from _openings(label + words, sentence, classes)
            label = []


@lru_cache(maxsize=10_000)
def plain(word: str) -> str:
    return word.strip(_EDGES + "$?#()%").lower().replace("’", "'")


def _openings(words: list[str], sentence: str, classes: WordClasses) -> Iterator[Clause]:
    ends_in_tag = bool(re.search(rf"\s{_TAG}\s*$", sentence))
    # Two commas mostly enclose an aside, before which nothing has been said yet.
    commas = [place for place, word in enumerate(words, 1) if word.endswith(",")]
    for stop in range(1, min(len(words), _MOST_WORDS) + 1):
        ends_slightly = plain(words[stop - 1]) in classes.slight
        if stop == len(words):
            is_cut = sentence.rstrip(" \t" + _REMOVED).endswith(("...", "…"))
            leads_to_link = ends_slightly and sentence.endswith(_REMOVED)
            yield Clause(words, [], not is_cut and not leads_to_link)
        elif not ends_slightly and not _is_half_said(words[stop - 1 :], classes):
            is_finished = commas == [stop] or (stop == len(words) - 1 and ends_in_tag)
            is_finished &= stop > FEWEST_WORDS
            is_finished |= stop >= FEWEST_WORDS and plain(words[stop]) in classes.joining
            yield Clause(words[:stop], words[stop:], is_finished)


def _is_half_said(words: list[str], classes: WordClasses) -> bool:
    """Whether the first word needs those after it, as in "safe, only if" and "30 to 12"."""
    is_range = re.match(r"\d\S* \w{1,3} \d", " ".join(words[:3]))
    return bool(is_range) or plain(words[1]) in classes.limiting


def _trimmed(line: str) -> str:
    return _OPENING.sub("", line).rstrip(_EDGES)
