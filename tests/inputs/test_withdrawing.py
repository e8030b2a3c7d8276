"""What was deleted, hidden or edited away is never read, and the services' other traps."""

import json
from datetime import timedelta

import pytest

import mbsum
from exports import (
    ID,
    ISO,
    PUBLIC,
    TEXT,
    TIME,
    URI,
    activity,
    commit,
    lines,
    status,
    tweet_id,
    v1,
    v2,
    view,
)
from partitioned import assert_partitions_hold_the_same

pytestmark = pytest.mark.usefixtures("shallow_judge")

SECRET, GONE, NEXT = "secret", tweet_id(counter=78), tweet_id(counter=79)
LATER = "2024-03-06T00:00:00.000Z"
KEPT = {"id": "kept", "text": TEXT}
BO = {"acct": "bo", "url": "https://town.example/@bo"}
TWEET = v2(GONE, SECRET)


def spread(records):
    """A file for each, and enough others that most records have a partition to themselves."""
    others = lines(*(KEPT | {"id": f"kept{number}"} for number in range(3)))
    return [each.encode() for each in (others, *map(lines, records))]


def labels(*values):
    return [{"src": "did:plc:mod", "val": value} for value in values]


def account(active, second):
    event = {"active": active, "status": None if active else "deactivated"}
    return {"did": "did:plc:ana", "time_us": second * 10**6, "kind": "account", "account": event}


def event(name, at=ISO, **subject):
    return {"data": {name: {**subject, "event_at": at}}}


def toot(id=GONE, text=SECRET, **more):
    return status(id, text, uri=f"https://town.example/statuses/{GONE}", **more)


WITHDRAWN = {
    "hidden": ([view(text=SECRET) | {"labels": labels("!hide")}], URI),
    "taken down": (
        [view(text=SECRET), {"src": "did:plc:mod", "uri": URI, "val": "!takedown"}],
        URI,
    ),
    "not for the logged out, seen elsewhere": (
        [
            commit(text=SECRET),
            view(URI + "2") | {"author": {"labels": labels("!no-unauthenticated")}},
        ],
        URI,
    ),
    "not found": ([view(text=SECRET), {"uri": URI, "notFound": True}], URI),
    "account closed": ([view(text=SECRET), account(True, 1), account(False, 2)], URI),
    "only a notice": ([{"deletes": GONE}], GONE),
    "a notice": ([{"deletes": 7}, {"id": "7", "text": SECRET}], "7"),
    "unlisted": ([toot(visibility="unlisted")], GONE),
    "unlisted, boosted": ([status(NEXT, "", reblog=toot(visibility="unlisted"))], NEXT),
    "unlisted, in a table": ([{"id": GONE, "text": SECRET, "visibility": "unlisted"}], GONE),
    "noindex": ([toot(account=BO | {"noindex": True}), status(NEXT, SECRET, account=BO)], NEXT),
    "not indexable": ([toot(account=BO | {"indexable": False})], GONE),
    "deleted on another server": (
        [
            toot(),
            status("5", "", reblog=toot("6")),
            toot(NEXT),
            {"event": "delete", "payload": NEXT},
        ],
        GONE,
    ),
    "deleted from the archive": (
        [activity(GONE, SECRET), {"type": "Delete", "actor": "a", "object": {"id": GONE}}],
        GONE,
    ),
    **{
        name: ([TWEET, event(name, tweet={"id": GONE})], GONE)
        for name in ("delete", "drop", "withheld")
    },
    **{
        name: ([TWEET, event(name, user={"id": "9"})], GONE)
        for name in ("user_delete", "user_protect", "user_suspend", "user_withheld")
    },
    "reposted from a closed account": (
        [
            v2(NEXT, author_id="1", referenced_tweets=[TWEET | {"type": "retweeted"}]),
            {"user_delete": {"id": 9}},
        ],
        NEXT,
    ),
    "reposted without a link": (
        [
            v1(GONE, "A secret that is a little long"),
            {"deletes": GONE},
            {"id": NEXT, "text": "RT @Ana: A secret that is a lit…"},
        ],
        NEXT,
    ),
    "batch": ([TWEET, {"id": GONE, "action": "delete", "reason": "deleted"}], GONE),
    "withheld in v1.1": ([v1(GONE, SECRET, withheld_in_countries=["DE"])], GONE),
    "withheld by notice": ([v1(GONE, SECRET), {"status_withheld": {"id": int(GONE)}}], GONE),
    "edited, by notice": ([TWEET, event("tweet_edit", edit_tweet_ids=[GONE, NEXT])], GONE),
    "edited, and not collected again": (
        [v2(GONE, SECRET, edit_history_post_ids=[GONE, NEXT])],
        GONE,
    ),
    "a private chat": (
        [{"type": "personal_chat", "id": 4, "messages": [{"id": 1, "text": SECRET, "date": ISO}]}],
        "4/1",
    ),
}


