"""Finding what ``--group-by`` names in a table or a record, and the names that it holds.

Readers pass it on in the column ``group``, as a cell: a name, a JSON list of names, "" where it is
blank, and null where the record has no such field.
"""

import ast
import json
import re
import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from mbsum.inputs.columns.names import plain

# The keys under which an object in a field, such as a hashtag or an account, has its name.
_NAME_KEYS = ("screen_name", "username", "userName", "acct", "handle", "tag", "text", "name")
MISSING = ("nan", "NaT", "<NA>")
"""How pandas spells a missing value."""
_LIST = re.compile(r"""\[\s*(?:["'{\d].*)?\]""", re.DOTALL)
_LONGEST_LIST = 100_000


def column_named(wanted: str | None, names: Collection[str]) -> str | None:
    if wanted is None or wanted in names:
        return wanted
    return next((name for name in names if plain(name) == plain(wanted) != ""), None)


def cells_of(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        return pl.Series(column.name, [_cell(_names(value)) for value in column.to_list()])
    return column.cast(pl.String, strict=False).fill_null("")


def cell_in(record: Mapping[str, Any], wanted: str) -> str | None:
    values = [record[wanted]] if wanted in record else _values_at(record, plain(wanted))
    if len(values) == 1 and isinstance(values[0], str):
        return values[0]
    names = _names(values)
    # An object without a name is no answer, and the error then offers its keys.
    is_nameless = not names and any(isinstance(value, Mapping) and value for value in values)
    return _cell(names) if values and not is_nameless else None


def names_in(cell: str) -> list[str]:
    """Tables hold lists as JSON or as Python prints them. Commas do not split: "Paris, Texas"."""
    if len(cell) < _LONGEST_LIST and _LIST.fullmatch(cell.strip()):
        for parse in (json.loads, ast.literal_eval):
            with (
                suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
                warnings.catch_warnings(action="ignore"),
            ):
                return _names(parse(cell.strip()))
    return [cell]


def _values_at(value: Any, wanted: str) -> list[Any]:
    """``wanted`` is a path without its dots. It leads through every item of a list."""
    if isinstance(value, list):
        return [found for item in value for found in _values_at(item, wanted)]
    for key, inner in value.items() if isinstance(value, Mapping) else ():
        if (step := plain(str(key))) and wanted.startswith(step):
            rest = wanted.removeprefix(step)
            if found := _values_at(inner, rest) if rest else [inner]:
                return found
    return []


def _names(value: Any) -> list[str]:
    if isinstance(value, list | tuple | set | np.ndarray):
        return [name for item in value for name in _names(item)]
    if isinstance(value, Mapping):
        return _names(next((value[key] for key in _NAME_KEYS if value.get(key)), None))
    if isinstance(value, bool):
        return [str(value).lower()]
    name = str(value).encode(errors="replace").decode()  # JSON can hold half of an emoji.
    return [] if value is None or name in MISSING else [name]


def _cell(names: list[str]) -> str:
    return json.dumps(names) if names else ""
