"""JSON Lines, JSON arrays and the X archive's scripts, so that damage costs only its record."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import IO, Any

import polars as pl

from mbsum.core.errors import InputError
from mbsum.core.limits import LONGEST_JSON_VALUE, LONGEST_ROW, check_length
from mbsum.inputs.containers.headers import ROWS_READ, find_header
from mbsum.inputs.containers.json_blocks import BlockDecoder, uncollected
from mbsum.inputs.formats.records import tabulate, tabulate_blocks
from mbsum.inputs.formats.shapes import catalogue
from mbsum.plugin.source import Source

_BLOCK = 1 << 18  # Its records stay in the processor's cache until they are columns.
_CONTEXT = 200
_OPENS_RECORD = re.compile(r'\s*(\[\s*)?\{\s*"')
_HAS_RECORD_LINE = re.compile(r'^\{\s*"[^"\n]*"\s*:', re.MULTILINE)
_BETWEEN_RECORDS = re.compile(r"[\s,;\[\]\ufeff]*")
_OPENS_LIST = re.compile(r'\s*\[\s*(?:\[\s*["\d]|"(?:[^"\\]|\\.)*"\s*(?:,\s*(?:"|null)|\]\s*$))')
_FIRST_ITEM, _NEXT_ITEM, _ENDS_ITEM = map(re.compile, (r"\s*\[\s*", r"\s*,\s*", r"\s*[,\]]"))
_STRING_LINE = re.compile(r'"(?:[^"\\\n]|\\.)*"\n')
_EVENT_STREAM = re.compile(r'(?:(?::|id:|retry:|event:).*\n|data: ?\d*\n|\n)*data: ?\{\s*"')
_FRAME = re.compile(r'\s*\[\s*"(?:EVENT|EOSE|NOTICE|AUTH|OK|CLOSED|REQ)"\s*,')
_DEEPEST_NESTING = 3500  # A Bluesky thread takes two levels for each of up to 1,000 replies.
_DECODER = json.JSONDecoder(strict=False)


class JsonReader:
    def recognises(self, source: Source) -> bool:
        # The first line may be a remark, or the tail of a record where a file was split by size.
        below = source.head.partition("\n")[2]
        return source.is_text and bool(
            _OPENS_RECORD.match(source.head)
            or _OPENS_LIST.match(source.head)
            or _EVENT_STREAM.match(source.head)
            or _FRAME.match(source.head)
            or _HAS_RECORD_LINE.match(re.sub(r"\A\[\s*", "", below))
            or (source.suffix in (".json", ".jsonl", ".ndjson") and _may_be_json(source.head))
        )

    def read(self, source: Source) -> Iterator[pl.DataFrame]:
        read: Callable[[IO[str]], Iterator[Any]]
        if _EVENT_STREAM.match(source.head):
            read = _events
        elif _FRAME.match(source.head):
            read = _frames
        elif _OPENS_LIST.match(source.head):
            read = partial(_listed, source=source)
        elif _STRING_LINE.match(source.head):
            read = _string_lines
        else:
            yield from uncollected(tabulate_blocks(json_blocks(source), source))
            return
        with source.open_text() as stream:
            yield from tabulate(read(stream), source)


def _may_be_json(head: str) -> bool:
    return bool(
        re.match(r"\s*[\[{]", head) or _HAS_RECORD_LINE.search(head) or _STRING_LINE.match(head)
    )


def _decoded(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None


def _string_lines(stream: IO[str]) -> Iterator[Any]:
    return ({"text": text} if (text := _decoded(line)) else None for line in stream)


def _events(stream: IO[str]) -> Iterator[Any]:
    """A saved stream of server-sent events, each as a WebSocket would have sent it."""
    event = None
    while line := stream.readline(LONGEST_ROW + 1):
        check_length(len(line), LONGEST_ROW, "line")
        field, _, value = (part.strip() for part in line.partition(":"))
        if field == "data":
            is_bare = event in (None, "message")
            yield _decoded(value) if is_bare else {"event": event, "stream": [], "payload": value}
        event = value if field == "event" else event if line.strip() else None


def _frames(stream: IO[str]) -> Iterator[Any]:
    """A WebSocket's messages, one a line, each a list that may end in an event."""
    while line := stream.readline(LONGEST_ROW + 1):
        check_length(len(line), LONGEST_ROW, "line")
        match _decoded(line) if line.strip() else []:
            case ["EVENT", *_, event]:
                yield event
            case None:
                yield None


