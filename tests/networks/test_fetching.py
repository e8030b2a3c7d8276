"""What holds for both services: paging, times, limits, threads, consent and failures."""

import logging
import socket
from datetime import UTC, datetime, timedelta

import pytest

import mbsum
from mbsum.testing import check_stage

NOON = datetime(2024, 3, 1, 12, tzinfo=UTC)


def test_the_contract_of_a_source(service):
    service.fill(130)
    check_stage(service.name, {"server": service.url}, example="#flood")


def test_every_match_comes_once_and_as_the_service_gave_it(service):
    ids = service.fill(230)
    service.fill(5, "The ferry is late")
    records = service.fetch()
    assert [service.id_of(record) for record in records] == ids[::-1]
    assert records[0] == (service.views if service.name == "bluesky" else service.statuses)[ids[-1]]
    assert len(mbsum.read(records)) == 230


def test_since_and_until_both_include_their_moment(service):
    ids = service.fill(300, step=3600)
    assert service.ids(since="2024-03-02", until="2024-03-03") == ids[24:72]
    assert service.ids(since=NOON, until=NOON) == [ids[12]]
    assert service.ids(since="2024-03-01T13:00+01:00", until="2024-03-01T13:00") == ids[12:14]
    assert service.ids(since="0001-01-01", until="9999-12-31") == ids


def test_a_narrow_time_costs_few_requests(service):
    ids = service.fill(1000, step=3600)
    assert service.ids(since="2024-03-20", until="2024-03-20") == ids[456:480]
    assert len(service.requests) <= 4


def test_a_limit_counts_the_newest_posts_that_may_be_written(service):
    ids = service.fill(300)
    service.post("Not for you #flood", author="bo")
    service.opt_out("bo")
    assert service.ids(limit=45) == ids[-45:]
    assert len(service.requests) <= 3


def test_an_account_gives_its_own_posts(service):
    ids = service.fill(120, "Harbour notice", author="port")
    service.repost(service.post("Not the port's words"), by="port")
    assert service.ids("@port.test" if service.name == "bluesky" else "@port") == ids
    with pytest.raises(mbsum.ServiceError, match="@name"):
        service.fetch("@nobody")


def test_threads_come_whole_and_only_on_request(service):
    chain = [service.post("Is the quay dry?", NOON)]
    for depth in range(1, 70):
        text = "No #flood" if depth == 55 else "And now?"
        chain.append(service.post(text, NOON + timedelta(minutes=depth), reply_to=chain[-1]))
    aside = service.post("It was at noon", NOON + timedelta(hours=3), reply_to=chain[0])
    service.post("Another talk", NOON)
    assert service.ids() == [chain[55]]
    records = service.fetch(threads=True)
    assert sorted(map(service.id_of, records)) == [*chain, aside]
    assert len(set(mbsum.Corpus(mbsum.read(records)).threads)) == 1


def test_a_thread_is_asked_for_once_however_many_of_its_posts_match(service):
    root = service.post("Reports here #flood", NOON)
    service.fill(30, reply_to=root)
    service.fill(30)
    assert len(service.ids(threads=True)) == 61
    assert len(service.asked("Thread") + service.asked("context")) == 1


def test_a_thread_cut_by_a_deletion_keeps_the_matchs_part(service):
    root = service.post("Is the quay dry?")
    parent = service.post("Ask the harbour master", reply_to=root)
    match = service.post("It is not #flood", reply_to=parent)
    answer = service.post("Thank you", reply_to=match)
    service.delete(root)
    assert service.ids(threads=True) == sorted([parent, match, answer])


def test_an_author_who_opted_out_is_nowhere_but_in_the_count(service, caplog):
    root = service.post("Reports here #flood")
    service.post("KEEP OUT #flood", author="bo")
    middle = service.post("KEEP OUT", author="bo", reply_to=root)
    last = service.post("Same here", reply_to=middle)
    service.opt_out("bo")
    with caplog.at_level(logging.INFO, "mbsum"):
        assert service.ids(threads=True) == sorted([root, last])
    assert caplog.messages[-1] == "Fetched 2 new posts. Left out: 2 opted out."


def test_nothing_of_the_signed_in_user_is_written(service, sign_in):
    service.fill(3)
    anonymous = service.fetch()
    sign_in(service)
    assert service.fetch() == anonymous
    assert service.requests[-1].token


def test_a_rate_limit_is_waited_out_aloud_by_the_servers_word(service, pauses, caplog):
    ids = service.fill(150)
    service.rate_limit(seconds=150, after=1, times=8)
    with caplog.at_level(logging.INFO, "mbsum"):
        assert service.ids() == ids
    assert sum(pauses) == pytest.approx(8 * 150, abs=16)
    assert sum("for the rate limit of 127.0.0.1" in line for line in caplog.messages) == 8 * 3


def test_a_spent_limit_is_waited_out_before_the_next_request(service, pauses):
    service.fill(3)
    service.headers = service.limit_headers(20)
    service.fetch()
    assert pauses == pytest.approx([20] * (len(service.requests) - 1), abs=1)


@pytest.mark.parametrize(
    ("headers", "waits"),
    [({"Retry-After": "7"}, [7, 7, 7]), ({"Retry-After": "soon"}, [1, 2, 4]), ({}, [1, 2, 4])],
)
def test_other_ways_to_say_wait(service, pauses, headers, waits):
    service.inject(b"Slow down", 429, headers, times=3)
    service.fetch()
    assert pauses == waits


def test_passing_failures_are_retried(service):
    ids = service.fill(250)
    service.drop_connection(after=1)
    service.drop_connection(midway=True, after=1)
    service.fail(503, after=1, times=3)
    assert service.ids() == ids
    assert not service.pending_faults


def test_a_lasting_failure_ends_with_what_to_do(service, pauses):
    service.fail(503, times=50)
    with pytest.raises(mbsum.OutageError, match=r"answered 503.*run this again"):
        service.fetch()
    assert pauses == [0.5, 1, 2, 4, 8]


def test_a_server_that_is_not_there_is_given_up_soon(service, pauses):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(mbsum.OutageError, match=r"No answer from 127.0.0.1.*Check the address"):
            mbsum.fetch(service.name, "#flood", server=f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert pauses == [0.5, 1]


@pytest.mark.parametrize("body", [b"<html>Welcome</html>", {"posts": 7}, [1, 2], b"[" * 100_000])
def test_another_kind_of_server_is_named_as_such(service, body):
    service.inject(body, times=5)
    with pytest.raises(mbsum.ServiceError, match=r"does not answer as a .* server"):
        service.fetch()


def test_a_malformed_post_costs_only_itself(service):
    ids = service.fill(3)
    first, second, third = service.fetch()
    broken = {**second, "record": {}, "account": None}
    page = [first, broken, third]
    is_bluesky = service.name == "bluesky"
    service.inject({"posts": page} if is_bluesky else page, path="search" if is_bluesky else "tag")
    assert service.ids() == [ids[0], ids[2]]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"query": " "}, "query is empty"),
        ({"query": "#cr\udcfbe"}, "no text"),
        ({"limit": 0}, "--limit"),
        ({"every": float("nan")}, "--every"),
        ({"since": "last week"}, "Cannot read --since"),
        ({"since": "2024-03-02", "until": "2024-03-01"}, "Swap"),
        ({"output": "posts.jsonl.gz"}, "plain JSON Lines"),
        ({"output": "no/such/posts.jsonl"}, "no folder"),
    ],
)
def test_a_mistake_shows_before_any_request(service, options, complaint):
    with pytest.raises(mbsum.OptionError, match=complaint):
        service.fetch(**options)
    assert not service.requests
