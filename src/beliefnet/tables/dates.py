"""Parsing dates, for the one purpose that needs more than their text: putting rows in order."""

import polars as pl

from beliefnet.errors import DataError

# Two-digit years come first because %Y would take 24 for the year 24.
_DAYS = [
    *(f"{start} {year}" for year in ("%y", "%Y") for start in ("%d %m", "%m %d", "%d %B", "%B %d")),
    *("%Y %m %d", "%Y %B %d", "%d%b%Y", "%Y %m", "%B %y", "%B %Y"),
]
_CLOCK = (
    r"(?i)[ ,T]*(\d{1,2})[:.](\d{2})(?:[:.](\d{2}(?:\.\d+)?))? ?([ap]m)?"
    r" ?(?:z|utc|gmt|([+-]\d{2}):?(\d{2})?)?$"
)


def readings(cells: pl.Series) -> list[pl.Series]:
    """Each distinct way to read all of `cells` as dates: two, if the day and the month could be swapped."""
    if cells.dtype != pl.String:
        return [cells]
    # 18.00.00 is a time and 18.01.24 a day: no day or month is 00.
    dotted = cells.str.contains(r"^\d\d\.00\.\d\d$|^00\.\d\d\.\d\d$").any()
    timed = cells.str.contains(r":|\d \d\d\.\d\d\.\d\d$") | dotted
    clock = pl.select(pl.when(timed).then(cells)).to_series().str.extract_groups(_CLOCK).struct.unnest()
    days = cells.str.replace(_CLOCK, "").zip_with(timed, cells)
    days = (
        days.str.replace(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", "")
        .str.replace(r"(\d)(?:st|nd|rd|th)", "$1")
        .str.replace_all("[-/., 年月日]+", " ")
        .str.strip_chars()
    )
    if (days == "").all():
        return [pl.select(pl.datetime(1970, 1, 1) + _time_of_day(clock)).to_series().dt.time()]
    days = days.str.replace(r"(?i)^(?:(\d{4}) ?q([1-4])|q([1-4]) (\d{4}))$", "$1$4 q$2$3")
    days = days.str.replace_many(["q1", "q2", "q3", "q4"], ["01", "04", "07", "10"])
    found: list[pl.Series] = []
    for pattern in _DAYS:
        dates = days.str.to_date(pattern, strict=False)
        if dates.null_count() == cells.null_count() and (dates.dt.year() > 1000).all():
            stamps = (
                pl.select(pl.lit(dates).cast(pl.Datetime) + _time_of_day(clock)).to_series()
                if timed.any()
                else dates
            )
            if not any(stamps.equals(other) for other in found):
                found.append(stamps)
    if not found:
        raise DataError(
            f"The dates in {cells.name!r}, such as {cells[0]!r}, are not all real dates in one spelling. "
            "Write them as 2024-01-31."
        )
    return found


def _time_of_day(clock: pl.DataFrame) -> pl.Expr:
    """The time since midnight, in UTC where the text gives an offset."""
    hour, minute, second, zone_hours, zone_minutes = (
        pl.lit(clock[group]).cast(pl.Float64).fill_null(0) for group in "12356"
    )
    half = pl.lit(clock["4"]).str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    minutes = 60 * (hour - zone_hours) + minute - zone_minutes * zone_hours.sign()
    return pl.duration(microseconds=((60 * minutes + second) * 1e6).round().cast(pl.Int64))
