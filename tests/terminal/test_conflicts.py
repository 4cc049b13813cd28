"""Inputs that contradict each other are refused, or lead the findings."""

import re

import polars as pl
import pytest

from tests.terminal.builders import flights, layout, small_terminal
from tests.terminal.test_measured import FLIGHTS, forecast, two_piers
from wayworks import InputError, terminal
from wayworks.terminal import example
from wayworks.terminal.report import input_findings

SCHEDULE = flights("08:00", "10:00", "12:00", airline=["XA", "XB", "XC"], flight=["1", "2", "3"])
TWO_GATES = [{"name": name, "zone": "Pier"} for name in ("1", "2")]


def findings(schedule=SCHEDULE, **keywords):
    result = terminal.forecast(schedule, runs=3, **keywords)
    leading = input_findings(result)
    assert result.headlines()[: len(leading)] == leading
    assert not leading or "holds everywhere" not in str(result)
    return {each.topic: each.text for each in leading}


def desks(*airlines):
    groups = [
        {"name": f"Row {number}", "zone": "Hall", "desks": 4, "airlines": each}
        for number, each in enumerate(airlines, 1)
    ]
    return small_terminal(checkin=groups)


@pytest.mark.parametrize("plan", [example.TERMINAL, None], ids=["its terminal", "an assumed one"])
def test_the_example_has_no_conflicts(plan):
    assert findings(example.SCHEDULE, terminal=plan) == {}


def test_an_assumed_terminal_is_never_short_of_gates():
    assert findings(flights(*["08:00"] * 30, gate="TBA")) == {}


@pytest.mark.parametrize(
    ("columns", "keywords", "message"),
    [
        (
            {"seats": 200, "passengers": 1500},
            {},
            "DL 100 at 08:00 on 2027-03-09 has 1,500 passengers for 200",
        ),
        ({"aircraft": "A320", "passengers": 1500}, {}, "has 1,500 passengers for"),
        ({"seats": 200}, {"daily_passengers": 1500}, "1,500 is far more than the schedule's 200 seats"),
    ],
)
def test_far_more_passengers_than_seats_are_refused(columns, keywords, message):
    with pytest.raises(InputError, match=re.escape(message)):
        findings(flights("08:00", flight="DL100", **columns), **keywords)


def test_somewhat_more_passengers_than_seats_lead_the_findings():
    assert findings(flights("08:00", seats=200, passengers=205)) == {}
    assert "260 for 200" in findings(flights("08:00", seats=200, passengers=260))["Seats"]
    assert "1.30 on each seat" in findings(flights("08:00", seats=200), daily_passengers=260)["Seats"]


def test_counts_beyond_the_seats_lead_the_findings():
    result = forecast(FLIGHTS.with_columns(seats=pl.col("seats") // 3))
    assert "fit on no flight" in result.headlines()[0].text


def with_second_checkpoint(*walkways, **checkpoint):
    plan = layout()
    plan["zones"].append({"name": "Passport", "kind": "security", "corner": [40, 20], "size": [20, 20]})
    plan["checkpoints"].append({"name": "Border", "zone": "Passport", "lanes": 2, **checkpoint})
    plan["walkways"] += [{"between": ["Passport", other]} for other in walkways]
    return terminal.Terminal.checked(plan, name="terminal.toml")


@pytest.mark.parametrize(
    ("walkways", "message"),
    [
        (("Security", "Pier"), '"Border" stands behind "Main"'),
        (("Pier",), '"Border" stands behind airside'),
        (("Hall",), '"Border" leads to no gate'),
    ],
)
def test_a_checkpoint_that_cannot_be_passed_opens_but_does_not_run(walkways, message):
    plan = with_second_checkpoint(*walkways)
    with pytest.raises(InputError, match=message):
        findings(terminal=plan)


def test_a_checkpoint_that_nobody_passes_leads_the_findings():
    assert findings(terminal=with_second_checkpoint("Hall", "Security", "Pier")) == {}
    closed = with_second_checkpoint("Hall", "Pier", roster=[{"start": "22:00", "end": "23:00"}])
    assert "Nobody passes the checkpoint Border" in findings(terminal=closed)["Not used"]


def test_what_a_scenario_closes_is_no_conflict():
    plan = with_second_checkpoint("Hall", "Pier")
    assert findings(terminal=plan, scenario={"closures": [{"checkpoint": "Border"}]}) == {}


def test_too_few_gates_lead_the_findings():
    schedule = flights("08:00", "08:10", "12:00")
    assert "2 flights share a gate" in findings(schedule, terminal=small_terminal())["Shared gates"]
    assert findings(schedule, terminal=small_terminal(gates=TWO_GATES)) == {}


@pytest.mark.parametrize("plan", [small_terminal(gates=TWO_GATES), None], ids=["a terminal", "none"])
def test_two_flights_that_the_schedule_puts_at_one_gate_lead_the_findings(plan):
    schedule = flights("08:00", "08:05", "08:10", flight=["XA1", "XA2", "XA3"], gate=["2", "1", "Gate 2"])
    assert "XA 1 at 08:00 and XA 3 at 08:10 at gate 2" in findings(schedule, terminal=plan)["Shared gates"]


def test_a_flight_with_no_gate_keeps_clear_of_those_that_have_one():
    schedule = flights("08:00", "08:05", gate=[None, "1"])
    assert findings(schedule, terminal=small_terminal(gates=TWO_GATES)) == {}


def test_a_gate_that_the_terminal_lacks_is_named():
    assert "B7" in findings(flights("08:00", gate="B7"), terminal=small_terminal())["Unknown gates"]


def test_a_desk_whose_airlines_match_no_flight_gets_the_airlines_that_there_are():
    found = findings(terminal=desks(["Xanadu Air"], []))
    assert found["Airlines"] == (
        "No flight matches Xanadu Air, listed for the desks Row 1. The schedule has XA, XB and XC."
    )
    assert "Nobody passes the check-in group Row 1" in found["Not used"]


def test_one_mistyped_airline_is_found_but_one_that_is_away_is_let_be():
    assert "No flight matches BX" in findings(terminal=desks(["XA", "BX"], []))["Airlines"]
    assert findings(terminal=desks(["xa", "XB"], ["XC", "XZ"])) == {}


def test_airlines_that_no_desk_or_gate_serves_are_named():
    assert "No desks serve XB and XC" in findings(terminal=desks(["XA"]))["Airlines"]
    gates = [{"name": "1", "zone": "Pier", "airlines": ["XZ"]}]
    text = findings(terminal=small_terminal(gates=gates))["Airlines"]
    assert "No flight matches XZ, listed for the gates 1. No gates serve XA, XB and XC" in text


def test_counts_beyond_the_lanes_lead_the_findings():
    assert "Capacity" not in forecast(terminal=two_piers()).summary["conflicts"]
    (text,) = forecast(terminal=two_piers(lanes=1)).summary["conflicts"]["Capacity"]
    assert re.search(r"could pass East \(\d+ an hour at .*, against 150\)", text)


def test_checkpoints_that_the_counts_name_otherwise_lead_the_findings():
    result = forecast(terminal=two_piers(name="Orient"))
    assert "The counts are for East and West" in " ".join(each.text for each in input_findings(result))
