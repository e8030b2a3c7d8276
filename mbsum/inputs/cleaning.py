"""From the text columns of all sources to the types of `Posts`."""

from collections.abc import Sequence

import polars as pl

from mbsum.core import tweet_ids
from mbsum.core.errors import InputError
from mbsum.core.limits import LONGEST_POST_BYTES
from mbsum.core.posts import COUNTS, LINKS, SCHEMA, with_blanks
from mbsum.core.text.copies import REPOST_PREFIX
from mbsum.inputs.formats.tables import as_text
from mbsum.inputs.settings import ReadSettings
from mbsum.inputs.values.times import parse_times
from mbsum.plugin.source import UNDECODABLE

READER_COLUMNS = {
    **dict.fromkeys(SCHEMA, "as in Posts"),
    "skipped": "why the record is left out",
    "date": "the day, if time holds only the time of day",
    "tweet_id": "an id that is known to be a tweet's, and so tells the time",
    "group": "the cell that --group-by names",
    "is_plain": "filled if the text is not HTML-escaped",
    "deletes": "the id of a post that the record takes back",
    "version_of": "what all versions of an edited post share",
    "version": "a number or an ISO time that is highest for the latest version",
}
WRONG_ENCODING = "not text in this encoding"
_BLANKS = ("", "NA", "N/A", "#N/A", "NaN", "nan", "NaT", "NULL", "null", "None", "-", "REDACTED")
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'"}
_MULTIPLES = {"k": 1e3, "m": 1e6}


def admit(batch: pl.DataFrame) -> pl.DataFrame:
    """A reader's batch in text columns, with each post's words decoded and trimmed.

    The words are most of the memory, so their raw form is let go a batch at a time.
    """
    columns = {name: as_text(batch[name]) for name in batch.columns if name in READER_COLUMNS}
    is_plain = columns.pop("is_plain", pl.Series([None])).is_not_null()
    if "text" in columns:
        text = columns["text"]
        escaped = (text.str.contains("&", literal=True) & ~is_plain).arg_true()
        decoded = text.gather(escaped).str.replace_many(_ENTITIES)
        columns["text"] = text.clone().scatter(escaped, decoded).str.strip_chars()
    return pl.DataFrame(columns)


def clean(records: pl.DataFrame, config: ReadSettings, names: Sequence[str]) -> pl.DataFrame:
    """Typed columns, with ``id_rounded``, ``time_unread`` and ``zone`` to tell of doubts.

    ``file`` is each record's place in ``names``. All files are cleaned in one pass, since a pass
    costs as much as thousands of rows do.
    """
    given = {name for name in records.columns if name in READER_COLUMNS and records[name].count()}
    frame = pl.DataFrame([records["file"], *(as_text(records[name]) for name in given)]).rechunk()
    frame = with_blanks(frame, dict.fromkeys(READER_COLUMNS, pl.String()))
    tidied = {
        **{name: _id(name) for name in ("id", *LINKS, "deletes", "tweet_id")},
        **{name: _label(name) for name in ("time", "date", "url")},
        **{name: _label(name).str.strip_prefix("@") for name in ("author", "original_author")},
        "lang": _label("lang").str.to_lowercase(),
    }
    frame = frame.with_columns(
        *(_count(frame[name]) for name in COUNTS if name in given),
        **{name: value for name, value in tidied.items() if name in given},
    )
    frame = _distrust_rounded_ids(frame, given)
    text = pl.col("text")
    opens_as_repost = pl.when(text.str.contains(REPOST_PREFIX)).then(text)
    frame = frame.with_columns(
        original_author=pl.coalesce("original_author", opens_as_repost.str.extract(REPOST_PREFIX)),
        skipped=pl.coalesce(
            "skipped",
            pl.when(text.fill_null("") == "").then(pl.lit("no text")),
            pl.when(text.str.len_bytes() > LONGEST_POST_BYTES).then(pl.lit("too long")),
            pl.when(_is_undecodable("text") | _is_undecodable("author")).then(
                pl.lit(WRONG_ENCODING)
            ),
        ),
    )
    _check_readable(frame, names)
    return frame.with_columns(*parse_times(frame, names, config))


