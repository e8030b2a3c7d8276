"""JSON of no known format that holds a whole table of posts."""

from collections.abc import Mapping
from typing import Any

from mbsum.inputs.formats.columns import recognise
from mbsum.inputs.formats.mapping import Record

_USUAL_KEYS = {"data", "feed", "items", "ordereditems", "posts", "results", "statuses", "tweets"}


def unwrap(record: Record, chosen: Mapping[str, str]) -> list[Any] | None:
    """The records inside, or None if this is no wrapper."""
    values = list(record.values())
    if not any(isinstance(value, list | dict) for value in values):
        return None
    text_keys = recognise(map(str, record), chosen).get("text", [])
    texts = record.get(text_keys[0]) if text_keys else None
    if text_keys and not (isinstance(texts, list) and texts and isinstance(texts[0], dict)):
        return _by_column(record) if isinstance(texts, list | dict) else None
    if isinstance(names := record.get("columns"), list) and isinstance(record.get("data"), list):
        rows = (row if isinstance(row, list) else [] for row in record["data"])
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    for key, value in record.items():
        if isinstance(value, list) and (
            str(key).lower() in _USUAL_KEYS or _are_posts(value, chosen)
        ):
            return value
    if len(values) > 1 and all(_are_posts([value], chosen) for value in values):
        return values  # Keyed by id, or by row number.
    if len(values) == 1 and isinstance(values[0], dict):
        return unwrap(values[0], chosen)
    return None


def _are_posts(values: list[Any], chosen: Mapping[str, str]) -> bool:
    first = values[0] if values else None
    fields = recognise(map(str, first), chosen) if isinstance(first, dict) else {}
    return "text" in fields and len(fields) > 1


def _by_column(columns: Record) -> list[Any] | None:
    """A list for each column, or as pandas writes it, an object keyed by row."""
    keyed = [dict(enumerate(c)) if isinstance(c, list) else c for c in columns.values()]
    if not all(isinstance(column, dict) and column.keys() == keyed[0].keys() for column in keyed):
        return None
    if len(keyed) == 1 and not all(str(row).isdecimal() for row in keyed[0]):
        return None
    return [dict(zip(columns, (c[row] for c in keyed), strict=True)) for row in keyed[0]]
