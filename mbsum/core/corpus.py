"""Posts, with the views of them that stages share."""

from dataclasses import dataclass, field
from functools import cached_property
from threading import RLock
from typing import Any, TypeVar

import numpy as np
import polars as pl

from mbsum.core import default_stages
from mbsum.core.answers import Answers, CheckedJudge
from mbsum.core.arrays import Bools, Floats, Ints, Sparse, follow, read_only
from mbsum.core.clock import Clock
from mbsum.core.describer import Describer
from mbsum.core.kinds import Kinds, PostKind
from mbsum.core.masking import LazyMask
from mbsum.core.numbering import first_rows, occurrences
from mbsum.core.posts import Posts
from mbsum.core.text.copies import Copies, fold_copies
from mbsum.core.text.languages import labelled_foreign, languages_of
from mbsum.core.text.terms import Terms, tfidf
from mbsum.core.text.tokens import TokenKind, Tokens

_WORDS = (TokenKind.WORD, TokenKind.NUMBER)
_View = TypeVar("_View")


class _view(cached_property[_View]):
    """If two threads ask at once, one computes it and the other waits."""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self._computing = RLock()

    def __get__(self, corpus: Any, owner: type | None = None) -> _View:  # type: ignore[override]
        with self._computing:
            view: _View = super().__get__(corpus, owner)
        return view


@dataclass(frozen=True, eq=False)
class Links:
    """The row of the post that each post reposts, answers or quotes; -1 if none or not present."""

    repost: Ints
    reply: Ints
    quote: Ints


