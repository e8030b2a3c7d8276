"""What X itself gives out: the API in its two versions, and the account archive."""

from collections.abc import Iterable, Iterator
from typing import Any

from mbsum.formats import (
    RESTORED,
    Derived,
    Envelope,
    Record,
    RecordFormat,
    items,
    notice,
    objects_in,
    reads,
    value_at,
    verdict_if,
)

_WITHHELD = "withheld_copyright | withheld_scope | withheld_in_countries"


def earlier_versions(*paths: str) -> Derived:
    """An edit gets a new id, and each version lists all that there were when it was collected."""

    @reads(" | ".join(paths))
    def all_but_the_last(ids: Any) -> str | None:
        return " ".join(map(str, ids[:-1])) if isinstance(ids, list) and len(ids) > 1 else None

    return all_but_the_last


def edit_control(key: str) -> list[str]:
    parts = ("", ".initial", ".edit_control_initial", ".edit.edit_control_initial")
    return [f"{key}{part}.edit_tweet_ids" for part in parts]


_STATUS = {
    "id": "id_str | id",
    "text": "extended_tweet.full_text | full_text | text",
    "time": "created_at",
    "author": "user.screen_name",
    "account": "user.id_str | user.id",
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
    {
        **_STATUS,
        "replaces": earlier_versions(
            "edit_history.edit_tweet_ids", *edit_control("ext_edit_control")
        ),
    },
    skip={"promoted": "promoted_content", "withheld": _WITHHELD},
    repost="retweeted_status",
    closes=verdict_if("user.protected", "private"),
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
        "replaces": earlier_versions(
            "tweet.edit_info.initial.editTweetIds",
            "tweet.edit_info.edit.editControlInitial.editTweetIds",
        ),
    },
    skip={
        "deleted": "tweet.deleted_at",
        "private": "tweet.user.protected",
        "withheld": "tweet.withheld_copyright",
    },
)


_REFERENCES = "referenced_tweets | referenced_posts"
_HISTORY = "edit_history_tweet_ids | edit_history_post_ids"
_FIRST_VERSION = "edit_history_tweet_ids.0 | edit_history_post_ids.0"


def _referenced(kind: str, path: str = "") -> Derived:
    kinds = (kind, kind.replace("retweet", "repost"))

    @reads("referenced_tweets", "referenced_posts")
    def referenced_tweets(tweets: Any, posts: Any) -> Any:
        references = tweets or posts
        for reference in objects_in(references) if references else ():
            if reference.get("type") in kinds:
                return reference.get(path) if path else reference
        return None

    return referenced_tweets


V2 = RecordFormat(
    "X API v2",
    f"id & text & {_FIRST_VERSION} | public_metrics.like_count | referenced_tweets.0.id"
    " | referenced_posts.0.id | author.public_metrics | from_page",
    {
        "id": "id",
        "text": "note_tweet.text | note_post.text | text",
        "time": "created_at",
        "tweet_id": "id",
        "author": "author.username | username",
        "account": "author_id",
        "lang": "lang",
        "followers": "author.public_metrics.followers_count",
        "reposts": "public_metrics.retweet_count | public_metrics.repost_count",
        "likes": "public_metrics.like_count",
        "replies": "public_metrics.reply_count",
        "reply_to": _referenced("replied_to", "id"),
        "quote_of": _referenced("quoted", "id"),
        "replaces": earlier_versions(_HISTORY),
        "version_of": _FIRST_VERSION,
        "version": "id",
    },
    skip={"withheld": "withheld"},
    repost=_referenced("retweeted"),
    closes=verdict_if("author.protected", "private"),
)


def _flattened(page: Record) -> Iterator[Record]:
    """A response's posts with their authors and references filled in. The rest is only context."""
    users = {str(user.get("id")): user for user in items(page, "includes.users")}

    def with_author(tweet: Record) -> Record:
        return {"author": users.get(str(tweet.get("author_id"))), **tweet}

    included = {
        str(t.get("id")): with_author(t) for t in items(page, "includes.tweets | includes.posts")
    }
    for tweet in [page["data"]] if isinstance(page["data"], dict) else items(page, "data"):
        references = [
            {**included.get(str(reference.get("id")), {}), **reference}
            for reference in items(tweet, _REFERENCES)
        ]
        yield {**with_author(tweet), "referenced_tweets": references, "from_page": True}


# What each event of the compliance streams rules, and whether on an account. All but a post's
# deletion can be undone by a later event.
_EVENTS = {
    "delete": ("deleted", False),
    **dict.fromkeys(["withheld", "status_withheld", "drop"], ("withheld", False)),
    "undrop": (RESTORED, False),
    "user_delete": ("deleted", True),
    "user_protect": ("private", True),
    **dict.fromkeys(["user_suspend", "user_withheld"], ("withheld", True)),
    **dict.fromkeys(["user_undelete", "user_unprotect", "user_unsuspend"], (RESTORED, True)),
}
_SUBJECT = "tweet.id | post.id | status.id_str | status.id | user.id_str | user.id | id_str | id"
_BATCH_REASONS = {"protected": "private", "suspended": "withheld", "bounced": "withheld"}


def _compliance(record: Record) -> Iterator[Record]:
    events = record["data"] if isinstance(record.get("data"), dict) else record
    for name, event in events.items():
        if name in _EVENTS and isinstance(event, dict) and "favorite" not in event:
            verdict, is_account = _EVENTS[name]
            is_final = name in ("delete", "withheld", "status_withheld", "user_withheld")
            yield {
                "ruled_account" if is_account else "ruled_post": value_at(event, _SUBJECT),
                "verdict": verdict,
                "matter": name.replace("un", "", 1),
                "at": None if is_final else value_at(event, "event_at | timestamp_ms"),
            }


def _batch_result(result: Record) -> Iterator[Record]:
    """A job checks either posts or accounts, and its results do not say which."""
    if result.get("reason") != "scrub_geo":
        verdict = _BATCH_REASONS.get(str(result["reason"]), "deleted")
        yield {"ruled_post": result["id"], "ruled_account": result["id"], "verdict": verdict}


def _in_either_version(names: Iterable[str], path: str = "") -> str:
    return " | ".join(f"{outer}{name}{path}" for name in names for outer in ("", "data."))


_EDITS = ("tweet_edit", "post_edit")


class Twitter:
    shapes = (
        V1,
        ARCHIVE,
        V2,
        Envelope(
            "",
            " | ".join(
                _in_either_version(_EVENTS, f".{subject}")
                for subject in ("tweet", "post", "status", "user", "id", "favorite")
            ),
            _compliance,
        ),
        Envelope("", "id & action=delete & reason", _batch_result),
        notice(
            _in_either_version(_EDITS),
            replaces=earlier_versions(
                _in_either_version(_EDITS, ".edit_tweet_ids"), "data.post_edit.edit_post_ids"
            ),
        ),
        Envelope(
            "X API v2 pages",
            "data & includes | meta.newest_id | __twarc | matching_rules"
            " | data.edit_history_tweet_ids | data.0.edit_history_tweet_ids"
            " | data.edit_history_post_ids | data.0.edit_history_post_ids",
            _flattened,
        ),
        notice("limit.track | scrub_geo | data.scrub_geo | disconnect | warning.code"),
        notice("data.user_profile_modification"),
        Envelope(
            "", "errors.0.title | errors.0.message | meta.result_count", lambda p: items(p, "data")
        ),
    )
