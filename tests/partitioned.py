"""Reading a few records as if they were too many for memory."""

from dataclasses import replace

import polars as pl
from polars.testing import assert_frame_equal

import mbsum
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.partitions.opening import opened


def assert_partitions_hold_the_same(files, partition=1, **reading):
    """As one process reads into memory: the same posts, with the same fate for every record."""
    whole = mbsum.read(files, **reading)
    config = replace(mbsum.Config().updated(reading), max_posts=max(4 * partition - 3, 1))
    with opened(files, config, Workers(jobs=1), settle=None) as stream:
        assert len(stream.partitions) > 1
        assert_frame_equal(
            stream.matching("", pl.lit(True)).select(whole.frame.columns), whole.frame
        )
        assert (stream.census.posts, stream.census.skipped) == (len(whole), whole.skipped)
        assert stream.notes == whole.notes
