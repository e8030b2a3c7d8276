"""What a column's name says of its content."""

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
        status_text record_text texto texte tweets selftext 正文 微博正文 本文 текст testo""",
    "time": """created_at timestamp datetime tweet_created tweet_created_at time date created
        posted_at published_at published posted post_date tweet_date tweet_time tweet_at
        created_time created_utc date_created created_date creation_date date_posted utc_time
        time_utc date_utc timestamp_utc created_at_utc timestamp_ms unix_timestamp
        record_created_at fecha datum 发布时间 日期 дата""",
    "date": "date day",
    "author": """screen_name user_screen_name author_username author_handle author_screen_name
        author username user_username user_handle handle user account_acct acct account
        author_name name autor usuario""",
    "account": "author_id user_id_str user_id author_did user_did",
    "seen": "indexed_at",
    "title": "title headline post_title submission_title titulo título titre titel titolo 标题",
    "original_author": """original_author retweet_screen_name retweeted_username retweeted_user
        retweeted_status_user_screen_name""",
    "url": "permalink tweet_url post_url status_url url link",
    "lang": "lang language tweet_language langs idioma langue sprache lingua 语言 язык",
    "followers": """followers followers_count follower_count user_followers user_followers_count
        author_followers author_public_metrics_followers_count account_followers_count
        public_metrics_followers_count seguidores abonnés follower 粉丝数 подписчики""",
    "reposts": """reposts repost_count retweets retweet_count retweets_count reblogs_count shares
        public_metrics_retweet_count nretweets stats_retweets forwards compartidos partages 转发数
        репосты""",
    "likes": """likes like_count likes_count favorites favourites favorite_count
        public_metrics_like_count nlikes stats_likes me_gusta curtidas j_aime gefällt_mir mi_piace
        点赞数 いいね лайки""",
    "replies": """replies reply_count replies_count public_metrics_reply_count nreplies comments
        comment_count comments_count num_comments stats_comments respuestas respostas réponses
        antworten risposte 评论数 ответы""",
    "repost_of": """repost_of retweet_of retweet_id retweet_status_id retweeted_status_id_str
        retweeted_status_id referenced_tweets_retweeted_id""",
    "reply_to": """in_reply_to_status_id_str in_reply_to_status_id in_reply_to_id
        in_reply_to_tweet_id reply_to_status_id reply_to parent_id
        referenced_tweets_replied_to_id""",
    "quote_of": """quote_of quoted_status_id_str quoted_status_id quote_tweet_id quote_id
        referenced_tweets_quoted_id""",
}
FIELDS = tuple(field for field in _USUAL_NAMES if field not in ("account", "seen", "title"))
"""Those that the user can name a column for."""
# Columns that mark a post as not for quoting, by the reason that they give.
_FLAGS = {
    "private": """visibility privacy protected user_protected author_protected private is_private
        is_protected is_public local_only friends_only""",
    "promoted": "promoted is_promoted is_ad sponsored",
    "deleted": "deleted is_deleted deleted_at removed is_removed removed_by_category",
    "withheld": "withheld_copyright withheld_scope withheld_in_countries is_withheld",
    "opted out": "noindex account_noindex labels author_labels",
}


@lru_cache(4096)
def plain(name: str) -> str:
    """A name without the letter case, spaces and punctuation in which people differ."""
    return re.sub(r"[\W_]+", "", name.removeprefix("ï»¿").casefold())


def _ranked(groups: Mapping[str, str]) -> dict[str, list[str]]:
    return {key: [plain(name) for name in names.split()] for key, names in groups.items()}


_CANDIDATES, _FLAG_NAMES = _ranked(_USUAL_NAMES), _ranked(_FLAGS)
_OF_SOMETHING_ELSE = re.compile(
    r"quot|retweet|repost|reblog|repl|parent|mention|target|source|translat|vertex2|conversation"
    r"|thread|media|image|photo|video.?url|avatar|location|place|city|country|query|keyword|search"
    r"|label|categor|topic|hashtag|sentiment|subreddit|error"
)
_OF_ACCOUNT = re.compile(r"user|author|account|profile|owner|page|channel|bio|about|join")
_OF_COLLECTING = re.compile(
    r"collect|scrap|crawl|fetch|retriev|download|index|updat|edit|modif|expir"
)
_OF_PERSON = re.compile(
    r"user|author|handle|screen|nick|sender|poster|owner|^from|vertex1|aut(?:o|eu)r|usu[aá]rio"
    r"|nutzer|utilisateur|utente|昵称|作者|用户名|ユーザー|автор|пользовател"
)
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


def is_of_something_else(name: str) -> bool:
    """Of another post, such as a quoted one, or of what a researcher added."""
    return bool(_OF_SOMETHING_ELSE.search(plain(name)))


def is_of_account(name: str) -> bool:
    return bool(_OF_ACCOUNT.search(plain(name)))


def is_of_collecting(name: str) -> bool:
    return bool(_OF_COLLECTING.search(plain(name)))


def is_of_posting(name: str) -> bool:
    """Where "timestamp" or "created" could be the scraper's or the account's."""
    return bool(re.search("post|publi|tweet", plain(name)))


def is_of_email(name: str) -> bool:
    return bool(re.search("mail|correo|courriel|邮箱|メール|почта", plain(name)))


def is_of_person(name: str) -> bool:
    return bool(_OF_PERSON.search(plain(name)))


def no_text(names: Collection[str], chosen: Mapping[str, str]) -> NoPostsError:
    wanted = f"column {chosen['text']!r}" if "text" in chosen else "text column"
    return NoPostsError(_not_found(wanted, "text", names))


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
