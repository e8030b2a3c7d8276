"""Days, spans and lengths of time, as a newspaper writes them."""

from datetime import datetime, time, timedelta

from mbsum.core.text.wording import clock, counted
from mbsum.core.time_axis import DAY, HOUR, MINUTE, MONTH

_UNITS = {"year": 12 * MONTH, "month": MONTH, "day": DAY, "hour": HOUR, "minute": MINUTE}
_LONG_SPAN = timedelta(days=60)


def day(local: datetime) -> str:
    return f"{local.day} {local:%b}"


def minute(local: datetime) -> str:
    return f"{day(local)} {local.year}{clock(local, ', ')}"


def days(first: datetime, last: datetime) -> str:
    """For a title: "4–13 November 2024", "March to June 2020"."""
    end = f"{last:%B} {last.year}"
    year = f" {first.year}" * (first.year != last.year)
    if last - first > _LONG_SPAN:
        return f"{first:%B}{year} to {end}"
    if (first.year, first.month) != (last.year, last.month):
        return f"{first.day} {first:%B}{year} to {last.day} {end}"
    return f"{first.day}–" * (first.day != last.day) + f"{last.day} {end}"


def stretch(start: datetime, end: datetime, *, with_year: bool = False) -> str:
    """From ``start`` to just before ``end``: "22 Oct, 14:00–14:15", "23–25 Apr"."""
    last = end - timedelta(minutes=1)
    is_same_year = start.year == last.year
    first_day = day(start) + f" {start.year}" * (not is_same_year)
    year = f" {last.year}" * (with_year or not is_same_year)
    is_whole_days = start.time() == end.time() == time()
    if start.date() == last.date():
        hours = f", {start:%H:%M}" + f"–{end:%H:%M}" * (start != last)
        return first_day + year + hours * (not is_whole_days)
    if not is_whole_days:
        return f"{first_day}, {start:%H:%M} to {day(end)}{year and f' {end.year}'}, {end:%H:%M}"
    if is_same_year and start.month == last.month:
        return f"{start.day}–{day(last)}{year}"
    return f"{first_day} to {day(last)}{year}"


def length(seconds: float) -> str:
    """Rounded, in the largest unit that goes into it exactly or at least twice."""
    fitting = (unit for unit, size in _UNITS.items() if seconds >= 2 * size or seconds == size)
    unit = next(fitting, "minute")
    return counted(round(seconds / _UNITS[unit]), unit)
