"""A file that is fetched into again gains what it lacks, and nothing twice."""

import json
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import mbsum
from mock_services import MockMastodon

APRIL, MAY = datetime(2024, 4, 1, tzinfo=UTC), datetime(2024, 5, 1, tzinfo=UTC)


def ids_in(file, server):
    """None stands for a deletion."""
    ids = [server.id_of(json.loads(line)) for line in file.read_text().splitlines()]
    return sorted(ids, key=lambda id: id or "")


def interrupted(server, after, **options):
    """Whether the fetch failed, from some request on."""
    server.fail(503, after=after, times=100)
    try:
        server.fetch(**options)
    except mbsum.OutageError:
        return True
    finally:
        server.clear_faults()
    return False


def test_resuming_fills_both_ends_without_asking_for_the_middle(service, file):
    ids = service.fill(1000, step=600)
    assert interrupted(service, after=9 if service.name == "bluesky" else 20, output=file)
    ids += service.fill(5, start=APRIL)
    service.requests.clear()
    service.fetch(output=file)
    assert ids_in(file, service) == ids
    pages = service.asked("search") + service.asked("tag")
    assert len(pages) <= (5 if service.name == "bluesky" else 10)


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 130), st.integers(0, 7)), max_size=4), st.booleans())
def test_any_run_of_failures_ends_with_every_post_once(service, runs, threads):
    (service.views if service.name == "bluesky" else service.statuses).clear()
    with tempfile.TemporaryDirectory() as folder:
        file, ids = Path(folder, "posts.jsonl"), []
        for month, (count, after) in enumerate(runs, 1):
            start = datetime(2024, month, 1, tzinfo=UTC)
            ids += (new := service.fill(count, start=start, step=3000))
            replies = [service.post("Yes", start, reply_to=id) for id in new[::50]]
            ids += replies * threads
            interrupted(service, after, output=file, threads=threads)
        service.fetch(output=file, threads=threads)
        assert ids_in(file, service) == sorted(ids)


@pytest.mark.parametrize("cut", [1, 2, 200, 30_000])
def test_a_file_cut_anywhere_is_mended(service, file, cut):
    ids = service.fill(120)
    service.fetch(output=file)
    file.write_bytes(file.read_bytes()[:-cut])
    service.fetch(output=file)
    assert ids_in(file, service) == ids


def test_lines_written_just_before_a_kill_are_not_repeated(service, file):
    ids = service.fill(5)
    service.fetch(output=file)
    ids += service.fill(3, start=APRIL)
    lines = "".join(json.dumps(record) + "\n" for record in service.fetch(since=APRIL))
    with file.open("a") as stream:
        stream.write(lines[:-40])
    service.fetch(output=file)
    assert ids_in(file, service) == ids


def test_the_file_alone_is_enough_and_its_ledger_alone_is_ignored(service, file):
    ids = service.fill(50)
    service.fetch(output=file, limit=20)
    file.with_name(".posts.jsonl.fetch").unlink()
    service.fetch(output=file)
    assert ids_in(file, service) == ids
    file.unlink()
    service.fetch(output=file)
    assert ids_in(file, service) == ids
    assert len(mbsum.read(file.parent)) == 50


def test_a_wider_request_adds_what_the_narrower_left_out(service, file):
    march, april, storm = (
        service.fill(5),
        service.fill(5, start=APRIL),
        service.fill(5, "#storm", MAY),
    )
    reply = service.post("Yes", reply_to=march[0])
    for options, expected in [
        ({"limit": 2}, april[3:]),
        ({"limit": 2}, april[3:]),
        ({"since": APRIL}, april),
        ({}, march + april),
        ({"query": "#storm", "limit": 5}, march + april + storm),
        ({"threads": True}, [*march, *april, *storm, reply]),
    ]:
        service.fetch(output=file, **options)
        assert ids_in(file, service) == expected


def test_a_later_run_reports_a_deletion_once(service, file):
    ids = service.fill(300, step=3600)
    service.fetch(output=file)
    service.delete(ids[3])
    for _ in range(2):
        service.fetch(output=file)
        assert ids_in(file, service) == [None, *ids]
        file.with_name(".posts.jsonl.fetch").unlink()
    assert len(mbsum.read(file)) == 299


def test_another_server_cannot_delete_the_posts_of_the_first(mastodon, file):
    ids = mastodon.fill(5)
    mastodon.fetch(output=file)
    with MockMastodon() as other:
        ids.append(other.post("#flood"))
        for _ in range(2):
            mbsum.fetch("mastodon", "#flood", server=other.url, output=file)
    assert ids_in(file, mastodon) == ids


@pytest.mark.parametrize(
    "content",
    [b"id,text\n1,Hello\n", b'{"text": "Hello"}', b'{"text": "Hel', b"[{", b"\x1f\x8b\x08"],
)
def test_a_file_of_something_else_is_left_alone(service, file, content):
    file.write_bytes(content)
    with pytest.raises(mbsum.OptionError, match="Will not add to"):
        service.fetch(output=file)
    assert [(path, path.read_bytes()) for path in file.parent.iterdir()] == [(file, content)]


def test_two_services_do_not_share_a_file(bluesky, mastodon, file):
    ids = bluesky.fill(2)
    bluesky.fetch(output=file)
    with pytest.raises(mbsum.OptionError, match="Will not add to"):
        mastodon.fetch(output=file)
    bluesky.fetch(output=file)
    assert ids_in(file, bluesky) == ids


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files as Unix does")
def test_a_full_disk_leaves_whole_lines(bluesky, file, cli):
    import resource

    ids = bluesky.fill(300, "Water is rising #flood " + "and rising " * 200)
    full = cli(
        *bluesky.command("-o", file),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000)),
    )
    assert (full.returncode, "Make room" in full.stderr) == (2, True)
    assert ids_in(file, bluesky) == ids[200:]


def test_a_failure_before_any_post_leaves_no_file(service, file):
    assert interrupted(service, after=0, output=file)
    assert not list(file.parent.iterdir())


def test_two_fetches_cannot_share_a_file(service, file, polls):
    def second():
        with pytest.raises(mbsum.OptionError, match="Another fetch is writing"):
            service.fetch(output=file)

    polls(service, second, second, output=file)


def test_a_damaged_ledger_says_to_delete_it(service, file):
    file.with_name(".posts.jsonl.fetch").write_bytes(b"Not a database, and long enough to tell" * 9)
    with pytest.raises(mbsum.OptionError, match="delete that file"):
        service.fetch(output=file)


def test_any_text_stays_on_its_line(service, file):
    text = "Quay\u2028shut \x1b[2J\x85 日本 \ud83d #flood"
    service.post(text)
    service.fetch(output=file)
    [line] = file.read_text().splitlines()
    assert line.isprintable()
    assert [json.loads(line)] == service.fetch()
