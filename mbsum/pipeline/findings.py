"""All that a run decided, and why. It is saved whole, and an output only shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

from mbsum.core.arrays import Ints
from mbsum.core.corpus import Corpus
from mbsum.core.entries import Entry, Post, Sentence
from mbsum.core.episodes import Episode, Episodes
from mbsum.core.errors import InputError
from mbsum.core.posts import Posts
from mbsum.core.scores import Scores
from mbsum.pipeline.analysis import Analysis
from mbsum.pipeline.config import Config
from mbsum.pipeline.seen import Seen
from mbsum.pipeline.volume import Volume

WITHOUT_POSTS = "A saved summary holds only the posts that it shows. Run it again with --config."
MODEL = "language model"
"""Among a summary's versions, the key for any that had a part in it."""


@cache
def current_versions() -> dict[str, str]:
    return {name: version(name) for name in ("mbsum", "numpy", "polars", "scipy")}


@dataclass(frozen=True, kw_only=True)
class InputCounts:
    posts: int
    texts: int | None = None
    sampled: int | None = None
    """How many of the posts the stages saw, if the stream was too large to hold."""
    skipped: Mapping[str, int]
    fingerprint: str


@dataclass(frozen=True)
class Coverage:
    """Numbers of posts. The first three add up to the stream."""

    in_episodes_told: int
    in_episodes_left_out: int
    in_background: int
    with_a_chosen_text: int


@dataclass(frozen=True)
class Evidence:
    """What stands behind the entries. Releases before 0.3 saved none of it."""

    posts: dict[str, Post] = field(default_factory=dict)
    """By id, those that are quoted beside the entries."""
    accounts: int | None = None
    start: datetime | None = None
    end: datetime | None = None
    undated: int = 0
    subject: tuple[str, ...] = ()
    """The words that run through the stream, as it spells them: usually what was searched for."""
    episode_accounts: dict[int, int | None] = field(default_factory=dict)
    """The named authors of each episode that is shown."""
    left_out: dict[int, str] = field(default_factory=dict)
    """The id of a post from each of the most salient episodes without an entry."""
    volume: Volume | None = None


@dataclass(frozen=True, eq=False)
class Memory:
    """What an update needs, beside the config and the entries."""

    seen: Seen | None = None
    """None if it is pseudonymised, or from before 0.5."""
    is_updated: bool = False


@dataclass(frozen=True, eq=False)
class Findings:
    entries: tuple[Entry, ...]
    """In time order."""
    config: Config
    """Defaults are filled in: ``mbsum.run(posts, config=summary.config)`` repeats a first run.

    It names only the posts that were given as paths. How a `Corpus` or `Posts` was read and
    filtered beforehand is not in it, nor is anything that pseudonyms hide.
    """
    notes: tuple[str, ...]
    episodes: Episodes = field(repr=False)
    input: InputCounts = field(repr=False)
    coverage: Coverage = field(repr=False)
    ranking: Mapping[str, Any] = field(repr=False)
    evidence: Evidence = field(repr=False)
    versions: Mapping[str, str] = field(repr=False)
    _analysis: Analysis | None = field(repr=False)
    memory: Memory = field(default_factory=Memory, repr=False, kw_only=True)
    overview: tuple[Sentence, ...] = field(default=(), repr=False, kw_only=True)
    tokens: int = field(default=0, repr=False, kw_only=True)

    @property
    def has_posts(self) -> bool:
        return self._analysis is not None

    @property
    def analysis(self) -> Analysis:
        if self._analysis is None:
            raise InputError(WITHOUT_POSTS)
        return self._analysis

    def require_every_post(self, purpose: str) -> None:
        if self.input.sampled:
            raise InputError(
                f"This summary holds only a sample of its posts. To {purpose}, "
                "run it again with max_posts=0."
            )

    @property
    def corpus(self) -> Corpus:
        return self.analysis.corpus

    @property
    def scores(self) -> Scores:
        return self.analysis.scores

    @property
    def rows(self) -> Ints:
        """Where the entries are in ``corpus.posts``."""
        return self.analysis.rows

    @property
    def is_dated(self) -> bool:
        return bool(self.evidence.start or any(entry.time for entry in self.entries))

    @property
    def last_time(self) -> datetime | None:
        """Of the stream's posts, or the nearest to it that an earlier release saved."""
        times = [*(e.time for e in self.entries), *(e.end for e in self.episodes.items)]
        return self.evidence.end or max(filter(None, times), default=None)

    @cached_property
    def stories(self) -> dict[int, Episode]:
        return stories_among(self.episodes.items, self.input.posts)

    def story_of(self, entry: Entry) -> Episode | None:
        return None if entry.episode is None else self.stories.get(entry.episode)

    def successor_of(self, entry: Entry) -> Entry | None:
        return next((each for each in self.entries if each.id == entry.superseded_by), None)

    def predecessors_of(self, entry: Entry) -> list[Entry]:
        return [each for each in self.entries if each.superseded_by == entry.id]

    @cached_property
    def told(self) -> dict[int, list[int]]:
        """The numbers of the entries that each story has, if it has any."""
        told: dict[int, list[int]] = {}
        for number, entry in enumerate(self.entries, 1):
            if story := self.story_of(entry):
                told.setdefault(story.id, []).append(number)
        return told


@dataclass(frozen=True, eq=False)
class GroupFindings:
    """What holds for all the groups of a run together."""

    config: Config
    notes: tuple[str, ...]
    input: InputCounts = field(repr=False)
    """A post that is in several groups counts once."""
    volume: Volume | None = field(repr=False)
    versions: Mapping[str, str] = field(repr=False)
    _posts: Posts | None = field(repr=False)
    memory: Memory = field(default_factory=Memory, repr=False, kw_only=True)

    @property
    def posts(self) -> Posts:
        """Every post that is in a group, once."""
        if self._posts is None:
            raise InputError(WITHOUT_POSTS)
        return self._posts


def stories_among(episodes: Sequence[Episode], posts: int) -> dict[int, Episode]:
    """The episodes by id, without one that is the whole stream and so tells nothing apart."""
    return {episode.id: episode for episode in episodes if episode.size < posts}
