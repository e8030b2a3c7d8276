"""The page's content, and the geometry of its chart."""

import re
import tomllib
from collections import Counter
from datetime import timedelta
from html import unescape
from zoneinfo import ZoneInfo

import numpy as np
import pytest

import mbsum
from mbsum.outputs.chart import Chart, bars_path
from mbsum.testing import awkward_streams
from streams import START, corpus_of, planted


def test_every_entry_is_there_verbatim_with_its_link(timeline):
    articles = re.findall(r"(?s)<article.*?</article>", timeline.render("html"))
    for entry, article in zip(timeline.entries, articles, strict=True):
        assert f">{entry.text}<" in unescape(article)
        assert f'href="{entry.url}"' in article
        assert f"@{entry.author}<" in article


def test_the_method_repeats_the_run_and_names_no_folder(tmp_path):
    summary = mbsum.run(mbsum.SAMPLE, detector="kmeans", seed=3, timezone="Asia/Tokyo")
    page = summary.render("html")
    settings = tomllib.loads(unescape(re.search(r"(?s)<pre>(.*)</pre>", page)[1]))
    assert mbsum.run(mbsum.SAMPLE, config=settings).entries == summary.entries
    assert summary.corpus.posts.fingerprint in page
    assert "4 Nov 2024, 09:22" in page
    assert str(mbsum.SAMPLE.parent) not in page


@pytest.mark.parametrize("name", awkward_streams())
@pytest.mark.parametrize("stages", [{}, {"detector": "kmeans"}, {"budget": "1words"}])
def test_any_stream_gives_a_page(name, stages):
    summary = mbsum.run(awkward_streams()[name], ranker="user", **stages)
    for shown in (summary, summary.pseudonymised()):
        page = shown.render("html")
        assert page.count("<article") == len(summary.entries) == len(shown.to_polars())
        assert not re.search(r"\b(nan|None)\b", page)


def test_long_posts_that_are_not_entries_do_not_swell_the_page():
    posts = [post | {"text": post["text"] + " " + "z" * 20_000} for post in planted(0, 2, 30, 60)]
    summary = mbsum.run(posts, ranker="user", budget="2posts")
    assert "related post" in summary.render("html")
    assert len(summary.render("html")) < 2 * 20_000 + 50_000


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo"])
def test_daily_bars_are_the_days_of_the_zone(zone):
    hours = np.random.default_rng(0).uniform(5, 100 * 24, 10_000)
    corpus = corpus_of(*({"text": "a", "time": START + timedelta(hours=h)} for h in hours))
    chart = Chart(corpus.clock.starts, corpus.clock.width, ZoneInfo(zone))
    days = Counter(time.astimezone(chart.zone).date() for time in corpus.posts["time"])
    assert chart.period == "day"
    assert np.trim_zeros(chart.heights(corpus.posts.seconds)).tolist() == list(days.values())
    place = {name: place for place, name in chart.ticks}["Apr 2024"]
    assert place * chart.bars == pytest.approx(31)


def test_a_stray_date_does_not_squeeze_the_chart():
    corpus = corpus_of(*["a"] * 400, {"text": "a", "time": START - timedelta(days=3000)})
    chart = Chart(corpus.clock.starts, corpus.clock.width, ZoneInfo("UTC"))
    assert chart.has_gaps
    assert chart.place(START + timedelta(minutes=399)) - chart.place(START) > 0.25


def test_bars_stand_on_their_floor():
    assert bars_path(np.array([0, 2]), np.array([9, 5])) == "M1 -5v-2h1v2z"
