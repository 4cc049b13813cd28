import datetime as dt

import polars as pl
import pytest

from tests.terminal.builders import DATE, flights, small_terminal
from wayworks import InputError, terminal

TERMINAL = small_terminal({"lanes": 8})
WEEK = pl.concat(flights("10:00", date=DATE + dt.timedelta(days=day)) for day in range(7))  # from a Tuesday


def lanes_open(roster, days=1):
    result = terminal.forecast(WEEK, terminal=TERMINAL, lanes=roster, days=days, interval=60, runs=1)
    return result.security["lanes_open"].to_list()


ROSTERS = {
    "times alone": "Start,End,Checkpoint,Lanes\n04:00,09:00,main,6\n09:00,01:00,Main Checkpoint,2\n",
    "ranges": "time,lanes\n04:00-09:00,6\n09:00 - 01:00,2\n",
    "no ends": "start,lanes\n00:00,2\n01:00,closed\n04:00,6\n09:00,2\n",
    "no checkpoint": "From;To;Lanes open\n0400;0900;6\n0900;2400;2\n0000;0100;2\n",
    "dated": "Date,Start,End,Checkpoint,Lanes\n"
    + "".join(
        f"{DATE},{shift}\n"
        for shift in ("0:00,1:00,Main,2", "4:00 AM,9:00 AM,Main,6", "9:00 AM,12:00 AM,Main,2")
    ),
    "overlapping": "start,end,lanes\n04:00,01:00,2\n04:00,07:00,4\n07:00,09:00,4\n",
    "a row for each crew": "crew,start,end,lanes\nA,04:00,01:00,2\nB,04:00,09:00,2\nC,04:00,09:00,2\n",
    "wide by hour": "Hour,Main\n"
    + "".join(f"{hour},{2 if hour < 1 or hour > 8 else 6 if hour > 3 else ''}\n" for hour in range(24)),
}


@pytest.mark.parametrize("form", ROSTERS)
def test_every_form_of_roster_opens_the_same_lanes(write, form):
    assert lanes_open(write(ROSTERS[form], "roster.csv")) == [2, 0, 0, 0] + [6] * 5 + [2] * 15


@pytest.mark.parametrize(
    "roster",
    [
        "weekday,start,end,lanes\nMon-Fri,04:00,22:00,5\nSat,04:00,22:00,2\n",
        "Day;From;To;Lanes\nWeekdays;04:00;22:00;3\nMon-Sat;04:00;22:00;2\n",
        "days,start,end,lanes\n12345,04:00,22:00,5\n6,04:00,22:00,2\n",
        "start,end,checkpoint,Mon,Tue,Wed,Thu,Fri,Sat,Sun\n04:00,22:00,Main,5,5,5,5,5,2,\n",
    ],
)
def test_a_roster_by_weekday_opens_each_days_own_lanes_and_closes_the_others(write, roster):
    assert lanes_open(write(roster), days=7)[8::24] == [5, 5, 5, 5, 2, 0, 5]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",6", ",9", 'row 2: "Main" has only 8, and this opens 9'),
        ("main", "Mian", 'row 2: the terminal has no "Mian". Did you mean "Main"?'),
        ("09:00,01:00,Main Checkpoint,2", "08:00,01:00,main,3", 'rows 2 and 3: "Main" has only 8'),
        ("09:00,01:00,Main Checkpoint,2", "08:00,09:00,main,closed", "rows 2 and 3: .* open and closed"),
        ("09:00,01:00,Main Checkpoint,2", "04:00,09:00,main,6", "row 3: this repeats an earlier row"),
        (",6", ",", 'row 2, column "Lanes": the empty cell must say how many'),
    ],
)
def test_a_broken_roster_gets_the_row_and_the_remedy(write, old, new, message):
    with pytest.raises(InputError, match=message):
        lanes_open(write(ROSTERS["times alone"].replace(old, new), "roster.csv"))


def test_a_roster_for_other_days_is_refused(write):
    with pytest.raises(InputError, match="has no shift from 2027-03-09"):
        lanes_open(write("date,start,end,lanes\n2027-03-16,04:00,22:00,5\n"))
