"""Which columns hold a post's link, id, author and language."""

import re
from collections.abc import Sequence

from mbsum.core.text.stop_words import LISTED
from mbsum.inputs.columns import names
from mbsum.inputs.columns.kinds import Column, Kind
from mbsum.inputs.values.permalinks import AT_URI, parts_of

_HANDLE = r"^@?(?=.*[A-Za-z])(?a:\w[\w.:-]{1,60}(?:@[\w.-]+)?)$|^\[deleted\]$"
_ADDRESS = r"^[^@\s]+@\S+\.\w+$"
_REDDIT_ID = r"^t\d_\w+$"
_ROW_NUMBERS = ("", "index", "row", "unnamed0", "x")
_MOST = 0.6


def choose_url(named: list[Column], others: Sequence[Column]) -> list[Column]:
    """A permalink, before a link that the post only shares."""
    links = [
        column
        for column in (*named, *others)
        if column in named or (not names.is_of_something_else(column.name) and column.is_full)
        if column.kind == Kind.LINK and _is_permalink(column, others)
    ]
    return list(dict.fromkeys([*sorted(links, key=lambda c: -c.distinct)[:1], *named]))


def _is_permalink(column: Column, others: Sequence[Column]) -> bool:
    if column.share("^at://"):
        return False
    known = sum(bool(parts_of(link)[1]) or "/comments/" in link for link in column.filled)
    return known > _MOST * len(column.filled) or any(
        _ends_in(column, other) for other in others if other.kind in (Kind.NUMBER, Kind.TOKEN)
    )


def _ends_in(links: Column, ids: Column) -> bool:
    pairs = zip(links.cells, ids.cells, strict=True)
    hits = {id_ for link, id_ in pairs if len(id_) > 4 and link.rstrip("/").endswith(id_)}
    return len(hits) > _MOST * len(links.cells) and not ids.share("^[A-Za-z_]+$")


def choose_id(
    named: list[Column], others: Sequence[Column], url: Column | None, is_nameless: bool
) -> list[Column]:
    """``is_nameless`` says that the names tell nothing, so that weaker signs count."""
    free = [c for c in others if c.is_full and not names.is_of_something_else(c.name)]
    if addresses := [c for c in (*named, *free) if c.kind == Kind.LINK and c.share(AT_URI) > _MOST]:
        return list(dict.fromkeys([max(addresses, key=lambda c: c.distinct), *named]))
    linked = [parts_of(link)[1] for link in url.cells] if url else []
    if any(linked):
        if same := [c for c in (*named, *free) if c.agreement(linked) > _MOST]:
            return list(dict.fromkeys([same[0], *named]))
        if url and named and named[0].distinct > url.distinct and url.is_full:
            return []  # A row for each edge of a network: the link tells which are one post.
    if any(column.filled for column in named):
        return named
    free = [c for c in free if not names.is_of_account(c.name) and _is_id(c, is_nameless)]
    return [*sorted(free, key=lambda c: (-c.distinct, -len(c.filled[0])))[:1], *named]


def _is_id(column: Column, is_nameless: bool) -> bool:
    if column.share(r"^\d[.,]\d+[eE]\+?1[5-8]$") > _MOST:
        return True  # As a spreadsheet rounds it.
    lengths = set(map(len, column.filled))
    if column.distinct < 0.8 * len(column.filled) or max(lengths) - min(lengths) > 1:
        return False
    if column.kind == Kind.NUMBER and column.share(r"\d{15}") == 1:
        return True
    if not is_nameless or names.plain(column.name) in _ROW_NUMBERS or column.distinct < 3:
        return False
    if column.share(r"^\d{1,9}$") == 1:
        numbers = set(map(int, column.filled))
        return max(numbers) - min(numbers) + 1 == len(numbers) == len(column.cells)
    return column.kind == Kind.TOKEN and len(lengths) == 1 and column.share(r"^[^@]*\d") > 0.8


def choose_author(
    named: list[Column], others: Sequence[Column], url: Column | None, is_nameless: bool
) -> list[Column]:
    """A handle before a display name, and the one in the permalink before any other."""
    named = [c for c in named if c.kind not in (Kind.FLAG, Kind.STRUCTURE)]
    named = [column for column in named if column.share(_REDDIT_ID) < _MOST]
    free = [c for c in others if c.is_full and not names.is_of_something_else(c.name)]
    free = [column for column in free if not _may_be_email(column)]
    hinted = [
        column
        for column in free
        if names.is_of_person(column.name)
        and not re.search(r"id$|desc|bio|lang|zone|type|color|flair", names.plain(column.name))
        and column.kind in (Kind.TOKEN, Kind.WORDS)
        and column.length < 5
    ]
    linked = [parts_of(link)[0] for link in url.cells] if url else []
    tiers = (
        (c for c in (*named, *free) if any(linked) and c.agreement(linked) > _MOST),
        (c for c in (*named, *hinted) if c.share(_HANDLE) > 0.9),
        (c for c in free if c.share("^@") == 1 and c.share(_HANDLE) > 0.9),
        (c for c in named if c.filled),
        hinted,
        (c for c in free if not any(linked) and _looks_like_handles(c, is_nameless)),
    )
    best = next((column for tier in tiers for column in tier), None)
    return list(dict.fromkeys([best, *named])) if best else named


def _may_be_email(column: Column) -> bool:
    """A Mastodon handle looks the same, so only its column's name can vouch for it."""
    is_vouched_for = re.search("handle|acct|username|screenname", names.plain(column.name))
    return names.is_of_email(column.name) or (not is_vouched_for and column.share(_ADDRESS) > 0)


def _looks_like_handles(column: Column, is_nameless: bool) -> bool:
    """Unlike categories they are many, unlike ids they differ in length, and few are words."""
    if column.kind != Kind.TOKEN or column.share(_HANDLE) < 0.9:
        return False
    is_varied = column.distinct >= max(min(8, len(column.filled) / 2), 2)
    is_coined = column.share(r"[_\d.@]|[a-z][A-Z]") >= 0.1 or is_nameless
    return is_varied and is_coined and len(set(map(len, column.filled))) > 1


def choose_language(others: Sequence[Column]) -> list[Column]:
    """Codes in lower case. Countries' codes are in capitals, and are not all languages' too."""

    def holds_codes(column: Column) -> bool:
        codes = sum(cell.partition("-")[0] in (*LISTED, "und") for cell in column.filled)
        return column.kind == Kind.TOKEN and codes > 0.9 * len(column.filled)

    tests = (names.is_of_account, names.is_of_something_else)
    return [c for c in others if not any(t(c.name) for t in tests) and holds_codes(c)][:1]
