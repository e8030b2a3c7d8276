"""Each exporter's fields, and its traps."""

import json
from datetime import timedelta

import pytest

import mbsum
from exports import (
    CLASSIC,
    EXPORTS,
    ID,
    ISO,
    PUBLIC,
    TEXT,
    TIME,
    URI,
    activity,
    archived,
    commit,
    script,
    status,
    table,
    tweet_id,
    v1,
    v2,
    view,
    web_client,
)

OLD = tweet_id(TIME - timedelta(days=900))
OTHER = tweet_id(counter=78)


def only(posts):
    (post,) = mbsum.read(posts).frame.to_dicts()
    return post


@pytest.mark.parametrize("name", EXPORTS)
def test_a_format_is_recognised_from_its_content(name, write):
    found = mbsum.inspect(write("export", EXPORTS[name]))
    assert list(found.to_dict()["files"][0]["formats"]) == [name]
    post = only(found.posts)
    assert (post["id"], post["text"], post["time"]) == (URI if "Blue" in name else ID, TEXT, TIME)
    assert post["likes"] == (None if "Jetstream" in name else 3)
    assert post["author"] == {
        "X archive": None,
        "Bluesky Jetstream": "did:plc:ana",
        "Mastodon API": "ana@town.example",
        "Mastodon export": "ana@town.example",
    }.get(name, "ana")
    assert post["reply_to"] is None


def test_one_tweet_from_every_tool_is_one_post(write):
    of_x = [text for name, text in EXPORTS.items() if not name.startswith(("Mastodon", "Blue"))]
    posts = mbsum.read([write(str(number), text) for number, text in enumerate(of_x)])
    assert (len(posts), posts.skipped) == (1, {"duplicate": len(of_x) - 1})


def test_formats_may_be_mixed_in_one_file():
    posts = mbsum.read([v1(), view(), {"body": "Plain"}, status("5"), {"limit": {"track": 4}}])
    assert (len(posts), posts.skipped) == (4, {"not a post": 1})


WHOLE = "The whole of it"
BO = {"id": "8", "username": "bo"}
RETWEETED = {"type": "retweeted", "id": OLD}
REPOSTS = {
    "v1.1": v1(
        text="RT @bo: The who…",
        retweeted_status=v1(OLD, "The who…", "bo", extended_tweet={"full_text": WHOLE}),
    ),
    "v2 page": {
        "data": v2(text="RT @bo: The who…", referenced_tweets=[RETWEETED]),
        "includes": {"users": [BO], "tweets": [v2(OLD, WHOLE, author_id="8")]},
    },
    "v2 without the user": v2(
        text="RT @bo: The who…", referenced_tweets=[RETWEETED | v2(OLD, WHOLE)]
    ),
    "snscrape": {"id": ID, "date": ISO, "rawContent": "RT @bo: The who…"}
    | {"retweetedTweet": {"id": int(OLD), "rawContent": WHOLE, "user": BO}},
    "mastodon": status(content="", reblog=status(OLD, WHOLE, account={"acct": "bo"})),
    "twarc": {"id": ID, "text": WHOLE, "parsed_created_at": ISO, "created_at": CLASSIC}
    | {"tweet_type": "retweet", "retweet_or_quote_id": OLD, "retweet_or_quote_screen_name": "bo"},
    "twarc-csv": {"id": ID, "text": WHOLE, "created_at": ISO, "author_id": 9}
    | {"public_metrics.like_count": 1, "referenced_tweets.retweeted.id": OLD}
    | {"retweeted_username": "bo"},
    "rtweet": {"status_id": ID, "screen_name": "ana", "is_retweet": True, "text": WHOLE}
    | {"created_at": ISO, "retweet_status_id": f"x{OLD}", "retweet_screen_name": "bo"},
}


@pytest.mark.parametrize("name", REPOSTS)
def test_a_repost_is_whole_and_credited_and_its_original_is_only_context(name):
    post = only([REPOSTS[name]])
    assert post["text"].removeprefix("RT @bo: ") == WHOLE
    assert (post["original_author"], post["repost_of"], post["time"]) == ("bo", OLD, TIME)


@pytest.mark.parametrize(
    "record",
    [
        v1(text="The who…", extended_tweet={"full_text": WHOLE}),
        v2(text="The who…", note_tweet={"text": WHOLE}),
        web_client(text="The", note_tweet={"note_tweet_results": {"result": {"text": WHOLE}}}),
        {"tweet": web_client(text=WHOLE), "__typename": "TweetWithVisibilityResults"},
        {"text": "The who…", "extended_tweet.full_text": WHOLE},
    ],
)
def test_the_full_text_is_taken(record):
    assert only([record])["text"] == WHOLE


def test_entities_are_decoded_once_and_only_where_text_is_escaped():
    assert only([v1(text="&amp;lt; &lt;")])["text"] == "&lt; <"
    assert only([status(content="<p>&amp;lt; &lt;b&gt;</p>")])["text"] == "&lt; <b>"
    assert only([view(text="&amp; <b>")])["text"] == "&amp; <b>"


def test_mastodon_markup_parts_words_only_where_a_reader_sees_a_gap():
    content = (
        '<p class="quote-inline">RE: <a href="q"><span>https://q.example</span></a></p>'
        '<p>One<br>two <a>#<span>tag</span></a></p><p><a><span class="invisible">https://</span>'
        '<span class="ellipsis">a.example/lo</span><span class="invisible">ng</span></a></p>'
    )
    text = only([status(content=content, spoiler_text="Storm")])["text"]
    assert text == "Storm\n\nOne\ntwo #tag\n\nhttps://a.example/long"


