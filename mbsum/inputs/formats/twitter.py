"""What X itself gives out: the API in its two versions, and the account archive."""

from collections.abc import Iterator
from typing import Any

from mbsum.inputs.formats.mapping import (
    Envelope,
    Getter,
    Record,
    RecordFormat,
    getter,
    items,
    notice,
)

_STATUS = {
    "id": "id_str | id",
    "text": "extended_tweet.full_text | full_text | text",
    "time": "created_at",
    "author": "user.screen_name",
    "lang": "lang",
    "followers": "user.followers_count",
    "reposts": "retweet_count",
    "likes": "favorite_count",
    "replies": "reply_count",
    "reply_to": "in_reply_to_status_id_str | in_reply_to_status_id",
    "quote_of": "quoted_status_id_str | quoted_status_id",
}
V1 = RecordFormat(
    "Twitter API v1.1",
    "user.screen_name | retweeted_status | extended_tweet & text | full_text & created_at",
    _STATUS,
    skip={"private": "user.protected", "promoted": "promoted_content"},
    repost="retweeted_status",
)


def status_under(key: str) -> dict[str, str]:
    """The fields of a v1.1 status that lies one level down."""
    return {
        field: " | ".join(f"{key}.{path}" for path in paths.split(" | "))
        for field, paths in _STATUS.items()
    }


ARCHIVE = RecordFormat(
    "X archive",
    "tweet.full_text & tweet.created_at",
    {
        **status_under("tweet"),
        "author": "archive_owner.screen_name | tweet.user.screen_name",
        "version_of": "tweet.edit_info.edit.initialTweetId"
        " | tweet.edit_info.initial.editTweetIds.0",
        "version": "tweet.id_str",
    },
    skip={"deleted": "tweet.deleted_at", "private": "tweet.user.protected"},
)


def _referenced(kind: str, path: str = "") -> Getter:
    def referenced_tweets(tweet: Record) -> Any:
        found = next((t for t in items(tweet, "referenced_tweets") if t.get("type") == kind), None)
        return getter(path)(found) if found and path else found

    return referenced_tweets


V2 = RecordFormat(
    "X API v2",
    "id & text & edit_history_tweet_ids.0 | public_metrics.like_count | referenced_tweets.0.id"
    " | author.public_metrics | from_page",
    {
        "id": "id",
        "text": "note_tweet.text | text",
        "time": "created_at",
        "tweet_id": "id",
        "author": "author.username | username",
        "lang": "lang",
        "followers": "author.public_metrics.followers_count",
        "reposts": "public_metrics.retweet_count",
        "likes": "public_metrics.like_count",
        "replies": "public_metrics.reply_count",
        "reply_to": _referenced("replied_to", "id"),
        "quote_of": _referenced("quoted", "id"),
        "version_of": "edit_history_tweet_ids.0",
        "version": "id",
    },
    skip={"private": "author.protected"},
    repost=_referenced("retweeted"),
)


def _flattened(page: Record) -> Iterator[Record]:
    """A response's posts with their authors and references filled in. The rest is only context."""
    users = {str(user.get("id")): user for user in items(page, "includes.users")}

    def with_author(tweet: Record) -> Record:
        return {"author": users.get(str(tweet.get("author_id"))), **tweet}

    included = {str(t.get("id")): with_author(t) for t in items(page, "includes.tweets")}
    for tweet in [page["data"]] if isinstance(page["data"], dict) else items(page, "data"):
        references = [
            {**included.get(str(reference.get("id")), {}), **reference}
            for reference in items(tweet, "referenced_tweets")
        ]
        yield {**with_author(tweet), "referenced_tweets": references, "from_page": True}


SHAPES = (
    V1,
    ARCHIVE,
    V2,
    Envelope(
        "X API v2 pages",
        "data & includes | meta.newest_id | __twarc | matching_rules"
        " | data.edit_history_tweet_ids | data.0.edit_history_tweet_ids",
        _flattened,
    ),
    notice("delete.status", "deletion notice", deletes="delete.status.id_str | delete.status.id"),
    notice("limit.track | scrub_geo | status_withheld | user_withheld | disconnect | warning.code"),
    Envelope(
        "", "errors.0.title | errors.0.message | meta.result_count", lambda p: items(p, "data")
    ),
)
