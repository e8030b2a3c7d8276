"""Times, ids and counts, and what makes two records one post."""

import random
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

import mbsum
from exports import ID, TIME, table, tweet_id


def times(*stated, id=None, **options):
    records = [{"text": f"Post {n}", "time": time, "id": id or n} for n, time in enumerate(stated)]
    return mbsum.read(records, **options).frame.sort("text")["time"].to_list()


@pytest.mark.parametrize(
    "stated",
    [
        "2024-03-05T14:05:09Z",
        "2024-03-05 15:05:09+01:00",
        "2024-03-05 14:05:09",
        "2024/3/5 2:05:09 PM",
        "20240305T140509Z",
        "Tue Mar 05 14:05:09 +0000 2024",
        "Tue, 05 Mar 2024 09:05:09 EST",
        "Tue Mar 05 2024 15:05:09 GMT+0100 (Central European Standard Time)",
        "March 5th, 2024 at 4:05:09 pm UTC+2",
        "2024年3月5日 14:05:09",
        "2024年3月5日 下午2:05:09",
        "2024. 3. 5. 오후 2:05:09",
        "2024年3月5日 14時05分09秒",
        "2024-03-05 14.05.09",
        "5 de marzo de 2024, 2:05:09 p. m.",
        "Dienstag, 5. März 2024 um 15:05:09 MEZ",
        "mardi 5 mars 2024 à 14:05:09",
        "5 марта 2024 г. 14:05:09",
        "2024-03-05 15:05:09 Europe/Berlin",
        "2024-03-05T15:05:09+01:00[Europe/Berlin]",
        "2024-03-05 21:05:09 WIB",
        "March 5, 2024 9:05:09 AM Eastern Standard Time",
        1709647509,
        1709647509000,
        45356.5869097,
        TIME,
    ],
)
def test_spellings_of_one_time(stated):
    assert times(stated) == [TIME]


@pytest.mark.parametrize("stated", ["25-03-2024 14.05", "25/03/2024 14h05", "25.3.2024 klo 14.05"])
def test_regional_clocks(stated):
    assert times(stated) == [datetime(2024, 3, 25, 14, 5, tzinfo=UTC)]


def test_a_day_gets_its_time_from_a_tweets_id_or_is_shown_without_one():
    assert times("2024-03-05", id=ID) == [TIME]
    posts = [{"text": "Ferry late", "date": "2024-03-05", "author_id": 990001}]
    summary = mbsum.run(posts, detector="none", ranker="centroid", timezone="Asia/Tokyo")
    assert "2024-03-05" in summary.render("text")
    assert "00:00" not in summary.render("text")
    assert "<h3>5 March" in summary.render("html")
    assert "00:00</time>" not in summary.render("html")
    assert all("account 990001" in summary.render(name) for name in ("text", "html"))


def test_a_hole_in_the_collection_is_mentioned_and_a_sparse_stream_is_not():
    def notes(hours, **options):
        posts = [{"text": f"Post {h}", "time": TIME + timedelta(hours=h)} for h in hours]
        return mbsum.read(posts, **options).notes

    (note,) = notes([*range(30), *range(600, 630)])
    assert "between 2024-03-06 and 2024-03-30 (23 days)" in note
    assert notes(range(0, 9000, 200)) == ()
    assert notes([*range(30), *range(600, 630)], until="2024-03-10") == ()


@pytest.mark.parametrize(
    ("saved", "written"),
    [
        (r"b'It\xe2\x80\x99s \'late\'\nagain &amp; again'", "It’s 'late'\nagain & again"),
        ('b"It\'s late"', "It's late"),
        ("<U+20AC>4 <U+0001F30A> <f0><U+009F><U+008C><U+008A>", "€4 🌊 🌊"),
        ("<ed><U+00A0><U+00BC><ed><U+00BC><U+008A> <ed><a0><bc><ed><bc><8a>", "🌊 🌊"),
        ("Itâ€™s the cafÃ©", "It’s the café"),
        (
            '<p>RT <a href="x">@bo</a>Late</p><ul><li>one</li><li>two</li></ul>',
            "RT @bo Late\n\n\none\ntwo",
        ),
        ("<p>Toll is <del>20</del> 2</p>", "Toll is 2"),
        ("b'cause it's <3 <b> NÃO", "b'cause it's <3 <b> NÃO"),
    ],
)
def test_text_is_as_it_was_written(saved, written):
    assert mbsum.read(table({"id": 1, "text": saved}).encode())["text"][0] == written


def test_day_and_month_are_settled_by_evidence_or_asked():
    with pytest.raises(mbsum.InputError, match=r"'05/03/2024 14:05:09'.*--date-order"):
        times("05/03/2024 14:05:09")
    assert times("05/03/2024 14:05:09", date_order="dmy") == [TIME]
    assert times("03/05/24 14:05:09", "03/25/24")[0] == TIME
    assert times("05/03/2024 14:05:09", id=ID) == times("03/05/2024 14:05:09", id=ID) == [TIME]
    with pytest.raises(mbsum.InputError, match="--date-order"):
        times("05/03/2024", "25/03/2024", "03/25/2024")


def test_a_days_file_learns_the_order_from_the_others(write):
    files = [write(f"{day}.csv", f"text,date\nA,{day}.03.2024 14:05:09\n") for day in ("05", "25")]
    assert mbsum.read(files)["time"][0] == TIME


