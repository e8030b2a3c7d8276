"""--follow, a poll at a time in this process, and as a command that is piped and killed."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest

import mbsum
from mock_services import wait_until


def ago(**time):
    return datetime.now(UTC) - timedelta(**time)


def idle():
    pass


def test_a_burst_of_many_pages_comes_whole(service, polls):
    ids = service.fill(3)
    records = polls(
        service, lambda: ids.extend(service.fill(250, start=ago(hours=1), step=1)), idle
    )
    assert sorted(map(service.id_of, records)) == ids


def test_posts_that_enter_below_the_top_are_found(service, polls):
    ids = service.fill(400, start=ago(minutes=40), step=6)

    def late(**time):
        return lambda: ids.append(service.post("Late #flood", ago(**time)))

    records = polls(service, late(seconds=90))
    assert ids[-1] in map(service.id_of, records)
    records = polls(service, late(minutes=39), *[idle] * 19)
    assert sorted(map(service.id_of, records)) == sorted(ids)


def test_a_poll_costs_the_same_however_long_the_history(service, polls):
    service.fill(1200, step=600)
    polls(service, service.requests.clear)
    assert len(service.requests) <= 8


def test_news_does_not_wait_for_a_long_past(service):
    service.fill(1000)
    records = service.fetch(follow=True, every=1e-6)
    next(records)
    news = service.post("Just now #flood")
    assert news in map(service.id_of, islice(records, 400))


def test_deletions_and_opt_outs_are_reported_once_old_or_new(service, polls):
    ids = service.fill(300)
    service.post("Mine #flood", author="bo")

    def withdraw():
        service.delete(ids[0])
        service.delete(ids[-1])
        service.opt_out("bo")

    records = polls(service, withdraw, *[idle] * 4)
    assert len(records) == 301 + 3
    texts = mbsum.read(records)["text"].to_list()
    assert texts == [f"Water is rising #flood {n}" for n in range(1, 299)]


def test_a_server_that_finds_nothing_is_not_believed(service, polls):
    service.fill(200)
    empty, path = ({"posts": []}, "getPosts") if service.name == "bluesky" else ([], "v1/statuses")
    service.inject(empty, path=path, times=100)
    assert len(polls(service, idle, idle)) == 200


def test_a_server_that_refuses_look_ups_is_still_followed(service, polls, caplog):
    service.fill(200)
    service.fail(403, path="getPosts" if service.name == "bluesky" else "v1/statuses", times=100)
    assert len(polls(service, idle, lambda: service.post("#flood"))) == 201
    assert caplog.text.count("Deletions will go unnoticed") == 1


def test_new_replies_join_their_threads(service, polls):
    root = service.post("Reports here #flood")
    steps = [lambda: service.post("No tag in this", reply_to=root)] * 2
    assert len(polls(service, *steps, threads=True)) == 3


def test_an_outage_is_outlasted_and_loses_nothing(service, polls, caplog):
    ids = service.fill(350)
    service.fail(503, after=2, times=1000)

    def recover():
        ids.append(service.post("Meanwhile #flood"))
        service.clear_faults()

    assert sorted(map(service.id_of, polls(service, idle, recover))) == ids
    assert caplog.text.count("Still following") == 2


def test_a_poll_that_an_outage_cuts_short_is_made_good(service, polls):
    ids = service.fill(3)

    def burst():
        ids.extend(service.fill(350, start=ago(days=2), step=300))
        service.fail(503, after=2, times=1000)

    assert sorted(map(service.id_of, polls(service, burst, service.clear_faults))) == ids


def test_a_server_that_never_answers_is_not_followed(service, polls):
    service.is_down = True
    with pytest.raises(mbsum.OutageError, match="No answer"):
        polls(service, idle)


def test_following_ends_at_the_limit_or_after_until(service):
    ids = service.fill(5)
    assert service.ids(follow=True, limit=3) == ids[2:]
    assert service.ids(follow=True, until="2024-03-01") == ids


@contextmanager
def following(server, output, **streams):
    words = server.command("--follow", "--every", "0.1", "-o", output)
    command = [sys.executable, "-m", "mbsum", *words]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_command_pipes_each_line_at_once_and_stops_with_its_reader(mastodon):
    first = mastodon.post("#flood")
    with following(mastodon, "-", stdout=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["id"] == first
        mastodon.delete(first)
        assert json.loads(process.stdout.readline())["payload"] == first
        process.stdout.close()
        mastodon.post("#flood")
        process.wait(30)
        assert process.stderr.read() == "Caught up, and following. So far: 1 new post.\n"


def test_the_command_through_a_429_a_dropped_connection_a_kill_and_a_deletion(bluesky, file, cli):
    def lines():
        return file.read_text().count("\n") if file.exists() else 0

    ids = bluesky.fill(150)
    bluesky.rate_limit(after=1)
    bluesky.drop_connection()
    with following(bluesky, file) as process:
        wait_until(lambda: lines() == 150)
        process.kill()
        said = process.stderr.read()
    assert "for the rate limit" in said
    assert "Trying again" in said
    bluesky.delete(ids[-2])
    bluesky.post("The bridge is shut #flood")
    with following(bluesky, file) as process:
        wait_until(lambda: lines() == 152)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT
        assert process.stderr.read().endswith("Fetched 1 new post, 1 deletion.\n")
    assert len(mbsum.read(file)) == 150

    bluesky.inject(b"No", 403)
    refused = cli(*bluesky.command("-o", file))
    assert (refused.returncode, refused.stderr.count("\n"), lines()) == (2, 1, 152)
    assert "BLUESKY_HANDLE" in refused.stderr
