import datetime as dt
import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.common.tables.test_reader import workbook
from tests.terminal.schedule.builders import DAY as JULY
from tests.terminal.schedule.builders import departures, kept, schedule
from wayworks import InputError
from wayworks.common.tables.weekdays import parse_weekdays
from wayworks.terminal.schedule import read_schedule

DAY = dt.date(2027, 3, 19)


@pytest.fixture
def rows(write):
    """All rows of 19 and 20 March, from the text of one or more files."""

    def rows(*contents, **options):
        paths = [write(content, f"schedule{number}.csv") for number, content in enumerate(contents)]
        return read_schedule(paths, **options).departures(DAY, DAY + dt.timedelta(days=1))

    return rows


def times(rows):
    return [f"{time:%d %H:%M}" for time in rows.filter(pl.col("left_out").is_null())["departure"]]


@pytest.mark.parametrize(
    "content",
    [
        "departure\n2027-03-19 06:05\n2027-03-20T00:00:00\n",
        "Date,STD\n19MAR27,605\n19MAR27,2400\n",
        "Flight date;Sched. dep. time\n19.03.2027;6:05 AM\n19.03.2027;24:00\n",
        "YEAR,MONTH,DAY_OF_MONTH,CRS_DEP_TIME,DEP_TIME\n2027,3,19,605,640\n2027,3,20,0,5\n",
        "date,actual departure,scheduled departure\n2027-03-19,07:00,06:05\n2027-03-20,00:40,00:00\n",
        "STD (UTC),STD (local)\n2027-03-19 05:05,2027-03-19 06:05\n2027-03-19 23:00,2027-03-20 00:00\n",
        "std\n2027-03-19T06:05+01:00\n2027-03-20T00:00+01:00\n",
        workbook(Flights=[["STD"], [dt.datetime(2027, 3, 19, 6, 5)], [dt.datetime(2027, 3, 20)]]),
        workbook(Flights=[["Date", "Time"], [DAY, dt.time(6, 5)], [DAY, dt.timedelta(hours=24)]]),
    ],
    ids=lambda content: content.partition("\n")[0] if isinstance(content, str) else "workbook",
)
def test_each_way_to_give_the_time(rows, content):
    assert times(rows(content)) == ["19 06:05", "20 00:00"]


def test_times_alone_take_the_given_date(rows):
    assert times(rows("time\n06:05\n", date=DAY)) == ["19 06:05"]


def test_utc_times_take_the_time_zone(rows):
    assert times(rows("std utc\n2027-03-20 02:30\n", timezone="America/New_York")) == ["19 22:30"]


def test_seats_come_from_the_best_source(rows):
    found = rows(
        "date,time,airline,seats,config,aircraft\n"
        "2027-03-19,06:00,XA,99,J12Y333,A320\n2027-03-19,07:00,XA,,J12Y333,A320\n"
        "2027-03-19,08:00,XB,,,ATR 72-600\n2027-03-19,09:00,XB,,,\n"
    )
    assert found.select("seats", "seats_from").rows() == [
        (99, "the seats column"),
        (345, "the cabin layout"),
        (70, "the aircraft type"),
        (70, "similar flights"),
    ]
    assert rows("departure\n2027-03-19 06:00\n").select("seats", "seats_from").row(0) == (
        150,
        "a default of 150",
    )


def test_what_brings_no_passengers_is_left_out_with_its_reason(rows):
    found = rows(
        "date,time,flight,to,a/d,service type,seats,status,operating carrier\n"
        + "".join(
            f"2027-03-19,{row}\n"
            for row in (
                "06:00,XA 1,OSL,D,J,100,,",
                "06:00,XA0001,OSL,D,J,100,,",
                "06:00,XB 9,OSL,D,J,100,,XA",
                "07:00,XA 2,OSL,A,J,100,,",
                "08:00,XA 3,OSL,D,F,,,",
                "09:00,XA 4,OSL,D,P,100,,",
                "10:00,XA 5,OSL,D,J,0,,",
                "11:00,XA 6,OSL,D,J,100,Cancelled,",
            )
        )
    )
    assert times(found) == ["19 06:00"]
    assert sorted(found["left_out"].drop_nulls()) == [
        "arrival",
        "cancelled",
        "cargo",
        "codeshare duplicate",
        "positioning or other non-passenger",
        "repeated row",
        "zero seats",
    ]


def test_rows_with_no_flight_number_are_never_merged(rows):
    assert times(rows("departure,airline,flight\n" + "2027-03-19 06:00,XA,\n" * 2)) == ["19 06:00"] * 2


def test_files_join_and_their_overlap_counts_once(rows):
    first = "departure,flight\n2027-03-19 06:00,XA1\n2027-03-20 06:00,XA1\n"
    second = "Airline;Flight no;Date;STD\nXA;001;20.03.2027;0600\nXA;002;20.03.2027;0900\n"
    assert times(rows(first, second)) == ["19 06:00", "20 06:00", "20 09:00"]


def test_the_airport_picks_among_origins(rows):
    content = "departure,from\n2027-03-19 06:00,OSL\n2027-03-19 07:00,BGO\n"
    assert times(rows(content, airport="bgo")) == ["19 07:00"]
    with pytest.raises(InputError, match="flights leave from BGO and OSL"):
        rows(content)


