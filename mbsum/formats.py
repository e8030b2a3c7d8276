"""The language in which a plugin describes a format. See docs/reference/plugin-api.md."""

from mbsum.inputs.formats.mapping import (
    ACCOUNT,
    HIDING_LABELS,
    RESTORED,
    Envelope,
    RecordFormat,
    TableFormat,
    always,
    notice,
    verdict_if,
)
from mbsum.inputs.formats.paths import Derived, Record, items, objects_in, reads, value_at
from mbsum.inputs.formats.records import tabulate
from mbsum.inputs.values.markup import joined, text_of

__all__ = [
    "ACCOUNT",
    "HIDING_LABELS",
    "RESTORED",
    "Derived",
    "Envelope",
    "Record",
    "RecordFormat",
    "TableFormat",
    "always",
    "items",
    "joined",
    "notice",
    "objects_in",
    "reads",
    "tabulate",
    "text_of",
    "value_at",
    "verdict_if",
]
