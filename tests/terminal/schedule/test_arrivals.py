import datetime as dt

import pytest

from tests.common.tables.test_reader import workbook
from tests.terminal.schedule.builders import DAY, NEXT_DAY, arrivals, departures, kept, schedule
from wayworks import InputError

BOTH_WAYS = {
    "a direction": "a/d,time,flight,airport\nA,07:10,XA1,AMS\nD,08:05,XA2,FRA\n",
    "one far column": "direction,scheduled,flight,destination\nArr,07:10,XA1,AMS\nDep,08:05,XA2,FRA\n",
    "an unknown header": "kind,time,flight,to/from\nArrival,07:10,XA1,AMS\nDeparture,08:05,XA2,FRA\n",
    "a time each": "flight,from,to,sta,std\nXA1,AMS,,07:10,\nXA2,,FRA,,08:05\n",
    "legs": "flight,from,to,std,sta\nXA1,AMS,OSL,05:20,07:10\nXA2,OSL,FRA,08:05,10:20\n",
    "a rotation": "Airline,Arr flight,Origin,STA,Dep flight,Dest,STD\nXA,1,AMS,07:10,2,FRA,08:05\n",
    "headers twice": "Flight,From,STA,Flight,To,STD\nXA1,AMS,07:10,XA2,FRA,08:05\n",
    "two rows of headers": "Arrival,,,Departure,,\nFlight,Airport,Time,Flight,Airport,Time\n"
    "XA1,AMS,07:10,XA2,FRA,08:05\n",
    "sections": "Arrivals\ntime,flight,city\n07:10,XA1,AMS\n\nDepartures\ntime,flight,city\n08:05,XA2,FRA\n",
}


@pytest.mark.parametrize("form", BOTH_WAYS)
def test_each_form_gives_the_same_arrival_and_departure(form):
    found = schedule(BOTH_WAYS[form], airport="OSL")
    assert kept(found.arrivals(DAY, DAY)).select("arrival", "flight", "origin", "country").rows() == [
        (dt.datetime(2027, 7, 15, 7, 10), "1", "AMS", "NL")
    ]
    assert kept(found.departures(DAY, DAY)).select(
        "departure", "flight", "destination", "country"
    ).rows() == [(dt.datetime(2027, 7, 15, 8, 5), "2", "FRA", "DE")]


def test_a_rotation_may_lack_either_half_or_stay_the_night():
    content = (
        "Date,Arr flight,Origin,STA,Dep flight,Destination,STD\n2027-07-15,XB200,CPH,22:40,XB201,FRA,06:30\n"
        "2027-07-16,,,,XA103,LHR,06:00\n2027-07-16,XA104,LHR,23:15,-,-,-\n"
    )
    assert arrivals(content) == ["15 22:40 XB200", "16 23:15 XA104"]
    assert departures(content) == ["16 06:00 XA103", "16 06:30 XB201"]


def test_a_design_day_is_read_by_its_values_and_repeats():
    content = (
        "Operation Type,ORIGIN,A D/I,CARRIER,AIRCRAFT,SEAT CONFIG.,AC TYPE,"
        "A TIME,ARR,DEST.,D D/I,D TIME,DEP\n"
        "Passenger,PHX,D,XA,321,183,NB,21:15,1,YVR,I,7:40,1\nPassenger,CLT,D,XA,321,102,NB,19:18,1,,,,\n"
        "GA,,,GENAV,,0,,,,LAS,D,9:00,1\n"
    )
    found = schedule(content)
    assert kept(found.departures(DAY, DAY)).select("seats", "international").rows() == [(183, True)]
    assert kept(found.arrivals(DAY, DAY)).select("seats", "international").rows() == [
        (102, False),
        (183, False),
    ]


@pytest.mark.parametrize(
    ("origin", "airport", "leaves", "lands", "expected"),
    [
        ("JFK", "OSL", "18:00", "07:30", "16 07:30"),
        ("NRT", "LAX", "17:00", "10:10", "15 10:10"),
        ("HEL", "ESSA", "08:00", "07:55", "15 07:55"),
        ("BGO", "OSL", "23:30", "00:25", "16 00:25"),
    ],
)
def test_a_leg_lands_on_the_day_that_the_two_clocks_give(origin, airport, leaves, lands, expected):
    content = f"date,from,to,std,sta\n2027-07-15,{origin},{airport},{leaves},{lands}\n"
    assert arrivals(content, airport=airport) == [expected]


@pytest.mark.parametrize(
    "content",
    [
        "flight,sta\nXA1,07:10\nXA2,08:00\n",
        "time,flight,from\n07:10,XA1,AMS\n08:00,XA2,FRA\n",
        "a/d,time,flight\nA,07:10,XA1\nA,08:00,XA2\n",
        "flight,from,to,std,sta\nXA1,AMS,OSL,05:20,07:10\nXA2,FRA,OSL,06:00,08:00\n",
        workbook(Notes=[["Read me"]], Arrivals=[["Time", "Flight"], ["07:10", "XA1"], ["08:00", "XA2"]]),
    ],
    ids=range(5),
)
def test_a_file_of_arrivals_alone(content):
    found = schedule(content)
    assert (found.has_departures, found.first_day, found.first_flight_day()) == (False, DAY, DAY)
    assert (arrivals(content), departures(content)) == (["15 07:10 XA1", "15 08:00 XA2"], [])


@pytest.mark.parametrize(
    "content", ["to,std,sta\nFRA,08:05,10:20\n", "from,to,std,sta\nOSL,FRA,08:05,10:20\n"]
)
def test_landing_elsewhere_is_no_arrival(content):
    assert arrivals(content) == arrivals(content, airport="OSL") == []


def test_arrivals_keep_their_delays_and_their_reasons():
    found = schedule(
        "flight,from,sta,eta,ata,aircraft,status\nXA1,ENBR,00:05,,23:50,320,\nXA2,EHAM,08:00,08:40,,320,\n"
        "XB9,EHAM,08:00,08:40,,320,\nXA3,ZZZ,09:00,,,320,Cancelled\nFX4,CDG,10:00,,,,\n",
        airport="OSL",
    ).arrivals(DAY, NEXT_DAY)
    assert found.select("delay_min", "international", "left_out").rows() == [
        (-15, False, None),
        (40, True, None),
        (40, True, "codeshare duplicate"),
        (None, None, "cancelled"),
        (None, True, "cargo"),
    ]


def test_a_fault_among_arrivals_stops_only_those_who_ask_for_them():
    found = schedule(
        "from,to,std,sta,STA\nOSL,FRA,08:05,10:20,10:25\nFRA,OSL,11:00,13:00,13:05\n", airport="OSL"
    )
    assert found.departures(DAY, DAY).height == 1
    with pytest.raises(InputError, match="could each be the arrival"):
        found.arrivals(DAY, DAY)


def test_an_arrival_with_no_time_yet_is_named():
    found = schedule("a/d,flight,city,time\nA,XA1,AMS,TBA\nD,XA2,FRA,07:00\n")
    assert found.arrival_cautions == ("Left out, with no time yet, 1 arrival: XA 1 from AMS.",)


def test_weekly_rotations():
    content = "Arr flight,STA,Dep flight,STD,From,To,Days\nXA1,22:00,XA2,06:00,01JUL27,30JUL27,...4...\n"
    assert (arrivals(content), departures(content)) == (["15 22:00 XA1"], ["16 06:00 XA2"])
