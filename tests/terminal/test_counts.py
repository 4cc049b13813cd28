import datetime as dt
import io
import re

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from tests.common.tables.test_reader import workbook
from wayworks import InputError
from wayworks.terminal.observations import read_counts

HOURS = [dt.datetime(2027, 3, 19, 22) + dt.timedelta(hours=hour) for hour in range(4)]
HOUR = dt.timedelta(hours=1)
NORTH, SOUTH = [1200, 50, 7, 0], [300, 20, 1, 4]
ROWS = [
    (time, time + HOUR, place, value)
    for time, *values in zip(HOURS, NORTH, SOUTH, strict=True)
    for place, value in zip(("North", "South"), values, strict=True)
]


def long(header, row):
    return "\n".join([header, *(row(start, place, value) for start, _, place, value in ROWS)])


def wide(header, row):
    return "\n".join([header, *map(row, HOURS, NORTH, SOUTH)])


SAVED_AS = {
    "long": long("hour_start,checkpoint,passengers", lambda t, p, n: f"{t},{p},{n}"),
    "date and time apart": long(
        "Date;Time;Checkpoint;Pax", lambda t, p, n: f"{t:%d.%m.%Y;%H:%M};{p};{n:_}".replace("_", ".")
    ),
    "a bare hour": long(
        "Date,Hour of Day,Location,Throughput", lambda t, p, n: f'{t:%m/%d/%Y},{t.hour},{p},"{n:,}"'
    ),
    "a range of hours": long(
        "Day,Period,Checkpoint,Count", lambda t, p, n: f"{t:%F,%H:%M} - {t + HOUR:%H:%M},{p},{n}"
    ),
    "hour ending": long("Date,Hour ending,Checkpoint,Count", lambda t, p, n: f"{t:%F},{t.hour + 1},{p},{n}"),
    "start and end": long("From,To,Checkpoint,Count", lambda t, p, n: f"{t},{t + HOUR},{p},{n}"),
    "with an offset": long("timestamp,checkpoint,passengers", lambda t, p, n: f"{t}-04:00,{p},{n}"),
    "by lane": long(
        "time,checkpoint,lane,passengers", lambda t, p, n: f"{t},{p},1,{n // 2}\n{t},{p},2,{n - n // 2}"
    ),
    "repeated rows": long("time,checkpoint,passengers", lambda t, p, n: f"{t},{p},{n}\n{t},{p.upper()},{n}"),
    "with total rows": wide(
        "time,checkpoint,passengers", lambda t, a, b: f"{t},North,{a}\n{t},South,{b}\n{t},Total,{a + b}"
    ),
    "an unnamed total": wide("Time,North,South,Both", lambda t, a, b: f"{t},{a},{b},{a + b}").replace(
        ",0,4,4", ",0,4,"
    ),
    "other totals": wide("Time,North,South,Total security", lambda t, a, b: f"{t},{a},{b},{a + b}"),
    "a total of lanes": long("time,checkpoint,lane,pax", lambda t, p, n: f"{t},{p},1,{n}\n{t},{p},Total,{n}"),
    "closed": wide("Time,North,South,North lanes,Wait (min)", lambda t, a, b: f"{t},{a or 'Closed'},{b},2,5"),
    "wide": wide("Time,North,South", lambda t, a, b: f"{t},{a},{b}"),
    "wide with extras": wide(
        "Date,Weekday,Hour,North,South,Total,Note", lambda t, a, b: f"{t:%F,%w,%H},{a},{b},{a + b},ok"
    ),
    "a workbook": workbook(
        Counts=[["Counts"], ["Time", "North", "South"], *zip(HOURS, NORTH, SOUTH, strict=True)]
    ),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_gives_the_same_counts(write, form):
    assert read_counts(write(SAVED_AS[form])).rows.rows() == ROWS


@pytest.mark.parametrize(
    "name", ["Downstairs", "Dayton", "Weekend gate", "Domestic flights", "Fast lanes", "Kuwait"]
)
def test_no_checkpoint_is_lost_for_its_name_or_for_being_mostly_closed(write, name):
    text = wide(f"Time,North,{name}", lambda t, a, b: f"{t},{a},{b if b > 100 else 'closed'}")
    assert read_counts(write(text)).rows.filter(place=name)["value"].to_list() == [300, 0, 0, 0]


def test_two_counts_for_one_night_hour_add_up_only_when_the_clocks_go_back(write):
    text = "time,passengers\n{0} 01:00,5\n{0} 02:00,6\n{0} 02:00,7\n{0} 03:00,1\n"
    assert read_counts(write(text.format("2027-10-31"))).rows["value"].to_list() == [5, 13, 1]
    with pytest.raises(InputError, match="both are for"):
        read_counts(write(text.format("2027-03-21")))


def test_options_give_the_labels_the_time_zone_and_the_airport(write):
    ends = long("time,checkpoint,passengers", lambda t, p, n: f"{t + HOUR},{p},{n}")
    utc = long("time (UTC),checkpoint,passengers", lambda t, p, n: f"{t - HOUR},{p},{n}")
    two = long("airport code,time,checkpoint,passengers", lambda t, p, n: f"OSL,{t},{p},{n}\nBGO,{t},{p},9")
    assert read_counts(write(ends), labels="end").rows.rows() == ROWS
    assert read_counts(write(utc), timezone="Europe/Oslo").rows.rows() == ROWS
    assert read_counts(write(two), airport="OSL").rows.rows() == ROWS


@pytest.mark.parametrize("minutes", [5, 6, 10, 15, 20, 30, 45, 60])
def test_any_interval_gives_the_same_hours(minutes):
    times = pl.datetime_range(
        dt.date(2027, 3, 1), dt.date(2027, 3, 3), f"{minutes}m", closed="left", eager=True
    )
    counts = read_counts(pl.DataFrame({"time": times, "passengers": 2 * minutes}))
    assert counts.interval_min == minutes
    assert counts.hours() == pytest.approx(np.full((2, 24), 120))


@pytest.mark.parametrize("days", [1, 10])
def test_a_missing_hour_is_unknown_by_day_and_zero_by_night(days):
    times = pl.datetime_range(
        dt.date(2027, 3, 1), dt.date(2027, 3, 2 + days), "1h", closed="left", eager=True
    )
    listed = times.filter(times.dt.hour().is_between(5, 21) & (times != dt.datetime(2027, 3, 1, 12)))
    hours = read_counts(pl.DataFrame({"time": listed, "passengers": 300})).hours()
    assert np.isnan(hours[0, 12])
    assert (hours[0, 13], hours[0, 23], hours[1, 2]) == (300, 0, 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("date,passengers\n2027-03-19,5\n2027-03-20,6\n", "has no time of day"),
        ("time,passengers\n2027-03-19 06:00,5\n2027-03-19 09:00,6\n", "more than 60 minutes apart"),
        (SAVED_AS["long"] + f"\n{HOURS[0]},North,9", "rows 2 and 10: both are for 2027-03-19 22:00"),
        (SAVED_AS["long"].replace("1200", "-3"), 'row 2, column "passengers": "-3" is not a number'),
        (SAVED_AS["wide"].replace("1200", "lots"), 'row 2, column "North": "lots" is not a number'),
        (SAVED_AS["hour ending"].replace(" ending", ""), "Add --time-labels end"),
        (
            f"time,checkpoint,x,y\n{HOURS[0]},North,9,8\n{HOURS[1]},North,7,6",
            "Name it with --column count=HEADER",
        ),
        (SAVED_AS["with an offset"].replace("-04:00", "Z"), "with --timezone"),
    ],
    ids=range(8),
)
def test_what_is_unclear_is_a_question(write, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_counts(write(content))


def test_a_merged_count_is_not_counted_for_each_of_its_rows(write):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["time", "2027-03-19 06:00", "2027-03-19 07:00"])
        sheet.write("B1", "passengers")
        sheet.merge_range("B2:B3", 500)
    with pytest.raises(InputError, match='row 3, column "passengers": "500" is merged with the cell above'):
        read_counts(write(file.getvalue()))
