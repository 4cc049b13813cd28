"""Counts with a row for each passenger."""

import datetime as dt
from collections import Counter

import numpy as np
import pytest

from wayworks import InputError
from wayworks.common.files import Upload
from wayworks.terminal import example
from wayworks.terminal.observations import read_counts

START = dt.datetime(2027, 6, 28, 5)


def counted(content):
    rows = read_counts(Upload("scans", content.encode())).readings
    return {
        (start, place): value
        for start, place, value in rows.select("start", "place", "value").rows()
        if value
    }


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("scan_ID,security_time,flight_ID,checkpoint", "{i},{time},XA360,{place}"),
        ("timestamp,checkpoint", "{time},{place}"),
        ("time,checkpoint,airline,destination", "{time:%Y-%m-%d %H:%M},{place},XA,AMS"),
        ("date,time,checkpoint,pax", "{time:%Y-%m-%d},{time:%H:%M:%S},{place},1"),
        ("scanned at,location,lane,seat row", "{time},{place},3,{i}"),
    ],
)
def test_each_passenger_counts_once_in_their_interval(header, row):
    seconds = np.random.default_rng(0).integers(0, 3600, 400).tolist()
    people = [(START + dt.timedelta(seconds=each), "AB"[each % 3 > 0]) for each in seconds]
    rows = [row.format(i=i, time=time, place=place) for i, (time, place) in enumerate(people)]
    expected = Counter((time.replace(minute=time.minute // 5 * 5, second=0), place) for time, place in people)
    assert counted("\n".join([header, *rows])) == expected


def test_a_scan_that_is_exported_twice_counts_once():
    rows = ["1,2027-06-28 5:01:20", "2,2027-06-28 5:01:20", "3,2027-06-28 5:04:44", "3,2027-06-28 5:04:44"]
    assert counted("\n".join(["scan_ID,security_time", *rows])) == {(START, "Security"): 3}


def test_a_counter_whose_clock_drifts_is_no_log():
    rows = [f"2027-06-28 05:{5 * i:02}:{7 + i:02},{3 + i % 4}" for i in range(12)]
    assert sum(counted("\n".join(["time,North", *rows])).values()) == 54


def test_a_schedule_is_not_taken_for_counts():
    with pytest.raises(InputError, match="this looks like a schedule"):
        read_counts(example.SCHEDULE)
