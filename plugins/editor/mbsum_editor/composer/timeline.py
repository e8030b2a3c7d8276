"""The default composer's first aim: a post for each notable moment, that says what happened."""

import numpy as np

from mbsum import BACKGROUND, Corpus, Episodes, Floats, Ints, Selection, rank_within

_PREVIEW = (
    r"preview|what to (?:expect|watch)|ahead of|(?:set|expected|likely) to|tomorrow"
    r"|later today|looking forward|coming up|upcoming|stay tuned|live[ -]?blog\w*"
)
_HEARSAY = r"hearing (?:that|reports)|apparently|rumou?r has it"
_FIRST_PERSON = r"(?:^|\s)I[\s'’]|\b(?:me|[Mm]y)\b"
NO_REPORT = rf"\b(?i:{_PREVIEW}|{_HEARSAY})\b|{_FIRST_PERSON}"
"""Matches a post that previews an event, passes on hearsay, or is about its writer."""


_NOTABLE = 17.0
"""The salience at which a moment is worth a fair post."""
_CHRONICLE = 20
"""A stream with this many notable moments is best told by moments, so lesser ones follow."""
_SALIENCE_WEIGHT, _FIT_WEIGHT, _NOVELTY_WEIGHT = 7.0, 4.0, 6.0
_ECHO_WEIGHT = 3.5
_FAIR_FIT = 0.5
_NO_REPORT_PENALTY = 3.0
_OFF_MOMENT = 0.15
"""The share of its episode's salience that a text in no moment has."""
_TOLD, _NEAR_KINSHIP, _FAR_KINSHIP, _NEARBY_BINS = 2.0, 0.5, 0.1, 8
_CANDIDATES_PER_PICK = 15


class TimelineObjective:
    """What each candidate would add, on a log scale. Below 0, it is not worth an entry."""

    def __init__(self, corpus: Corpus, episodes: Episodes, selection: Selection) -> None:
        texts, self._selection = selection.texts, selection
        self._moments, self._bins = (
            episodes.moments.of_text[texts],
            corpus.clock.bins[selection.leads],
        )
        self._stories, self._salience = _stories(corpus, episodes, texts)
        wording = corpus.posts["text"].gather(selection.leads)
        self._reporting = _FIT_WEIGHT * (episodes.moments.fit[texts] - _FAIR_FIT)
        self._reporting -= _NO_REPORT_PENALTY * wording.str.contains(NO_REPORT).to_numpy()
        self._told, self._is_told = np.zeros(len(texts)), np.zeros(len(texts), bool)

    @staticmethod
    def promise(corpus: Corpus, episodes: Episodes, texts: Ints, quality: Floats) -> Floats:
        """Roughly the merit that will be left for each text, given its moment's better ones."""
        own = quality + _FIT_WEIGHT * episodes.moments.fit[texts]
        stories, salience = _stories(corpus, episodes, texts)
        moments = episodes.moments.of_text[texts]
        places = rank_within(np.where(moments >= 0, len(episodes) + moments, stories), own)
        return own + _worth(salience, _TOLD * (places // _CANDIDATES_PER_PICK))

    def merit(self) -> Floats:
        lenience = max(len(self._selection.rows) / _CHRONICLE, 1)
        # A further post on a moment has to say something else. A first may echo an earlier event.
        repetition = self._selection.novelty() * np.where(
            self._is_told, _NOVELTY_WEIGHT, _ECHO_WEIGHT
        )
        merit: Floats = _worth(self._salience * lenience, self._told) + self._reporting + repetition
        return merit

    def take(self, chosen: int) -> None:
        """Its moment is now told, and so in part are the others of its episode."""
        in_story = self._stories == self._stories[chosen]
        is_told = in_story & ((self._moments == self._moments[chosen]) | (self._moments < 0))
        self._is_told |= is_told
        is_near = np.abs(self._bins - self._bins[chosen]) <= _NEARBY_BINS
        kinship = np.where(is_told, _TOLD, np.where(is_near, _NEAR_KINSHIP, _FAR_KINSHIP))
        self._told += kinship * in_story


def _stories(corpus: Corpus, episodes: Episodes, texts: Ints) -> tuple[Ints, Floats]:
    """For each text, the episode and the salience of its moment, or else of its own episode."""
    moments = episodes.moments.of_text[texts]
    of_moment = np.append(episodes.moments.episodes, BACKGROUND)[moments]
    stories = np.where(moments >= 0, of_moment, episodes.labels[corpus.leads[texts]])
    shares = np.append(episodes.moments.shares, _OFF_MOMENT)[moments]
    return stories, np.append(episodes.salience, 0)[stories] * shares


def _worth(salience: Floats, told: Floats) -> Floats:
    worth: Floats = _SALIENCE_WEIGHT * np.log(
        np.maximum(salience, 0.01) / _NOTABLE / (1 + told) ** 2
    )
    return worth
