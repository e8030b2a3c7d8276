"""Keeping what the editor works out about a corpus for as long as that corpus lives."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from mbsum import Corpus

_View = TypeVar("_View")


def once_per_corpus(view: Callable[[Corpus], _View]) -> Callable[[Corpus], _View]:
    kept: WeakKeyDictionary[Corpus, _View] = WeakKeyDictionary()

    @wraps(view)
    def cached(corpus: Corpus) -> _View:
        if corpus not in kept:
            kept[corpus] = view(corpus)
        return kept[corpus]

    return cached
