"""The engine for tables: from named columns to the fields of a post."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from mbsum.inputs.formats.columns import flags, require
from mbsum.inputs.formats.csv_exports import FORMATS
from mbsum.inputs.formats.group_values import column_named
from mbsum.plugin.source import Source

_MARKED = ("true", "t", "yes", "y", "1", "1.0", "private", "direct")


@dataclass(frozen=True, eq=False)
class Layout:
    names: Sequence[str]
    fields: dict[str, pl.Expr]
    needed: list[str]
    """The columns that the fields are made from, in the table's order."""

    @classmethod
    def of(cls, names: Sequence[str], source: Source, kind: str) -> Self:
        """By the user's choice, then by a known format, then by the usual names."""
        usual = require(names, source.columns)
        source.keys.update(dict.fromkeys(names))
        fields = {field: _first_filled(columns) for field, columns in usual.items()}
        format = next((f for f in FORMATS if set(f.telltale.split()) <= set(names)), None)
        for field, place in format.fields.items() if format else ():
            expression = pl.col(place) if isinstance(place, str) else place
            if source.columns.get(field) in names:
                continue
            if expression is None:
                fields.pop(field, None)
            elif set(expression.meta.root_names()) <= set(names):
                fields[field] = expression
        if marks := flags(names):
            fields["skipped"] = pl.coalesce(
                pl.when(pl.col(name).str.strip_chars().str.to_lowercase().is_in(_MARKED)).then(
                    pl.lit(reason)
                )
                for name, reason in marks.items()
            )
        if group := column_named(source.group_by, names):
            fields["group"] = pl.col(group).fill_null("")
        used = {field: dict.fromkeys(made.meta.root_names()) for field, made in fields.items()}
        described = {field: " | ".join(columns) for field, columns in used.items()}
        source.formats.setdefault(format.name if format else kind, {}).update(described)
        needed = [name for name in dict.fromkeys(names) if any(name in u for u in used.values())]
        return cls(names, fields, needed)

    @property
    def places(self) -> list[int]:
        """Where the needed columns are. Of two with one name, the first counts."""
        return [self.names.index(name) for name in self.needed]

    def apply(self, table: pl.DataFrame) -> pl.DataFrame:
        return pl.DataFrame([as_text(table[name]) for name in self.needed]).select(**self.fields)

    def apply_to_cells(self, cells: pl.DataFrame) -> pl.DataFrame:
        """For columns named by place. Blank rows and repeats of the header are no records."""
        named = {str(place): name for place, name in zip(self.places, self.needed, strict=True)}
        is_blank = pl.all_horizontal(pl.all().fill_null("") == "")
        # Where files were joined, the second header may begin with a byte-order mark.
        is_header = pl.all_horizontal(
            pl.col(place).is_in([name, f"\ufeff{name}"]).fill_null(False)
            for place, name in named.items()
        )
        if (is_record := cells.select(~is_blank & ~is_header).to_series()).not_().any():
            cells = cells.filter(is_record)
        posts = self.apply(pl.DataFrame({name: cells[at] for at, name in named.items()}))
        if "skipped" not in cells.columns:
            return posts
        return posts.with_columns(skipped=pl.coalesce(cells["skipped"], pl.col("^skipped$")))


def as_text(column: pl.Series) -> pl.Series:
    """Every value reaches cleaning as text, so that it is judged alike from any kind of file."""
    if column.dtype == pl.String:
        return column
    if column.dtype.is_float():
        column = column.fill_nan(None)
    return column.cast(pl.String, strict=False)


def _first_filled(names: list[str]) -> pl.Expr:
    *better, last = map(pl.col, names)
    return pl.coalesce(*(pl.when(column != "").then(column) for column in better), last)