@given(
    st.dates(dt.date(2027, 1, 1), dt.date(2027, 12, 1)),
    st.integers(0, 40),
    st.sets(st.integers(1, 7), min_size=1),
)
def test_a_weekly_pattern_flies_on_exactly_its_days(first, length, weekdays):
    period = [first + dt.timedelta(days=day) for day in range(length + 1)]
    pattern = "".join(str(day) if day in weekdays else "." for day in range(1, 8))
    extract = pl.DataFrame({"Eff date": period[:1], "Disc date": period[-1:], "Days": pattern, "STD": "2330"})
    flown = read_schedule(extract).departures(dt.date(2026, 12, 1), dt.date(2028, 2, 1))
    assert flown["departure"].dt.date().to_list() == [day for day in period if day.isoweekday() in weekdays]


@pytest.mark.parametrize(
    "text", ["12345..", "12345", "1-5", "Mon-Fri", "X67", "YYYYYNN", "MTWTF--", "Weekdays"]
)
def test_spellings_of_monday_to_friday(text):
    assert parse_weekdays(text) == 0b0011111


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("time\n06:00\n", "has times but no dates. Say which day it is with --date"),
        ("std utc\n2027-03-19 06:00\n", "the times are in UTC, and local time is needed. Give the time zone"),
        (
            "date,time,flight\n2027-03-19,06:00,XA1\n2027-03-19,,XA2\n",
            'row 3, column "time": the empty cell has no time',
        ),
        ("date,time,seats\n2027-03-19,06:00,-5\n", 'row 2, column "seats": "-5" is not a whole number'),
        ("date,time,service\n2027-03-19,06:00,F\n", "no row is a passenger departure"),
        ("eff date,disc date,days,std\n2027-03-19,2027-03-01,1234567,0600\n", "is before the first date"),
        (
            "eff date,disc date,days,std\n2027-03-01,2027-03-19,1289,0600\n",
            '"1289" is not a list of weekdays',
        ),
    ],
)
def test_a_broken_schedule_gets_the_place_and_the_remedy(rows, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        rows(content)


def test_a_time_to_be_announced_is_left_out_and_named():
    found = schedule(
        "airline,flight,destination,time,seats\nXA,1,FRA,06:00,100\nXA,2,CDG,07:00,100\nXB,,LHR,TBA,\n"
    )
    assert found.undated_left_out() == {"time to be announced": 1}
    assert found.cautions == ('Left out of flights, with no time yet, 1 row: 4 ("XB to LHR").',)


def test_a_tie_is_a_question_only_if_it_changes_the_answer():
    same = "time,flight,dest iata,dest code,airline,carrier\n06:00,1,AMS,EHAM,KLM,KL\n"
    assert departures(same) == ["15 06:00 KL1"]


def test_every_open_choice_is_asked_at_once():
    with pytest.raises(InputError) as raised:
        schedule("std utc,from,seats,total seats\n06:00,OSL,100,110\n07:00,BGO,100,110\n", date=None)
    assert [each.column or each.option for each in raised.value.choices] == [
        "seats",
        "date",
        "airport",
        "timezone",
    ]
    assert raised.value.choices[0].samples == ("100", "110")
    assert "--column seats=HEADER, --date" in str(raised.value)


def test_a_column_that_starts_far_down_is_still_found():
    content = "flight,arr,dep\n" + "".join(f"XA{i},07:00,\n" for i in range(1, 200)) + "XB1,,08:00\n"
    assert departures(content) == ["15 08:00 XB1"]


def test_values_can_show_a_column_whose_header_is_not_known():
    content = "std,c1,c2,c3\n06:00,KL1101,Boeing 737-800,On time\n07:00,SK451,Airbus A320,Cancelled\n"
    assert kept(schedule(content).departures(JULY, JULY)).select("carrier", "seats").rows() == [("KL", 175)]


def test_two_unknown_columns_of_airports_are_a_question():
    with pytest.raises(InputError, match="--column origin=HEADER"):
        schedule("std,c1,c2\n06:00,OSL,AMS\n08:00,AMS,OSL\n")


@pytest.mark.parametrize(
    "content",
    [
        "hour_start,checkpoint,passengers\n2027-03-19 06:00,North,812\n",
        "time,North,South\n" + "".join(f"2027-03-19 {hour}:00,812,640\n" for hour in range(5, 22)),
    ],
    ids=["long", "wide"],
)
def test_counts_are_not_taken_for_a_schedule(content):
    with pytest.raises(InputError, match="this looks like counts"):
        schedule(content)


@pytest.mark.parametrize("time", ["1815624300", "1815624300000", "202707150605"])
def test_times_as_one_number(time):
    assert departures(f"departure\n{time}\n", timezone="Europe/Oslo") == ["15 06:05"]


def test_a_date_that_is_written_only_where_it_changes():
    content = "date,time\n2027-07-15,06:00\n,07:00\n2027-07-16,06:00\n,08:00\n"
    assert departures(content) == ["15 06:00", "15 07:00", "16 06:00", "16 08:00"]
