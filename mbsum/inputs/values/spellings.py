"""Times as people and spreadsheets write them."""

from contextlib import suppress
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import polars as pl

UTC_TIME = pl.Datetime("us", "UTC")
# How each month begins in English, Spanish, Portuguese, French, Italian, German, Dutch, Indonesian,
# Turkish and Russian.
_MONTHS = (
    "jan|ene|gen|oca|янв",
    "feb|f[eé]v|şub|фев",
    "m[aä]r|mrz|maa|mrt|мар",
    "apr|abr|avr|nis|апр",
    "ma[yig]|mei|ма[йя]",
    "jun|juin|giu|haz|июн",
    "jul|juil|lug|tem|июл",
    "aug|ag[ou]|ao[uû]|ağu|авг",
    "sep|set|eyl|сен",
    "o[cktu]t|eki|окт",
    "nov|kas|ноя",
    "d[eé][czs]|dic|ara|дек",
)
_ANY_MONTH = rf"(?:{'|'.join(_MONTHS)})[^\W\d]*"
_ZONES = {
    **dict.fromkeys(("z", "utc", "gmt"), 0),
    **{"cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "aest": 10, "aedt": 11},
    **{"wet": 0, "west": 1, "msk": 3, "hkt": 8, "sgt": 8, "kst": 9, "nzst": 12, "nzdt": 13},
    **{"edt": -4, "est": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8},
    **{"wib": 7, "wita": 8, "ict": 7, "pht": 8, "myt": 8, "pkt": 5, "awst": 8, "acst": 9.5},
    **{"wat": 1, "cat": 2, "sast": 2, "eat": 3, "trt": 3, "mez": 1, "mesz": 2},
    **{"brt": -3, "art": -3, "cot": -5, "akdt": -8, "akst": -9, "hst": -10},
}
# Each of these names several zones.
_SHARED_ZONES = ("ast", "bst", "cdt", "cst", "ist")
_CLOCK = (
    r"t?(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d(?:[.,]\d+)?))?\s*(?:(?<half>[ap])\.?m\.?)?"
    rf"\s*(?<zone>{'|'.join([*_ZONES, *_SHARED_ZONES])})?"
    r"\s*(?:(?<sign>[+-])(?<zone_hours>\d\d?):?(?<zone_minutes>\d\d)?)?"
)
_WEEKDAY = (
    r"(?:mon|tue|wed|thu|fri|sat|sun|lun|mardi|martes|m[ie]é?r|jeu|jue|v[ie]e?n|vier|s[aá][bm]|d[io]m"
    r"|dien|mit|don|fre|son)\p{L}*"
)
_NOISE = (
    rf"\b{_WEEKDAY}|\b(?:at|of|uhr|um|om|de|del|a las?|às|à|alle|г|в)\b|\(.*\)|\[.*\]"
    r"|(?<digit>\d)(?:st|nd|rd|th|er)\b"
)
# Other ways to write a time of day, and what each is in the usual way.
_CLOCKS = {
    r"^(\d{8})t?(\d\d)(\d\d)(\d\d)(z|[+-]\d+)?$": "${1} ${2}:${3}:${4}${5}",
    r"(\d[\s,t]+(?:klo |kl\.? )?)(\d\d?)\.(\d\d)\.(\d\d)\b": "${1}${2}:${3}:${4}",
    r"(\d[\s,t]+(?:klo |kl\.? )?)(\d\d?)\.(\d\d)($|[\sa-z+])": "${1}${2}:${3}${4}",
    r"\bklo? ?\.? ": "",
    r"(\d) ?[h時时시] ?(\d\d)(?:[分분]|min)?(?: ?(\d\d)[秒초])?": "${1}:${2}:0${3}",
    r":0(\d\d)\b|:(0)\b": ":${1}${2}${2}",
    r"(?:下午|午後|오후) ?([\d:]+)": " ${1} pm",
    r"(?:上午|午前|오전) ?([\d:]+)": " ${1} am",
    r"([ap])\.\sm\.": "${1}m",
    r"\b([ecmp])(?:astern|entral|ountain|acific) ([sd])(?:tandard|aylight) time$": "${1}${2}t",
}
_PLACE = r"[\s\[(]([A-Z][a-z]+/[A-Za-z_/-]+)[\])]?$"
DATE_SHAPE = (
    r"(?:[^\W\d]{2,10}\.?,? )?"
    r"(?:\d{4}[-/.年년] ?\d\d?[-/.月월] ?\d\d?[日일.]?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d)"
    rf"|\d\d?(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?{_ANY_MONTH}\.?,?[ -](?:de )?\d{{2,4}}"
    rf"|{_ANY_MONTH}\.? \d\d?(?:st|nd|rd|th)?,? (?:\d{{4}}|(?=\d\d:))|\d{{8}}(?=t\d{{6}}))"
    r"(?:\D{0,9}\d\d?[:.h時时]?\d\d[\d:.,分秒]*(?: ?[ap]\.? ?m\.?)?"
    r"[\w/+:\[\]-]*+(?:\s[\w/+:\[\]-]++){0,3}(?: \(.*\))?)?"
)
"""Matches, in any letter case, a cell that is a date and perhaps a time, and nothing more."""
_DATES = (
    r"^(?<year>\d{4}) (?<month>m?\d\d?) (?<day>\d\d?)$",
    r"^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$",
    r"^(?<day>\d\d?) (?<month>m\d\d) (?<year>\d{4}|\d\d)$",
    r"^(?<month>m\d\d) (?<day>\d\d?) (?<year>\d{4}|\d\d)$",
)
_DAY_FIRST = r"^(?<day>\d\d?) (?<month>\d\d?) (?<year>\d{4}|\d\d)$"
_MONTH_FIRST = r"^(?<month>\d\d?) (?<day>\d\d?) (?<year>\d{4}|\d\d)$"
_SPREADSHEET_EPOCH_DAYS = 25_569


def parse_freely(text: pl.Series) -> pl.DataFrame:
    """Each value as ``dmy`` and as ``mdy``, which differ only for dates such as 01/02/2024.

    ``has_zone`` is false if the value was taken as UTC for want of a zone, and null if for want of
    a clear one.
    """
    if (numbers := text.cast(pl.Float64, strict=False)).ge(1e8).sum() == len(text):
        time = _unix_time(pl.lit(numbers))
        if (unix := pl.select(dmy=time, mdy=time, has_zone=True))["dmy"].count() == len(text):
            return unix
    places = pl.Series([], dtype=pl.String)
    if text.str.contains(_PLACE).any():
        text, places = text.str.replace(_PLACE, ""), text.str.extract(_PLACE)
    value = pl.col("text")
    usual = text.str.to_lowercase()
    is_odd = ~usual.str.contains(r"^[\d.]+$|^[ -~]*\d:\d\d[^.]*$") | usual.str.ends_with("time")
    if len(rows := is_odd.arg_true()):
        odd = usual.gather(rows)
        for spelling, replacement in _CLOCKS.items():
            odd = odd.str.replace(spelling, replacement)
        usual = usual.scatter(rows, odd)
    frame = usual.to_frame("text").with_columns(
        date=value.str.replace(_CLOCK, " ")
        .str.replace_all(_NOISE, "${digit}")
        .str.replace_all(r"[\W_年月日년월일]+", " ")
        .str.strip_chars(),
        clock=value.str.extract_groups(_CLOCK),
        number=pl.col("text").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False),
    )
    frame = frame.with_columns(date=_with_numbered_months(frame["date"]))
    frame = frame.with_columns(offset=_since_midnight()).with_columns(
        spelled=pl.coalesce(map(_moment, _DATES)), unix=_unix_time(pl.col("number"))
    )
    clear = pl.coalesce("spelled", "unix", _spreadsheet_time(pl.col("number")))
    has_offset = _part("sign").is_not_null() | pl.col("unix").is_not_null()
    readings = frame.select(
        dmy=pl.coalesce(clear, _moment(_DAY_FIRST)),
        mdy=pl.coalesce(clear, _moment(_MONTH_FIRST)),
        has_zone=pl.when(has_offset | ~_part("zone").fill_null("").is_in(_SHARED_ZONES)).then(
            has_offset | _part("zone").is_not_null()
        ),
    )
    for place in places.drop_nulls().unique():
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            is_there = pl.lit(places == ZoneInfo(place).key).fill_null(False) & ~pl.col("has_zone")
            readings = readings.with_columns(
                pl.when(is_there).then(local(pl.col(order), place)).otherwise(order).alias(order)
                for order in ("dmy", "mdy")
            ).with_columns(has_zone=is_there | pl.col("has_zone"))
    return readings


