"""The engine for tables: from columns to the fields of a post."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from mbsum.inputs.columns.choosing import Choice, choose
from mbsum.inputs.columns.kinds import BLANKS, Column
from mbsum.inputs.columns.names import flags, plain
from mbsum.inputs.formats.group_values import column_named
from mbsum.inputs.formats.mapping import ACCOUNT, HIDING_LABELS
from mbsum.inputs.formats.shapes import catalogue
from mbsum.inputs.values.markup import HTML, text_of
from mbsum.inputs.values.permalinks import author_in
from mbsum.plugin.source import Source

# With a spreadsheet's words for them in other languages.
_TRUE = [
    "true",
    "t",
    "yes",
    "y",
    "x",
    "1",
    "1.0",
    "wahr",
    "ja",
    "vrai",
    "oui",
    "verdadero",
    "verdadeiro",
    "vero",
    "sí",
    "sim",
    "истина",
    "да",
    "是",
]
_FALSE = [
    "false",
    "f",
    "no",
    "n",
    "0",
    "0.0",
    "falsch",
    "nein",
    "faux",
    "non",
    "falso",
    "não",
    "onwaar",
    "nee",
    "fałsz",
    "nie",
    "falskt",
    "usann",
    "epätosi",
    "yanlış",
    "ложь",
    "нет",
    "否",
    "[]",
]
_PUBLIC = [
    "public",
    "everyone",
    "anyone",
    "all",
    "visible",
    "öffentlich",
    "publique",
    "público",
    "publico",
    "pubblico",
    "公开",
]
_UNSAID = [blank.lower() for blank in BLANKS]
_TAKEN_DOWN = ("[deleted]", "[removed]")


@dataclass(frozen=True, eq=False)
class Layout:
    names: Sequence[str]
    fields: dict[str, pl.Expr]
    needed: list[str]
    """The columns that the fields are made from, in the table's order."""
    text: str | None
    """The column of the text."""

    @classmethod
    def of(cls, columns: Sequence[Column], source: Source, kind: str) -> Self:
        """By the user's choice, then by a known format, then by the values and the names."""
        names = [column.name for column in columns]
        sample = {name: columns[names.index(name)] for name in names}
        choice = choose(list(sample.values()), source.columns)
        source.keys.update(dict.fromkeys(names))
        fields, inferred = _fields(choice, sample), dict(choice.inferred)
        known = catalogue().tables
        format = next((f for f in known if set(f.telltale.split()) <= set(names)), None)
        for field, place in format.fields.items() if format else ():
            expression = pl.col(place) if isinstance(place, str) else place
            if source.columns.get(field) in names:
                continue
            if expression is None:
                fields.pop(field, None)
            elif set(expression.meta.root_names()) <= set(names):
                fields[field] = expression
                inferred.pop(field, None)
        if marks := [_mark(name, reason) for name, reason in flags(names).items()]:
            if choice.is_of_accounts:
                fields["verdict"] = pl.coalesce(marks)
                fields["closes"] = pl.when(fields["verdict"].is_not_null()).then(fields["account"])
            else:
                fields["skipped"] = pl.coalesce(*marks, fields.get("skipped"))
        if group := column_named(source.group_by, names):
            fields["group"] = pl.col(group).fill_null("")
        used = {field: dict.fromkeys(made.meta.root_names()) for field, made in fields.items()}
        described = {field: " | ".join(columns) for field, columns in used.items()}
        name = "Accounts" if choice.is_of_accounts else format.name if format else kind
        source.formats.setdefault(name, {}).update(described)
        source.inferred.update(inferred)
        needed = [name for name in dict.fromkeys(names) if any(name in u for u in used.values())]
        return cls(names, fields, needed, choice.fields.get("text", [None])[0])

    @property
    def places(self) -> list[int]:
        """Where the needed columns are. Of two with one name, the first counts."""
        return [self.names.index(name) for name in self.needed]

    def apply(self, table: pl.DataFrame) -> pl.DataFrame:
        return pl.DataFrame([as_text(table[name]) for name in self.needed]).select(**self.fields)

    def apply_to_cells(self, cells: pl.DataFrame) -> pl.DataFrame:
        """For columns named by place. Blank rows and repeats of the header are no records."""
        named = {str(place): name for place, name in zip(self.places, self.needed, strict=True)}
        place, name = min(named.items(), key=lambda item: item[1] == self.text)
        # Where files were joined, the second header may begin with a byte-order mark.
        if cells[place].has_nulls() or cells[place].is_in(["", name, f"\ufeff{name}"]).any():
            is_blank = pl.all_horizontal(pl.all().fill_null("") == "")
            is_header = pl.all_horizontal(
                pl.col(place).is_in([name, f"\ufeff{name}"]).fill_null(False)
                for place, name in named.items()
            )
            cells = cells.filter(~is_blank & ~is_header)
        posts = self.apply(pl.DataFrame({name: cells[at] for at, name in named.items()}))
        if "skipped" not in cells.columns:
            return posts
        return posts.with_columns(skipped=pl.coalesce(cells["skipped"], pl.col("^skipped$")))


def _fields(choice: Choice, sample: dict[str, Column]) -> dict[str, pl.Expr]:
    fields = {field: _first_filled(columns) for field, columns in choice.fields.items()}
    if choice.is_of_accounts:
        return fields | {"skipped": pl.lit(ACCOUNT)}
    body = fields["text"]
    if any(sample[name].share(HTML) > 0.5 for name in choice.fields["text"]):
        fields["text"], fields["is_plain"] = body.map_elements(text_of, pl.String), body
    if "title" in fields or plain(choice.fields["text"][0]) in ("body", "selftext"):
        fields["skipped"] = pl.when(body.is_in(_TAKEN_DOWN)).then(pl.lit("deleted"))
    if (title := fields.pop("title", None)) is not None:
        text = pl.when(~body.is_in(BLANKS)).then(fields["text"])
        heading = pl.when(~text.str.starts_with(title.str.head(40)).fill_null(False)).then(title)
        fields["text"] = pl.concat_str(heading, text, separator="\n\n", ignore_nulls=True)
    if "url" in fields and "author" not in fields:
        fields["author"] = author_in(fields["url"])
    return fields


def _mark(name: str, reason: str) -> pl.Expr:
    """The reason to leave a row out, where this column gives one."""
    value = pl.col(name).str.normalize("NFKC").str.to_lowercase().str.strip_chars(" \t\n.")
    if plain(name).endswith("labels"):
        rules = [(why, value.str.contains(label)) for label, why in HIDING_LABELS.items()]
    elif reason == "promoted":
        rules = [(reason, value.is_in(_TRUE))]
    else:
        # A mark that is not understood is no consent.
        allowing = _TRUE if plain(name).endswith("public") else _FALSE
        allowing = [*allowing, *_PUBLIC, *_UNSAID]
        rules = [("unlisted", value.is_in(["unlisted", "home"])), (reason, ~value.is_in(allowing))]
    return pl.coalesce(pl.when(applies).then(pl.lit(why)) for why, applies in rules)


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
