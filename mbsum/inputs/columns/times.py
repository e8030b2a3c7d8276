"""Which column says when each post was written."""

from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache

import polars as pl

from mbsum.core import tweet_ids
from mbsum.inputs.columns import names
from mbsum.inputs.columns.kinds import Column, Kind
from mbsum.inputs.values.spellings import UTC_TIME, parse_freely

# From 2005 to 2039, in any unit down to nanoseconds.
_UNIX = r"^(?:1[1-9]|2[01])\d{8}(?:\d{3}){0,2}(?:\.\d+)?$"
_SERIAL = r"^(?:39|4\d|5[01])\d{3}[.,]\d{3,}$"  # Days, as a spreadsheet counts them.
_CLOCK = r"\d[:h時时]\s?\d|\s\d\d?\.\d\d(?!\.\d{4})"
_ZONED = r"\d:\d\d(?:[.,]\d+)?\s*(?:[AaPp][Mm]\s*)?(?:Z|[+-]\d\d|(?![AP]M)[A-Z]{3,4}\b|\w+/\w+)"
_WIDEST_ZONE = timedelta(hours=26)
_AGE_OF_ACCOUNTS = timedelta(days=60)


def choose_time(
    named: list[Column], others: Sequence[Column], ids: Column | None, author: Column | None
) -> list[Column]:
    """The columns to take the time from, best first. An exact time beats a zoneless one."""
    first = next((column for column in named if column.filled), None)
    if first and (posting := _posting_time(first, named, author)):
        first, named = posting, [posting]
    if first and _exactness(first) == 2:
        return named
    rivals = [c for c in (*named, *others) if _is_time(c) and (c in named or _may_be_posting(c))]
    if first and first.kind == Kind.CLOCK:
        return [*(column for column in rivals if _has_clock(column) and column in named), *named]
    if first is None or (first not in rivals and first.kind != Kind.NUMBER):
        first = _likeliest(rivals, ids, author) or first
    if first is None:
        return named
    better = [c for c in rivals if _sureness(c) > _sureness(first) and _agree(c, first)]
    return list(dict.fromkeys([*sorted(better, key=_sureness, reverse=True), first, *named]))


def _posting_time(first: Column, named: list[Column], author: Column | None) -> Column | None:
    """Another of the named columns, if the first is the time of scraping or an account's age."""
    if len(named) < 2 or not _is_time(first) or names.is_of_posting(first.name):
        return None
    others = [c for c in named if c is not first and c.is_full and _is_time(c)]
    is_of_account = author is not None and first.follows(author)
    others = [c for c in others if is_of_account or names.is_of_posting(c.name)]
    return next((column for column in others if not _agree(first, column)), None)


def _sureness(column: Column) -> tuple[int, bool]:
    return _exactness(column), names.plain(column.name).endswith(("utc", "gmt"))


def _has_clock(column: Column) -> bool:
    return bool(_exactness(column)) and column.share(r"00:00:00$") < 1


def clock_for(day: Column, columns: Sequence[Column]) -> Column | None:
    """The time of day, where a table has it apart from the date."""
    if day.kind != Kind.TIME or _has_clock(day):
        return None
    clocks = (c for c in columns if c.kind == Kind.CLOCK and c.is_full and _may_be_posting(c))
    return next((c for c in clocks if names.plain(c.name) not in ("duration", "length")), None)


def _is_time(column: Column) -> bool:
    is_number = column.kind == Kind.NUMBER
    return column.kind == Kind.TIME or (
        is_number and (column.share(_UNIX) > 0.95 or column.share(_SERIAL) > 0.7)
    )


def _may_be_posting(column: Column) -> bool:
    tests = (names.is_of_account, names.is_of_collecting, names.is_of_something_else)
    is_id = column.kind == Kind.NUMBER and names.plain(column.name).endswith("id")
    return column.is_full and not is_id and not any(test(column.name) for test in tests)


def _exactness(column: Column) -> int:
    """2 for an instant, 1 for a local time, 0 for a day."""
    if column.kind == Kind.CLOCK:
        return 0
    if column.share(_ZONED) > 0.5 or column.share(_UNIX) > 0.5:
        return 2
    return int(column.share(f"{_CLOCK}|{_SERIAL}") > 0.5)


def _likeliest(rivals: list[Column], ids: Column | None, author: Column | None) -> Column | None:
    """Without a telling name, a post's time is not its account's nor that of collecting it."""
    # Numbers in the range of Unix time may be ids.
    rivals = [column for column in rivals if column.kind == Kind.TIME] or rivals
    if len(rivals) < 2:
        return next(iter(rivals), None)
    if ids:
        by_id = pl.select(tweet_ids.time_in(pl.lit(pl.Series(ids.cells)))).to_series()
        rivals = [column for column in rivals if _is_near(column, by_id)] or rivals
    if author:
        rivals = [column for column in rivals if not column.follows(author)] or rivals
    finest = max(rivals, key=lambda column: column.distinct)
    rivals = [column for column in rivals if 2 * column.distinct > finest.distinct]
    times = {column: _readings(column)[0].drop_nulls().sort() for column in rivals}
    middles = {column: read[len(read) // 2] for column, read in times.items() if len(read)}
    recent = [c for c in middles if max(middles.values()) - middles[c] < _AGE_OF_ACCOUNTS]
    return min(recent, key=middles.__getitem__, default=finest)


def _agree(one: Column, other: Column) -> bool:
    """Whether they are the same moments, by clocks that are whole quarter hours apart."""
    if not any(_is_near(one, times) for times in _readings(other)):
        return False
    minutes = (_readings(one)[0].dt.minute() - _readings(other)[0].dt.minute()) % 15
    return not _exactness(other) or 2 * (minutes == 0).sum() > minutes.count()


def _is_near(column: Column, times: pl.Series) -> bool:
    gaps = ((own - times).abs() <= _WIDEST_ZONE for own in _readings(column))
    return any(near.sum() > 0.8 * near.count() for near in gaps)


@lru_cache(16)
def _readings(column: Column) -> tuple[pl.Series, pl.Series]:
    """With the day first and with the month first, or whichever of them is a date."""
    cells = pl.Series(column.cells, dtype=pl.String)
    plain = cells.str.strptime(UTC_TIME, "%Y-%m-%d %H:%M:%S", strict=False)
    if plain.count() == len(column.filled) and column.share(r"^\d{4}") == 1:
        return plain, plain
    found = parse_freely(cells)
    return found["dmy"].fill_null(found["mdy"]), found["mdy"].fill_null(found["dmy"])
