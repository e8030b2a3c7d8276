"""Every baseline on the awkward streams that `check_stage` lacks, and its repeatability."""

from datetime import UTC, datetime

import numpy as np
import pytest

import mbsum
from streams import records

pytestmark = [
    pytest.mark.filterwarnings("error::RuntimeWarning"),
    pytest.mark.usefixtures("shallow_judge"),
]

STAGES = [
    pytest.param(
        {"detector": "none", "ranker": "centroid", "composer": "top", stage.kind: stage.name},
        id=stage.name,
    )
    for stage in mbsum.plugins()
    if stage.plugin == "baselines" and stage.kind != "composer"
]
REPORTS = [f"{place} road shut for {hours} hours" for place in ("Mill", "Quay") for hours in "2345"]
STREAMS = {
    "stop words": records("it is", "so it is"),
    "same terms": records(*(f"{word} bridge shut" for word in ("the", "a", "our", "my", "this"))),
    "a day without words": records(*REPORTS, {"text": "🙂", "time": "2024-05-01T00:00:00Z"}),
    "stray date": records(*REPORTS, {"text": "Old road", "time": datetime(1971, 1, 1, tzinfo=UTC)}),
}


@pytest.mark.parametrize("stages", STAGES)
@pytest.mark.parametrize("stream", STREAMS)
def test_gives_a_summary(stages, stream):
    assert mbsum.run(STREAMS[stream], **stages).entries


def test_posts_that_share_no_word_make_no_episode_but_a_summary():
    posts = records(*(f"word{number}" for number in range(12)))
    summary = mbsum.run(posts, detector="kmeans", ranker="centroid", composer="top")
    assert (len(summary.episodes), len(summary.entries)) == (0, 12)


@pytest.fixture(scope="module")
def both_orders(sample):
    posts = sample.corpus.posts.frame.select("id", "text", "time", "author", "reposts")[::12]
    return [mbsum.Corpus(mbsum.read(rows)) for rows in (posts, posts.reverse())]


@pytest.mark.parametrize("stages", STAGES)
def test_the_order_of_rows_changes_nothing(both_orders, stages):
    pipeline, results = mbsum.Pipeline(mbsum.Config.load(stages)), []
    for corpus in both_orders:
        episodes = pipeline.detect(corpus)
        results.append([episodes.labels, pipeline.rank(corpus, episodes).values])
    assert np.array_equal(*results)
