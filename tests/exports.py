"""One invented post, as each exporter would write it."""

import csv
import hashlib
import io
import json
from datetime import UTC, datetime

TIME = datetime(2024, 3, 5, 14, 5, 9, tzinfo=UTC)
ISO, CLASSIC, ZONELESS = (
    "2024-03-05T14:05:09.000Z",
    "Tue Mar 05 14:05:09 +0000 2024",
    "2024-03-05 14:05:09",
)
TEXT, ESCAPED = "Ferry & bus stop at 5", "Ferry &amp; bus stop at 5"
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"


def tweet_id(time=TIME, counter=77):
    return str((int(time.timestamp() * 1000) - 1_288_834_974_657 << 22) + counter)


ID = tweet_id()
URI = "at://did:plc:ana/app.bsky.feed.post/3k"


def v1(id=ID, text=ESCAPED, user="ana", **more):
    return {
        "id_str": id,
        "created_at": CLASSIC,
        "text": text,
        "user": {"screen_name": user, "followers_count": 40},
        "favorite_count": 3,
        **more,
    }


def v2(id=ID, text=ESCAPED, **more):
    metrics = {"like_count": 3}
    return {
        "id": id,
        "text": text,
        "created_at": ISO,
        "author_id": "9",
        "public_metrics": metrics,
        **more,
    }


def web_client(id=ID, text=ESCAPED, **more):
    return {
        "rest_id": id,
        "core": {"user_results": {"result": {"core": {"screen_name": "ana"}}}},
        "legacy": {"full_text": text, "created_at": CLASSIC, "favorite_count": 3},
        **more,
    }


def status(id=ID, content=f"<p>{ESCAPED}</p>", **more):
    return {
        "id": id,
        "uri": f"https://town.example/statuses/{id}",
        "created_at": ISO,
        "content": content,
        "account": {"acct": "ana", "url": "https://town.example/@ana"},
        "favourites_count": 3,
        **more,
    }


def activity(id=ID, content=f"<p>{ESCAPED}</p>", to=(PUBLIC,), cc=()):
    note = {"id": id, "published": ISO, "content": content, "to": to, "cc": cc}
    note["likes"] = {"totalItems": 3}
    return {"type": "Create", "actor": "https://town.example/users/ana", "object": note}


def view(uri=URI, text=TEXT, **record):
    record = {"text": text, "createdAt": ISO, **record}
    return {"uri": uri, "author": {"handle": "ana"}, "record": record, "likeCount": 3}


def commit(operation="create", key="3k", text=TEXT, rev="1", collection="app.bsky.feed.post"):
    change = {"rev": rev, "operation": operation, "collection": collection, "rkey": key}
    if operation != "delete":
        change["record"] = {"text": text, "createdAt": ISO}
    return {"did": "did:plc:ana", "time_us": 1, "kind": "commit", "commit": change}


def script(part, entries):
    return f"window.YTD.{part}.part0 = {json.dumps(entries, indent=2)}"


def archived(id=ID, text=ESCAPED, **more):
    tweet = {"id_str": id, "full_text": text, "created_at": CLASSIC, "favorite_count": "3"}
    return {"tweet": tweet | more}


def table(*rows, separator=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


_ANA = {"id": "9", "username": "ana"}
EXPORTS = {
    "Twitter API v1.1": lines(v1()),
    "X API v2": lines(v2(author=_ANA)),
    "X API v2 pages": lines({"data": [v2()], "includes": {"users": [_ANA]}}),
    "X archive": script("tweets", [archived()]),
    "snscrape": lines(
        {"id": int(ID), "date": ISO, "rawContent": ESCAPED, "renderedContent": "cut"}
        | {"user": _ANA, "likeCount": 3}
    ),
    "Zeeschuimer": lines({"id": 1, "source_platform": "twitter.com", "data": web_client()}),
    "Apify": json.dumps(
        [
            {"id": ID, "text": ESCAPED, "fullText": "Ferry", "createdAt": CLASSIC}
            | {"author": {"userName": "ana"}, "likeCount": 3}
        ]
    ),
    "Mastodon API": json.dumps([status()], indent=1),
    "Mastodon export": json.dumps({"type": "OrderedCollection", "orderedItems": [activity()]}),
    "Bluesky API": json.dumps({"cursor": "x", "feed": [{"post": view()}]}),
    "Bluesky Jetstream": lines(commit()),
    "twarc CSV": table(
        {"id": ID, "created_at": CLASSIC, "parsed_created_at": ISO, "user_screen_name": "ana"}
        | {"text": ESCAPED, "tweet_type": "original", "favorite_count": 3}
    ),
    "twarc-csv": table(
        {"id": ID, "author_id": 9, "created_at": ISO, "text": ESCAPED}
        | {"public_metrics.like_count": 3, "author.username": "ana"}
    ),
    "twint": table(
        {"id": ID, "created_at": "2024-03-05 19:35:09 IST", "date": "2024-03-05"}
        | {"time": "19:35:09", "timezone": "+0630", "username": "ana", "tweet": ESCAPED}
        | {"likes_count": 3, "reply_to": "[]"},
        separator="\t",
    ),
    "rtweet": table(
        {"user_id": "x9", "status_id": f"x{ID}", "created_at": ZONELESS, "screen_name": "ana"}
        | {"text": ESCAPED, "is_retweet": "FALSE", "favorite_count": 3, "favourites_count": 900}
    ),
    "4CAT": table(
        {"id": ID, "thread_id": "1", "timestamp": ZONELESS, "body": ESCAPED, "author": "ana"}
        | {"unix_timestamp": int(TIME.timestamp()), "like_count": 3}
    ),
    "Apify CSV": table(
        {"id": ID, "text": ESCAPED, "fullText": "Ferry", "createdAt": CLASSIC}
        | {"author/userName": "ana", "likeCount": 3}
    ),
    "Mastodon table": table(
        {"id": ID, "created_at": ISO, "content": f"<p>{ESCAPED}</p>", "account.acct": "ana"}
        | {"reblogs_count": 0, "favourites_count": 3}
    ),
}


def repository(*posts, stale=()):
    """A CAR file of Bluesky posts. The stale ones are blocks that its tree does not reach."""
    import libipld

    blocks = {}

    def stored(value):
        data = libipld.encode_dag_cbor(value)
        blocks[link := b"\x01\x71\x12\x20" + hashlib.sha256(data).digest()] = data
        return link

    def framed(data):
        assert len(data) < 1 << 14
        size = len(data)
        return bytes([size] if size < 128 else [size & 127 | 128, size >> 7]) + data

    first, entries = b"app.bsky.feed.post/k", []
    for number, post in enumerate([*posts, *stale]):
        key = {"p": len(first), "k": b"%d" % number} if number else {"p": 0, "k": first + b"0"}
        entries.append({**key, "t": None, "v": stored({"createdAt": ISO, **post})})
    tree = stored({"l": stored({"l": None, "e": entries[: len(posts)]}), "e": []})
    header = {"roots": [stored({"did": "did:plc:ana", "data": tree})], "version": 1}
    sections = [libipld.encode_dag_cbor(header), *(link + data for link, data in blocks.items())]
    return b"".join(map(framed, sections))
