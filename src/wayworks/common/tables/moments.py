"""Times of day, alone or after a date: `06:05`, `605`, `6:05 AM`, `24:00`, `2026-06-10T06:05+02:00`."""

import re
from functools import partial

import polars as pl

from wayworks.common.tables.dates import holds_date, read_dates
from wayworks.common.tables.table import Table
from wayworks.common.tables.values import without_number_format

DAY_MIN = 24 * 60

_DATE_THEN_TIME = (
    r"(?i)^(?<date>.{5,}?)(?:t|,? (?:at )?)"
    r"(?<time>\d{1,2}[:h]\d\d.*|\d{1,2}\.\d\d(?: ?[ap]m)?|\d{4} ?z?|\d{1,2} ?[ap]m)$"
)
_SERIAL = r"^(?<date>\d{5})(?<time>[.,]\d+)?$"
_NO_DATE = r"^(?:1899-12-3[01]|1900-01-01|1970-01-01)$"  # what databases put before a bare time
_OFFSET = r"z|utc|gmt|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?"
_ZONE = rf"(?i)^(?<time>.*?\d.*?) ?(?<zone>{_OFFSET})$"
_CLOCK = re.compile(
    r"(?:(?P<hour>\d{1,2})(?:[:h.](?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?)?|(?P<digits>\d{3,4}))"
    r" ?(?:(?P<half>[ap])\.?(?: ?m\.?)?|h|hrs|uhr|lt?|local)? ?(?:\(?\+(?P<days>[12])\)?)?"
)


def read_moments(table: Table, column: str) -> pl.DataFrame:
    """Each cell's `date`, `minute` from that day's start, and `offset_min` from UTC, or null if unwritten."""
    texts = table[column]
    first = texts.is_first_distinct()
    distinct = table.where(first)
    moments = _read_distinct(distinct, column, _with_midnights(_spelled_out(distinct[column])))
    places = texts.replace_strict(
        distinct[column], pl.int_range(len(distinct), eager=True), return_dtype=pl.Int64
    )
    return moments[places] if len(places) else moments


def _spelled_out(texts: pl.Series) -> pl.Series:
    """`202707150605`, and seconds or milliseconds since 1970, as dates with times."""
    if not texts.str.contains(r"^\d{10}").any():
        return texts
    seconds = texts.str.extract(r"^(1\d{9})(?:\d{3}|\.\d+)?$").cast(pl.Int64)
    compact = texts.str.replace(r"^(20\d{6})(\d\d)(\d\d)(?:\d\d)?$", "${1} ${2}:${3}")
    return pl.from_epoch(seconds, "s").dt.to_string("%Y-%m-%d %H:%M:%SZ").fill_null(compact)


def _read_distinct(table: Table, column: str, text: pl.Series) -> pl.DataFrame:
    split, serial = text.str.extract_groups(_DATE_THEN_TIME).struct, text.str.extract_groups(_SERIAL).struct
    date = split["date"].fill_null(serial["date"])
    times = split["time"].fill_null(text.set(serial["date"].is_not_null(), None))
    zoned = times.str.extract_groups(_ZONE).struct
    times = zoned["time"].fill_null(times)

    day_share = ("0" + serial["time"].fill_null("")).str.replace(",", ".").cast(pl.Float64)
    minutes = table.convert(column, partial(parse_clock, style=_number_style(times)), pl.Int32, part=times)
    if serial["time"].is_not_null().any():
        minutes = minutes.fill_null(
            (day_share * DAY_MIN).round().cast(pl.Int32).set(serial["date"].is_null(), None)
        )
    (dates,) = read_dates(
        table, column, parts={column: date.set(date.str.contains(_NO_DATE).fill_null(False), None)}
    )
    offsets = table.convert(column, parse_offset, pl.Int32, part=zoned["zone"])
    return pl.DataFrame({"date": dates, "minute": minutes, "offset_min": offsets})


def _with_midnights(texts: pl.Series) -> pl.Series:
    """Among dates with times, a workbook gives midnight as the bare date."""
    timed = texts.str.contains(r"^.{5,}[ T]\d{1,2}:\d\d")
    if 2 * timed.sum() < texts.count() or timed.all():
        return texts
    bare = [text for text in texts.filter(~texts.str.contains(":")).unique() if holds_date(text)]
    return texts.replace(bare, [f"{text} 00:00" for text in bare])


def parse_clock(text: str, *, style: str | None = None) -> int:
    """Minutes since midnight. `style` says what a bare number means in this column."""
    if style == "day share":
        return round(float(text.replace(",", ".")) * DAY_MIN)
    if style == "hhmm" and (digits := without_number_format(text)).isdigit():
        text = digits.zfill(4)
    found = _CLOCK.fullmatch(text.lower())
    if found and (found["minute"] or found["digits"] or found["half"]):
        hour, minute = divmod(int(found["digits"] or f"{found['hour']}{found['minute'] or '00'}"), 100)
        valid = minute < 60 and (hour <= 12 if found["half"] else hour * 60 + minute <= DAY_MIN)
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"] == "p")
        if valid:
            return (
                int(found["days"] or 0) * DAY_MIN
                + hour * 60
                + minute
                + round(float(found["second"] or 0) / 60)
            )
    raise ValueError("is not a time of day. Write it like 06:05.")


def _number_style(times: pl.Series) -> str | None:
    """Beside `1730`, `5` is 00:05. Beside `0.2534722`, `0.25` is 06:00. On their own, neither is clear."""
    distinct = times.drop_nulls().unique()
    if distinct.str.contains(r"^(?:0|0?[.,]\d+)$").all() and not distinct.str.contains(r"^0\.\d\d$").all():
        return "day share"
    return "hhmm" if any(re.fullmatch(r"\d{3,4}", without_number_format(text)) for text in distinct) else None


def parse_offset(zone: str) -> int:
    """Minutes ahead of UTC, from `Z`, `+02`, `-0330` or `+05:30`."""
    digits = re.sub(r"\D", "", zone).ljust(4, "0")
    if not re.fullmatch(_OFFSET, zone, re.IGNORECASE) or int(digits[:2]) > 14 or int(digits[2:]) > 59:
        raise ValueError("does not end in an offset from UTC. Write it like +0200.")
    return (-1 if "-" in zone else 1) * (int(digits[:2]) * 60 + int(digits[2:]))
