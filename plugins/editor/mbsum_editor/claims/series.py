"""Figures that measure the same thing over time, and which value is the last word."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from mbsum import LINK_PATTERN, Bools, Floats, Ints, rank_within, sum_by
from mbsum_editor.claims.clustering import average_linkage, components
from mbsum_editor.claims.comparing import Features, Texts
from mbsum_editor.claims.figures import QUANTITIES, Figures
from mbsum_editor.claims.reversals import Stances
from mbsum_editor.kinds.habits import templates
from mbsum_editor.model import probabilities

_FEWEST_READINGS = 3
"""One wording with this many values is a running count. Two may be two buses or two roads."""
_SURE, _NEWS = 0.8, 0.5
_MOSTLY, _LONGEST_SILENCE_HOURS = 0.9, 14 * 24
_SAME_SUBJECT = 0.2
_TOTALS = ("dead", "injured", "cases", "buildings", "area", "contained", "magnitude")
"""These fall only by correction. Other counts, such as of the missing, fall as things mend."""
_MOST_FIGURES = 1500
"""Of one quantity, since pairs grow with the square. Each text keeps its surest all the same."""
_LONE_LEAP = 0.4
"""The logarithm of the rise for which one account is believed, where the old figure had many."""
_SAME_SERIES = 0.15
"""Far below a half, since a toll that is taken for another could stand as the last word."""
_NOT_PROSE, _WORD = re.compile(rf"{LINK_PATTERN}|\bRT\b|[@#]\w+"), re.compile(r"[^\W\d_]{3,}")


@dataclass(frozen=True, eq=False)
class Series:
    quantity: str | None
    gravity: float
    """From 0 to 1, by its quantity and by how surely it is one."""
    owners: Ints
    """The texts that give it, by their places among the candidates. Each comes once."""
    values: Floats
    latest: float


def find_series(stances: Stances) -> list[Series]:
    """Those of the gravest quantities first."""
    texts = stances.texts
    figures = Figures.of(texts)
    if not len(figures.values):
        return []
    quantities, sureness = figures.quantities()
    # What a reaction or a reply says of a figure is hearsay.
    corpus, givers = texts.corpus, texts.numbers[figures.owners]
    sureness *= np.minimum(corpus.kinds.news[givers] / _NEWS, 1) ** 0.25
    sureness /= 1 + corpus.is_reply[corpus.leads[givers]]
    groups = [(own, sureness) for own in _by_quantity(texts, figures, quantities, sureness)]
    groups += [(own, np.ones_like(sureness)) for own in _by_wording(texts, figures, quantities)]
    found = []
    for group, belief in groups:
        quantity, evidence = quantities[group[0]], (belief[group] ** 2).sum()
        gravity = evidence / (evidence + 1) / (1 + quantity) if quantity >= 0 else 0
        own = _one_each(texts, figures, belief, _with_revisions(texts, figures, quantities, group))
        owners, values = figures.owners[own], figures.values[own]
        name = QUANTITIES[quantity] if quantity >= 0 else None
        latest = _latest(stances, figures, own, belief, is_total=name in _TOTALS)
        found.append(Series(name, gravity, owners, values, latest))
    return found


def series_features(texts: Texts, values: Floats) -> Features:
    """Of pairs of figures of one quantity. ``texts`` has each figure's text."""
    sizes, gap = np.log1p(values), np.abs(texts.hours[:, None] - texts.hours)
    ratio = sizes - sizes[:, None]
    is_fall = ratio * np.sign(texts.hours - texts.hours[:, None]) < 0
    on_topic = np.log(texts.on_topic + 0.03)
    return {
        "off topic": np.minimum(on_topic[:, None], on_topic),
        "topic gap": np.abs(on_topic[:, None] - on_topic),
        "cosine": np.sqrt((texts.tfidf @ texts.tfidf.T).toarray()),
        "same value": (ratio == 0) * 1.0,
        "rise": np.abs(ratio) * ~is_fall / np.log(gap + math.e),
        "fall": np.abs(ratio) * is_fall,
        "weeks apart": np.log1p(gap / (7 * 24)),
    }


def _latest(
    stances: Stances, figures: Figures, given: Ints, sureness: Floats, is_total: bool
) -> float:
    """Each value is judged when it first appears, so a late echo of an old one changes nothing.

    A rise needs little backing, as counts do rise. A fall must prevail from then on, and in a total
    must also outweigh the old value or be a correction.
    """
    texts = stances.texts
    given = given[np.argsort(texts.numbers[figures.owners[given]], kind="stable")]
    owners, values, sureness = figures.owners[given], figures.values[given], sureness[given]
    backing = np.sqrt(texts.corpus.copies[texts.numbers[owners]]) * sureness**2
    current, best = values[0], 0.0
    for first in np.sort(np.unique(values, return_index=True)[1])[1:]:
        value, is_own = values[first], values == values[first]
        own, old = backing[is_own].sum(), backing[values == current].sum()
        is_sure = sureness[is_own].max() > _SURE or own >= min(old, 1)
        best = max(best, old)
        old_since = backing[first:] @ (values[first:] == current)
        if value > current:
            # The greater the leap, the more it must outweigh those who keep to the old figure.
            leap = np.log(value / max(current, 1))
            is_believed = (
                is_sure
                and own > leap * old_since / 2
                and (own >= best / 2 or own > leap / _LONE_LEAP)
            )
        else:
            # A text that names the figure which it replaces is a correction too.
            names_old = np.isin(figures.owners[figures.values == current], owners[is_own]).any()
            corrects = stances.denies[owners[is_own]] | (stances.corrects[owners[is_own]] > 0)
            is_correction = names_old or corrects.any()
            is_believed = own > old_since and (
                own >= old * 1.5 or is_correction or (is_sure and not is_total)
            )
        current = value if is_believed else current
    return float(current)