def test_the_zone_is_the_stated_one_then_the_ids_then_the_users():
    assert times("2024-03-05T14:05:09Z", timezone="Asia/Tokyo") == [TIME]
    assert times(1709647509, timezone="Asia/Tokyo") == [TIME]
    assert times("2024-03-05 19:35:09", id=ID, timezone="Asia/Tokyo") == [TIME]
    assert times("2024-03-05 23:05:09", timezone="tokyo") == [TIME]
    with pytest.raises(mbsum.InputError, match="--timezone"):
        times("2024-03-05 19:35:09 IST")
    assert times("2024-03-05 19:35:09 IST", timezone="Asia/Kolkata") == [TIME]


def test_the_hours_that_summer_time_skips_or_repeats():
    assert times("2024-03-31 02:30", "2024-10-27 02:30", timezone="Europe/Madrid") == [
        datetime(2024, 3, 31, 1, 30, tzinfo=UTC),
        datetime(2024, 10, 27, 0, 30, tzinfo=UTC),
    ]


@pytest.mark.parametrize("stray", ["1970-01-01T00:00:00Z", "0000-01-01T00:00:00Z", 0, "soon"])
def test_a_stray_date_costs_the_post_only_its_time(stray):
    posts = mbsum.read(
        [{"id": n, "text": "A", "time": t} for n, t in enumerate([TIME, TIME, stray])]
    )
    assert posts["time"].to_list() == [TIME, TIME, None]
    assert "without a time" in posts.notes[0]


def test_times_that_are_mostly_unreadable_are_an_error():
    with pytest.raises(mbsum.InputError, match="'yesterday'"):
        times("yesterday", "today", TIME)


def test_counts():
    stated = ["1,204", "1.204", "1 204", "1.2K", "3M", "12.0", "１２", "", "NA", "-1", "0"]
    posts = mbsum.read({"id": f"{n:02}", "text": "A", "likes": c} for n, c in enumerate(stated))
    assert posts["likes"].to_list() == [
        1204,
        1204,
        1204,
        1200,
        3_000_000,
        12,
        12,
        None,
        None,
        None,
        0,
    ]


def test_numbers_as_a_spreadsheet_formats_them():
    posts = mbsum.read([{"id": f"{ID}.0", "text": "A", "likes": "1.238E+03", "reposts": "5.0000"}])
    assert posts.frame.select("id", "likes", "reposts").rows() == [(ID, 1238, 5)]


def test_ids_stay_text(write):
    path = write("a.csv", f"id,text\n007,A\n{ID},B\n'{ID[:-1]}0,C\n8.0,D\n")
    assert mbsum.read(path).frame.sort("text")["id"].to_list() == ["007", ID, f"{ID[:-1]}0", "8"]


@pytest.mark.parametrize(
    "rounded", [f"{ID[:15]}0000", "1.76502E+18", "1,76502E+18", float(ID), f"{float(ID):.1f}"]
)
def test_a_rounded_id_merges_nothing_and_links_nowhere(rounded):
    records = [{"id": rounded, "text": text, "time": TIME, "reply_to": rounded} for text in "AB"]
    summary = mbsum.run(records, detector="none", ranker="centroid", composer="top")
    posts = summary.corpus.posts
    assert (posts["id"].n_unique(), posts["reply_to"].count()) == (2, 0)
    assert [entry.url for entry in summary.entries] == [None, None]
    assert "rounded" in posts.notes[0]


def test_a_permalink_restores_a_rounded_id():
    posts = mbsum.read([{"id": "1.8E+18", "text": "A", "link": f"https://x.com/ana/status/{ID}"}])
    assert (posts["id"][0], posts.notes) == (ID, ())


def test_real_ids_that_end_in_zeros_are_left_alone():
    ids = [tweet_id(counter=n) for n in range(1000)]
    posts = mbsum.read({"id": id, "text": id} for id in ids)
    assert (posts["id"].to_list(), posts.notes) == (ids, ())


def test_a_post_collected_twice_has_its_latest_counts():
    posts = mbsum.read({"id": 1, "text": "A", "likes": likes} for likes in (2, 9, None))
    assert (posts["likes"].to_list(), posts.skipped) == ([9], {"duplicate": 2})


def test_the_order_of_rows_and_files_changes_nothing(write):
    rng = random.Random(0)
    records = [
        {
            "id": rng.choice(["", "1", "2", ID, "1.8E+18"]),
            "text": rng.choice(["A", "B", "A and more"]),
            "time": rng.choice(["", TIME, TIME + timedelta(hours=1)]),
            "author": rng.choice(["", "ana", "bo"]),
            "likes": rng.randrange(3),
        }
        for _ in range(120)
    ]
    expected = mbsum.read(records)
    assert expected["id"].is_unique().all()
    for cut in (1, 40, 90):
        rng.shuffle(records)
        posts = mbsum.read(
            [write("a.csv", table(*records[:cut])), write("b", table(*records[cut:]))]
        )
        assert posts.frame.equals(expected.frame)
        assert (posts.skipped, posts.notes) == (expected.skipped, expected.notes)
        assert posts["time"].dtype == pl.Datetime("us", "UTC")
