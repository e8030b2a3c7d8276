"""Bounds far above real exports, so that a wrong file is refused before it fills the memory."""

from mbsum.core.errors import InputError

LONGEST_POST_BYTES = 100_000
LONGEST_ROW = 16_000_000
LONGEST_JSON_VALUE = 256_000_000  # A whole Mastodon export is one value.
_ALWAYS_UNPACKED = 64_000_000
_HIGHEST_RATIO = 200  # Real posts shrink to between a third and a thirtieth.


def check_length(length: int, limit: int, what: str) -> None:
    if length > limit:
        raise InputError(f"A {what} is over {limit:,} characters long. Write one post a line.")


def check_unpacked(unpacked: int, packed: int) -> None:
    if unpacked > _ALWAYS_UNPACKED + _HIGHEST_RATIO * packed:
        raise InputError(
            f"It unpacks to over {_HIGHEST_RATIO} times its size, which no export does. "
            "If you trust it, unpack it yourself."
        )
