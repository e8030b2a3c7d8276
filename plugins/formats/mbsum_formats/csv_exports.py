"""Tables from tools whose columns need more than their names."""

import polars as pl

from mbsum.formats import TableFormat, text_of


def _if_type(kind: str, column: str) -> pl.Expr:
    return pl.when(pl.col("tweet_type") == kind).then(column)


TWARC1 = TableFormat(
    "twarc CSV",
    "parsed_created_at tweet_type",
    {
        "repost_of": _if_type("retweet", "retweet_or_quote_id"),
        "original_author": _if_type("retweet", "retweet_or_quote_screen_name"),
        "quote_of": _if_type("quote", "retweet_or_quote_id"),
    },
)


def _unescaped(text: pl.Expr) -> pl.Expr:
    """Line breaks are written as \\n, or by an option the whole cell is a JSON string."""
    is_json = text.str.contains(r'^"(?:[^"\\]|\\.)*"$') & text.str.contains(r"\\")
    decoded = pl.when(is_json).then(text).str.json_path_match("$")
    return pl.coalesce(decoded, text.str.replace_all(r"\n", "\n", literal=True))


def _referenced(kind: str) -> pl.Expr:
    """Early versions have one column of JSON for all three kinds of reference."""
    return pl.col("referenced_tweets").str.extract(rf'"type": ?"{kind}", ?"id": ?"(\d+)"')


TWARC2 = TableFormat(
    "twarc-csv",
    "author_id public_metrics.like_count",
    {
        "text": _unescaped(pl.col("text")),
        "repost_of": _referenced("retweeted"),
        "reply_to": _referenced("replied_to"),
        "quote_of": _referenced("quoted"),
    },
)

TWINT = TableFormat(
    "twint",
    "tweet date timezone",
    {
        # Its times are the collecting computer's, and its zone is that of the day of collecting.
        "tweet_id": "id",
        "reply_to": None,
        "quote_of": pl.col("quote_url").str.extract(r"/status/(\d+)"),
    },
)

RTWEET = TableFormat(
    "rtweet",
    "status_id screen_name is_retweet",
    {"url": "status_url"},  # A plain "url" is the author's home page.
)

FOUR_CAT = TableFormat(
    "4CAT",
    "thread_id body",
    {"time": "unix_timestamp", "lang": "language_guess"},
)

APIFY = TableFormat(
    "Apify CSV",
    "author/userName text",
    {
        "text": pl.when(pl.col("fullText").str.len_chars() > pl.col("text").str.len_chars())
        .then("fullText")
        .otherwise("text"),
        "repost_of": "retweet/id",
        "original_author": "retweet/author/userName",
    },
)

MASTODON = TableFormat(
    "Mastodon table",
    "content reblogs_count",
    {
        "text": pl.col("content").map_elements(text_of, pl.String),
        "is_plain": pl.col("content"),
        "likes": "favourites_count",
        "version_of": "uri",
        "version": "edited_at",
    },
)

SCWEET = TableFormat(
    "Scweet",
    "UserScreenName Embedded_text",
    {
        # In some versions Text is only the lines above a post, and the counts follow the post.
        "text": pl.when(pl.col("Text").str.contains(r"^.*\n@\w+\n") | pl.col("Text").is_null())
        .then(pl.col("Embedded_text").str.replace(r"(?:\n[\d.,]+[KM]?){1,4}$", ""))
        .otherwise("Text"),
        "author": "UserName",
    },
)


def _in_beijing(column: str) -> pl.Expr:
    return pl.col(column).str.replace(r"^(.* \d\d?:\d\d(?::\d\d)?)$", "${1}+08:00")


WEIBO_SEARCH = TableFormat("weibo-search", "微博正文 发布时间", {"time": _in_beijing("发布时间")})
WEIBO_CRAWLER = TableFormat("weibo-crawler", "正文 完整日期", {"time": _in_beijing("完整日期")})


class CsvExports:
    shapes = (
        *(TWARC1, TWARC2, TWINT, RTWEET, FOUR_CAT, APIFY),
        *(MASTODON, SCWEET, WEIBO_SEARCH, WEIBO_CRAWLER),
    )
