"""Which of the shapes that plugins describe a record has. The first that matches counts."""

from functools import lru_cache
from itertools import repeat
from operator import is_not

from mbsum.core.errors import PluginError
from mbsum.inputs.formats import notices
from mbsum.inputs.formats.mapping import Shape, TableFormat
from mbsum.inputs.formats.paths import Batch, Record, value_at
from mbsum.plugin.registry import Registered, installed

_BUNDLED = "formats"


class Catalogue:
    def __init__(self, formats: tuple[Registered, ...]) -> None:
        if not any(entry.plugin == _BUNDLED for entry in formats):
            # Read as plain tables, the services' private posts would be quoted.
            raise PluginError("The bundled plugin formats is missing. Install mbsum again.")
        described: list[Shape | TableFormat] = []
        for entry in sorted(formats, key=lambda entry: entry.plugin == _BUNDLED):
            with entry.blamed():
                described += entry.load().shapes
        self.tables = [each for each in described if isinstance(each, TableFormat)]
        self.shapes = (*(each for each in described if isinstance(each, Shape)), *notices.SHAPES)
        self.names = frozenset(shape.name for shape in self.shapes)
        self._candidates = lru_cache(256)(self._with_keys)

    def shape_of(self, record: Record) -> Shape | None:
        for shape in self._candidates(tuple(record)):
            for sign in shape.signs:
                if value_at(record, sign) is None:
                    break
            else:
                return shape
        return None

    def shapes_of(self, records: Batch) -> list[Shape | None]:
        """As `shape_of` gives for each, in a fraction of the time."""
        found: list[Shape | None] = [None] * len(records.values)
        for shape in self._candidates(records.keys):
            if not all(map(records.at, shape.signs)):
                continue
            filled = [list(map(is_not, records.at(s) or (), repeat(None))) for s in shape.signs]
            if all(map(all, filled)) and not any(found):
                return [shape] * len(found)
            fits = map(all, zip(*filled, strict=True))
            found = [old or (shape if fit else None) for old, fit in zip(found, fits, strict=True)]
        return found

    def _with_keys(self, keys: tuple[str, ...] | frozenset[str]) -> list[Shape]:
        return [shape for shape in self.shapes if shape.may_match(keys)]


_catalogue_of = lru_cache(1)(Catalogue)


def catalogue() -> Catalogue:
    return _catalogue_of(tuple(installed().of_kind("format")))
