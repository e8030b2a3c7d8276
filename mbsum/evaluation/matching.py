"""Guessing from words alone which content units a line expresses."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mbsum.core.text.links import LINK_PATTERN
from mbsum.evaluation.words import Wording

_SHARE_NEEDED = 0.5
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_NOT_CONTENT = re.compile(rf"{LINK_PATTERN}|\bRT @\w+", re.IGNORECASE)
_WORDING = Wording(drop_markup=False)


class UnitMatcher:
    """A line expresses a unit if it has half of the unit's content words, by weight.

    A word's weight is 1 over the number of units that use it: the topic's own name proves little.
    """

    def __init__(self, units: Sequence[str]) -> None:
        wordings = content_words(units)
        self._users = defaultdict(list)
        for number, words in enumerate(wordings):
            for word in words:
                self._users[word].append(number)
        weights = (sum(1 / len(self._users[word]) for word in words) for words in wordings)
        # The margin keeps exactly half from depending on the order of a sum.
        self._needed = [_SHARE_NEEDED * weight - 1e-9 for weight in weights]

    def match(self, lines: Sequence[str]) -> list[set[int]]:
        """For each line, the numbers of its units."""
        return list(map(self._units_in, content_words(lines)))

    def _units_in(self, words: set[str]) -> set[int]:
        shared: dict[int, float] = defaultdict(float)
        for word in words:
            for number in (users := self._users.get(word, [])):
                shared[number] += 1 / len(users)
        return {number for number, weight in shared.items() if weight >= self._needed[number]}


def content_words(texts: Sequence[str]) -> list[set[str]]:
    """Stems without stop words. Unlike in cleaned ROUGE, a hashtag counts as its word."""
    return list(map(set, _WORDING.split([_NOT_CONTENT.sub(" ", text) for text in texts])))


def sentences(text: str) -> list[str]:
    return [part for part in map(str.strip, _SENTENCE_BREAK.split(text)) if part]
