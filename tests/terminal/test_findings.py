"""The findings agree with each other, with the charts and with the tables."""

import re
from dataclasses import replace

import polars as pl
import pytest

from tests.terminal.builders import flights, small_terminal
from tests.terminal.test_measured import forecast, two_piers
from wayworks import terminal
from wayworks.terminal import example
from wayworks.terminal.report.charts import wait_chart
from wayworks.terminal.report.timeline import Timeline


@pytest.fixture(scope="module")
def what_if():
    return terminal.forecast(example.SCHEDULE, terminal=example.TERMINAL, scenario=example.SCENARIO, runs=40)


def finding(result, topic):
    return next(each for each in result.headlines() if each.topic == topic)


def numbers(text):
    return [float(each.replace(",", "")) for each in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def test_those_left_behind_are_those_of_the_flights_at_risk(what_if):
    at_risk = what_if.flights.filter(pl.col("chance_of_missing") >= 0.1)
    assert numbers(finding(what_if, "Missed flights").text) == pytest.approx(
        [at_risk.height, at_risk["missed"].sum(), what_if.flights["missed"].sum()], abs=0.55
    )


def test_a_crowding_limit_is_the_floor_over_the_space_for_one(what_if):
    crowded = what_if.failures.filter(kind="crowding", place="Central plaza")
    assert set(crowded["limit"]) == {3100 / 2}


def test_a_what_if_says_so_in_its_title(what_if):
    title = "What if (Busier, with two lanes down): Example terminal, Tuesday 15 June 2027"
    assert str(what_if).startswith(title)
    assert re.search(f"<h1[^>]*>{re.escape(title)}", what_if.report())
    assert terminal.forecast(flights("08:00"), scenario={}, runs=1).title() == "What if: Tuesday 9 March 2027"


def test_a_what_if_that_strands_people_at_check_in_is_bad():
    plan = small_terminal(checkin=[{"name": "Desks", "zone": "Hall", "desks": 2}])
    result = terminal.forecast(flights("08:00"), terminal=plan, scenario={"checkin_service_s": 900}, runs=5)
    difference = finding(result, "Difference")
    assert difference.tone == "bad"
    assert numbers(difference.text)[-1] == pytest.approx(result.flights["missed"].sum(), abs=0.55)


@pytest.mark.parametrize("opens", ["03:30", "04:00", "04:30", "05:00", "06:00"])
def test_the_worst_wait_is_the_top_of_the_chart_and_of_the_failures(opens):
    plan = small_terminal({"roster": [{"start": opens, "end": "09:00"}]})
    result = terminal.forecast(flights("08:00", passengers=200), terminal=plan, runs=100)
    chart = wait_chart(result.processes.filter(process="security"), Timeline(result.security["time"]))
    worst = result.summary["worst_wait"]["wait_p95_min"]
    assert max(row["wait_p95_min"] or 0 for row in chart["data"]["values"]) == worst
    assert result.failures["worst"].max() == (worst if worst > 10 else None)


def test_those_who_miss_unlisted_flights_are_not_lost():
    result = forecast(terminal=two_piers(lanes=1, passengers_per_lane_hour=60))
    assert result.summary["missed_unlisted"] > 1
    assert "Flights that the schedule lacks" in finding(result, "Missed flights").text


def test_notes_on_the_counts_are_cautions():
    result = forecast()
    counts = {**result.summary["counts"], "notes": ["Two hours are unknown."]}
    noted = finding(replace(result, summary={**result.summary, "counts": counts}), "Counts")
    assert (noted.tone, noted.text.endswith("Two hours are unknown.")) == ("caution", True)
