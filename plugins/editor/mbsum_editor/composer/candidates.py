"""What both of the composer's passes know of each candidate."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mbsum import Bools, Claims, Corpus, Episodes, Floats, Ints, PostKind, Selection, max_by
from mbsum_editor.claims.comparing import Features
from mbsum_editor.composer.worth import worth_features
from mbsum_editor.kinds.habits import fills_template, share_listed
from mbsum_editor.model import logits

_CHANCE_SALIENCE = 10.0
"""About what the strongest moment of a stream reaches when nothing happens."""
_ROUTINE, _MOST_LISTED, _LEAST_NOVELTY = 0.3, 0.4, 0.4
_STANDS_ALONE = 0.6
"""The chance that a reply can be understood without the post that it answers."""
_TOP_TEXTS = 10
"""A ranker is not trusted to tell its best few texts apart."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """The arrays follow ``selection.texts``. Merits are on the scale of log odds."""

    corpus: Corpus
    selection: Selection
    features: Features
    worth: Floats
    """The learned log odds that an editor would choose it."""
    ranked: Floats
    """0 for the ranker's worst text, and 1 more for each e-fold step towards its best."""
    moments: Ints
    salience: Floats
    """Of its moment."""
    fit: Floats
    news: Floats
    """Its chance of being news, as a share of the best that fits the budget."""
    is_routine: Bools
    episodes: Ints

    @classmethod
    def of(cls, corpus: Corpus, episodes: Episodes, selection: Selection, ranked: Floats) -> Self:
        texts, features = selection.texts, worth_features(corpus, selection.claims)
        moments, fit = episodes.moments.of_text[texts], episodes.moments.fit[texts]
        salience = np.append(episodes.moment_salience, 0)[moments]
        worth = logits(corpus, "worth", features)
        # Both are relative, so that a stream with no news at all still gets its best posts.
        news = corpus.kinds.news[texts] * np.where(
            corpus.is_reply[selection.rows], _STANDS_ALONE, 1
        )
        fits = selection.costs <= selection.limit
        routine = routine_chance(corpus)[texts]
        is_reading = share_listed(corpus, texts) > _MOST_LISTED
        # A newsroom, too, gives each new toll in the same words.
        routine += (fills_template(corpus, texts) | is_reading) & (selection.claims.gravity == 0)
        is_routine = routine > _ROUTINE + routine[fits].min(initial=2)
        news = _with_follow_ups(selection.claims, news) / news[fits & ~is_routine].max(initial=1e-9)
        return cls(
            corpus,
            selection,
            features,
            worth,
            ranked[texts],
            moments,
            salience,
            fit,
            news,
            is_routine,
            episodes.labels[selection.rows],
        )

    @property
    def is_waiting(self) -> Bools:
        """Which could be entries now: they fit, are no routine, and probably give other news."""
        return gives_other_news(self.selection) & ~self.is_routine


def gives_other_news(selection: Selection) -> Bools:
    """Which candidates fit, and probably give other news than the entries so far."""
    return selection.is_open & (selection.novelty > _LEAST_NOVELTY)


def routine_chance(corpus: Corpus) -> Floats:
    """For each text, the chance that it is a promotion or a machine's."""
    return corpus.kinds.of(PostKind.PROMOTION, PostKind.MACHINE)


def _with_follow_ups(claims: Claims, news: Floats) -> Floats:
    """The denial of a piece of news is news too, however it sounds. A toll must sound like one."""
    is_outdated = (claims.superseded_by >= 0) & (claims.gravity == 0)
    facts = claims.superseded_by[is_outdated]
    of_fact = max_by(facts, news[is_outdated], claims.facts.shape[1])
    givers = np.repeat(np.arange(len(news)), np.diff(claims.facts.indptr))
    inherited: Floats = np.fmax(news, max_by(givers, of_fact[claims.facts.indices], len(news)))
    return inherited


def standing(percentiles: Floats) -> Floats:
    """As `Candidates.ranked`, for every text."""
    found: Floats = -np.log1p(-percentiles * len(percentiles) / (len(percentiles) + _TOP_TEXTS))
    return found


def eventfulness(salience: Floats, fit: Floats) -> Floats:
    """0 outside any moment, and more the better a text fits a more salient one."""
    found: Floats = np.log1p(salience / _CHANCE_SALIENCE) * fit
    return found
