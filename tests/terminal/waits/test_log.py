"""Reading queue logs as they are exported."""

import datetime as dt

import pytest

from wayworks import InputError, terminal
from wayworks.common.tables import Reading
from wayworks.terminal.queue_fit.log import read_log

CBP = """\
AirportCode,Average_0_15_PassengerCount,AverageWait,BoothsUsed,ExcludedPassengerCount,FlightCount,FlightDate,\
GlobalEntryPassengerCount,HourRange,LastUpdated,MaxWait,NonUsaPassengerAverageWait,NonUsaPassengerCount,SiteId,\
TerminalName,TotalPassengerCount,UsaPassengerAverageWait,UsaPassengerCount
XYZ,50,21,6,9,2,2026-05-17,30,0800 - 0900,2026-08-05 10:22:40,70,30,200,A1,North,300,10,100
XYZ,60,12,8,3,1,2026-05-17,10,2300 - 0000,2026-08-05 10:22:40,40,20,50,A1,North,150,8,100
"""
NOON = dt.datetime(2026, 5, 17, 12)


def read(write, text, **keywords):
    return read_log(write(text, "log.csv"), reading=Reading(columns=keywords.pop("columns", {})), **keywords)


@pytest.mark.parametrize(
    "text", [CBP, CBP.replace(CBP.split()[0], CBP.split()[0].upper()), CBP.replace("XYZ,60", "xyz.,60")]
)
def test_cbp_s_export(write, text):
    log = read(write, text)
    assert (log.airport, log.server_noun, log.classes) == (
        "XYZ",
        "booth",
        ("citizen", "global entry", "visitor"),
    )
    columns = (
        "place",
        "passengers",
        "servers",
        "flights",
        "wait_min",
        *(f"class {each}" for each in log.classes),
    )
    assert log.rows.select(columns).rows() == [
        ("North", 300, 6, 2, 21, 70, 30, 200),
        ("North", 150, 8, 1, 12, 90, 10, 50),
    ]
    assert log.rows.select("start", "end").row(1) == (dt.datetime(2026, 5, 17, 23), dt.datetime(2026, 5, 18))


def test_cbp_s_classes_take_the_terminal_s_names(write):
    log = read(write, CBP, classes=["Citizens", "Visitors"])
    assert log.rows.select("class Citizens", "class Visitors").rows() == [(100, 200), (100, 50)]


@pytest.mark.parametrize(
    ("header", "waits"),
    [
        ("time,passengers,servers,wait", ("7.5", "")),
        ("Timestamp,Pax,Open lanes,Avg waiting time (s)", ("450", "n/a")),
        ("Interval start,Inflow,Active desks,AvgWaitSec", ("450", "-")),
        ("time,arrivals,booths_open,wait_mean_min", ("7.5 min", "")),
        ("time,Throughput,Lanes,Queue time", ("00:07:30", "")),
        ("time,Total,Counters,Mean wait (mm:ss)", ("07:30", "")),
    ],
)
def test_headers_and_units(write, header, waits):
    log = read(write, f"{header}\n2026-05-17 12:00,40,3,{waits[0]}\n2026-05-17 12:10,50,2.5,{waits[1]}\n")
    assert log.rows.select("start", "passengers", "servers", "wait_min").rows() == [
        (NOON, 40, 3, 7.5),
        (NOON.replace(minute=10), 50, 2.5, None),
    ]


def test_passengers_may_have_a_thousands_mark_or_decimals(write):
    text = "time;pax;lanes;waits\n2026-05-17 12:00;{};3;5\n2026-05-17 13:00;900;3;6\n"
    found = [read(write, text.format(each)).rows.row(0, named=True) for each in ("1.098", "1,098", "10,5")]
    assert [(row["passengers"], row["wait_min"]) for row in found] == [(1098, 5), (1098, 5), (10.5, 5)]


@pytest.mark.parametrize("header", ["Security wait", "Hourly wait", "Passenger's wait"])
def test_no_unit_is_read_into_a_word(write, header):
    text = f"time,pax,lanes,{header}\n2026-05-17 12:00,40,3,5\n2026-05-17 13:00,40,3,6\n"
    assert read(write, text, columns={"wait": header}).rows["wait_min"].to_list() == [5, 6]


def test_the_mean_wait_is_taken_and_never_the_longest(write):
    text = "time,pax,lanes,Max wait,{}\n2026-05-17 12:00,40,3,20,5\n2026-05-17 13:00,40,3,20,6\n"
    assert read(write, text.format("Average wait")).rows["wait_min"].to_list() == [5, 6]
    with pytest.raises(InputError, match="has no wait column"):
        read(write, text.format("Median wait"))


def test_a_row_for_each_class_is_pooled(write):
    rows = [
        f"2026-05-17 {hour}:00,{name},{people},5,{wait}"
        for hour in (12, 13)
        for name, people, wait in (("EU", 30, 2), ("Other", 10, 10))
    ]
    log = read(write, "\n".join(["time,class,passengers,booths,wait", *rows]))
    assert (
        log.rows.select("passengers", "class eu", "class other", "wait_min").rows() == [(40, 30, 10, 4)] * 2
    )


def test_columns_that_do_not_add_up_are_no_classes(write):
    log = read(
        write,
        "time,pax,lanes,wait,Transfer pax,PRM pax\n2026-05-17 12:00,40,3,5,9,1\n2026-05-17 13:00,40,3,5,9,1",
    )
    assert log.classes == ()
    assert "do not add up" in log.cautions[-1]


def test_places_keep_their_own_periods_and_every_row_gets_a_wait(write):
    rows = ["12:10,A,9,2,1", "12:00,B,90,2,3", "12:00,A,9,2,", "13:00,B,90,2,3", "12:00,B,90,2,3"]
    path = write(
        "\n".join(["time,queue,pax,lanes,wait", *(f"2026-05-17 {each}" for each in rows)]), "log.csv"
    )
    log = read_log(path, reading=Reading())
    assert (log.rows["end"] - log.rows["start"]).dt.total_minutes().to_list() == [10, 60, 10, 60, 60]
    waits = terminal.calibrate(path).waits
    assert waits.select("place", "measured_min").rows() == [
        ("A", 1),
        ("B", 3),
        ("A", None),
        ("B", 3),
        ("B", 3),
    ]
    assert terminal.calibrate(path, place="b").waits.height == 3


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2026-05-17 12:00,50,3,5", "row 4.*is there twice"),
        ("2026-05-17 14:00,50,,5", "row 4.*must say how many were open"),
        ("2026-05-17 14:00,,3,5", "row 4.*no count of passengers"),
        ("2026-05-17 14:00,50,3,-5", "row 4.*is not a number from 0"),
        ("2062-05-17 14:00,50,3,5", "row 4.*years from the others"),
        ("2026-05-17 14:00,50,3,07:30", "is not a length of time"),
    ],
)
def test_a_row_that_cannot_be_used_is_named(write, row, message):
    with pytest.raises(InputError, match=message):
        read(write, f"time,pax,lanes,wait\n2026-05-17 12:00,40,3,5\n2026-05-17 13:00,40,3,5\n{row}\n")


def test_daily_rows_are_refused(write):
    with pytest.raises(InputError, match="for each hour"):
        read(write, "time,pax,lanes,wait\n2026-05-17 12:00,40,3,5\n2026-05-18 12:00,40,3,5\n")
