"""Records that are worked on in partitions give the posts that they give in memory."""

from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mbsum
from exports import lines, table
from mbsum.core.numbering import stable_hashes
from mbsum.pipeline.partitions.stream import Accounts
from partitioned import assert_partitions_hold_the_same
from streams import START

RECORD = st.fixed_dictionaries(
    {
        "id": st.sampled_from([None, "1", "2", "20240301000000", "1.23E+18"]),
        "text": st.sampled_from(["Ferry late", "Bridge shut", "RT @ana: Bridge shut", ""]),
        "time": st.sampled_from([None, "2024-03-01T10:00:00Z", "2024-03-01T11:00:00Z"]),
        "author": st.sampled_from([None, "ana", "bo"]),
        "likes": st.integers(0, 3),
    }
)
ORDINARY = [{"id": f"p{n}", "text": "Quay open", "time": str(START)} for n in range(2)]


@settings(max_examples=10)
@given(st.lists(st.lists(RECORD, min_size=2, max_size=4), min_size=1, max_size=3))
def test_duplicates_and_clashes_are_settled_across_files(files):
    assert_partitions_hold_the_same([lines(*ORDINARY, *records).encode() for records in files], 1)


def test_one_files_dates_tell_day_from_month_in_the_others():
    days = [START + timedelta(days=number) for number in (1, 2, 3, 12)]
    files = [table({"id": f"p{d.day}", "text": "Ferry", "time": f"{d:%d/%m/%Y}"}) for d in days]
    assert_partitions_hold_the_same([file.encode() for file in files])


def test_a_file_of_accounts_gives_the_other_files_their_handles(tmp_path):
    for number in range(3):
        (tmp_path / f"{number}.csv").write_text(f"id,text,author_id\np{number},Ferry,{number}\n")
    (tmp_path / "users.csv").write_text("id,username,followers_count\n1,ana,5\n2,bo,7\n")
    assert set(mbsum.read(tmp_path)["author"]) == {"0", "ana", "bo"}
    assert_partitions_hold_the_same(tmp_path)


def test_filters_hold_in_every_partition():
    assert_partitions_hold_the_same(mbsum.SAMPLE / "posts.jsonl", 500, query="bridge OR ferry")


@pytest.mark.parametrize("middle", ["Advert", ""])
def test_a_hole_is_noted_unless_a_filter_made_it(middle):
    texts = ["Ferry"] * 20 + [middle] * 300 + ["Ferry"] * 20
    times = (str(START + timedelta(hours=number)) for number in range(len(texts)))
    file = table(*({"text": text, "time": at} for text, at in zip(texts, times, strict=True)))
    assert bool(mbsum.read(file.encode(), exclude="advert").notes) == (not middle)
    assert_partitions_hold_the_same(file.encode(), 60, exclude="advert")


@pytest.mark.parametrize("count", [0, 1, 5000, 400_000])
def test_accounts_are_counted_from_parts_that_overlap(count):
    authors = pl.int_range(count, eager=True).cast(pl.String)
    found = Accounts.of(authors[: 2 * count // 3]) + Accounts.of(authors[count // 3 :])
    assert (found.count or 0) == pytest.approx(count, rel=0.01 * (count > 100_000))


def test_luck_is_even_for_serial_ids_and_the_same_on_every_machine():
    ids = pl.int_range(10**15, 10**15 + 100_000, eager=True).cast(pl.String)
    cells = (stable_hashes(ids) >> 60) * 16 + stable_hashes(ids, salt=2) % 16
    counts = np.bincount(cells.astype(int))
    assert ((counts - counts.mean()) ** 2 / counts.mean()).sum() < 330  # χ² with 255 degrees.
    assert stable_hashes(pl.Series(["p1"]))[0] == 0xB001422288FEDCBD


def test_a_closed_account_takes_along_the_reposts_that_do_not_name_it():
    texts = {str(10**15 + number): f"Bridge {number} is shut" for number in range(6)}
    user, notice = {"id_str": "7", "screen_name": "ana"}, {"user_delete": {"id": 7}}
    tweets = [{"id_str": id_, "full_text": text, "user": user} for id_, text in texts.items()]
    reposts = [{"id": f"r{id_}", "text": f"RT @ana: {text}"} for id_, text in texts.items()]
    files = [lines(*records).encode() for records in ([*tweets, notice], [*reposts, *ORDINARY])]
    assert len(mbsum.read(files)) == len(ORDINARY)
    assert_partitions_hold_the_same(files, 3)
