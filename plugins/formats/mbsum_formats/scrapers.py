"""JSON from tools that scrape X: snscrape, Zeeschuimer and Apify."""

from collections.abc import Iterator
from typing import Any

from mbsum.formats import Envelope, Record, RecordFormat, notice, reads, value_at
from mbsum_formats.twitter import earlier_versions, edit_control, status_under

_CAMEL_CASE = {
    "id": "id_str | id",
    "url": "url",
    "lang": "lang",
    "reposts": "retweetCount",
    "likes": "likeCount",
    "replies": "replyCount",
}

SNSCRAPE = RecordFormat(
    "snscrape",
    "renderedContent | rawContent & date",
    {
        **_CAMEL_CASE,
        "text": "rawContent | content",
        "time": "date",
        "author": "user.username",
        "account": "user.id",
        "followers": "user.followersCount",
        "reply_to": "inReplyToTweetId",
        "quote_of": "quotedTweet.id",
    },
    skip={"private": "user.protected"},
    repost="retweetedTweet",
)


@reads("text", "fullText")
def _longer_of_text_and_full_text(*texts: Any) -> Any:
    """``fullText`` can be the cut one."""
    return max((text or "" for text in texts), key=lambda text: len(str(text)))


APIFY = RecordFormat(
    "Apify",
    "twitterUrl | author.userName & text | fullText & createdAt",
    {
        **_CAMEL_CASE,
        "text": _longer_of_text_and_full_text,
        "time": "createdAt",
        "author": "author.userName",
        "account": "author.id",
        "followers": "author.followers",
        "reply_to": "inReplyToId",
        "quote_of": "quoteId | quote.id",
    },
    skip={"private": "author.protected"},
    repost="retweet | retweeted_tweet",
)

_USER = "core.user_results.result"
WEB_CLIENT = RecordFormat(
    "X web client",
    "legacy.full_text",
    {
        **status_under("legacy"),
        "id": "rest_id | legacy.id_str",
        "text": "note_tweet.note_tweet_results.result.text | legacy.full_text",
        "author": f"{_USER}.core.screen_name | {_USER}.legacy.screen_name | user.screen_name",
        "followers": f"{_USER}.legacy.followers_count | user.followers_count",
        "account": "legacy.user_id_str",
        "replaces": earlier_versions(*edit_control("edit_control")),
    },
    skip={
        "promoted": "promoted",
        "withheld": "legacy.withheld_copyright | legacy.withheld_scope",
        "private": f"{_USER}.privacy.protected | {_USER}.legacy.protected"
        " | trusted_friends_info_result",
    },
    repost="legacy.retweeted_status_result.result.tweet | legacy.retweeted_status_result.result",
)


def _unwrapped(result: Record) -> list[Record]:
    """A post with limited visibility lies one level deeper, and its flags do not."""
    return [{**result, **result["tweet"], "tweet": None}]


_PAGES = (
    "search_by_raw_query threaded_conversation_with_injections_v2 user.result.timeline"
    " user.result.timeline_v2 home.home_timeline_urt list.tweets_timeline bookmark_timeline_v2"
    " tweetResult communityResults"
)


def _results(page: Record) -> Iterator[Record]:
    """Each kind of page nests its posts in another way, and always under the same keys."""
    waiting: list[Any] = [page["data"]]
    while waiting:
        part = waiting.pop()
        if isinstance(part, list):
            waiting += part[::-1]
        elif isinstance(part, dict):
            if isinstance(
                post := value_at(part, "tweet_results.result | tweetResult.result"), dict
            ):
                yield {**post, "promoted": "promotedMetadata" in part}
            else:
                waiting += [*part.values()][::-1]


class Scrapers:
    shapes = (
        notice("noResults | demo=True | type=mock_tweet"),
        notice(
            "_type=snscrape.modules.twitter.Tombstone | _type=snscrape.modules.twitter.TweetRef"
        ),
        notice("__typename=TweetTombstone | __typename=TweetUnavailable"),
        SNSCRAPE,
        APIFY,
        WEB_CLIENT,
        Envelope(
            "Zeeschuimer",
            "source_platform=twitter.com | source_platform=x.com & data",
            lambda capture: [capture["data"]],
        ),
        notice("source_platform & data", "not from X"),
        Envelope("", " | ".join(f"data.{page}" for page in _PAGES.split()), _results),
        Envelope("", "tweet.legacy.full_text", _unwrapped),
    )
