"""Finding the last word on a piece of news: its denial, or the latest value of its figure."""

from dataclasses import dataclass

import numpy as np

from mbsum.core.arrays import Bools, Floats, Ints
from mbsum.core.corpus import Corpus
from mbsum.core.judge import Relation
from mbsum.core.kinds import PostKind
from mbsum.plugin.claims.nearness import is_within, likeness, near_in_words, nearest
from mbsum.plugin.claims.support import supporting_rows, supporting_texts

PROBABLE, SURE, LINKED = 0.7, 0.9, 0.95
"""The chances at which a follow-up joins a first summary, joins a published one, and is linked."""
_WORDINGS, _AGREED = 3, 0.85
_PROPOSALS, _MOST_STEPS, _MOST_TRIED = 3, 4, 3
RELATED = 0.15
"""The likeness below which a pair is not worth reading."""
_FEW_ACCOUNTS, _LEAST_NEWS = 3, 0.4
FOLLOW_UP_DAYS = 30
"""Later than this, a figure is more likely the next quarter's or the next storm's."""


def following(corpus: Corpus, text: int, later: Ints) -> Floats:
    """Rows of `Relation`. An undated text sorts last, but cannot update a dated one."""
    chances = corpus.answers.relate(text, later)
    is_undated = np.isnan(corpus.posts.seconds[corpus.leads[[text, *later]]])
    chances[is_undated[1:] & ~is_undated[0], Relation.UPDATES] = 0
    return chances


def overtaking(chances: Floats) -> Floats:
    """From rows of `Relation`, the chance that the later text updates or contradicts."""
    return chances[:, Relation.UPDATES] + chances[:, Relation.CONTRADICTS]


@dataclass(frozen=True, eq=False)
class FollowUps:
    corpus: Corpus
    shortlist: Ints
    """Texts that the judge reads anyway. Among them, a follow-up needs no word in common."""
    is_allowed: Bools
    """For each text of the corpus."""
    least: float = PROBABLE

    def last_word(self, text: int) -> list[int]:
        """Its wordings, the best first, or nothing if the news stands."""
        wordings: list[int] = []
        for _ in range(0 if self.corpus.judge.is_none else _MOST_STEPS):
            later, is_denial = self._next_word(text)
            wordings = later or wordings
            # A rumour that goes round again is no answer to its denial.
            if is_denial or not later:
                break
            text = later[0]
        return wordings

    def proposals(self, text: int) -> Ints:
        """The later texts that are most likely to follow it up, by several signs."""
        corpus = self.corpus
        near, cosines = near_in_words(corpus, text, FOLLOW_UP_DAYS)
        cosines = cosines * (near > text) * self.is_allowed[near]
        skimmed, row = corpus.kinds, corpus.leads[text]
        corrects = skimmed.probabilities[:, PostKind.CORRECTION]
        by_words = (
            # Beyond the text itself, or its own variants would crowd out its denial.
            cosines * np.sqrt(np.maximum(corrects[near] - corrects[text], 0)),
            # The very same words give the same news.
            cosines
            * np.abs(1 - cosines) ** 0.5
            * skimmed.news[near]
            * np.log1p(corpus.copies[near]),
        )
        proposed = [nearest(near, merit, _PROPOSALS) for merit in by_words]

        own = corpus.text_of[row + np.flatnonzero(corpus.voices[row:] == corpus.voices[row])]
        own = np.unique(own[(own > text) & self.is_allowed[own]])
        is_in_thread = corpus.threads[corpus.leads[own]] == corpus.threads[row]
        proposed.append(own[is_in_thread | np.isin(own, near)][:_PROPOSALS])

        later = self.shortlist[(self.shortlist > text) & self.is_allowed[self.shortlist]]
        if len(later := later[is_within(corpus, later, text, FOLLOW_UP_DAYS)]):
            alike, read = (
                likeness(corpus, later, np.array([text]))[:, 0],
                corpus.answers.read(later),
            )
            corrects = read.of(PostKind.CORRECTION)
            proposed.append(nearest(later, alike * corrects * (corrects > RELATED), _PROPOSALS))
            lateness = np.argsort(np.argsort(later)) + 1
            proposed.append(nearest(later, (alike > RELATED) * alike**3 * lateness, _PROPOSALS))
        return np.unique(np.concatenate(proposed))

    def _next_word(self, text: int) -> tuple[list[int], bool]:
        """The wordings of the latest follow-up that can be believed, and whether it is a denial."""
        corpus, asked = self.corpus, self.proposals(text)
        chances = following(corpus, text, asked)
        is_later_word = overtaking(chances) >= self.least
        later, chances = asked[is_later_word], chances[is_later_word]
        news = corpus.answers.read(later).news
        is_own = corpus.voices[corpus.leads[later]] == corpus.voices[corpus.leads[text]]
        merit = overtaking(chances) * (news * (news >= _LEAST_NEWS) + is_own)
        denies = chances[:, Relation.CONTRADICTS] > chances[:, Relation.UPDATES]
        backing = np.log1p(corpus.copies[later])
        denials = nearest(later, merit * denies * backing, len(later)).tolist()
        updates = later[~denies & (merit > 0)][::-1][:_MOST_TRIED].tolist()
        # A figure that goes on rising after its denial was not wrong.
        stands = denials and (merit @ denies > merit @ ~denies or max(denials) > updates[0])
        if stands and is_believed(corpus, text, *denials):
            return denials, True
        for update in updates:
            # An older figure that is posted again is no update.
            is_echo = supporting_texts(corpus, update)[0] < text
            if is_echo or not _holds_in_other_words(corpus, text, update):
                continue
            if is_believed(corpus, text, update) or is_thin(corpus, text):
                return [update], False
        return (denials, True) if stands and is_thin(corpus, text) else ([], False)


