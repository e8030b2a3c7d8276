"""From the user's input to the samples that advance a state."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

import polars as pl

from mbsum.core.corpus import Corpus
from mbsum.core.posts import SCHEMA, Posts
from mbsum.engine.groups import Name
from mbsum.engine.states import State, seen_by, shown_ids
from mbsum.inputs.grouping import groups_in
from mbsum.inputs.loading import Input, Records, filter_posts, require_posts
from mbsum.outputs.summary import Summaries
from mbsum.pipeline.config import Config
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.partitions.opening import opened
from mbsum.pipeline.partitions.sampling import sample_of
from mbsum.pipeline.partitions.stream import Stream
from mbsum.pipeline.sample import Sample, by_minute


@dataclass(frozen=True, eq=False)
class Samples:
    whole: Sample
    groups: Mapping[Name, Sample] | None = None
    earlier_posts: int | None = None
    """How many of the posts at hand the state has seen. None if none can be missing."""


@dataclass(frozen=True, eq=False)
class Found:
    """What the input holds: a corpus and perhaps its groups, or a stream too large for memory."""

    whole: Corpus | Stream
    groups: Mapping[Name, Posts] | None = None

    @property
    def by_time(self) -> pl.DataFrame:
        if isinstance(self.whole, Stream):
            return self.whole.census.by_minute
        return by_minute(self.whole.posts["time"])

    def samples(self, state: State | None) -> Samples:
        seen = None if state is None else seen_by(state, self.by_time)

        def held(corpus: Corpus) -> Sample:
            if seen is None:
                return Sample(corpus)
            return Sample(corpus, corpus.posts["id"].filter(seen.lacks(corpus.posts.frame)))

        if isinstance(self.whole, Stream):
            whole, new = sample_of(self.whole, seen, shown_ids(state) if state else [])
        else:
            whole = held(self.whole)
            new = len(whole.new_ids)
        if state is None:
            require_posts(whole.posts)
        if self.groups is None:
            return Samples(whole, None, whole.size - new)
        groups = {name: held(Corpus(posts)) for name, posts in self.groups.items()}
        return Samples(whole, groups, whole.size - new)


@contextmanager
def found_in(
    given: Input | Corpus, config: Config, workers: Workers, state: State | None = None
) -> Iterator[Found]:
    """For a state, no post is no fault: the input may hold only deletions, or be nothing."""
    posts = given.posts if isinstance(given, Corpus) else given
    if state is not None and isinstance(posts, list | tuple) and not posts:
        yield Found(Corpus(Posts(pl.DataFrame(schema=SCHEMA))), {} if config.group_by else None)
    elif config.group_by:
        with workers:
            known = [*state] if isinstance(state, Summaries) else None
            whole, groups = groups_in(Records.of(posts, config), config, known)
            yield Found(Corpus(whole), groups)
    elif isinstance(posts, Posts):
        kept, corpus = filter_posts(posts, config), given if isinstance(given, Corpus) else None
        topic = corpus.topic if corpus else None
        yield Found(corpus if corpus and kept is posts else Corpus(kept, topic=topic))
    else:
        with opened(posts, config, workers, lambda r: r.settled(is_whole=state is None)[0]) as read:
            yield Found(read if isinstance(read, Stream) else Corpus(read))


def without_outside(posts: Posts) -> Sample:
    """A sample whose analysis will have just these rows."""
    return Sample(Corpus(replace(posts, unmatched=None)))
