"""When each post was written, in UTC. What a value leaves open is settled by evidence, or asked."""

from collections.abc import Sequence
from datetime import timedelta

import polars as pl

from mbsum.core import tweet_ids
from mbsum.core.errors import InputError
from mbsum.inputs.settings import ReadSettings
from mbsum.inputs.values.spellings import UTC_TIME, local, parse_freely

ZONE = pl.Enum(["stated", "from the id", "assumed"])
_ORDERS = ("dmy", "mdy")
# Whether each layout has a zone. A fixed ending is read six times faster than an offset.
_COMMON = {
    "%Y-%m-%dT%H:%M:%SZ": True,
    "%Y-%m-%dT%H:%M:%S.%3fZ": True,
    "%Y-%m-%d %H:%M:%S+00:00": True,
    "%Y-%m-%dT%H:%M:%S%.f%#z": True,
    "%Y-%m-%d %H:%M:%S%.f%#z": True,
    "%a %b %d %H:%M:%S +0000 %Y": True,
    "%a %b %d %H:%M:%S %z %Y": True,
    "%a %b %d %H:%M:%S UTC %Y": True,
    "%Y-%m-%dT%H:%M:%S%.f": False,
    "%Y-%m-%d %H:%M:%S%.f": False,
}
# A workbook gives a time of day the date on which its calendar starts.
_TIME_OF_DAY = r"(?i)^(?:1899-12-3\d )?(\d\d?:\d\d[\d:.]*\s*(?:[ap]m)?\s*(?:z|utc|[+-][\d:]+)?)$"
_QUARTER_HOUR = 900
_SKEW = timedelta(minutes=1)


def parse_times(records: pl.DataFrame, names: Sequence[str], config: ReadSettings) -> pl.DataFrame:
    """The columns ``time``, ``zone`` (how its zone is known) and ``time_unread``."""
    frame = records.select(
        "file", "id", "tweet_id", text=pl.when(pl.col("skipped").is_null()).then(_stated(records))
    )
    frame = frame.with_columns(*_parse(frame, names, config.date_order))
    time, by_id = pl.col("time"), tweet_ids.time_in(pl.col("tweet_id")).dt.truncate("1s")
    if frame["has_zone"].fill_null(False).sum() < frame["time"].count():
        frame = _settle_zones(frame, config.timezone)
    else:
        frame = frame.with_columns(zone=pl.lit("stated", ZONE))
    time = pl.when(time.dt.year().is_between(1900, 2200)).then(time)
    if records["seen"].count():
        # On Bluesky the author's device sets the time, and may set any.
        seen = records["seen"].str.strptime(UTC_TIME, "%Y-%m-%dT%H:%M:%S%.f%#z", strict=False)
        is_ahead = pl.lit(seen.dt.year() > 2000) & (time.is_null() | (time > pl.lit(seen) + _SKEW))
        time = pl.when(is_ahead).then(pl.lit(seen)).otherwise(time)
    frame = frame.with_columns(
        time=pl.coalesce(time, by_id),
        zone=pl.when(time.is_not_null())
        .then("zone")
        .when(by_id.is_not_null())
        .then(pl.lit("from the id", ZONE)),
    ).with_columns(time_unread=pl.col("time").is_null() & pl.col("text").is_not_null())
    _check_read(frame, names)
    return frame.select("time", "zone", "time_unread")


def _stated(records: pl.DataFrame) -> pl.Expr:
    """The time column, joined to the date column if it holds only the time of day."""
    if not records["date"].count() or records["date"].eq_missing(records["time"]).all():
        return pl.col("time")
    day = pl.col("date").str.replace(r"[ T]00:00:00[.0]*$", "")
    joined = pl.concat_str(day, pl.col("time").str.extract(_TIME_OF_DAY), separator=" ")
    return pl.coalesce(joined, "time")


