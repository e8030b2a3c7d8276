"""Against Bluesky's own PDS and AppView, which the script ``run`` beside this file starts."""

import json
import os
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import httpx2
import pytest

import mbsum
from mock_services import wait_until
from mock_services.server import stamp

PDS, APPVIEW = os.environ.get("MBSUM_TEST_PDS"), os.environ.get("MBSUM_TEST_APPVIEW")
START = datetime(2024, 3, 1, tzinfo=UTC)

pytestmark = pytest.mark.skipif(
    not PDS, reason="needs Bluesky's own server: use tests/networks/real_bluesky/run"
)


class Account:
    def __init__(self, name):
        self.handle = f"{name}.test"
        self._http = httpx2.Client(base_url=f"{PDS}/xrpc/", trust_env=False, timeout=60)
        fields = {
            "handle": self.handle,
            "email": f"{name}@harbour.test",
            "password": "main-password",
        }
        session = self.call("server.createAccount", **fields)
        self.did = session["did"]
        self._http.headers["Authorization"] = f"Bearer {session['accessJwt']}"

    def call(self, method, **body):
        response = self._http.post(f"com.atproto.{method}", json=body)
        assert response.is_success, response.text
        return response.json()

    def create(self, collection, record, **key):
        fields = {"repo": self.did, "collection": collection, "record": record, **key}
        made = self.call("repo.createRecord", **fields)
        return {"uri": made["uri"], "cid": made["cid"]}

    def post(self, text, time=None, **fields):
        record = {"text": text, "createdAt": stamp(time or datetime.now(UTC)), **fields}
        return self.create("app.bsky.feed.post", record)

    def delete(self, post):
        key = post["uri"].rpartition("/")[2]
        self.call("repo.deleteRecord", repo=self.did, collection="app.bsky.feed.post", rkey=key)


def is_indexed(post):
    address = f"{APPVIEW}/xrpc/app.bsky.feed.getPosts"
    return bool(httpx2.get(address, params={"uris": post["uri"]}, trust_env=False).json()["posts"])


def uris(records):
    return sorted(record["uri"] for record in records)


@pytest.fixture(scope="module")
def town():
    ana, bob, reader = Account("ana"), Account("bob"), Account("marit")
    labels = {
        "$type": "com.atproto.label.defs#selfLabels",
        "values": [{"val": "!no-unauthenticated"}],
    }
    bob.create("app.bsky.actor.profile", {"labels": labels}, rkey="self")
    withheld = bob.post("KEEP OUT of the flood and the ferry")
    floods = [ana.post(f"The flood is at step {n}", START + timedelta(hours=n)) for n in range(230)]
    thread = [ana.post("Is the quay dry?")]
    for depth in range(1, 60):
        reply = {"root": thread[0], "parent": thread[-1]}
        thread.append(ana.post("Bring sandbags" if depth == 5 else "And now?", reply=reply))
    bob_reply = bob.post("KEEP OUT", reply={"root": thread[0], "parent": thread[0]})
    quote = ana.post("On the ferry", embed={"$type": "app.bsky.embed.record", "record": withheld})
    wait_until(lambda: is_indexed(quote) and is_indexed(bob_reply), seconds=120)
    password = reader.call("server.createAppPassword", name="mbsum")["password"]
    login = {
        "BLUESKY_HANDLE": reader.handle,
        "BLUESKY_APP_PASSWORD": password,
        "BLUESKY_SERVER": PDS,
    }
    return SimpleNamespace(ana=ana, floods=floods, thread=thread, quote=quote, environment=login)


def fetch(query, server=PDS, **options):
    return mbsum.fetch("bluesky", query, server=server, **options)


def test_login_search_and_paging(town, sign_in, cli, tmp_path):
    sign_in(town)
    done = cli("fetch", "bluesky", "flood", "--server", PDS, "-o", "posts.jsonl")
    assert done.stderr.endswith("Fetched 230 new posts. Left out: 1 opted out.\n")
    written = (tmp_path / "posts.jsonl").read_text()
    assert uris(map(json.loads, written.splitlines())) == uris(town.floods)
    assert '"viewer"' not in written
    assert "The flood is at step" in cli("run", "posts.jsonl").stdout


def test_times_limits_and_accounts_without_a_login(town):
    assert uris(fetch("flood", APPVIEW, since="2024-03-02", until="2024-03-02")) == uris(
        town.floods[24:48]
    )
    assert uris(fetch("flood", APPVIEW, limit=120)) == uris(town.floods[-120:])
    assert uris(fetch("@ana.test", APPVIEW)) == uris([*town.floods, *town.thread, town.quote])
    assert fetch("@bob.test", APPVIEW) == []
    with pytest.raises(mbsum.ServiceError, match="whole handle"):
        fetch("@nobody.test", APPVIEW)


def test_threads_and_quotes_leave_out_who_opted_out(town, sign_in):
    sign_in(town)
    assert uris(fetch("sandbags", threads=True)) == uris(town.thread)
    [quote] = fetch("ferry")
    assert "KEEP OUT" not in str(quote)


def test_a_needed_login_and_a_wrong_one(town, sign_in):
    with pytest.raises(mbsum.ServiceError, match="wants a login"):
        fetch("flood")
    sign_in(town, BLUESKY_APP_PASSWORD="not-the-one")
    with pytest.raises(mbsum.ServiceError, match="refused the login"):
        fetch("flood")


def test_a_refused_token_is_refreshed(town, sign_in, monkeypatch):
    """A token lasts hours, so one is spoilt on its way."""
    send, methods = httpx2.Client.send, []

    def spoiling(client, request):
        methods.append(request.url.path.rpartition(".")[2])
        if len(methods) == 3:
            request.headers["Authorization"] = request.headers["Authorization"][:-8] + "A" * 8
        return send(client, request)

    sign_in(town)
    monkeypatch.setattr(httpx2.Client, "send", spoiling)
    assert uris(fetch("flood")) == uris(town.floods)
    assert [name for name in methods if "Session" in name] == ["createSession", "refreshSession"]


def test_following_brings_a_new_post_and_then_its_deletion(town, sign_in):
    sign_in(town)
    first = town.ana.post("The lighthouse is lit")
    records = fetch("lighthouse", follow=True, every=0.2)
    seen = [next(records)]
    second = town.ana.post("The lighthouse is dark")
    seen.append(next(records))
    assert uris(seen) == uris([first, second])
    town.ana.delete(second)
    assert mbsum.read([*seen, next(records)])["text"].to_list() == ["The lighthouse is lit"]
