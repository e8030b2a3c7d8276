"""Times as people and spreadsheets write them."""

import polars as pl

UTC_TIME = pl.Datetime("us", "UTC")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*"
_ZONES = {
    **dict.fromkeys(("z", "utc", "gmt"), 0),
    **{"cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "aest": 10, "aedt": 11},
    **{"wet": 0, "west": 1, "msk": 3, "hkt": 8, "sgt": 8, "kst": 9, "nzst": 12, "nzdt": 13},
    **{"edt": -4, "est": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8},
}
# Each of these names several zones.
_SHARED_ZONES = ("ast", "bst", "cdt", "cst", "ist")
_CLOCK = (
    r"t?(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d(?:[.,]\d+)?))?\s*(?:(?<half>[ap])\.?m\.?)?"
    rf"\s*(?<zone>{'|'.join([*_ZONES, *_SHARED_ZONES])})?"
    r"\s*(?:(?<sign>[+-])(?<zone_hours>\d\d?):?(?<zone_minutes>\d\d)?)?"
)
_NOISE = (
    r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b(?:at|of|uhr)\b|\(.*\)|\[.*\]"
    r"|(?<digit>\d)(?:st|nd|rd|th)\b"
)
_DATES = (
    rf"^(?<year>\d{{4}}) (?<month>\d\d?|{_MONTH}) (?<day>\d\d?)$",
    r"^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$",
    rf"^(?<day>\d\d?) ?(?<month>{_MONTH}) ?(?<year>\d{{4}}|\d\d)$",
    rf"^(?<month>{_MONTH}) (?<day>\d\d?) (?<year>\d{{4}}|\d\d)$",
)
_DAY_FIRST = r"^(?<day>\d\d?) (?<month>\d\d?) (?<year>\d{4}|\d\d)$"
_MONTH_FIRST = r"^(?<month>\d\d?) (?<day>\d\d?) (?<year>\d{4}|\d\d)$"
_SPREADSHEET_EPOCH_DAYS = 25_569


def parse_freely(text: pl.Series) -> pl.DataFrame:
    """Each value as ``dmy`` and as ``mdy``, which differ only for dates such as 01/02/2024.

    ``has_zone`` is false if the value was taken as UTC for want of a zone, and null if for want of
    a clear one.
    """
    value = (
        pl.col("text")
        .str.to_lowercase()
        .str.replace(r"^(\d{8})t?(\d\d)(\d\d)(\d\d)(z|[+-]\d+)?$", "${1} ${2}:${3}:${4}${5}")
    )
    frame = text.to_frame("text").with_columns(
        date=value.str.replace(_CLOCK, " ")
        .str.replace_all(_NOISE, "${digit}")
        .str.replace_all(r"[\W_年月日]+", " ")
        .str.strip_chars(),
        clock=value.str.extract_groups(_CLOCK),
        number=pl.col("text").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False),
    )
    frame = frame.with_columns(offset=_since_midnight()).with_columns(
        spelled=pl.coalesce(map(_moment, _DATES)), unix=_unix_time(pl.col("number"))
    )
    clear = pl.coalesce("spelled", "unix", _spreadsheet_time(pl.col("number")))
    has_offset = _part("sign").is_not_null() | pl.col("unix").is_not_null()
    return frame.select(
        dmy=pl.coalesce(clear, _moment(_DAY_FIRST)),
        mdy=pl.coalesce(clear, _moment(_MONTH_FIRST)),
        has_zone=pl.when(has_offset | ~_part("zone").fill_null("").is_in(_SHARED_ZONES)).then(
            has_offset | _part("zone").is_not_null()
        ),
    )


def _part(name: str) -> pl.Expr:
    return pl.col("clock").struct.field(name)


def _since_midnight() -> pl.Expr:
    """The time of day, moved to UTC."""

    def number(name: str) -> pl.Expr:
        return _part(name).str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)

    hour = (number("hour") % 12 + 12 * (_part("half") == "p")).fill_null(number("hour"))
    named = _part("zone").replace_strict(_ZONES, default=0, return_dtype=pl.Int64) * 60
    written = number("zone_hours") * 60 + number("zone_minutes")
    zone = pl.when(_part("sign") == "-").then(-written).when(_part("sign") == "+").then(written)
    seconds = (hour * 60 + number("minute") - zone.otherwise(named)) * 60 + number("second")
    is_valid = (hour <= 24) & (number("minute") < 60) & (number("second") < 61)
    return pl.when(is_valid).then((seconds * 1e6).round().cast(pl.Int64).cast(pl.Duration("us")))


def _moment(pattern: str) -> pl.Expr:
    parts = pl.col("date").str.extract_groups(pattern).struct
    month = parts.field("month").str.head(3).replace(_MONTHS, [str(n) for n in range(1, 13)])
    year = parts.field("year").str.replace(r"^\d\d$", "20${0}")
    date = pl.concat_str(year, month, parts.field("day"), separator="-")
    return date.str.strptime(UTC_TIME, "%Y-%m-%d", strict=False) + pl.col("offset")


def _unix_time(number: pl.Expr) -> pl.Expr:
    """In any unit from seconds to nanoseconds."""
    thousands = ((number.log10() - 8) // 3).clip(0, 3)
    return _time(pl.when(number.is_between(1e8, 4e18)).then(number / 1000**thousands))


def _spreadsheet_time(days: pl.Expr) -> pl.Expr:
    seconds = ((days - _SPREADSHEET_EPOCH_DAYS) * 86_400).round()
    return _time(pl.when(days.is_between(30_000, 80_000)).then(seconds))


def _time(seconds: pl.Expr) -> pl.Expr:
    return (seconds * 1e6).round().cast(pl.Int64, strict=False).cast(UTC_TIME)