def _listed(stream: IO[str], source: Source) -> Iterator[Any]:
    """One array of texts, or of rows."""
    items = _items(stream)
    first = next(items)
    if not isinstance(first, list):
        return ({"text": item} for item in chain([first], items))
    lists = (row for row in chain([first], items) if isinstance(row, list))
    rows = (["" if cell is None else str(cell) for cell in row] for row in lists)
    early = list(islice(rows, ROWS_READ))
    header = find_header(early, source.columns)
    names, first_row = (header.names, header.first_row) if header else ([], 0)
    return (dict(zip(names, row, strict=False)) for row in chain(early[first_row:], rows))


def _items(stream: IO[str]) -> Iterator[Any]:
    """The items of an array that is all there is. Without keys, damage cannot be told from text."""
    text, at, opening = "", 0, _FIRST_ITEM
    while True:
        with suppress(ValueError, RecursionError):
            while start := opening.match(text, at):
                item, end = _DECODER.raw_decode(text, start.end())
                if not _ENDS_ITEM.match(text, end):
                    break
                at, opening = end, _NEXT_ITEM
                yield item
        check_length(len(text) - at, LONGEST_JSON_VALUE, "JSON value")
        if not (block := stream.read(max(_BLOCK, len(text) - at))):
            break
        text, at = text[at:] + block, 0
    if text[at:].strip() != "]":
        raise InputError("The JSON list is cut short or damaged. Export it again.")


def json_blocks(source: Source, start: int = 0, format: str | None = None) -> Iterator[list[Any]]:
    """The values after this many bytes, and the items of a top-level array. A damaged one is None.

    Outer brackets and commas only separate records, so an array needs no more memory than lines do,
    and one that was never closed still gives its records. Of a record in a known format, or in the
    one named, keys that the format does not read may be left out.
    """
    formats = [shape for shape in catalogue().shapes if format in (None, shape.name)]
    decoder = BlockDecoder(() if source.columns or source.group_by else formats)
    blocks = source.utf8_blocks(_BLOCK)
    data, at = b"", start
    # Doubling what is held keeps the time for one huge value in proportion to its length.
    while more := list(islice(blocks, max(len(data) - at, 0) // _BLOCK + 1)):
        # A little of what came before shows how the record is indented.
        kept = max(min(at, len(data)) - _CONTEXT, 0)
        data, at = b"".join([data[kept:], *more]), at - kept
        values, at = decoder.decode(data, at)
        if not values and at < len(data):
            values, at = _one_by_one(data, at, is_last=False)
        yield values
    yield _one_by_one(data, at, is_last=True)[0]


def _one_by_one(data: bytes, start: int, is_last: bool) -> tuple[list[Any], int]:
    """The values, and where the first begins that is not all there yet."""
    before = data[:start].decode(errors="ignore")
    text, at, values = before + str(memoryview(data)[start:], "utf-8"), len(before), []
    while (at := _BETWEEN_RECORDS.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if not (step := _next_value(text, at, is_last)):
            check_length(len(text) - at, LONGEST_JSON_VALUE, "JSON value")
            break
        value, at = step
        values.append(value)
    return values, start + len(text[len(before) : at].encode())


def _next_value(text: str, at: int, is_last: bool) -> tuple[Any, int] | None:
    """The value that starts here and its end, or None if more text is needed to tell."""
    is_cut = False
    if text[at] == "{" or text.startswith("null", at):
        try:
            return _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            is_cut = error.pos > len(text) - 12 or error.msg.startswith("Unterminated")
        except RecursionError:
            if sys.getrecursionlimit() < _DEEPEST_NESTING:
                sys.setrecursionlimit(_DEEPEST_NESTING)
                return _next_value(text, at, is_last)
        except ValueError:
            pass
    if is_cut and not is_last:
        return None
    # Reading goes on at the next line that is indented no deeper and closes nothing.
    before = text[max(at - _CONTEXT, 0) : at].rpartition("\n")[2]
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
