"""The services' timestamps."""

from datetime import UTC, datetime
from typing import Any


def moment_of(text: Any) -> datetime | None:
    """None for what no calendar has, such as the year 0000 that one client wrote."""
    try:
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (TypeError, ValueError, OverflowError):
        return None
