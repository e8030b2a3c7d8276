"""Running the stages on a stream that is too large to hold."""

from pathlib import Path

import polars as pl

from mbsum.core.corpus import Corpus
from mbsum.core.posts import SCHEMA
from mbsum.inputs.loading import require_posts
from mbsum.pipeline.config import Config
from mbsum.pipeline.evidence import findings_of
from mbsum.pipeline.findings import Findings
from mbsum.pipeline.outside import Search, analyse_within
from mbsum.pipeline.partitions.recounting import recounted
from mbsum.pipeline.partitions.sampling import sample_of
from mbsum.pipeline.partitions.stream import Stream, in_order, posts_in
from mbsum.pipeline.stages import Stages


def summarise(stream: Stream, stages: Stages) -> Findings:
    sample, config = sample_of(stream), stages.config
    corpus = Corpus(require_posts(sample.posts))
    if len(corpus) == stream.census.posts:
        return findings_of(stages.analyse(corpus), config)

    def in_stream(search: Search) -> pl.DataFrame:
        return in_order(list(stream.each("Looking beyond the sample", _found_in, search)))

    return recounted(findings_of(analyse_within(corpus, stages, in_stream), config), sample, stream)


def _found_in(partition: Path, _: Config, search: Search) -> pl.DataFrame:
    return search(posts_in(partition).select(*SCHEMA))