@pytest.mark.parametrize("name", WITHDRAWN)
def test_a_withdrawn_post_is_left_out_and_listed(name):
    records, id = WITHDRAWN[name]
    for order in (records, records[::-1]):
        posts = mbsum.read([KEPT, *order])
        assert posts["id"].to_list() == ["kept"]
        assert id in posts.withdrawn
        assert "kept" not in posts.withdrawn
    assert mbsum.read(posts, query="ferry").withdrawn.equals(posts.withdrawn)
    assert_partitions_hold_the_same(spread(records))


@pytest.mark.parametrize(
    "records",
    [
        [view(), account(False, 1), account(True, 2)],
        [view() | {"labels": [*labels("!hide", "!warn"), labels("!hide")[0] | {"neg": True}]}],
        [
            v2(),
            event("user_protect", user={"id": "9"}),
            event("user_unprotect", LATER, user={"id": "9"}),
        ],
        [v2(), event("drop", tweet={"id": ID}), event("undrop", LATER, tweet={"id": ID})],
        [v1(), {"delete": {"favorite": {"tweet_id": ID}}}],
        [status(account=BO | {"indexable": False, "noindex": False})],
    ],
)
def test_what_was_restored_or_never_withdrawn_stays(records):
    for order in (records, records[::-1]):
        posts = mbsum.read(order)
        assert (posts["text"].to_list(), len(posts.withdrawn)) == ([TEXT], 0)
    assert_partitions_hold_the_same(spread(records))


def test_an_authors_own_archive_keeps_what_they_only_hid_from_search():
    uri = f"https://town.example/statuses/{GONE}"
    assert mbsum.read([activity(uri, to=[PUBLIC]), toot(visibility="unlisted")])[
        "id"
    ].to_list() == [uri]


@pytest.mark.parametrize(
    ("records", "texts"),
    [
        (
            [status(NEXT, "", reblog=toot()), toot(text="Fixed", edited_at=LATER)],
            ["Fixed", "RT @ana@town.example: Fixed"],
        ),
        (
            [toot(), status(NEXT, "", reblog=toot(text="Fixed", edited_at=LATER))],
            ["RT @ana@town.example: Fixed"],
        ),
        (
            [{"id": GONE, "text": SECRET * 2, "time": ISO}, toot(text="Fixed", edited_at=LATER)],
            ["Fixed"],
        ),
        (
            [
                view(text=SECRET) | {"indexedAt": ISO},
                commit("update", text="Fixed") | {"time_us": 2e15},
            ],
            ["Fixed"],
        ),
        (
            [
                v1("5", "RT", retweeted_status=v1(GONE, SECRET)),
                v1(NEXT, "Fixed", edit_history={"edit_tweet_ids": [GONE, NEXT]}),
            ],
            ["Fixed"],
        ),
    ],
)
def test_wording_that_was_edited_away_is_gone_from_every_copy(records, texts):
    for order in (records, records[::-1]):
        assert mbsum.read(order)["text"].to_list() == texts
    assert_partitions_hold_the_same(spread(records))


