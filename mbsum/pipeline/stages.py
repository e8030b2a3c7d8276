"""Running a detector, a ranker and a composer in turn, and checking what each returns."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from mbsum.core.budget import Budget
from mbsum.core.corpus import Corpus
from mbsum.core.episodes import BACKGROUND, Episodes
from mbsum.core.errors import OptionError
from mbsum.core.model import Model
from mbsum.core.picks import NO_EDITS, Edits
from mbsum.core.posts import Posts
from mbsum.core.progress import progress
from mbsum.core.scores import Scores
from mbsum.pipeline.analysis import Analysis, Earlier
from mbsum.pipeline.config import Config
from mbsum.pipeline.editing import edited, edits_of, uncorrected_note, with_real_ids
from mbsum.pipeline.updating import notes_on, updated
from mbsum.plugin.claims.links import with_checked_links
from mbsum.plugin.composing import compose
from mbsum.plugin.configured import ConfiguredStage, is_per_post
from mbsum.plugin.describing import ConfiguredDescriber
from mbsum.plugin.judging import ConfiguredJudge
from mbsum.plugin.protocols import Example, JudgedTopic, Trainable
from mbsum.plugin.registry import KINDS, Kind

_WORTH_A_THREAD = 1000


class Stages:
    """Building one checks every name and option, so that a mistake shows before any work."""

    def __init__(self, config: Config) -> None:
        self._detector = ConfiguredStage.of("detector", config.detector)
        self._ranker = ConfiguredStage.of("ranker", config.ranker)
        self._composer = ConfiguredStage.of("composer", config.composer)
        self._describer = ConfiguredDescriber.built(config.describer)
        self.judge = ConfiguredJudge.built(config.judge)
        self._described: WeakKeyDictionary[Corpus, Corpus] = WeakKeyDictionary()
        self._hidden: tuple[str, ...] | None = () if config.pseudonymise else None
        self.budget = Budget.parse(config.budget)
        self.config = replace(
            config,
            detector=self._detector.choice,
            ranker=self._ranker.choice,
            composer=self._composer.choice,
            describer=self._describer.choice,
            judge=self.judge.choice,
        )

    def with_edits(self, config: Config) -> Self:
        """The very same stages, under a config that differs only in its pins and drops."""
        other = copy(self)
        other.config = config
        return other.hiding(()) if config.pseudonymise and self._hidden is None else other

    def hiding(self, accounts: tuple[str, ...] | None) -> Self:
        """For part of a pseudonymised input, which has these accounts. None hides nothing."""
        other = copy(self)
        other._hidden, other._described = accounts, WeakKeyDictionary()
        return other

    def with_share(self, share: float) -> Self:
        """The very same stages, with part of the budget."""
        other = copy(self)
        other.budget = replace(self.budget, limit=max(round(self.budget.limit * share), 1))
        return other

    def edits_in(self, posts: Posts, earlier: Earlier | None) -> tuple[Edits, tuple[str, ...]]:
        real = with_real_ids(self.config, posts["id"])
        return edits_of(real, posts, earlier.edited_ids if earlier else ())

    def analyse(
        self, corpus: Corpus, edits: Edits = NO_EDITS, earlier: Earlier | None = None
    ) -> Analysis:
        """Treat these posts as one stream: reading, filtering and grouping come before."""
        self.edits_in(corpus.posts, earlier)  # Refuse before the work.
        episodes = self.detect(corpus)
        return self.choose(corpus, episodes, self.rank(corpus, episodes), edits, earlier)

    def detect(self, corpus: Corpus) -> Episodes:
        progress(f"Grouping the copies among {len(corpus):,} posts")
        corpus.leads  # noqa: B018 (done here so that it is reported, and blamed on no plugin)
        progress("Detecting episodes")
        detector, corpus = self._detector, self.described(corpus)
        with ThreadPoolExecutor(1) as spare_core, detector.origin.blamed():
            if len(corpus) > _WORTH_A_THREAD:
                spare_core.submit(corpus.prepare)
            episodes: Episodes = detector.stage.detect(corpus, self._rng("detector"))
            detector.require(isinstance(episodes, Episodes), "mbsum.Episodes")
            detector.require(
                is_per_post(episodes.labels, corpus, "iu")
                and BACKGROUND <= episodes.labels.min() <= episodes.labels.max() < len(episodes),
                "a label for every post, naming one of its episodes or the background",
            )
        return episodes

    def rank(self, corpus: Corpus, episodes: Episodes) -> Scores:
        progress("Ranking posts")
        corpus = self.described(corpus)
        return self._ranker.rank(corpus, episodes, self._rng("ranker"))

    def choose(
        self,
        corpus: Corpus,
        episodes: Episodes,
        scores: Scores,
        edits: Edits = NO_EDITS,
        earlier: Earlier | None = None,
    ) -> Analysis:
        """``edits`` go to the composer as they are, in place of the config's pins and drops."""
        corpus = self.described(corpus)
        if edits == NO_EDITS:
            return self.revise(Analysis(corpus, episodes, scores, (), edits, (), earlier=earlier))
        progress("Choosing posts")
        picks = compose(self._composer, corpus, episodes, scores, self.budget, edits)
        return self._noted(Analysis(corpus, episodes, scores, picks, edits, ()))

    def revise(self, analysis: Analysis) -> Analysis:
        """With the config's pins and drops. The analysis must be of the same stages and budget."""
        progress("Choosing posts")
        corpus, earlier, budget = analysis.corpus, analysis.earlier, self.budget
        edits, notes = self.edits_in(corpus.posts, earlier)
        if earlier is None:
            composing = partial(compose, self._composer, corpus, analysis.episodes, analysis.scores)
            picks = edited(corpus, budget, edits, analysis.drafts, composing, budget)
        else:
            picks = updated(analysis, earlier, self._composer, budget, edits)
            notes += notes_on(earlier, corpus, budget)
        picks = with_checked_links(corpus, picks, earlier.links_in(corpus.posts) if earlier else {})
        notes += uncorrected_note(corpus, analysis.drafts, edits)
        return self._noted(replace(analysis, picks=picks, edits=edits, notes=notes))

    def described(self, corpus: Corpus) -> Corpus:
        """With this pipeline's describer and judge. It is made once, so neither works twice."""
        if (own := corpus.with_stages(self._describer, self.judge, self._hidden)) is corpus:
            return corpus
        return self._described.setdefault(corpus, own)

    def _noted(self, analysis: Analysis) -> Analysis:
        earlier = (analysis.corpus.posts, analysis.episodes, analysis.scores, analysis)
        notes = tuple(note for each in earlier for note in each.notes)
        if not analysis.picks and analysis.earlier is None:
            notes += (f"No post was chosen within the budget of {self.budget}. Try a larger one.",)
        return replace(analysis, notes=notes)

    def train(self, topics: Sequence[JudgedTopic]) -> Model:
        ranker = self._ranker
        if not isinstance(ranker.stage, Trainable):
            raise OptionError(
                f"The ranker {ranker.origin.name!r} does not learn. Choose one that does."
            )
        examples = [Example(topic, self.detect(topic.corpus)) for topic in topics]
        progress(f"Training on {len(topics)} topics")
        model = ranker.train(examples, self._rng("ranker"))
        seen = {topic.corpus.posts.fingerprint: topic.name for topic in topics}
        return replace(model, trained_on={**model.trained_on, **seen})

    def _rng(self, kind: Kind) -> np.random.Generator:
        """A stream per stage, so that changing one stage leaves the others' luck alone."""
        return np.random.default_rng([self.config.seed, KINDS.index(kind)])
