"""What the address of a post says of it."""

import re

import polars as pl

_POSTS = (
    r"(?:twitter|x)\.com/(?:#!/)?(?:i/(?:web/)?|(\w+)/)status(?:es)?/(\d+)",
    r"bsky\.app/profile/([\w.:-]+)/post/(\w+)",
    r"/(?:@|users/)([\w.-]+)(?:@[\w.-]+)?/(?:statuses/|posts?/|video/)?(\w+)",
    r"t\.me/(?:s/)?(\w+)/(\d+)",
    r"/(\w[\w.-]*)/(?:status|posts)/(\w+)",
)
_PATTERNS = [re.compile(pattern) for pattern in _POSTS]
_FEDIVERSE = r"^https?://([^/]+)/(?:@|users/)([\w.-]+)/(?:statuses/)?\d+$"
AT_URI = r"^at://([^/]+)/app\.bsky\.feed\.post/([^/]+)$"


def parts_of(link: str) -> tuple[str, str]:
    """The handle and the post's id, each empty if the link does not have it."""
    found = next(filter(None, (pattern.search(link) for pattern in _PATTERNS)), None)
    return (found[1] or "", found[2]) if found else ("", "")


def author_in(links: pl.Expr) -> pl.Expr:
    """Only where the service is known to put the author there."""
    with_server = pl.when(links.str.contains(_FEDIVERSE)).then(links)
    return pl.coalesce(
        with_server.str.replace(_FEDIVERSE, "${2}@${1}"),
        *(links.str.extract(pattern) for pattern in _POSTS[:4]),
    )


def web_address(link: pl.Expr) -> pl.Expr:
    """For Bluesky's ``at://`` addresses, and Reddit's, which lack the host."""
    bluesky = link.str.replace(AT_URI, "https://bsky.app/profile/${1}/post/${2}")
    return bluesky.str.replace("^/r/", "https://www.reddit.com/r/")
