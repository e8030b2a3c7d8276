"""Numbers, accounts and times as a reader would say them."""

from collections.abc import Mapping
from datetime import datetime, time


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tallied(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items())


def ordinal(place: int) -> str:
    suffix = "th" if 11 <= place % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place:,}{suffix}"


def percent(share: float) -> str:
    """Only none is 0% and only all is 100%."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def credited(author: str) -> str:
    """Only a handle gets an @: not an account's number, a DID or a name with spaces."""
    if author.isdecimal():
        return f"account {author}"
    return author if author.startswith("did:") or " " in author else f"@{author}"


def clock(local: datetime, before: str) -> str:
    """Nothing for the stroke of midnight, which is how a date without a time is held."""
    return "" if local.time() == time() else f"{before}{local:%H:%M}"
