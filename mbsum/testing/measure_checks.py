"""The checks of a measure."""

import os
from functools import partial

import numpy as np

from mbsum.core.entries import Post, posts_at
from mbsum.evaluation.comparison.plugged import PluggedMeasure
from mbsum.evaluation.topics import SAMPLE, read_topics
from mbsum.plugin.registry import Registered
from mbsum.testing.checks import Checks, require


def measure_checks(origin: Registered, example: str | os.PathLike[str] | None) -> Checks:
    measure, topic = PluggedMeasure.named(origin.name), read_topics(example or SAMPLE)[0]
    if not measure.applies(topic):
        yield "the topic", partial(require, False, "Give an example that has its judgements.")
        return
    posts = posts_at(topic.corpus.posts, np.arange(min(len(topic.corpus), 10)))
    summaries = {
        "an ordinary summary": posts,
        "an empty summary": [],
        "a line that is no post": [*posts, Post("", "In other words.", None, None, None, None)],
    }
    for case, entries in summaries.items():
        yield case, partial(measure.score, entries, topic)
