"""Keeping what the editor works out about a corpus for as long as that corpus lives."""

from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import TypeVar
from weakref import WeakKeyDictionary

from mbsum import Corpus

_View = TypeVar("_View")


def once_per_corpus(view: Callable[[Corpus], _View]) -> Callable[[Corpus], _View]:
    kept: WeakKeyDictionary[Corpus, _View] = WeakKeyDictionary()
    computing = Lock()

    @wraps(view)
    def cached(corpus: Corpus) -> _View:
        with computing:
            if corpus not in kept:
                kept[corpus] = view(corpus)
            return kept[corpus]

    return cached
