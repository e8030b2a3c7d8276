import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

import mbsum
from mock_services import LOGIN_VARIABLES, MockBluesky, MockMastodon

START = datetime(2024, 3, 1, tzinfo=UTC)


@pytest.fixture(autouse=True)
def no_login(monkeypatch):
    for name in LOGIN_VARIABLES:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that a client in this process would have waited."""
    waited = []
    monkeypatch.setattr("mbsum_networks.client.pause", waited.append)
    return waited


class Conveniences:
    def fill(self, count, text="Water is rising #flood", start=START, step=60, **fields):
        """The ids of posts that are ``step`` seconds apart, oldest first."""
        times = (start + timedelta(seconds=step * n) for n in range(count))
        return [self.post(f"{text} {n}", time, **fields) for n, time in enumerate(times)]

    def fetch(self, query="#flood", **options):
        return mbsum.fetch(self.name, query, server=self.url, **options)

    def ids(self, query="#flood", **options):
        return sorted(map(self.id_of, self.fetch(query, **options)))

    def command(self, *words, query="#flood"):
        return ["fetch", self.name, query, "--server", self.url, *words]


@pytest.fixture
def bluesky():
    with type("Bluesky", (MockBluesky, Conveniences), {})() as server:
        yield server


@pytest.fixture
def mastodon():
    with type("Mastodon", (MockMastodon, Conveniences), {})() as server:
        yield server


@pytest.fixture(params=["bluesky", "mastodon"])
def service(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def sign_in(monkeypatch):
    def to(server, **changes):
        for name, value in (server.environment | changes).items():
            monkeypatch.setenv(name, value)

    return to


@pytest.fixture
def file(tmp_path):
    return tmp_path / "posts.jsonl"


@pytest.fixture
def polls(monkeypatch):
    """Follows a server, and takes one step in each pause between polls. Gives all the records."""

    class NoMoreStepsError(BaseException):
        pass

    def follow(server, *steps, **options):
        records, left = [], list(steps)

        def pause(_):
            if not left:
                raise NoMoreStepsError
            left.pop(0)()

        clock = SimpleNamespace(sleep=pause, monotonic=time.monotonic)
        monkeypatch.setattr("mbsum.inputs.sources.collecting.time", clock)
        with suppress(NoMoreStepsError):
            records.extend(server.fetch(follow=True, **options))
        return records

    return follow
