"""Counts hold whatever the other inputs say, and no scenario changes the past."""

import numpy as np
import polars as pl
import pytest

from tests.terminal.synthetic import airport, day
from wayworks import InputError, terminal

AIRPORT = airport(9)
FLIGHTS = AIRPORT.flights.with_columns(airline=pl.Series(np.resize(["XA", "XA", "XB"], 540)))
USUAL_EAST, LAST_DAY_EAST = 0.6, 0.75


def counts():
    """XB has a third of the seats, but its checkpoint, East, has most of the passengers."""
    east = pl.when(pl.col("time") >= day(8)).then(LAST_DAY_EAST).otherwise(USUAL_EAST)
    return AIRPORT.counts().select(
        "time", West=(pl.col("passengers") * (1 - east)).round(), East=(pl.col("passengers") * east).round()
    )


def two_piers(*, joined=False, desks=12, **east):
    zones = [{"name": "Hall", "kind": "hall", "corner": [0, 0], "size": [100, 30]}]
    walkways = [{"between": ["West pier", "East pier"]}] * joined
    for x, side in ((0, "West"), (50, "East")):
        zones += [
            {"name": side, "kind": "security", "corner": [x, 30], "size": [50, 20]},
            {"name": f"{side} pier", "kind": "gates", "corner": [x, 50], "size": [50, 100]},
        ]
        walkways += [{"between": ["Hall", side]}, {"between": [side, f"{side} pier"]}]
    plan = {
        "zones": zones,
        "walkways": walkways,
        "entrances": [{"name": "Door", "zone": "Hall"}],
        "checkin": [{"name": "Desks", "zone": "Hall", "desks": desks}],
        "checkpoints": [
            {"name": "West", "zone": "West", "lanes": 6},
            {"name": "East", "zone": "East", "lanes": 6, **east},
        ],
        "gates": [
            {"name": f"{side}{number}", "zone": f"{side} pier", "airlines": [airline]}
            for side, airline in (("West", "XA"), ("East", "XB"))
            for number in range(8)
        ],
    }
    return terminal.Terminal.checked(plan, name="terminal.toml")


def forecast(flights=FLIGHTS, **keywords):
    return terminal.forecast(flights, counts=counts(), date=day(8), runs=10, **keywords)


def hourly(result):
    by_hour = result.checkpoints.group_by(pl.col("time").dt.truncate("1h"), "checkpoint").agg(
        pl.sum("passengers")
    )
    return by_hour.pivot("checkpoint", index="time").sort("time")


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"terminal": two_piers()},
        {"terminal": two_piers(joined=True, lanes=1)},
        {"terminal": two_piers(joined=True, roster=[{"start": "10:00", "end": "12:00"}])},
        {"terminal": two_piers(desks=1)},
        {"terminal": two_piers(), "flights": FLIGHTS.with_columns(seats=pl.col("seats") // 3)},
    ],
    ids=["no layout", "piers apart", "too few lanes", "closed", "too few desks", "too few seats"],
)
def test_each_checkpoint_screens_what_it_counted(keywords):
    both = counts().join(hourly(forecast(as_of=day(9), **keywords)), on="time", suffix=" simulated")
    for name in ("West", "East"):
        counted, simulated = both[name], both[f"{name} simulated"]
        assert simulated.sum() == pytest.approx(counted.sum(), rel=0.025)
        assert (simulated - counted).abs().sum() < 0.12 * counted.sum()


@pytest.mark.parametrize("plan", [two_piers(), two_piers(joined=True, lanes=2)], ids=["apart", "few lanes"])
def test_the_forecast_has_the_usual_shares_as_with_no_terminal_file(plan):
    with_file, without = (
        result.checkpoints.group_by("checkpoint").agg(pl.sum("arrivals")).sort("checkpoint")["arrivals"]
        for result in (forecast(terminal=plan), forecast())
    )
    assert with_file.to_list() == pytest.approx(without.to_list(), rel=0.02)
    assert with_file[0] / with_file.sum() == pytest.approx(USUAL_EAST, abs=0.01)


def test_a_counted_total_holds_where_one_pier_has_too_few_lanes():
    plan = two_piers(lanes=1, passengers_per_lane_hour=30)
    result = terminal.forecast(
        FLIGHTS, counts=AIRPORT.counts(), terminal=plan, date=day(8), as_of=day(9), runs=10
    )
    assert result.summary["passengers"] == pytest.approx(result.counted["counted"].sum(), rel=0.015)


def test_those_who_fit_no_flight_behind_their_checkpoint_take_unlisted_ones():
    result = forecast(terminal=two_piers(), as_of=day(9))
    assert (result.flights["passengers"] <= 1.05 * result.flights["seats"]).all()
    assert "take unlisted ones" in " ".join(result.summary["assumptions"]["Passengers"])
    west = counts().filter(pl.col("time") >= day(8))["West"].sum()
    on_west_flights = result.flights.filter(carrier="XA")["passengers"].sum()
    connecting = 0.82 * 0.1 * result.flights.filter(carrier="XA")["seats"].sum()
    assert on_west_flights == pytest.approx(west + connecting, rel=0.03)


def test_people_divert_from_lanes_that_a_scenario_closes():
    closure = {"checkpoint": "East", "lanes": 5}
    result = forecast(terminal=two_piers(joined=True), scenario={"closures": [closure]})
    assert hourly(result)["West"].sum() > 1.05 * hourly(result.baseline)["West"].sum()


@pytest.mark.parametrize(
    "scenario",
    [
        {"demand": 1.3},
        {"demand": 0.5},
        {"cancellations": [{"airline": "XA"}]},
        {"delays": [{"minutes": 90}]},
        {"show_up_earlier_min": 45},
        {"show_up_earlier_min": -30},
        {"closures": [{"lanes": 5}]},
        {"passengers_per_lane_hour": 40},
        {"checkin_service_s": 400},
    ],
    ids=str,
)
def test_no_scenario_changes_what_happened_before_as_of(scenario):
    result = forecast(terminal=two_piers(), as_of="12:00", scenario=scenario)
    past = pl.col("time") < day(8, 12)
    for table, columns in (
        ("checkpoints", ["passengers", "queue", "lanes_open"]),
        ("checkin", ["passengers", "queue"]),
        ("zones", ["people"]),
        ("demand", ["passengers"]),
    ):
        after, before = (getattr(each, table).filter(past)[columns] for each in (result, result.baseline))
        assert after.equals(before), table
    gone = pl.col("departure") < day(8, 12)
    assert result.flights.filter(gone).equals(result.baseline.flights.filter(gone))
    assert not result.zones.equals(result.baseline.zones)


def test_growth_applies_in_full_to_what_is_still_to_come():
    result = forecast(terminal=two_piers(), as_of="12:00", scenario={"demand": 1.3})
    later = pl.col("time") >= day(8, 13)
    for table in ("security", "demand"):
        after, before = (
            getattr(each, table).filter(later)["passengers"] for each in (result, result.baseline)
        )
        assert after.sum() == pytest.approx(1.3 * before.sum(), rel=0.015)


def test_coming_earlier_loses_nobody():
    result = forecast(as_of="12:00", scenario={"show_up_earlier_min": 45})
    assert result.summary["departing_passengers"] == result.baseline.summary["departing_passengers"]


@pytest.mark.parametrize("key", ["cancellations", "closures"])
def test_a_change_that_lies_wholly_in_the_past_is_refused(key):
    with pytest.raises(InputError, match="by 2027-02-09 12:00, and the past is fixed"):
        forecast(as_of="12:00", scenario={key: [{"start": "06:00", "end": "10:00"}]})
