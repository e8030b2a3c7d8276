"""The records of particular services and tools, and a format that a plugin describes."""

import json

import pytest

import mbsum
from exports import ISO, TEXT, TIME, URI, lines, repository, view
from mbsum.formats import RecordFormat
from mbsum.plugin.registry import Registered, installed
from mbsum.testing import check_stage

SECRET, SECONDS = "secret", int(TIME.timestamp())


def read(*records):
    return mbsum.read(lines(*records).encode())


def note(id, text=TEXT, **more):
    fields = {"createdAt": ISO, "fileIds": [], "visibility": "public", "user": {"username": "ana"}}
    return {"id": id, "text": text, **fields, **more}


def nostr(id, text=TEXT, kind=1, pubkey="ana", tags=()):
    fields = {"created_at": SECONDS, "kind": kind, "tags": [*tags]}
    return {"id": id, "pubkey": pubkey, "content": text, **fields}


def thread(id, text=TEXT, **user):
    post = {"pk": id, "code": "C", "caption": {"text": text}, "user": {"username": "ana", **user}}
    data = post | {"taken_at": SECONDS, "text_post_app_info": {"repost_count": 1}}
    return {"source_platform": "threads.com", "data": data}


def wall(id, text=TEXT, **more):
    return {"id": id, "owner_id": -5, "from_id": "ana", "date": SECONDS, "text": text, **more}


def search_page(*items):
    entries = [{"content": {"itemContent": item}} for item in items]
    timeline = {"timeline": {"instructions": [{"entries": entries}]}}
    return {"data": {"search_by_raw_query": {"search_timeline": timeline}}}


def result(id, text=TEXT, **more):
    core = {"user_results": {"result": {"core": {"screen_name": "ana"}}}}
    tweet = {"rest_id": id, "core": core, "legacy": {"full_text": text, "created_at": ISO}}
    return {"tweet_results": {"result": tweet}, **more}


def video(text, **more):
    comment = {"id": text, "text": text, "author": "ana", "timestamp": SECONDS, "parent": "root"}
    return {"_type": "video", "description": SECRET, "comments": [comment], **more}


ONE_PUBLIC_POST = {
    "Misskey": [
        note("a"),
        *(note(who, SECRET, visibility=who) for who in ("home", "followers", "specified", "new")),
        note("b", SECRET, localOnly=True),
        note("c", None, renote=note("d", SECRET, visibility="followers")),
    ],
    "Nostr": [
        nostr("a"),
        *(nostr(f"k{kind}", SECRET, kind) for kind in (0, 4, 7, 1059)),
        nostr("b", SECRET),
        nostr("c", SECRET, 5, tags=[["e", "b"]]),
        nostr("d", SECRET, 5, "a stranger", [["e", "a"]]),
    ],
    "Nostr relay": [
        ["EVENT", "sub", nostr("a")],
        ["EVENT", "sub", nostr("b", SECRET, 4)],
        ["EOSE", "sub"],
    ],
    "Threads": [thread("1"), thread("2", SECRET, text_post_app_is_private=True)],
    "VK": [{"items": [wall(1), wall(2, SECRET, friends_only=1), wall(3, SECRET, marked_as_ads=1)]}],
    "X pages": [search_page(result("1"), result("2", SECRET, promotedMetadata={}))],
    "yt-dlp": [video(TEXT), video(SECRET, availability="private")],
}


@pytest.mark.parametrize("name", ONE_PUBLIC_POST)
def test_only_the_public_post_is_read(name):
    posts = read(*ONE_PUBLIC_POST[name]).frame
    assert posts.select("text", "author", "time").rows() == [(TEXT, "ana", TIME)]


def test_a_repository_gives_the_posts_that_its_tree_reaches():
    car = repository({"text": TEXT}, {"text": "Open again"}, stale=[{"text": SECRET}])
    assert mbsum.read(car).frame.select("id", "text").rows() == [
        ("at://did:plc:ana/app.bsky.feed.post/k0", TEXT),
        ("at://did:plc:ana/app.bsky.feed.post/k1", "Open again"),
    ]
    with pytest.raises(mbsum.InputError, match="CAR file is cut short"):
        mbsum.read(car[:-9])


def label(value="!takedown", src="mod", uri="did:plc:ana", day=2, **more):
    return {"src": src, "uri": uri, "val": value, "cts": f"2024-04-0{day}T00:00:00Z", **more}


def declared(hides, second):
    collection = "app.bsky.actor.contentVisibilityDeclaration"
    commit = {"collection": collection, "record": {"hideFromAlgorithmicRecommendations": hides}}
    return {"did": "did:plc:ana", "time_us": second * 10**6, "kind": "commit", "commit": commit}


ACTIVE = {
    "did": "did:plc:ana",
    "time_us": 2 * 10**15,
    "kind": "account",
    "account": {"active": True},
}


@pytest.mark.parametrize(
    ("notices", "is_shown"),
    [
        ([label(), ACTIVE], False),
        ([label(), label(src="another", day=3, neg=True)], False),
        ([label(), label("!hide", day=3, neg=True)], False),
        ([label(), label(day=3, neg=True)], True),
        ([label(exp="2024-04-03T00:00:00Z")], True),
        ([label(exp="2999-01-01T00:00:00Z")], False),
        ([label(uri="at://did:plc:ana/app.bsky.graph.list/x")], True),
        ([label(uri="at://did:plc:ana/app.bsky.actor.profile/self")], False),
        ([declared(True, 1), ACTIVE], False),
        ([declared(True, 1), declared(False, 2)], True),
    ],
)
def test_a_ruling_holds_until_its_own_source_lifts_it(notices, is_shown):
    assert (URI in read({"id": "1", "text": "Open"}, view(), *notices)["id"]) == is_shown


def test_telegram_keeps_long_posts_and_credits_no_forwarder():
    message = {"_": "Message", "date": ISO, "peer_id": {"channel_id": 1}, "post_author": "Mayor"}
    spans = [{"text": "Shut "}, {"_": "TextStrike", "text": {"text": SECRET}}, {"text": "today"}]
    blocks = [{"text": {"text": "Bridge"}}, {"text": {"texts": spans}}]
    elsewhere = {"reply_to_msg_id": 7, "reply_to_peer_id": {"channel_id": 2}}
    posts = read(
        message | {"id": 1, "rich_message": {"blocks": blocks}, "reply_to": elsewhere},
        message | {"id": 2, "message": TEXT, "fwd_from": {"from_id": {"channel_id": 9}}},
    )
    assert posts.frame.select("text", "original_author", "reply_to").rows() == [
        ("Bridge\n\nShut today", None, "2/7"),
        (TEXT, "9", None),
    ]


def test_a_plugin_describes_a_format_of_its_own(monkeypatch):
    class Pager:
        shapes = (RecordFormat("Pager", "pager", {"text": "pager.words"}, {"private": "is_dm"}),)

    stage = Registered("format", mbsum.Stage("pager", "", Pager), "tests")
    monkeypatch.setattr(installed(), "stages", [*installed().stages, stage])
    check_stage("pager")
    posts = read({"pager": {"words": TEXT}}, {"pager": {"words": SECRET}, "is_dm": True})
    assert (posts["text"].to_list(), posts.skipped) == ([TEXT], {"private": 1})


def test_nothing_is_read_without_the_bundled_formats(monkeypatch):
    monkeypatch.setattr(installed(), "stages", installed().of_kind("reader"))
    with pytest.raises(mbsum.PluginError, match="Install mbsum again"):
        mbsum.read(json.dumps(note("a", visibility="specified")).encode())
