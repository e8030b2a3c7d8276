"""Running a detector, a ranker and a composer in turn, and checking what each returns."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from mbsum.config import Config
from mbsum.data.arrays import Ints
from mbsum.data.budget import Budget
from mbsum.data.corpus import Corpus
from mbsum.data.episodes import BACKGROUND, Episodes
from mbsum.data.model import Model
from mbsum.data.scores import Scores
from mbsum.data.summary import Summary, entries_for
from mbsum.errors import OptionError
from mbsum.evaluation.topics import Topic
from mbsum.stages import outputs
from mbsum.stages.built import Built, is_per_post
from mbsum.stages.progress import progress
from mbsum.stages.protocols import Example, Trainable
from mbsum.stages.registry import KINDS, Kind


class Pipeline:
    """Building one checks every name and option, so that a mistake shows before any work."""

    def __init__(self, config: Config) -> None:
        self._detector = Built.of("detector", config.detector)
        self._ranker = Built.of("ranker", config.ranker)
        self._composer = Built.of("composer", config.composer)
        self.budget = Budget.parse(config.budget)
        self.config = replace(
            config,
            detector=self._detector.choice,
            ranker=self._ranker.choice,
            composer=self._composer.choice,
        )

    def run(self, corpus: Corpus) -> Summary:
        """Summarise these posts as one stream: reading, filtering and grouping come before."""
        if not self.config.pseudonymise:
            return self._summarise(corpus)
        with outputs.withholding() as withheld:
            summary = self._summarise(corpus).pseudonymised()
        if withheld:
            # No file of an unknown layout can be masked, but one made from masked posts is safe.
            self._summarise(summary.corpus)
        return summary

    def _summarise(self, corpus: Corpus) -> Summary:
        episodes = self.detect(corpus)
        return self.compose(corpus, episodes, self.rank(corpus, episodes))

    def detect(self, corpus: Corpus) -> Episodes:
        progress(f"Grouping the copies among {len(corpus):,} posts")
        corpus.leads  # noqa: B018 (done here so that it is reported, and blamed on no plugin)
        progress("Detecting episodes")
        built = self._detector
        with ThreadPoolExecutor(1) as spare_core, built.origin.blamed():
            spare_core.submit(corpus.prepare_post_views)
            episodes: Episodes = built.stage.detect(corpus, self._rng("detector"))
            built.require(isinstance(episodes, Episodes), "mbsum.Episodes")
            built.require(
                is_per_post(episodes.labels, corpus, "iu")
                and BACKGROUND <= episodes.labels.min() <= episodes.labels.max() < len(episodes),
                "a label for every post, naming one of its episodes or the background",
            )
        return episodes

    def rank(self, corpus: Corpus, episodes: Episodes) -> Scores:
        progress("Ranking posts")
        return self._ranker.rank(corpus, episodes, self._rng("ranker"))

    def compose(self, corpus: Corpus, episodes: Episodes, scores: Scores) -> Summary:
        progress("Choosing posts")
        rows = self._choose(corpus, episodes, scores)
        notes = (*corpus.posts.notes, *episodes.notes, *scores.notes)
        if not len(rows):
            notes += (f"No post was chosen within the budget of {self.budget}. Try a larger one.",)
        entries = entries_for(corpus, episodes, scores, rows)
        return Summary(entries, self.config, notes, corpus, episodes, scores)

    def train(self, topics: Sequence[Topic]) -> Model:
        built = self._ranker
        if not isinstance(built.stage, Trainable):
            raise OptionError(
                f"The ranker {built.origin.name!r} does not learn. Choose one that does."
            )
        examples = [Example(topic, self.detect(topic.corpus)) for topic in topics]
        progress(f"Training on {len(topics)} topics")
        model = built.train(examples, self._rng("ranker"))
        seen = {topic.corpus.posts.fingerprint: topic.name for topic in topics}
        return replace(model, trained_on={**model.trained_on, **seen})

    def _choose(self, corpus: Corpus, episodes: Episodes, scores: Scores) -> Ints:
        built = self._composer
        with built.origin.blamed():
            chosen = list(built.stage.compose(corpus, episodes, scores, self.budget))
            built.require(
                all(isinstance(row, int | np.integer) and 0 <= row < len(corpus) for row in chosen)
                and len(set(chosen)) == len(chosen),
                "distinct row numbers of posts",
            )
        rows = np.sort(np.array(chosen, np.int64))
        spent = self.budget.costs(corpus.posts, rows).sum()
        built.require(spent <= self.budget.limit, f"at most {self.budget}, not {spent}")
        return rows

    def _rng(self, kind: Kind) -> np.random.Generator:
        """A stream per stage, so that changing one stage leaves the others' luck alone."""
        return np.random.default_rng([self.config.seed, KINDS.index(kind)])