def _parse(frame: pl.DataFrame, names: Sequence[str], order: str | None) -> list[pl.Series]:
    text = frame["text"]
    times = pl.repeat(None, len(text), dtype=UTC_TIME, eager=True).alias("time")
    has_zone = pl.repeat(None, len(text), dtype=pl.Boolean, eager=True).alias("has_zone")
    rest = text.is_not_null().arg_true()
    for layout, is_zoned in _COMMON.items():
        if rest.is_empty():
            break
        # A layout that fails is slow, so each is tried on a few values first.
        sample = text.gather(rest.gather_every(len(rest) // 20 + 1))
        if _read_as(layout, sample).count():
            parsed = _read_as(layout, text.gather(rest))
            parsed = parsed.set((parsed.dt.year() < 100).fill_null(False), None)
            times, has_zone = times.scatter(rest, parsed), has_zone.scatter(rest, is_zoned)
            rest = rest.filter(parsed.is_null())
    if len(rest):
        readings = frame[rest].hstack(parse_freely(text.gather(rest)))
        times = times.scatter(rest, readings[order] if order else _settle_order(readings, names))
        has_zone = has_zone.scatter(rest, readings["has_zone"])
    return [times, has_zone]


def _read_as(layout: str, text: pl.Series) -> pl.Series:
    if layout.startswith("%a "):  # Polars is four times as quick without a weekday.
        layout, text = layout.removeprefix("%a "), text.str.slice(len("Mon "))
    return text.str.strptime(UTC_TIME, layout, strict=False, cache=False)


def _settle_order(readings: pl.DataFrame, names: Sequence[str]) -> pl.Series:
    """Whether 01/02/2024 is "dmy" or "mdy": by tweet ids, by its file's other dates, or else by
    the other files', if they all agree."""
    dmy, mdy = map(pl.col, _ORDERS)

    def verdict(fits_dmy: pl.Expr, fits_mdy: pl.Expr) -> pl.Expr:
        return pl.when(fits_dmy != fits_mdy).then(fits_dmy)

    by_id = verdict(*(tweet_ids.agrees(pl.col("id"), time) for time in (dmy, mdy)))
    proof = pl.coalesce(by_id, verdict(dmy.is_not_null(), mdy.is_not_null()))
    settled = readings.with_columns(proof=proof).with_columns(
        day_first=pl.coalesce(
            "proof",
            verdict(pl.col("proof").any().over("file"), (~pl.col("proof")).any().over("file")),
            verdict(pl.col("proof").any(), (~pl.col("proof")).any()),
        )
    )
    doubtful = settled.filter(pl.col("day_first").is_null(), dmy != mdy)
    if doubtful.height:
        file, text = doubtful.select("file", "text").row(0)
        raise InputError(
            f"{names[file]}: Cannot tell day from month in dates such as {text!r}. "
            "Say which comes first with --date-order dmy or --date-order mdy."
        )
    return settled.select(pl.when("day_first").then(dmy).otherwise(mdy)).to_series()


def _settle_zones(frame: pl.DataFrame, zone: str | None) -> pl.DataFrame:
    """A time without a zone is in the one that its tweet id shows, or else in the user's."""
    time, has_zone = pl.col("time"), pl.col("has_zone")
    ahead = (time - tweet_ids.time_in(pl.col("id"))).dt.total_seconds()
    offset = (ahead / _QUARTER_HOUR).round().cast(pl.Int64) * _QUARTER_HOUR
    fits = ((ahead - offset).abs() <= 60) & (offset.abs() <= 14 * 3600)
    # One in eight bare dates would fit by chance, so most of a file has to.
    by_id: pl.Expr = pl.when(fits & (fits.mean().over("file") > 0.5)).then(
        time - pl.duration(seconds=offset)
    )

    is_day = (time.dt.truncate("1d") == time) & ~pl.col("text").str.contains(":")
    is_same_day = is_day & tweet_ids.agrees(pl.col("id"), time)
    exact = tweet_ids.time_in(pl.col("id")).dt.truncate("1s")
    by_id = (
        pl.when(is_same_day & (is_same_day.mean().over("file") > 0.5)).then(exact).otherwise(by_id)
    )
    assumed = local(time, zone or "UTC")
    may_assume = has_zone.is_not_null() | (zone is not None)
    return frame.with_columns(
        time=pl.when(has_zone)
        .then(time)
        .otherwise(pl.coalesce(by_id, pl.when(may_assume).then(assumed))),
        zone=pl.when(has_zone)
        .then(pl.lit("stated", ZONE))
        .when(by_id.is_not_null())
        .then(pl.lit("from the id", ZONE))
        .otherwise(pl.lit("assumed", ZONE)),
    )


def _check_read(frame: pl.DataFrame, names: Sequence[str]) -> None:
    if not frame["time_unread"].any():
        return
    is_mostly_unread = (pl.col("time_unread").sum() > pl.col("time").count()).over("file")
    unread = frame.filter(is_mostly_unread, "time_unread")
    if unread.height:
        file, text, has_zone = unread.select("file", "text", "has_zone").row(0)
        remedy = (
            "Several zones go by that name: say which with --timezone."
            if has_zone is None
            else "Write them as 2024-03-01T14:05:00Z, or name another column: --column time=NAME."
        )
        raise InputError(f"{names[file]}: Cannot read times such as {text[:60]!r}. {remedy}")
