"""Recognising what a table's columns hold from their usual names."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import islice

from mbsum.core.errors import InputError
from mbsum.plugin.source import NoPostsError

# Best name first. Letter case, spaces and punctuation do not matter.
_USUAL_NAMES = {
    "id": "id_str tweet_id status_id post_id message_id id uri",
    "text": """retweeted_status_extended_tweet_full_text retweeted_status_full_text
        retweeted_status_text note_tweet_text extended_tweet_full_text full_text text tweet_text
        post_text raw_content content tweet tweet_content original_tweet body message post
        status_text record_text texto texte tweets""",
    "time": """created_at timestamp datetime tweet_created tweet_created_at time date created
        posted_at published_at published posted post_date tweet_date tweet_time tweet_at
        created_time created_utc date_created created_date creation_date date_posted utc_time
        time_utc date_utc timestamp_utc created_at_utc timestamp_ms unix_timestamp
        record_created_at fecha datum""",
    "date": "date day",
    "author": """screen_name user_screen_name author_username author_handle author_screen_name
        author username user_username handle user account_acct acct account author_name name
        autor usuario author_id user_id""",
    "original_author": """original_author retweet_screen_name retweeted_username retweeted_user
        retweeted_status_user_screen_name""",
    "url": "permalink tweet_url post_url status_url url link",
    "lang": "lang language tweet_language",
    "followers": """followers followers_count follower_count user_followers user_followers_count
        author_followers author_public_metrics_followers_count account_followers_count""",
    "reposts": """reposts repost_count retweets retweet_count retweets_count reblogs_count shares
        public_metrics_retweet_count nretweets""",
    "likes": """likes like_count likes_count favorites favourites favorite_count
        public_metrics_like_count nlikes""",
    "replies": "replies reply_count replies_count public_metrics_reply_count nreplies",
    "repost_of": """repost_of retweet_of retweet_id retweet_status_id retweeted_status_id_str
        retweeted_status_id referenced_tweets_retweeted_id""",
    "reply_to": """in_reply_to_status_id_str in_reply_to_status_id in_reply_to_id
        in_reply_to_tweet_id reply_to_status_id reply_to parent_id
        referenced_tweets_replied_to_id""",
    "quote_of": """quote_of quoted_status_id_str quoted_status_id quote_tweet_id quote_id
        referenced_tweets_quoted_id""",
}
FIELDS = tuple(_USUAL_NAMES)
# Columns that mark a post as not for quoting, by the reason that they give.
_FLAGS = {
    "private": "visibility protected user_protected author_protected private is_private",
    "promoted": "promoted is_promoted is_ad sponsored",
    "deleted": "deleted is_deleted",
}


@lru_cache(4096)
def plain(name: str) -> str:
    """A name without the letter case, spaces and punctuation in which people differ."""
    return re.sub(r"[\W_]+", "", name.casefold())


def _ranked(groups: Mapping[str, str]) -> dict[str, list[str]]:
    return {key: [plain(name) for name in names.split()] for key, names in groups.items()}


_CANDIDATES, _FLAG_NAMES = _ranked(_USUAL_NAMES), _ranked(_FLAGS)
_KNOWN = {name for names in _CANDIDATES.values() for name in names}


def recognise(names: Iterable[str], chosen: Mapping[str, str]) -> dict[str, list[str]]:
    """For each field, the columns that may hold it, best first. ``chosen`` overrules the rest."""
    taken = {plain(name) for name in chosen.values()}
    spellings: dict[str, list[str]] = {}
    for name in names:
        # No name is this long, and the cells of early rows come here too.
        if len(name) < 200 and ((bare := plain(name)) in _KNOWN or bare in taken):
            spellings.setdefault(bare, []).append(name)
    found = {}
    for field, usual in _CANDIDATES.items() if spellings else ():
        is_chosen = field in chosen and plain(chosen[field]) in spellings
        wanted = [plain(chosen[field])] if is_chosen else [n for n in usual if n not in taken]
        if columns := [name for bare in wanted for name in spellings.get(bare, [])]:
            found[field] = columns
    return found


def require(names: Collection[str], chosen: Mapping[str, str]) -> dict[str, list[str]]:
    """As `recognise`, but the text must be there."""
    found = recognise(names, chosen)
    if "text" not in found:
        wanted = f"column {chosen['text']!r}" if "text" in chosen else "text column"
        raise NoPostsError(_not_found(wanted, "text", names))
    return found


def check_chosen(names: Collection[str], chosen: Mapping[str, str]) -> None:
    """A chosen column need not be in every file, but one that is in none is a mistake."""
    for field, name in chosen.items():
        if names and plain(name) not in map(plain, names):
            raise InputError(_not_found(f"column {name!r}", field, names))


def _not_found(wanted: str, field: str, names: Iterable[str]) -> str:
    listed = ", ".join(repr(name[:40]) for name in islice(names, 60)) or "none"
    return f"Found no {wanted} among {listed}. Name it with --column {field}=NAME."


def flags(names: Iterable[str]) -> dict[str, str]:
    """The columns that may rule a post out, each with its reason."""
    return {
        name: why for name in names for why, usual in _FLAG_NAMES.items() if plain(name) in usual
    }
