"""The time axis, and what the chart names on it."""

from collections import Counter
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbsum
from mbsum.core.time_axis import DAY, HOUR, MINUTE
from mbsum.outputs import dates, layout
from mbsum.outputs.chart import Chart
from mbsum.pipeline.volume import Volume
from streams import START, planted

pytestmark = pytest.mark.usefixtures("shallow_judge")

ZERO = START.timestamp()
ZONES = ["UTC", "Asia/Kathmandu", "Europe/London", "America/Sao_Paulo"]


def chart_of(*stretches, zone="UTC"):
    """Each stretch is a number of posts, spread evenly between two times in seconds."""
    times = np.concatenate([np.linspace(a, b, n, endpoint=False) for n, a, b in stretches])
    return Chart(Volume.of(ZERO + times, {}, ZoneInfo(zone)), ZoneInfo(zone))


@given(
    st.lists(
        st.tuples(st.integers(1, 300), st.integers(-(10**9), 10**9), st.integers(0, 8)),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(ZONES),
)
def test_every_post_is_in_one_bar_and_there_are_few_bars(stretches, zone):
    chart = chart_of(*((n, at, at + 10**power) for n, at, power in stretches), zone=zone)
    assert sum(chart.volume.total) == sum(n for n, _, _ in stretches)
    assert len(chart.bars) < 180
    assert all(0 <= bar.left < bar.left + bar.width <= 1 + 1e-9 for bar in chart.bars)
    assert list(chart.unfolded())
    assert not any(
        f.left + 1e-9 < t.place < f.left + f.width - 1e-9 for f in chart.folds for t in chart.ticks
    )


@pytest.mark.parametrize("zone", ZONES)
def test_daily_bars_are_the_days_of_the_zone(zone):
    chart = chart_of((10_000, 5 * HOUR, 100 * DAY), zone=zone)
    times = ZERO + np.linspace(5 * HOUR, 100 * DAY, 10_000, endpoint=False)
    days = Counter(datetime.fromtimestamp(time, chart.zone).date() for time in times)
    assert (chart.period, chart.folds, chart.holes) == ("day", [], [])
    assert chart.volume.total == list(days.values())
    assert chart.volume.spikes == {}


def test_a_trickle_of_late_posts_is_folded_and_the_rest_gets_hours():
    chart = chart_of((9300, 0, 12 * HOUR), (700, 12 * HOUR, 84 * HOUR))
    [fold] = chart.folds
    assert chart.place(ZERO + 12 * HOUR) > 0.85
    assert fold.caption == f"{fold.posts} posts in 3 days"
    assert 690 <= fold.posts <= 700
    assert {"02:00", "10:00"} <= {tick.name for tick in chart.ticks}


@pytest.mark.parametrize("years", [-2000, -8, 7900])
def test_a_stray_date_does_not_squeeze_the_chart(years):
    chart = chart_of((400, 0, 400 * MINUTE), (1, years * 365 * DAY, years * 365 * DAY + 1))
    assert chart.place(ZERO + 400 * MINUTE) - chart.place(ZERO) > 0.85
    assert [fold.posts for fold in chart.folds] == [1]


def test_holes_are_named_whether_long_or_short():
    chart = chart_of((900, 0, 20 * DAY), (900, 21 * DAY, 40 * DAY), (1800, 190 * DAY, 230 * DAY))
    assert [fold.caption for fold in chart.folds] == ["No posts for 5 months"]
    assert [hole.name for hole in chart.holes] == ["21 Mar"]


def test_dates_without_times_get_daily_bars():
    chart = chart_of(*((50, day * DAY, day * DAY) for day in range(3)))
    assert (chart.period, chart.volume.total) == ("day", [50, 50, 50])


def test_a_spike_is_named_by_its_entry_or_else_by_its_words():
    summary = mbsum.run(planted(0, episodes=3), detector="kmeans", ranker="user", budget="9posts")
    chart = Chart(summary.evidence.volume, summary.zone)
    bare = layout.labels_on(chart, [])
    assert [label.text[:5] for label in bare] == ["newsb", "newsc", "newsd"]
    assert all(label.when.endswith(f"· {chart.volume.total[label.bar]} posts") for label in bare)
    own = {label.bar: label.text[:5] for label in bare}
    named = [x for x in layout.labels_on(chart, summary.entries) if x.bar in own and x.entry]
    assert named
    assert all(own[label.bar] in summary.entries[label.entry - 1].text for label in named)


@pytest.mark.parametrize(
    ("start", "end", "name"),
    [
        ((3, 1, 14), (3, 1, 14, 1), "1 Mar, 14:00"),
        ((3, 1, 23), (3, 2), "1 Mar, 23:00–00:00"),
        ((3, 1), (3, 4), "1–3 Mar"),
        ((3, 30), (4, 2), "30 Mar to 1 Apr"),
        ((3, 1, 6), (3, 3), "1 Mar, 06:00 to 3 Mar, 00:00"),
    ],
)
def test_a_stretch_is_named_up_to_its_last_moment(start, end, name):
    assert dates.stretch(*(datetime(2024, *each, tzinfo=UTC) for each in (start, end))) == name


def test_no_hidden_word_names_a_spike_or_the_stream():
    posts = planted(0, episodes=1, size=300, chatter=400)
    for number, post in enumerate(posts[400:]):
        words = post["text"].split()
        words.insert(number % 5, "gull_77")
        post.update(text=" ".join(words), author="gull_77")
    summary = mbsum.run(posts, detector="kmeans", ranker="user")
    assert "gull_77" in summary.evidence.subject
    assert "gull_77" in next(iter(summary.evidence.volume.spikes.values()))
    hidden = summary.pseudonymised()
    assert "gull" not in (hidden.render("html") + hidden.render("json")).lower()
