"""Choosing the highest values. They are rounded, so that a sum's last bits cannot break a tie."""

import numpy as np

from mbsum import Bools, Floats, Ints


def best(merit: Floats, among: Bools | bool = True) -> int:
    return int(np.where(among, merit, -np.inf).round(4).argmax())


def best_few(merit: Floats, most: int) -> Ints:
    """The places of so many at most, the best first."""
    merit, places = merit.round(5), np.arange(len(merit))
    if len(merit) > most:
        places = np.flatnonzero(merit >= np.partition(merit, -most)[-most])
    return places[np.argsort(-merit[places], kind="stable")[:most]]