def _by_quantity(
    texts: Texts, figures: Figures, quantities: Ints, sureness: Floats
) -> Iterator[Ints]:
    for quantity in np.unique(quantities[quantities >= 0]):
        own = np.flatnonzero(quantities == quantity)
        per_text = max(_MOST_FIGURES // len(np.unique(figures.owners[own])), 1)
        own = own[rank_within(figures.owners[own], sureness[own]) < per_text]
        givers = Texts(texts.corpus, texts.numbers[figures.owners[own]])
        labels = _number_series(givers, figures.values[own])
        yield from (own[labels == label] for label in range(labels.max() + 1))


def _number_series(givers: Texts, values: Floats) -> Ints:
    """For figures of one quantity, a number that they share if they count the same thing."""
    if len(values) == 1:
        return np.zeros(1, np.int64)
    chances = probabilities(givers.corpus, "series", series_features(givers, values))
    names = _share_names(givers)
    chances[names & _could_follow(givers, values)] = 1
    is_named = names.diagonal()
    apart = _of_other_stories(givers, names | (values[:, None] == values))
    chances[apart & is_named[:, None] & is_named] = 0
    return average_linkage(chances, _SAME_SERIES)


def _share_names(texts: Texts) -> Bools:
    """For each pair: whether they share a tag, or a word that nearly always has a capital."""
    tags = texts.corpus.hashtags
    words = [_WORD.findall(_NOT_PROSE.sub(" ", post)) for post in texts.posts]
    uses = Counter(map(str.lower, chain(*words)))
    capitals = Counter(word.lower() for word in chain(*words) if word[0].isupper())
    names = {word for word, count in capitals.items() if count / uses[word] > _MOSTLY}
    holders: dict[str | int, list[int]] = {}
    for place, (own, text) in enumerate(zip(words, texts.numbers, strict=True)):
        own_tags = tags.indices[tags.indptr[text] : tags.indptr[text + 1]].tolist()
        for name in (*names.intersection(map(str.lower, own)), *own_tags):
            holders.setdefault(name, []).append(place)
    shared = np.zeros((len(texts), len(texts)), bool)
    for places in map(np.array, {*map(tuple, holders.values())}):
        shared[places[:, None], places] = True
    return shared


def _could_follow(texts: Texts, values: Floats) -> Bools:
    """For each pair: whether one could be the other's update, by their sizes and times."""
    sizes = np.log1p(values)
    is_near = np.abs(texts.hours[:, None] - texts.hours) < _LONGEST_SILENCE_HOURS
    could: Bools = is_near & (np.abs(sizes[:, None] - sizes) < np.log(2))
    return could


def _of_other_stories(texts: Texts, links: Bools) -> Bools:
    """For each pair: whether both are well attested, and no chain of links joins them.

    The model learned from streams of one disaster each, where nearly every toll is the same one.
    """
    starts, ends = np.nonzero(links)
    stories = components(starts, ends, len(links))
    is_story = sum_by(stories, texts.corpus.copies[texts.numbers]) >= _FEWEST_READINGS
    apart: Bools = (stories[:, None] != stories) & is_story[stories, None] & is_story[stories]
    return apart


def _with_revisions(texts: Texts, figures: Figures, quantities: Ints, group: Ints) -> Ints:
    """With any figure that a text on the same subject puts in place of one of the group's."""
    others = np.flatnonzero((figures.partners != np.arange(len(quantities))) & (quantities < 0))
    replaces = figures.values[figures.partners[others], None] == figures.values[group]
    others, replaces = others[replaces.any(axis=1)], replaces[replaces.any(axis=1)]
    if not len(others):
        return group
    cosines = (texts.tfidf[figures.owners[others]] @ texts.tfidf[figures.owners[group]].T).toarray()
    cosines *= replaces
    return np.union1d(group, others[cosines.max(axis=1) > _SAME_SUBJECT])


def _by_wording(texts: Texts, figures: Figures, quantities: Ints) -> Iterator[Ints]:
    """Running counts of any other kind: the first figure of texts that are otherwise the same."""
    firsts = np.unique(figures.owners, return_index=True)[1]
    firsts = firsts[np.maximum.reduceat(quantities, firsts) < 0]
    forms = templates(texts.corpus)[texts.numbers[figures.owners[firsts]]]
    distinct, uses = np.unique(forms, return_counts=True)
    for form in distinct[uses >= _FEWEST_READINGS]:
        if len(set(figures.values[own := firsts[forms == form]])) >= _FEWEST_READINGS:
            yield own


def _one_each(texts: Texts, figures: Figures, sureness: Floats, group: Ints) -> Ints:
    """A text with several, as in "from 30 to 12", gives the sure one that was heard last."""
    group = group[np.argsort(texts.numbers[figures.owners[group]], kind="stable")]
    _, first, which = np.unique(figures.values[group], return_index=True, return_inverse=True)
    doubt = np.maximum(_SURE - sureness[group], 0).round(1)
    best_first = group[np.lexsort((-first[which], doubt))]
    return best_first[np.unique(figures.owners[best_first], return_index=True)[1]]