@dataclass(frozen=True, eq=False)
class Corpus:
    """Each view is computed on first use and then kept.

    A *text* is a post together with its reposts and near-copies. Tokens and matrices have a row per
    text; ``per_text[corpus.text_of]`` spreads such values back over the posts.
    """

    posts: Posts
    describer: Describer = field(default_factory=lambda: default_stages.describer(), repr=False)
    topic: str | None = None
    """Its name, if it is a topic of a dataset."""
    judge: CheckedJudge = field(default_factory=lambda: default_stages.judge(), repr=False)
    hidden: tuple[str, ...] | None = field(default=None, repr=False)
    """None unless the run is pseudonymised. Then, any accounts to hide beside these posts' own."""

    def __len__(self) -> int:
        return len(self.posts)

    def with_stages(
        self, describer: Describer, judge: CheckedJudge, hidden: tuple[str, ...] | None = None
    ) -> "Corpus":
        """The same posts, sharing the views that are made so far and owe nothing to these."""
        if (describer, judge, hidden) == (self.describer, self.judge, self.hidden):
            return self
        other = Corpus(self.posts, describer, judge=judge)
        vars(other).update({**vars(self), "describer": describer, "judge": judge, "hidden": hidden})
        stale = ["kinds", "solicits"] * (judge != self.judge)
        for view in [*stale, "answers"] if stale or hidden != self.hidden else ():
            vars(other).pop(view, None)
        return other

    def with_posts(self, posts: Posts) -> "Corpus":
        """Other posts, with the same stages."""
        return Corpus(posts, self.describer, judge=self.judge, hidden=self.hidden)

    def prepare(self) -> None:
        """Work out what later stages need and no detector's labels change. A thread may do it."""
        for view in ("voices", "accounts", "threads", "is_reply", "is_foreign", "kinds", "tfidf"):
            getattr(self, view)
        self.describer.prepare(self)
        if not self.judge.is_none:
            self.postings  # noqa: B018
            self.answers.read(np.arange(1))  # So that the judge loads its model now.
        self.posts.fingerprint  # noqa: B018

    @_view
    def links(self) -> Links:
        def rows(column: str) -> Ints:
            targets = self.posts[column]
            if targets.null_count() == len(self):
                return read_only(np.full(len(self), -1, np.int32))
            first = first_rows(pl.concat([self.posts["id"], targets]))[len(self) :]
            return read_only(np.where(first < len(self), first, -1))

        return Links(rows("repost_of"), rows("reply_to"), rows("quote_of"))

    @_view
    def threads(self) -> Ints:
        """The row of the earliest present post that each post's chain of replies leads back to."""
        parents = self.links.reply
        return read_only(follow(np.where(parents >= 0, parents, np.arange(len(parents)))))

    @_view
    def clock(self) -> Clock:
        return Clock.fit(self.posts.seconds)

    @_view
    def accounts(self) -> Ints:
        """A number for each post's author. Every post without one counts as its own account."""
        return first_rows(self.posts["author"])

    @_view
    def voices(self) -> Ints:
        """Like `accounts`, but a repost goes to the account whose words it carries."""
        if not self.posts["original_author"].count():
            return self.accounts
        return first_rows(self.posts["original_author"].fill_null(self.posts["author"]))

    @_view
    def is_foreign(self) -> Bools:
        """Whether the input marks a post as not in the main language, if the stream has one."""
        return read_only(labelled_foreign(self.posts.frame).to_numpy())

    def languages(self, rows: Ints) -> pl.Series:
        """These posts' languages as labelled, or else as identified. ``und`` if they have none."""
        return languages_of(self.posts.frame.select("text", "lang")[rows])

    @_view
    def is_reply(self) -> Bools:
        """Whether a post answers another, or opens with a mention."""
        opens_so = self.posts["text"].str.starts_with("@")
        return read_only((self.posts["reply_to"].is_not_null() | opens_so).to_numpy())

    @_view
    def kinds(self) -> Kinds:
        """The judge's quick guess, for every text."""
        return self.judge.skim(self)

    @_view
    def answers(self) -> Answers:
        """What the judge says on a close reading, of the few texts that it is asked about."""
        mask = str if self.hidden is None else LazyMask(self.posts, self.hidden).text
        return Answers(self.judge, self.posts, self.leads, mask)

    @_view
    def solicits(self) -> Bools:
        """Whether a post advertises or campaigns."""
        return read_only((self.kinds.of(PostKind.PROMOTION) > 0.5)[self.text_of])

    @_view
    def _folded(self) -> tuple[Copies, Tokens]:
        return fold_copies(self.posts, self.links.repost)

    @property
    def text_of(self) -> Ints:
        """The text of each post."""
        return self._folded[0].text_of

    @property
    def leads(self) -> Ints:
        """The post that stands for each text: the first to say it in full. Ascending."""
        return self._folded[0].leads

    @property
    def copies(self) -> Ints:
        """How many posts share each text."""
        return self._folded[0].counts

    @property
    def tokens(self) -> Tokens:
        return self._folded[1]

    @_view
    def terms(self) -> Terms:
        """The columns of the matrices below."""
        return Terms.of(self.tokens)

    def words_of(self, texts: Ints) -> Sparse:
        """These rows of `words`, without making the others."""
        return self.terms.counts(self.tokens.take(texts), *_WORDS)

    @_view
    def words(self) -> Sparse:
        """Texts × terms: counts of words and numbers."""
        return self.terms.counts(self.tokens, *_WORDS)

    @_view
    def hashtags(self) -> Sparse:
        """Texts × terms: counts of hashtags and cashtags."""
        return self.terms.counts(self.tokens, TokenKind.HASHTAG)

    @_view
    def _counted(self) -> tuple[Sparse, Ints, Ints]:
        """What the default stages need of `words`, which is too large to keep unasked."""
        words = self.terms.counts(self.tokens, *_WORDS)
        presence: Sparse = words + self.hashtags
        presence.data[:] = 1
        uses = occurrences(words.indices, len(self.terms))
        return presence, read_only(uses), read_only(np.diff(words.indptr))

    @property
    def presence(self) -> Sparse:
        """Texts × terms: 1 where a text uses a term, as a word or as a hashtag."""
        return self._counted[0]

    @property
    def word_uses(self) -> Ints:
        """How many texts use each term as a word, and not only as a hashtag."""
        return self._counted[1]

    @property
    def word_counts(self) -> Ints:
        """How many different terms each text uses as words."""
        return self._counted[2]

    @_view
    def term_uses(self) -> Ints:
        """How many texts use each term."""
        return read_only(occurrences(self.presence.indices, len(self.terms)))

    @_view
    def prose(self) -> Floats:
        """For each text, the share of its terms that are words rather than tags. Never 0."""
        words = self.word_counts + 1
        shares: Floats = words / (words + np.diff(self.hashtags.indptr))
        return read_only(shares)

    @_view
    def tfidf(self) -> Sparse:
        """Texts × terms, in rows of length 1."""
        return tfidf(self.presence, self.term_uses)

    @_view
    def postings(self) -> Sparse:
        """Terms × texts: `tfidf` turned round, to find the texts that use a few terms."""
        return self.tfidf.T.tocsr()
