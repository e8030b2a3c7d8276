"""JSON of no known format that holds a post, or a whole table of them."""

from collections.abc import Callable, Mapping
from typing import Any

from mbsum.inputs.columns.kinds import count_words
from mbsum.inputs.columns.names import is_of_something_else, recognise
from mbsum.inputs.formats.paths import Batch, Record

_USUAL_KEYS = {"data", "feed", "items", "ordereditems", "posts", "results", "statuses", "tweets"}
_ACCOUNT_KEYS = ("users", "accounts", "authors", "profiles")
_SENTENCE = 5


def unwrap(
    record: Record, chosen: Mapping[str, str], is_known: Callable[[Record], bool]
) -> list[Any] | None:
    """The records inside, or None if this is no wrapper. ``is_known`` tells a service's record."""
    values = list(record.values())
    if not any(isinstance(value, list | dict) for value in values):
        return None
    fields = recognise(map(str, record), chosen)
    text_keys = fields.get("text", [])
    texts = record.get(text_keys[0]) if text_keys else None
    first = texts[0] if isinstance(texts, list) and texts else None
    if isinstance(texts, dict) and is_known(texts):
        return [texts]
    if text_keys and (not isinstance(first, dict) or (len(fields) > 1 and _is_styled(first))):
        table = _by_column(record) if isinstance(texts, list | dict) else None
        if table is not None or str(text_keys[0]).lower() not in _USUAL_KEYS:
            return table
    if isinstance(names := record.get("columns"), list) and isinstance(record.get("data"), list):
        rows = (row if isinstance(row, list) else [] for row in record["data"])
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]

    def is_post(value: Any) -> bool:
        if not isinstance(value, dict):
            return False
        found = recognise(map(str, value), chosen)
        return ("text" in found and len(found) > 1) or is_known(value)

    # A record with a time and a sentence of its own is a post, whatever it holds besides.
    is_bare = not ("time" in fields and _has_sentence(record))
    lists = {str(k).lower(): v for k, v in record.items() if isinstance(v, list)}
    held = [
        items
        for key, items in lists.items()
        if key in _USUAL_KEYS or (is_bare and items and is_post(items[0]))
    ]
    if not held and not fields.keys() - {"author", "title"} and not _has_sentence(record):
        held = [items for items in lists.values() if items and _may_hold_posts(items[0])]
        held = held or [lists[key] for key in _ACCOUNT_KEYS if key in lists]
    if held:
        return [
            {"text": item} if isinstance(item, str) else item for items in held for item in items
        ]
    if len(values) > 1 and all(map(is_post, values)):
        return values  # Keyed by id, or by row number.
    inner = [
        value
        for key, value in record.items()
        if isinstance(value, dict) and (key == "_source" or not is_of_something_else(str(key)))
    ]
    if is_bare and (known := list(filter(is_known, inner))):
        return known
    if fields.keys() - {"id"} or _has_sentence(record):
        return None
    if not chosen and len(posts := list(filter(is_post, inner))) == 1:
        return posts
    return next(filter(None, (unwrap(value, chosen, is_known) for value in inner)), None)


def have_own_text(records: Batch, chosen: Mapping[str, str]) -> bool:
    """Whether each has a string where its text should be, so that `unwrap` would give None."""
    keys = recognise(sorted(map(str, records.keys)), chosen).get("text", [])
    if not keys or keys[0].lower() in _USUAL_KEYS:
        return False
    return all(type(record.get(keys[0])) is str for record in records.values)


def _is_styled(part: Record) -> bool:
    return "text" in part and not recognise(map(str, part), {}).keys() - {"text", "url", "account"}


def _has_sentence(record: Record) -> bool:
    return any(isinstance(v, str) and count_words(v) >= _SENTENCE for v in record.values())


def _may_hold_posts(item: Any) -> bool:
    """By the values, where no name tells."""
    if not isinstance(item, dict):
        return isinstance(item, str) and count_words(item) >= _SENTENCE
    return _has_sentence(item) or any(
        isinstance(v, dict) and _has_sentence(v) for v in item.values()
    )


def _by_column(columns: Record) -> list[Any] | None:
    """A list for each column, or as pandas writes it, an object keyed by row."""
    keyed = [dict(enumerate(c)) if isinstance(c, list) else c for c in columns.values()]
    if not all(isinstance(column, dict) and column.keys() == keyed[0].keys() for column in keyed):
        return None
    if len(keyed) == 1 and not all(str(row).isdecimal() for row in keyed[0]):
        return None
    return [dict(zip(columns, (c[row] for c in keyed), strict=True)) for row in keyed[0]]
