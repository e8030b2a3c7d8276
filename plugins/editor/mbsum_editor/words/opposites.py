"""The few meanings by which one post takes back another.

Word vectors put opposites close together, and the labels hold too few reversals to part them, so
these are given. A word with ``~`` also stands for what the table puts near it, which covers its
translations. One with ``*`` takes any ending. Those serve where the table knows another sense, as
it does of "lifted".
"""

import numpy as np
import polars as pl

from mbsum import Bools, Ints
from mbsum_editor.words.table import word_table

NEGATION = "~not ~no ~never ~didn't ~isn't hasn't haven't wasn't weren't won't nicht kein* pas"
DENIAL = (
    "~false ~denies denied hoax untrue unfounded debunk* refute* correction contrary"
    " desmient* desmint* desment* niega* nega dément faux fausse* smenti* dementier* опроверг*"
)
UNDOINGS = {
    "~warning ~alert watch ban curfew lockdown ~evacuation allerta alerte warnung": (
        "lifted lifts ~cancelled cancels rescinded revoked cancela* canceló levanta levantan"
        " levantada descarta* levée annulée revocat* aufgehoben entwarnung отмен* 解除"
    ),
    "~closed shut suspend* blocked": "~reopened resumes resumed reabr* reabiert* rouvr* riapert*",
    "outage* blackout power": "restored restablec* rétabli*",
    "~collapsed ~destroyed burst broke": "intact* intakt undamaged",
    "~missing": "~found",
    "~dead ~died": "alive",
    "~arrested detained": "released ~freed",
}
"""A state, and its end."""
RENEWAL = "~again ~another new fresh second reissued reimposed nuev* nouvel* erneut*"
"""What tells a state's return from a late echo of it."""
_SAME_MEANING = 0.78


def meaning(vocabulary: pl.Series, rows: Ints, groups: list[str]) -> Bools:
    """Entries of a sorted vocabulary × groups of words. ``rows`` are those in the word table."""
    means = np.zeros((len(rows), len(groups)), bool)
    words = pl.Series([word for group in groups for word in group.split()])
    owners = np.repeat(np.arange(len(groups)), [len(group.split()) for group in groups])
    stems, is_wide = words.str.strip_chars("~*"), words.str.starts_with("~")
    known = np.flatnonzero(rows >= 0)
    cosines = word_table().cosines(rows[known], stems.filter(is_wide).to_list())
    entries, near = np.nonzero(cosines > _SAME_MEANING)
    means[known[entries], owners[is_wide.to_numpy()][near]] = True
    ends = words.str.strip_prefix("~").str.replace("*", chr(0x10FFFF), literal=True)
    starts, stops = vocabulary.search_sorted(stems), vocabulary.search_sorted(ends, "right")
    for owner, start, stop in zip(owners, starts, stops, strict=True):
        means[start:stop, owner] = True
    return means