def test_copies_from_two_servers_pool_their_counts_and_replies():
    copies = [toot(favourites_count=1), toot(NEXT, favourites_count=500)]
    posts = mbsum.read([*copies, status("5", "Reply", in_reply_to_id=NEXT)])
    assert posts.frame.select("id", "likes", "reply_to").rows() == [
        (GONE, 500, None),
        ("5", 3, GONE),
    ]


def test_a_bluesky_post_is_no_later_than_the_service_saw_it():
    assert (
        mbsum.read([view(createdAt="2035-01-01T00:00:00Z") | {"indexedAt": ISO}])["time"][0] == TIME
    )
    assert mbsum.read([view() | {"indexedAt": str(TIME + timedelta(days=9))}])["time"][0] == TIME


def test_a_bluesky_author_is_the_handle_from_any_record_or_else_the_did():
    invalid = view() | {"author": {"handle": "handle.invalid"}}
    assert mbsum.read([invalid])["author"][0] == "did:plc:ana"
    identity = {
        "did": "did:plc:ana",
        "time_us": 1,
        "kind": "identity",
        "identity": {"handle": "ana.example"},
    }
    assert mbsum.read([commit(), identity])["author"][0] == "ana.example"
    assert_partitions_hold_the_same(spread([commit(), identity]))


def test_a_bluesky_record_in_snake_case():
    record = {"text": "A &amp; B", "created_at": ISO, "langs": ["en"]}
    posts = mbsum.read([{"uri": URI, "record": record, "like_count": 3}])
    assert posts.frame.select("text", "time", "lang", "likes").row(0) == (
        "A &amp; B",
        TIME,
        "en",
        3,
    )


def test_threads_of_any_shape_and_depth():
    opened = "".join(
        f'{{"post": {json.dumps(view(f"{URI}{n}"))}, "replies": [' for n in range(1000)
    )
    assert len(mbsum.read(f'{{"thread": {opened}{"]}" * 1000}}}'.encode())) == 1000
    items = [
        {"uri": URI, "depth": 0, "value": value} for value in ({"post": view()}, {"$type": "x"})
    ]
    assert mbsum.read({"thread": items}).skipped == {"not a post": 1}
    assert len(mbsum.read({"ancestors": [status("1")], "descendants": [status("2")]})) == 2


def test_a_saved_event_stream():
    events = [
        ("update", json.dumps(status())),
        ("update", json.dumps(toot())),
        ("notification", json.dumps({"status": status("5", SECRET)})),
        ("delete", GONE),
    ]
    content = ":)\n" + "".join(f"event: {name}\ndata: {data}\n\n" for name, data in events)
    assert mbsum.read(content.encode())["text"].to_list() == [TEXT]


def test_newer_names_of_x():
    post = {"id": ID, "text": "Cut…", "note_post": {"text": "Whole"}, "edit_history_post_ids": [ID]}
    posts = mbsum.read({"data": [post | {"public_metrics": {"repost_count": 7}}]})
    assert posts.frame.select("text", "reposts").rows() == [("Whole", 7)]


def test_telegram():
    message = {"id": 2, "date": "2024-03-05T17:05:09", "date_unixtime": str(int(TIME.timestamp()))}
    message |= {"from": "Notices", "text": [{"type": "bold", "text": "Ferry"}, " late"]}
    chats = [
        {"type": kind, "id": id, "messages": [message]}
        for id, kind in enumerate(["public_channel", "private_group"])
    ]
    posts = mbsum.read({"about": "Your data", "chats": {"list": chats}})
    assert posts.frame.select("id", "text", "time", "author").rows() == [
        ("0/2", "Ferry late", TIME, "Notices")
    ]
    saved = {"_": "Message", "id": 1, "date": ISO, "message": TEXT, "post": True}
    posts = mbsum.read(saved | {"peer_id": {key: 5}} for key in ("channel_id", "user_id"))
    assert (posts["text"].to_list(), posts.skipped) == ([TEXT], {"private": 1})
