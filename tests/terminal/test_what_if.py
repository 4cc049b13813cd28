import re

import numpy as np
import polars as pl
import pytest

from tests.terminal.builders import flights, small_terminal
from tests.terminal.synthetic import airport, day
from wayworks import InputError, terminal

SCHEDULE = flights(
    "08:00", "08:30", "18:00", airline=["XA", "XB", "XA"], flight=["1", "2", "3"], passengers=300
)
TERMINAL = small_terminal(
    {"lanes": 4, "fast_track_lanes": 1}, checkin=[{"name": "Desks", "zone": "Hall", "desks": 6}]
)
AIRPORT = airport(9)


def what_if(**scenario):
    return terminal.forecast(SCHEDULE, terminal=TERMINAL, scenario=scenario, runs=20)


def with_counts(**scenario):
    return terminal.forecast(
        AIRPORT.flights, counts=AIRPORT.counts(), date=day(8), scenario=scenario, runs=10
    )


def mean_minute(table):
    return np.average(10 * np.arange(table.height), weights=table["passengers"])


def test_an_empty_scenario_changes_nothing():
    result = what_if()
    assert result.zones.equals(result.baseline.zones)
    assert "Nothing is changed" in str(result)


def test_scenarios_share_their_luck_so_that_untouched_hours_are_identical():
    result = what_if(cancellations=[{"flight": "XB 0002"}])
    assert result.flights["flight"].to_list() == ["1", "3"]
    assert result.security[72:].equals(result.baseline.security[72:])


@pytest.mark.parametrize("forecast", [what_if, with_counts])
def test_demand_scales_the_passengers_but_not_an_assumed_terminal(forecast):
    result = forecast(demand=1.2)
    assert result.summary["departing_passengers"] == pytest.approx(
        1.2 * result.baseline.summary["departing_passengers"], rel=0.003
    )
    assert result.security["lanes_open"].equals(result.baseline.security["lanes_open"])


@pytest.mark.parametrize("forecast", [what_if, with_counts])
def test_an_earlier_show_up_moves_the_flow(forecast):
    result = forecast(show_up_earlier_min=20)
    assert mean_minute(result.baseline.security) - mean_minute(result.security) == pytest.approx(20, abs=3)


def test_a_delay_keeps_only_its_flights_passengers_at_the_gate():
    result = what_if(delays=[{"airline": "xa", "start": "22:00", "end": "09:00", "minutes": 180}])
    assert result.security.equals(result.baseline.security)
    assert result.zones.filter(pl.col("time").dt.hour() == 10, zone="Pier")["people"][0] == pytest.approx(
        300, abs=3
    )


def test_closures_take_lanes_away():
    closures = [
        {"lanes": 3, "start": "06:00", "end": "07:00"},
        {"checkpoint": "main", "start": "16:00", "end": "16:30"},
    ]
    result = what_if(closures=closures)
    assert result.security["lanes_open"][[35, 36, 42, 96, 99]].to_list() == [5, 2, 5, 0, 5]
    assert result.security["arrivals"][97] > 10 > 0 == result.security["passengers"][97]


def test_service_times_change_the_workload(tmp_path):
    result = what_if(passengers_per_lane_hour=100, checkin_service_s=180)
    assert result.security["lanes_needed"].sum() == pytest.approx(
        1.5 * result.baseline.security["lanes_needed"].sum(), rel=0.01
    )
    assert result.checkin["queue"].sum() > 2 * result.baseline.checkin["queue"].sum()
    assert (result.save(tmp_path) / "baseline.csv").exists()


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ({"demand": 110}, 'demand: "110" cannot be used'),
        (
            {"delays": [{"airline": "ZZ", "minutes": 5}]},
            "delays entry 1: no flight on the forecast days matches it",
        ),
        ({"cancellations": [{}]}, "this would cancel every flight"),
        ({"cancellations": [{"start": "01:00"}]}, "cancels every flight"),
        ({"closures": [{"checkpoint": "Mein"}]}, 'Did you mean "Main"?'),
        ({"closure": []}, 'Did you mean "closures"?'),
        ({"format": 2}, "from a newer Wayworks"),
    ],
)
def test_a_broken_scenario_gets_the_place_and_the_remedy(scenario, message):
    with pytest.raises(InputError, match=re.escape(message)):
        what_if(**scenario)
