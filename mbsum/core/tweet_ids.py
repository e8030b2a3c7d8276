"""What an id can tell: when a tweet was posted, and whether a spreadsheet has rounded it."""

import polars as pl

_TWITTER_EPOCH_MS = 1_288_834_974_657
_TIME_SHIFT = 2**22
_FIRST_WITH_TIME = 10**14


def time_in(ids: pl.Expr) -> pl.Expr:
    """The time that an id holds, if it is a tweet's."""
    number = ids.cast(pl.Int64, strict=False)
    milliseconds = pl.when(number >= _FIRST_WITH_TIME).then(number // _TIME_SHIFT)
    return ((milliseconds + _TWITTER_EPOCH_MS) * 1000).cast(pl.Datetime("us", "UTC"))


def agrees(ids: pl.Expr, times: pl.Expr) -> pl.Expr:
    """Whether an id is a tweet's from that time, give or take any time zone."""
    return ((time_in(ids) - times).abs() < pl.duration(hours=38)).fill_null(False)


def rounded(ids: pl.Expr, file: pl.Expr) -> pl.Expr:
    """Which ids have lost digits, and so may be shared by different posts.

    Real ids end in zeros too, so zeros count only where a file has far more than chance gives.
    """
    is_float = (
        pl.when(ids.cast(pl.UInt64, strict=False).is_null())
        .then(ids)
        .str.contains(r"^\d(?:[.,]\d+)?[eE]\+?\d\d$|^\d{16,}\.0+$")
    )
    ends_in_zeros = ids.str.ends_with("00") & ids.str.len_bytes().is_between(17, 19)
    suspects = pl.when(ends_in_zeros).then(ids)
    # A real id ends in a counter of 12 bits that is mostly 0.
    is_odd = suspects.cast(pl.Int64, strict=False) % 4096 > 0
    # A spreadsheet keeps 15 digits, and may have touched only some rows. A float keeps 16 or 17.
    keeps_15 = suspects.str.contains(r"^\d{15}0+$")
    total = ids.count().over(file)
    by_spreadsheet = (is_odd & keeps_15).sum().over(file) > pl.min_horizontal(
        total / 2, 1 + total / 10
    )
    by_float = is_odd.sum().over(file) > pl.max_horizontal(total / 2, 2)
    return (is_float | (keeps_15 & by_spreadsheet) | (ends_in_zeros & by_float)).fill_null(False)
