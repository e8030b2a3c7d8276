"""JSON Lines, JSON arrays and the X archive's scripts, a record at a time."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

import polars as pl

from mbsum.core.errors import InputError
from mbsum.core.limits import LONGEST_JSON_VALUE, check_length
from mbsum.inputs.formats.records import tabulate
from mbsum.plugin.source import Source

_BLOCK = 1 << 20
_OPENS_RECORD = re.compile(r'\s*(\[\s*)?\{\s*"')
_HAS_RECORD_LINE = re.compile(r'^\{\s*"[^"\n]*"\s*:', re.MULTILINE)
_BETWEEN_RECORDS = re.compile(r"[\s,;\[\]\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


class JsonReader:
    def recognises(self, source: Source) -> bool:
        # The first line may be the tail of a record, where a file was split by size.
        second_line = source.head.partition("\n")[2]
        return source.is_text and bool(
            _OPENS_RECORD.match(source.head)
            or _HAS_RECORD_LINE.match(second_line)
            or (source.suffix in (".json", ".jsonl", ".ndjson") and _may_be_json(source.head))
        )

    def read(self, source: Source) -> Iterator[pl.DataFrame]:
        with source.open_text() as stream:
            yield from tabulate(json_values(stream), source)


def _may_be_json(head: str) -> bool:
    return bool(re.match(r"\s*[\[{]", head) or _HAS_RECORD_LINE.search(head))


def json_values(stream: IO[str]) -> Iterator[Any]:
    """Each value, with the items of a top-level array as values. A damaged one is None.

    Outer brackets and commas only separate records, so an array needs no more memory than lines do,
    and one that was never closed still gives its records.
    """
    text, at, is_last = "", 0, False
    while True:
        at = _BETWEEN_RECORDS.match(text, at).end()  # type: ignore[union-attr]
        step = _next_value(text, at, is_last) if at < len(text) else None
        if step:
            value, at = step
            yield value
        elif is_last:
            return
        else:
            # A little of what came before shows how the record is indented.
            start = max(at - 200, 0)
            check_length(len(text) - at, LONGEST_JSON_VALUE, "JSON value")
            block = stream.read(max(_BLOCK, len(text) - at))
            text, at, is_last = text[start:] + block, at - start, not block


def _next_value(text: str, at: int, is_last: bool) -> tuple[Any, int] | None:
    """The value that starts here and its end, or None if more text is needed to tell."""
    is_cut = False
    if text[at] == "{" or text.startswith("null", at):
        try:
            return _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            is_cut = error.pos > len(text) - 12 or error.msg.startswith("Unterminated")
        except (ValueError, RecursionError):
            pass
    if is_cut and not is_last:
        return None
    # Reading goes on at the next line that is indented no deeper and closes nothing.
    before = text[max(at - 200, 0) : at].rpartition("\n")[2]
    depth = len(before) - len(before.lstrip())
    resumed = re.compile(rf"\n[ \t]{{0,{depth}}}(?=[^\s}}\]])").search(text, at)
    if not resumed and not is_last:
        return None
    end = resumed.end() if resumed else len(text)
    if before.rstrip().endswith((",", "[")) and not is_cut and text.find('{"', at + 1, end) > 0:
        raise InputError(
            f"The JSON is damaged near {text[at : at + 40]!r}, in a line of many records. "
            "Export it again."
        )
    return None, end
