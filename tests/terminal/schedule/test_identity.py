"""One aircraft is one flight, and an airline is one airline."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.terminal.schedule.builders import DAY, departures, kept, schedule
from wayworks import InputError
from wayworks.terminal.schedule.airline_codes import AIRLINES, ALL_CARGO
from wayworks.terminal.schedule.airlines import airline_code

CODESHARES = ["AF,8990", "DL,100", "KL,6012", "VS,3900"]


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("KL", ["KLM", "kl", "KLM Royal Dutch Airlines", "KLM (KL)"]),
        ("DL", ["DAL", "Delta", "Delta Air Lines Inc.", "DELTA AIRLINES"]),
        ("CA", ["Air China", "CCA"]),
        ("CI", ["China Airlines", "CAL"]),
        ("EXAMPLEAIR", ["Example Air", "example-air"]),
    ],
)
def test_an_airline_has_one_key(key, spellings):
    assert {airline_code(each) for each in [key, *spellings]} == {key}


def test_no_name_or_code_belongs_to_two_airlines():
    for entry in filter(str.strip, (AIRLINES + ALL_CARGO).replace("\n", ";").split(";")):
        key, icao, names = entry.split(maxsplit=2)
        assert {airline_code(each) for each in [key, icao, *names.split("/")]} == {key}


def test_a_name_beside_a_flight_number_gives_the_code():
    content = "AIRLINE,FLIGHTNR,STD\nKLM,KL 1101,07:00\nTransavia,HV 1202,07:30\nEZY,8001,08:00\n"
    assert departures(content) == ["15 07:00 KL1101", "15 07:30 HV1202", "15 08:00 U28001"]


def test_all_cargo_airlines_carry_no_passengers_unless_their_row_has_seats():
    found = schedule(
        "Flight,Time,Airline,Airline code,Seats\n1101,06:00,Delta Air Lines,DL,\n1202,08:00,UPS,5X,\n"
        "1303,08:25,FedEx,FX,\n8001,09:00,Atlas Air,5Y,240\n"
    )
    assert kept(found.departures(DAY, DAY))["carrier"].to_list() == ["DL", "5Y"]
    assert found.cautions == ("Left out, as all-cargo airlines: 5X and FX.",)


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("destination,aircraft,seats", "AMS,333,290"),
        ("destination,aircraft", "AMS,333"),
        ("gate", "B17"),
        ("destination,gate", "AMS,B17"),
        ("destination,tail number", "AMS,N801XA"),
        ("operated by", "DL"),
        ("destination,operating carrier", "AMS,Delta Air Lines"),
        ("destination,main flight", "AMS,DL100"),
    ],
)
def test_codeshares_are_one_flight(headers, cells):
    content = f"time,airline,flight,{headers}\n" + "".join(f"08:00,{each},{cells}\n" for each in CODESHARES)
    assert departures(content) == ["15 08:00 DL100"]
    assert "AF 8990, KL 6012 and VS 3900" in schedule(content).cautions[0]


def test_a_flight_may_list_its_codeshares():
    content = 'time,flight,codeshares\n08:00,XA900,"XB 1, XC 2"\n08:00,XB1,\n08:00,XC2,\n08:00,XD3,\n'
    assert departures(content) == ["15 08:00 XA900", "15 08:00 XD3"]


@pytest.mark.parametrize(
    ("headers", "one", "other"),
    [
        ("flight,to", "XA1,AMS", "XB2,AMS"),
        ("flight,to,aircraft", "XA1,AMS,738", "XB2,AMS,320"),
        ("flight,to,aircraft", "XA1,AMS,738", "XA2,AMS,738"),
        ("flight,to,aircraft", "AA1,JFK,738", "DL2,JFK,738"),
        ("flight,to,aircraft,seats", "XA1,AMS,738,152", "XB2,AMS,738,160"),
        ("flight,to,aircraft,gate", "XA1,AMS,738,A1", "XB2,AMS,738,A2"),
        ("flight,to,aircraft,sta", "XA1,AMS,738,09:30", "XB2,AMS,738,09:40"),
        ("flight,to,aircraft,terminal", "XA1,AMS,738,1", "XB2,AMS,738,2"),
        ("flight,to,gate", "XA1,AMS,A1", "XB2,FRA,A1"),
        ("flight,gate,atd", "XA1,A1,08:05", "XB2,A1,08:30"),
        ("flight,to,operator,aircraft", "UA1,LAX,OO,E75", "DL2,LAX,OO,CR9"),
    ],
)
def test_two_flights_at_one_minute_stay_two(headers, one, other):
    assert len(departures(f"std,{headers}\n08:00,{one}\n08:00,{other}\n")) == 2


@settings(max_examples=15)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=5), st.randoms())
def test_there_are_as_many_flights_as_aircraft_in_any_order_of_rows(numbers, random):
    rows = [
        f"08:00,X{'ABCD'[each]}{gate}0{each},AMS,320,{gate}\n"
        for gate, count in enumerate(numbers, 1)
        for each in range(count)
    ]
    random.shuffle(rows)
    assert len(departures("time,flight,to,aircraft,gate\n" + "".join(rows))) == len(numbers)


TERMINALS = "time,flight,terminal\n06:00,XA1,T1\n07:00,XB2,Terminal 2\n08:00,XB3,\n09:00,XC4,\n"


def test_a_flight_keeps_its_terminal_and_one_can_be_chosen():
    assert schedule(TERMINALS).departures(DAY, DAY)["terminal"].to_list() == ["1", "2", None, None]
    assert departures(TERMINALS, terminal_code="t2") == ["15 07:00 XB2", "15 08:00 XB3"]
    assert schedule(TERMINALS, terminal_code="2").cautions == ("Left out, with no terminal, 1 row: XC 4.",)


def test_a_terminal_that_no_flight_uses_is_refused():
    with pytest.raises(InputError, match='no flight uses terminal "3"') as raised:
        schedule(TERMINALS, terminal_code="3")
    assert raised.value.choices[0].values == ("1", "2")
    with pytest.raises(InputError, match="no flight has a terminal"):
        schedule("time,flight\n06:00,XA1\n", terminal_code="3")
