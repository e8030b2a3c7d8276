"""One post a line."""

import re
from collections.abc import Iterator

import polars as pl

from mbsum.core.limits import LONGEST_ROW, check_length
from mbsum.inputs.formats.batches import in_batches
from mbsum.plugin.source import Source

PLAIN_TEXT = "Plain text"
_BLOCK = 1 << 20
_FILLED_LINE = re.compile(r"\S.*")
_DOCUMENTS = ("<!doctype", "<html", "<?xml", "%pdf-", "{\\rtf")


class PlainTextReader:
    def recognises(self, source: Source) -> bool:
        is_document = source.head.lstrip()[:9].lower().startswith(_DOCUMENTS)
        return source.is_text and not is_document and not source.columns

    def read(self, source: Source) -> Iterator[pl.DataFrame]:
        source.formats[PLAIN_TEXT] = {"text": "each line"}
        return in_batches(_lines(source))


def _lines(source: Source) -> Iterator[pl.DataFrame]:
    with source.open_text() as stream:
        while block := stream.read(_BLOCK):
            rest_of_line = stream.readline(LONGEST_ROW + 1)
            check_length(len(block.rpartition("\n")[2] + rest_of_line), LONGEST_ROW, "line")
            lines = _FILLED_LINE.findall(block + rest_of_line)
            yield pl.DataFrame({"text": lines}, schema={"text": pl.String})
