"""Small streams that often break a stage."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache

from mbsum.api import read
from mbsum.core.posts import Posts
from mbsum.evaluation.topics import SAMPLE


@cache
def awkward_streams() -> dict[str, Posts]:
    """The streams that `check_stage` tries, by name, for further tests."""
    start, sample = datetime(2024, 3, 1, tzinfo=UTC), read(SAMPLE)
    reports = [f"{road} road shut for {n} hours" for road in ("Mill", "Quay") for n in range(2, 6)]

    def stream(texts: list[str], *minutes: int | None) -> Posts:
        times = [None if n is None else start + timedelta(minutes=n) for n in minutes]
        times += [start + timedelta(minutes=n) for n in range(len(times), len(texts))]
        pairs = enumerate(zip(texts, times, strict=True))
        return read([{"id": f"p{n}", "text": text, "time": time} for n, (text, time) in pairs])

    return {
        "an ordinary stream": replace(sample, frame=sample.frame[::36]),
        "one post": stream(["Bridge shut"]),
        "identical posts": stream(["Bridge shut"] * 5),
        "posts with no words": stream(["🙂", "https://example.org/a", "!!!"]),
        "posts with no word in common": stream([f"word{n}" for n in range(12)]),
        "posts without spaces": stream(["大桥已经关闭", "大桥重新开放", "河水正在上涨"]),
        "no authors or counts": stream(reports),
        "no times": stream(reports, *[None] * len(reports)),
        "some times missing": stream(reports, None, None, None),
        "all at one moment": stream(reports, *[0] * len(reports)),
        "a silence of years": stream(reports, -2_000_000),
    }