def is_believed(corpus: Corpus, text: int, *follow_ups: int) -> bool:
    """An author may correct themselves. A stranger needs another voice, or several reposts."""
    voice, rows = corpus.voices[corpus.leads[text]], corpus.leads[[*follow_ups]]

    def is_backed(rows: Ints) -> bool:
        voices = set(corpus.voices[rows].tolist())
        return voice in voices or len(voices) > 1 or _accounts(corpus, rows) > _FEW_ACCOUNTS

    return is_backed(rows) or is_backed(supporting_rows(corpus, follow_ups[0]))


def is_denial_believed(corpus: Corpus, text: int, denial: int) -> bool:
    """Others who deny the same news back it up, however they word that."""
    if is_believed(corpus, text, denial):
        return True
    first_report = int(supporting_texts(corpus, text)[0])
    anywhere = FollowUps(corpus, np.zeros(0, np.int64), np.ones(len(corpus.leads), bool))
    others = anywhere.proposals(first_report)
    others = others[corpus.answers.relate(first_report, others)[:, Relation.CONTRADICTS] >= SURE]
    return is_believed(corpus, text, denial, *others.tolist())


def is_thin(corpus: Corpus, text: int) -> bool:
    """Where few give some news at all, one account's later word is the best there is."""
    return _accounts(corpus, supporting_rows(corpus, text)) <= _FEW_ACCOUNTS


def is_sure(corpus: Corpus, text: int, later: int) -> bool:
    """Whether readers may be shown a link. One stranger's denial is never enough for that."""
    chances = corpus.answers.relate(text, later)
    is_update = bool(chances[0, Relation.UPDATES] > chances[0, Relation.CONTRADICTS])
    if overtaking(chances)[0] < LINKED or not _holds_in_other_words(corpus, text, later):
        return False
    return is_update or is_denial_believed(corpus, text, later)


def _holds_in_other_words(corpus: Corpus, text: int, later: int) -> bool:
    """Whether some wordings of each are about as likely a follow-up. One reading may be a slip."""
    firsts, seconds = supporting_texts(corpus, text), supporting_texts(corpus, later)
    firsts = np.union1d(firsts[firsts < later][:_WORDINGS], [text])
    seconds = seconds[(seconds > text) & (seconds != later)][:_WORDINGS]
    chances = [corpus.answers.relate(firsts, later), corpus.answers.relate(text, seconds)]
    own = overtaking(corpus.answers.relate(text, later))[0]
    return bool(overtaking(np.vstack(chances)).mean() >= _AGREED * own)


def _accounts(corpus: Corpus, rows: Ints) -> int:
    return len(np.unique(corpus.accounts[rows]))
