"""Which column holds the posts' words."""

import re
from collections.abc import Sequence

from mbsum.inputs.columns.kinds import Column, Kind, count_words
from mbsum.inputs.columns.names import is_of_account, is_of_something_else, plain
from mbsum.plugin.source import NoPostsError

_FEWEST_WORDS = 3.5
_MARKS_OF_POSTS = r"^RT @|(?:^|\s)[@#]\w|https?://"
_CLEAR_LEAD = 1.5


def choose_text(named: list[Column], columns: Sequence[Column]) -> list[Column]:
    """The columns to take the text from, best first. A usual name counts if the values allow it."""
    usable = [column for column in named if column.kind not in (Kind.FLAG, Kind.TIME)]
    worded = [c for c in usable if c.kind == Kind.WORDS and not _is_banner(c, columns)]
    if worded and (worded[0].length >= _FEWEST_WORDS or plain(worded[0].name) == "text"):
        # Behind real words, a column of codes would turn a post without text into its code.
        return [column for column in usable if column in worded or column.kind == Kind.BLANK]
    rivals = [c for c in columns if c not in named and _is_prose(c) and not _is_banner(c, columns)]
    if usable:
        # Short posts are still posts. Codes, categories and banners give way to prose.
        if any(2 * column.distinct > len(column.filled) for column in worded):
            return usable
        rivals = [column for column in rivals if not is_profile(column)]
    return [_most_like_posts(rivals, columns)] if rivals else usable


def is_profile(column: Column) -> bool:
    return is_of_account(column.name) or plain(column.name) in ("description", "note")


def is_title(column: Column) -> bool:
    """Of each post, and not of the page or thread that many posts are on."""
    return column.kind == Kind.WORDS and column.distinct >= 0.8 * len(column.filled)


def fills_gaps(titles: Column, bodies: Column) -> bool:
    """Whether the rows without a body have titles of their own, as Reddit's links do."""
    alone = [title for title, body in zip(titles.cells, bodies.cells, strict=True) if not body]
    elsewhere = {title for title, body in zip(titles.cells, bodies.cells, strict=True) if body}
    return is_title(Column(titles.name, alone)) and elsewhere.isdisjoint(alone)


def _is_prose(column: Column) -> bool:
    is_varied = 3 * column.distinct > len(column.filled) or column.distinct > 5
    return column.length >= _FEWEST_WORDS and is_varied and not is_of_something_else(column.name)


def _is_banner(column: Column, columns: Sequence[Column]) -> bool:
    """Scrapers save the lines above a post, which only repeat the row's name, handle and date."""
    if column.share("\n") < 0.8:
        return False

    def is_echo(row: int) -> bool:
        own, others = column.cells[row], {other.cells[row] for other in columns}
        lines = own.splitlines()
        rest = [line for line in lines if line not in others and not re.fullmatch(r"@\S+", line)]
        return len(rest) < len(lines) and count_words(" ".join(rest)) <= 2

    return 2 * sum(map(is_echo, range(len(column.cells)))) > len(column.cells)


def _most_like_posts(rivals: list[Column], columns: Sequence[Column]) -> Column:
    people = [c for c in columns if c.kind == Kind.TOKEN and 2 * c.distinct > len(c.cells) / 5]

    def merit(column: Column) -> float:
        is_about_author = is_profile(column) or any(
            column.follows(person) and column.distinct <= person.distinct for person in people
        )
        # A post is hardly ever blank, but reposts repeat.
        fill = len(column.filled) / len(column.cells)
        variety: float = fill**3 * (column.distinct / len(column.filled)) ** 0.5
        return (
            column.length
            * variety
            * (1 + column.share(_MARKS_OF_POSTS))
            / (1 + 3 * is_about_author)
        )

    best, *others = sorted(rivals, key=merit, reverse=True)
    close = [other for other in others if _CLEAR_LEAD * merit(other) > merit(best)]
    if unlike := [other for other in close if not _is_version(other, best)]:
        raise NoPostsError(
            f"Both {best.name[:40]!r} and {unlike[0].name[:40]!r} read like posts. "
            "Name the right one with --column text=NAME."
        )
    return max([best, *close], key=lambda column: sum(map(len, column.filled)))


def _is_version(one: Column, other: Column) -> bool:
    """Whether one is the other cut short, or cleaned for analysis."""

    def is_alike(*cells: str) -> bool:
        first, second = (set(re.findall(r"\w+", cell.lower())) for cell in cells)
        return 2 * len(first & second) >= min(len(first), len(second))

    pairs = [pair for pair in zip(one.cells, other.cells, strict=True) if all(pair)]
    return 2 * sum(is_alike(*pair) for pair in pairs) > len(pairs)