def _label(name: str, where: pl.Expr | bool = True) -> pl.Expr:
    value = pl.when(where).then(name).str.strip_chars()
    return pl.when(~value.is_in(_BLANKS)).then(value)


def _id(name: str) -> pl.Expr:
    """An id as text, without a guard against spreadsheets or a number's ".0"."""
    is_odd = pl.col(name).cast(pl.UInt64, strict=False).is_null()
    bare = _label(name, is_odd).str.replace(r"""^(?:'|="|x)(\d{15,})"?$""", "${1}")
    digits = bare.str.extract(r"^(\d+)\.0+$")
    # If a file's long ids are all ones that a float can hold, the ".0" stays as a sign of rounding.
    number = digits.cast(pl.UInt64, strict=False)
    is_no_float = number.cast(pl.Float64).cast(pl.UInt64, strict=False) != number
    is_exact = (number < 10**15) | (number.is_not_null() & is_no_float.any().over("file"))
    return pl.when(~is_odd).then(name).when(is_exact).then(digits).otherwise(bare)


def _is_undecodable(name: str) -> pl.Expr:
    return pl.col(name).str.contains(UNDECODABLE, literal=True)


def _count(column: pl.Series) -> pl.Series:
    counts = column.cast(pl.Int64, strict=False)
    if len(spelled := (counts.is_null() & column.is_not_null()).arg_true()):
        # Counts are whole, so a mark before three digits separates thousands: 1,204 or 1.204.
        value = column.gather(spelled).str.normalize("NFKC").str.to_lowercase().str.strip_chars()
        value = value.str.replace_all(r"[\s,.'’](\d{3})\b", "${1}")
        multiple = value.str.tail(1).replace_strict(_MULTIPLES, default=1.0)
        digits = value.str.strip_chars_end("km ").str.replace(",", ".", literal=True)
        number = digits.cast(pl.Float64, strict=False) * multiple
        counts = counts.scatter(spelled, number.round().cast(pl.Int64, strict=False))
    return counts.set((counts < 0).fill_null(False), None)


def _distrust_rounded_ids(frame: pl.DataFrame, given: set[str]) -> pl.DataFrame:
    """A rounded link is dropped. A rounded or missing id is taken from the permalink, if any."""

    def is_rounded(name: str) -> pl.Expr:
        return tweet_ids.rounded(pl.col(name), pl.col("file"))

    frame = frame.with_columns(
        *(pl.when(~is_rounded(name)).then(name).alias(name) for name in given & set(LINKS)),
        id_rounded=is_rounded("id"),
    )
    is_lost = pl.col("id_rounded") | pl.col("id").is_null()
    linked = pl.when(is_lost).then("url").str.extract(r"(?:twitter|x)\.com/.*status/(\d+)")
    return frame.with_columns(
        id=pl.coalesce(linked, "id"), id_rounded=pl.col("id_rounded") & linked.is_null()
    )


def _check_readable(frame: pl.DataFrame, names: Sequence[str]) -> None:
    """A few bad records are skipped. Many mean that the good ones cannot be trusted either."""
    reason = pl.col("skipped")
    counts = frame.group_by("file", maintain_order=True).agg(
        pl.len(), malformed=(reason == "malformed").sum(), garbled=(reason == WRONG_ENCODING).sum()
    )
    for file, total, malformed, garbled in counts.iter_rows():
        if garbled > max(1, total / 100) or garbled == total:
            raise InputError(
                f"{names[file]}: {garbled:,} of {total:,} records are {WRONG_ENCODING}. "
                "Save the file as UTF-8, or give its encoding, such as --encoding cp1252."
            )
        if malformed * 2 > total:
            raise InputError(
                f"{names[file]}: {malformed:,} of {total:,} records are malformed. Export it again."
            )
