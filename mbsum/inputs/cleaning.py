"""From the text columns of all sources to the types of `Posts`."""

from collections.abc import Callable, Sequence

import polars as pl

from mbsum.core import tweet_ids
from mbsum.core.errors import InputError
from mbsum.core.limits import LONGEST_POST_BYTES
from mbsum.core.posts import COUNTS, LINKS, SCHEMA, with_blanks
from mbsum.core.text.copies import REPOST_PREFIX
from mbsum.core.text.languages import code_of
from mbsum.inputs.columns.kinds import BLANKS
from mbsum.inputs.formats.tables import as_text
from mbsum.inputs.settings import ReadSettings
from mbsum.inputs.values.markup import unescaped, without_entities
from mbsum.inputs.values.permalinks import web_address
from mbsum.inputs.values.times import parse_times
from mbsum.plugin.source import UNDECODABLE

READER_COLUMNS = {
    **dict.fromkeys(SCHEMA, "as in Posts"),
    "skipped": "why the record is left out",
    "date": "the day, if time holds only the time of day",
    "tweet_id": "an id that is known to be a tweet's, and so tells the time",
    "group": "the cell that --group-by names",
    "is_plain": "filled if the text is not HTML-escaped",
    "seen": "when the service first saw the post, which cannot be before it was written",
    "account": "the author's id, which unlike a handle never changes",
    "deletes": "the id of a post that the record takes back",
    "closes": "an account all of whose posts the record takes back",
    "verdict": "why, if not because of a deletion; or that an earlier verdict is lifted",
    "matter": "what it rules on, since a later verdict lifts only one on the same matter",
    "ruled_at": "when, if a later verdict can lift this one",
    "replaces": "the ids, between spaces, of versions that were edited away",
    "version_of": "what all versions and copies of a post share",
    "version": "a number or an ISO time that is highest for the latest version",
    **{
        f"original_{name}": "that of the post inside a repost"
        for name in ("account", "version_of", "version")
    },
}
WRONG_ENCODING = "not text in this encoding"
_MULTIPLES = {"k": 1e3, "m": 1e6}


def admit(batch: pl.DataFrame) -> pl.DataFrame:
    """A reader's batch in text columns, with each post's words decoded and trimmed.

    The words are most of the memory, so their raw form is let go a batch at a time.
    """
    columns = {name: as_text(batch[name]) for name in batch.columns if name in READER_COLUMNS}
    is_plain = columns.pop("is_plain", pl.Series([None])).is_not_null()
    if "text" in columns:
        columns["text"] = without_entities(unescaped(columns["text"]), is_plain).str.strip_chars()
    if "author" in columns and columns["author"].str.contains(r"""^b['"]|<""").any():
        columns["author"] = unescaped(columns["author"])
    return pl.DataFrame(columns)


def clean(records: pl.DataFrame, config: ReadSettings, names: Sequence[str]) -> pl.DataFrame:
    """Typed columns, with ``id_rounded``, ``time_unread`` and ``zone`` to tell of doubts.

    ``file`` is each record's place in ``names``. All files are cleaned in one pass, since a pass
    costs as much as thousands of rows do.
    """
    given = {name for name in records.columns if name in READER_COLUMNS and records[name].count()}
    frame = pl.DataFrame([records["file"], *(as_text(records[name]) for name in given)]).rechunk()
    frame = with_blanks(frame, dict.fromkeys(READER_COLUMNS, pl.String()))
    tidiers: dict[str, Callable[[str], pl.Expr]] = {
        **dict.fromkeys(("id", *LINKS, "deletes", "tweet_id"), _id),
        **dict.fromkeys(("time", "date", "url", "account", "closes"), _label),
        **dict.fromkeys(("author", "original_author"), _handle),
    }
    # Most ids are plain digits, and need nothing. Few others have been through a spreadsheet.
    for name in [name for name in given if tidiers.get(name) is _id]:
        if frame[name].cast(pl.UInt64, strict=False).count() == frame[name].count():
            del tidiers[name]
        elif not frame[name].str.contains(r"""^\s*(?:['=x]"?\d{15}|\d+\.0)""").any():
            tidiers[name] = _label
    frame = frame.with_columns(
        *([_language(frame["lang"])] if "lang" in given else []),
        *(_count(frame[name]) for name in COUNTS if name in given),
        **{name: tidy(name) for name, tidy in tidiers.items() if name in given},
    )
    frame = _with_web_addresses(_with_handles(_distrust_rounded_ids(frame, given)))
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
    return pl.when(~value.is_in([*BLANKS, "[deleted]"])).then(value)


def _handle(name: str) -> pl.Expr:
    return _label(name).str.strip_prefix("@")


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


def _language(labels: pl.Series) -> pl.Series:
    """A tag such as ``pt-br`` stays, and a name such as ``Portuguese`` becomes its code."""
    distinct = labels.drop_nulls().unique().to_frame("lang")
    label = _label("lang").str.to_lowercase()
    is_tag = label.str.contains(r"^(?:[a-z]{2}(?:[-_]\w+)*|zxx|art|q[a-t][a-z])$")
    codes = distinct.select(pl.when(is_tag).then(label).otherwise(code_of(label))).to_series()
    return labels.replace(distinct["lang"], codes)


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


def accounts_without_handles(records: pl.DataFrame) -> pl.Series:
    keys = {"author": "account", "original_author": "original_account"}
    records = with_blanks(records, dict.fromkeys([*keys, *keys.values()], pl.String()))
    return pl.concat(
        records[key].filter(records[name].is_null()) for name, key in keys.items()
    ).drop_nulls()


def _with_handles(frame: pl.DataFrame) -> pl.DataFrame:
    """Where a post has only its account's id, any record of any file may have the handle."""
    if accounts_without_handles(frame).is_empty():
        return frame
    frame = frame.with_columns(pl.col("followers").cast(pl.Int64))
    known = (
        frame.drop_nulls(["account", "author"])
        .group_by("account")
        .agg(pl.max("author", "followers"))
    )

    def lent(column: str, key: str) -> pl.Expr:
        return pl.col(key).replace_strict(known["account"], known[column], default=None)

    return frame.with_columns(
        pl.coalesce("author", lent("author", "account"), "account"),
        pl.coalesce("original_author", lent("author", "original_account")),
        pl.coalesce("followers", lent("followers", "account")),
    )


def _with_web_addresses(frame: pl.DataFrame) -> pl.DataFrame:
    is_address = frame["id"].str.starts_with("at://") & frame["url"].is_null()
    is_partial = frame["url"].str.starts_with("at://") | frame["url"].str.starts_with("/r/")
    if not (is_address.any() or is_partial.any()):
        return frame
    return frame.with_columns(url=web_address(pl.coalesce("url", pl.when(is_address).then("id"))))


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
