import datetime as dt

import pytest

from wayworks import InputError
from wayworks.terminal.schedule import read_schedule


def leg(
    period="01MAR2731MAR27", days="1      ", rate=" ", time="0630", variation="+0100", service="J", cabin=""
):
    start = f"3 XA  1010101{service}{period}{days}{rate}OSL{time}{time}{variation}  BGO08000800+0100  320"
    return f"{start:172}{cabin:28}"


@pytest.fixture
def flown(write):
    """The departures of March 2027."""

    def flown(*legs, mode="L", line_end="\n"):
        records = ["1AIRLINE STANDARD SCHEDULE DATA SET", "0" * 200, f"2{mode}XA", *legs, "5 XA"]
        path = write(line_end.join(f"{record:200}" for record in records), "schedule.dat")
        return read_schedule(path).departures(dt.date(2027, 3, 1), dt.date(2027, 3, 31))

    return flown


def times(departures):
    return [f"{time:%d %H:%M}" for time in departures["departure"]]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", ""])
def test_a_leg_flies_on_its_weekdays(flown, line_end):
    assert times(flown(leg("05MAR2716MAR27"), line_end=line_end)) == ["08 06:30", "15 06:30"]


def test_a_fortnightly_leg_skips_every_other_week(flown):
    assert times(flown(leg("08MAR2731MAR27", rate="2"))) == ["08 06:30", "22 06:30"]


def test_an_open_period_has_no_end(flown):
    assert times(flown(leg("20MAR2700XXX00"))) == ["22 06:30", "29 06:30"]


@pytest.mark.parametrize(
    ("time", "variation", "local"), [("2330", "+0100", "09 00:30"), ("0100", "-0330", "07 21:30")]
)
def test_utc_times_may_fall_on_another_local_day(flown, time, variation, local):
    assert times(flown(leg("08MAR2708MAR27", time=time, variation=variation), mode="U")) == [local]


def test_seats_come_from_the_cabin_and_freighters_are_left_out(flown):
    day = "01MAR2701MAR27"
    found = flown(leg(day, cabin="C12Y150VV320A"), leg(day, time="0700", service="F"))
    assert (found["seats"][0], found["left_out"].to_list()) == (162, [None, "cargo"])


def test_a_damaged_record_is_named(flown):
    with pytest.raises(
        InputError, match=r'row 4, column "first_day, characters 15-21": "31FEB27" is not a date'
    ):
        flown(leg("31FEB2731MAR27"))
