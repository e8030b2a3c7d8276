"""Every baseline on awkward streams, and its repeatability."""

from datetime import UTC, datetime

import numpy as np
import pytest

import mbsum
from streams import records

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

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
    "one post": records("Bridge shut"),
    "identical": records(*["Bridge shut"] * 5),
    "no words": records("🙂", "https://example.org/a", "!!!"),
    "stop words": records("it is", "so it is"),
    "nothing shared": records(*(f"word{number}" for number in range(12))),
    "same terms": records(*(f"{word} bridge shut" for word in ("the", "a", "our", "my", "this"))),
    "a day without words": records(*REPORTS, {"text": "🙂", "time": "2024-05-01T00:00:00Z"}),
    "no times": [{"text": text} for text in REPORTS],
    "some times": records(*REPORTS[:4], *({"text": text, "time": None} for text in REPORTS[4:])),
    "one moment": records(*({"text": text, "time": "2024-05-01T00:00:00Z"} for text in REPORTS)),
    "stray date": records(*REPORTS, {"text": "Old road", "time": datetime(1971, 1, 1, tzinfo=UTC)}),
    "unspaced": records("大桥已经关闭", "大桥重新开放", "河水正在上涨", "河水已经退去", "学校关闭"),
}


@pytest.mark.parametrize("stages", STAGES)
@pytest.mark.parametrize("stream", STREAMS)
def test_gives_a_summary(stages, stream):
    assert mbsum.run(STREAMS[stream], **stages).entries


@pytest.mark.parametrize(
    "ranker", [case.id for case in STAGES if case.values[0]["detector"] == "none"]
)
def test_ranks_without_episodes(ranker):
    summary = mbsum.run(STREAMS["nothing shared"], detector="kmeans", ranker=ranker, composer="top")
    assert len(summary.episodes) == 0
    assert len(summary.entries) == 12


@pytest.mark.parametrize("stages", STAGES)
def test_the_saved_config_repeats_a_run_whatever_the_order_of_rows(sample, stages):
    posts = sample.corpus.posts.frame.select("id", "text", "time", "author", "reposts")[::12]
    first = mbsum.run(posts, **stages)
    again = mbsum.run(posts.reverse(), config=first.config)
    assert np.array_equal(first.episodes.labels, again.episodes.labels)
    assert np.array_equal(first.scores.values, again.scores.values)