def test_a_bluesky_link_is_made_whole_by_its_bytes():
    link = {
        "index": {"byteStart": 8, "byteEnd": 22},
        "features": [{"uri": "https://a.example/long"}],
    }
    post = only(
        [
            view(
                text="Él 🌊 a.example/l... now",
                facets=[link | {"index": {"byteStart": 9, "byteEnd": 23}}],
            )
        ]
    )
    assert post["text"] == "Él 🌊 https://a.example/long now"
    assert post["url"] == "https://bsky.app/profile/did:plc:ana/post/3k"


def test_a_bluesky_thread_is_all_posts_but_a_feeds_parent_is_context():
    parent = view(URI + "p", "Parent")
    replies = [{"post": view(URI + "r", "Reply")}, {"uri": URI + "x", "notFound": True}]
    thread = mbsum.read(
        {"thread": {"post": view(), "parent": {"post": parent}, "replies": replies}}
    )
    assert (len(thread), thread.skipped) == (3, {"not a post": 1})
    assert only({"feed": [{"post": view(), "reply": {"parent": parent}}]})["id"] == URI


SECRET = "secret"


@pytest.mark.parametrize(
    ("records", "reason"),
    [
        ([v1(OTHER, SECRET) | {"user": {"screen_name": "bo", "protected": True}}], "private"),
        ([v2(OTHER, SECRET, author={"protected": True})], "private"),
        ([status(OTHER, SECRET, visibility="direct")], "private"),
        ([status(OTHER, "", reblog=status(OLD, SECRET, visibility="private"))], "private"),
        ([activity(OTHER, SECRET, to=["https://town.example/users/ana/followers"])], "private"),
        ([{"text": SECRET, "visibility": "private"}], "private"),
        ([{"text": SECRET, "is_promoted": "TRUE"}], "promoted"),
        (
            [{"source_platform": "twitter.com", "data": web_client(OTHER, SECRET, promoted=True)}],
            "promoted",
        ),
        ([web_client(OTHER, SECRET, promoted=True), {"id": OTHER, "body": SECRET}], "promoted"),
        ([{"delete": {"status": {"id_str": OTHER}}}, v1(OTHER, SECRET)], "deleted"),
        (
            [{"delete": {"status": {"id_str": OLD}}}, v1(OTHER, retweeted_status=v1(OLD, SECRET))],
            "deleted",
        ),
        ([commit(text=SECRET), commit("delete")], "deleted"),
        (
            [
                {"event": "update", "payload": json.dumps(status("7", SECRET))},
                {"event": "delete", "payload": "7"},
            ],
            "deleted",
        ),
        ([{"source_platform": "tiktok.com", "data": {"text": SECRET}}], "not from X"),
        ([{"_type": "snscrape.modules.twitter.Tombstone", "text": SECRET}], "not a post"),
        ([{"type": "mock_tweet", "id": -1, "text": SECRET}], "not a post"),
    ],
)
def test_what_is_not_public_stays_out(records, reason):
    for order in (records, records[::-1]):
        posts = mbsum.read([v1(), *order])
        assert posts["text"].to_list() == [TEXT]
        assert reason in posts.skipped


def test_an_unlisted_post_is_public():
    assert only([activity(to=[], cc=[PUBLIC])])["text"] == TEXT


@pytest.mark.parametrize(
    "versions",
    [
        [
            v2(ID, "A longer first try", edit_history_tweet_ids=[ID]),
            v2(OTHER, "Fixed", edit_history_tweet_ids=[ID, OTHER]),
        ],
        [commit(text="A longer first try"), commit("update", text="Fixed", rev="2")],
        [status(content="A longer first try"), status(content="Fixed", edited_at=ISO)],
        [
            archived(
                ID, "A longer first try", edit_info={"initial": {"editTweetIds": [ID, OTHER]}}
            ),
            archived(OTHER, "Fixed", edit_info={"edit": {"initialTweetId": ID}}),
        ],
    ],
)
def test_the_latest_version_of_an_edited_post_counts(versions):
    for order in (versions, versions[::-1]):
        posts = mbsum.read(order)
        assert (posts["text"].to_list(), posts.skipped) == (["Fixed"], {"earlier version": 1})


def test_one_status_from_two_servers_is_one_post():
    assert mbsum.read([status("1", uri="u"), status("2", uri="u")]).skipped == {"duplicate": 1}


def test_a_v2_post_without_a_time_takes_its_ids():
    assert (
        only([{"data": {"id": ID, "text": TEXT, "edit_history_tweet_ids": [ID]}}])["time"] == TIME
    )


@pytest.mark.parametrize("cell", [r"One\ntwo", r'"One\ntwo"'])
def test_twarc_csv_line_breaks_are_restored(cell, write):
    row = {"author_id": 9, "public_metrics.like_count": 0, "text": cell}
    assert only(write("t.csv", table(row)))["text"] == "One\ntwo"


@pytest.mark.parametrize("header", ["", "label,a,b,c,d,text\n"])
def test_sentiment140_is_known_by_its_shape(header, write):
    post = only(
        write("s.csv", f'{header}4,3,Tue Mar 05 06:05:09 PST 2024,NO_QUERY,ana,"Hi, all"\n')
    )
    assert (post["id"], post["time"], post["author"], post["text"]) == ("3", TIME, "ana", "Hi, all")


def test_an_archive_lends_its_owner_and_its_long_posts(write):
    opening = "The harbour board met tonight and resolved"
    write("account.js", script("account", [{"account": {"username": "ana"}}]))
    note = {"createdAt": ISO, "core": {"text": f"{opening} to dredge."}}
    write("note-tweet.js", script("note_tweet", [{"noteTweet": note}]))
    post = only(write("tweets.js", script("tweets", [archived(text=f"{opening}… https://t.co/x")])))
    assert (post["author"], post["text"]) == ("ana", f"{opening} to dredge.")
