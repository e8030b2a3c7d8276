"""A Bluesky repository as a CAR file, which is what "Export my data" gives."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from mbsum import InputError, Source
from mbsum.formats import Record, tabulate

_HEADER = b"\xa2eroots"
"""A map of two keys in CBOR. It follows the byte that gives its length."""


class CarReader:
    def recognises(self, source: Source) -> bool:
        return source.magic.startswith(_HEADER, 1)

    def read(self, source: Source) -> Iterator[pl.DataFrame]:
        import libipld

        try:
            with source.open_bytes() as file:
                header, blocks = libipld.decode_car(file.read())
            records = list(_records(blocks[header["roots"][0]], blocks))
        except (ValueError, LookupError, TypeError):
            raise InputError(
                "This CAR file is cut short, or is no Bluesky repository. Export it again."
            ) from None
        return tabulate(records, source)


def _records(commit: Record, blocks: dict[bytes, Any]) -> Iterator[Record]:
    """Only those that the commit's tree reaches, since a file may still hold deleted ones."""
    waiting = [commit["data"]]
    while waiting:
        node, key = blocks.pop(waiting.pop()), b""
        waiting += filter(None, [node.get("l"), *(entry.get("t") for entry in node["e"])])
        for entry in node["e"]:
            key = key[: entry["p"]] + entry["k"]
            collection, _, name = key.decode().partition("/")
            place = {"did": commit["did"], "collection": collection, "rkey": name}
            yield {**place, "record": blocks[entry["v"]], "in_repository": True}