def local(naive: pl.Expr, zone: str) -> pl.Expr:
    """In UTC. A time in the hour that summer time skips is read by the clock before the change."""
    placed = (
        time.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
        for time in (naive, naive + pl.duration(hours=1))
    )
    return pl.coalesce(placed).dt.convert_time_zone("UTC")


def _with_numbered_months(dates: pl.Series) -> pl.Series:
    """``5 m03 2024`` for ``5 march 2024``."""
    spelled = numbered = dates.filter(dates.str.contains(r"\p{L}")).unique()
    if spelled.is_empty():
        return dates
    for number, start in enumerate(_MONTHS, 1):
        numbered = numbered.str.replace(rf"(^|\d) ?(?:{start})\p{{L}}* ?", f"${{1}} m{number:02} ")
    return dates.replace(spelled, numbered.str.strip_chars())


def _part(name: str) -> pl.Expr:
    return pl.col("clock").struct.field(name)


def _since_midnight() -> pl.Expr:
    """The time of day, moved to UTC."""

    def number(name: str) -> pl.Expr:
        return _part(name).str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)

    hour = (number("hour") % 12 + 12 * (_part("half") == "p")).fill_null(number("hour"))
    minutes = {name: round(hours * 60) for name, hours in _ZONES.items()}
    named = _part("zone").replace_strict(minutes, default=0, return_dtype=pl.Int64)
    written = number("zone_hours") * 60 + number("zone_minutes")
    zone = pl.when(_part("sign") == "-").then(-written).when(_part("sign") == "+").then(written)
    seconds = (hour * 60 + number("minute") - zone.otherwise(named)) * 60 + number("second")
    is_valid = (hour <= 24) & (number("minute") < 60) & (number("second") < 61)
    return pl.when(is_valid).then((seconds * 1e6).round().cast(pl.Int64).cast(pl.Duration("us")))


def _moment(pattern: str) -> pl.Expr:
    parts = pl.col("date").str.extract_groups(pattern).struct
    month = parts.field("month").str.strip_prefix("m")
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
