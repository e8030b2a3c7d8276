"""Which of the known shapes a record has. The first that matches counts."""

from functools import lru_cache
from itertools import repeat
from operator import is_not

from mbsum.inputs.formats import bluesky, mastodon, notices, scrapers, telegram, twitter
from mbsum.inputs.formats.mapping import Shape
from mbsum.inputs.formats.paths import Batch, Record, value_at

SHAPES: tuple[Shape, ...] = (
    *scrapers.SHAPES,
    *twitter.SHAPES,
    *mastodon.SHAPES,
    *bluesky.SHAPES,
    *telegram.SHAPES,
    *notices.SHAPES,
)


def shape_of(record: Record) -> Shape | None:
    for shape in _candidates(tuple(record)):
        for sign in shape.signs:
            if value_at(record, sign) is None:
                break
        else:
            return shape
    return None


def shapes_of(records: Batch) -> list[Shape | None]:
    """As `shape_of` gives for each, in a fraction of the time."""
    found: list[Shape | None] = [None] * len(records.values)
    for shape in _candidates(records.keys):
        if not all(map(records.at, shape.signs)):
            continue
        filled = [list(map(is_not, records.at(sign) or (), repeat(None))) for sign in shape.signs]
        if all(map(all, filled)) and not any(found):
            return [shape] * len(found)
        matches = map(all, zip(*filled, strict=True))
        found = [old or (shape if fits else None) for old, fits in zip(found, matches, strict=True)]
    return found


@lru_cache(256)
def _candidates(keys: tuple[str, ...] | frozenset[str]) -> list[Shape]:
    return [shape for shape in SHAPES if shape.may_match(keys)]
