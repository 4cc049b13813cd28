"""The design day's rules, growth, gates and the search, each against arithmetic or brute force."""

import datetime as dt
import itertools

import numpy as np
import polars as pl
import pytest

from tests.terminal.builders import DATE, STEADY, flights, small_terminal
from tests.terminal.two_way import movements, two_way
from wayworks import terminal
from wayworks.terminal.options import ForecastOptions
from wayworks.terminal.sizing.design_day import Days, choose_day
from wayworks.terminal.sizing.floors import Floors, fit_floors
from wayworks.terminal.sizing.gates import Stands
from wayworks.terminal.sizing.ladder import first_failures, rungs
from wayworks.terminal.sizing.search import Bounds, Verdict, bisect, settle, trim
from wayworks.terminal.workflow.shared.growth import with_growth
from wayworks.terminal.workflow.shared.preparation import open_study

YEAR = np.arange("2027-01-01", "2028-01-01", dtype="datetime64[D]")


def one_hour_a_day(people, dates=YEAR):
    hourly = np.zeros((len(people), 24))
    hourly[:, 8] = people
    return Days(dates[: len(people)], hourly)


def test_the_30th_busiest_hour_counts_hours_and_not_days():
    days = one_hour_a_day(np.arange(1, 366))
    assert choose_day(days, "30th-hour")[0] == dt.date(2027, 12, 2)
    days.hourly[-10:, 9] = days.hourly[-10:, 8]  # ten days now hold twenty of the hours
    assert choose_day(days, "30th-hour")[0] == dt.date(2027, 12, 12)


def test_a_shorter_schedule_takes_a_higher_rank():
    date, reason = choose_day(one_hour_a_day(np.arange(1, 38)), "30th-hour")
    assert (date, "3rd busiest hour of 37 days" in reason) == (dt.date(2027, 2, 4), True)


def test_5_percent_of_passengers_travel_in_busier_hours():
    people = np.arange(1, 366)
    chosen = people[choose_day(one_hour_a_day(people), "5-percent")[0] == YEAR][0]
    assert people[people > chosen].sum() <= 0.05 * people.sum() < people[people >= chosen].sum()


def test_the_rules_of_the_peak_month():
    dates = YEAR[:214]  # to 2 August
    weekdays = np.array([each.weekday() for each in dates.tolist()])
    people = 100 + np.array([0, 10, 20, 30, 90, 70, 25])[weekdays] + 50 * (dates >= np.datetime64("2027-07"))
    people[-1] = 1000  # two days are no month
    days = one_hour_a_day(people, dates)
    average, busy, peak = (choose_day(days, rule)[0] for rule in ("peak-month", "busy-day", "peak-day"))
    assert (average.month, average.weekday()) == (7, 3)
    assert (busy.month, busy.weekday()) == (7, 5)
    assert peak == dt.date(2027, 8, 2)


def study_of(schedule, building=None):
    return open_study(ForecastOptions.given(schedule, terminal=building or small_terminal()))


HOURLY = flights(
    *(f"{hour:02}:{minute}" for hour in range(4, 24) for minute in (10, 55)), seats=200, passengers=150
)


@pytest.mark.parametrize(("growth", "count"), [(0.5, 40), (1.2, 40), (1.21, 41), (1.8, 60), (4.8, 160)])
def test_growth_fills_seats_up_to_the_limit_and_then_adds_flights(growth, count):
    grown = with_growth(study_of(HOURLY), growth, 0.9).departing
    assert grown.height == grown["key"].n_unique() == count
    assert grown["originating"].sum() == pytest.approx(growth * 40 * 150)
    assert grown["originating"].max() <= 180 + 1e-6


def test_added_flights_follow_the_day_and_stay_as_traffic_grows():
    some, more = (with_growth(study_of(HOURLY), growth, 0.9).departing for growth in (1.5, 1.8))
    assert set(some["key"]) < set(more["key"])
    by_four_hours = more.group_by(pl.col("departure").dt.hour() // 4).len()["len"]
    assert by_four_hours.is_between(11, 13).all()


def test_a_scenario_grows_both_directions():
    schedule = movements(("departure", "09:00", 100), ("arrival", "11:00", 80), seats=[100, 100])
    result = terminal.forecast(schedule, terminal=two_way(), scenario={"growth": 2, "load_limit": 1}, runs=1)
    assert result.flights["passengers"].to_list() == [100, 100]
    assert result.arrivals["passengers"].to_list() == [80, 80]


def most_at_once(schedule, building, turn):
    study = study_of(schedule, building)
    return Stands.of(study.model, study.flights, study.arrivals, DATE, turn).peaks(np.ones(1))[0][0]


def test_a_gate_is_held_for_a_turn_and_a_buffer():
    building = small_terminal(passengers=STEADY)
    assert most_at_once(flights("08:00", "09:00", "10:00"), building, 45) == 1
    assert most_at_once(flights("08:00", "08:59", "10:00"), building, 45) == 2
    assert most_at_once(flights("08:00", "09:30", seats=150), building, None) == 1
    assert most_at_once(flights("08:00", "09:30", seats=400), building, None) == 2


def test_an_aircraft_that_lands_and_leaves_holds_one_gate():
    turn = movements(("arrival", "08:00", 100), ("departure", "08:45", 100))
    assert most_at_once(turn, two_way(), 45) == 1


@pytest.mark.parametrize("seed", range(10))
def test_gates_are_the_most_aircraft_at_once(seed):
    rng = np.random.default_rng(seed)
    starts = np.sort(rng.integers(0, 600, 60))
    ends, areas = starts + rng.integers(30, 120, 60), rng.integers(0, 3, 60)
    standing = (starts <= np.arange(720)[:, None]) & (np.arange(720)[:, None] < ends)
    bound = Stands(list(starts), list(ends), [[each] for each in areas])
    assert bound.least_gates(np.full(3, 5.0)).tolist() == [
        standing[:, areas == each].sum(axis=1).max() for each in range(3)
    ]
    free = Stands(list(starts), list(ends), [[0, 1, 2]] * 60)
    assert free.least_gates(np.array([2.0, 9, 4])).sum() == standing.sum(axis=1).max()


@pytest.mark.parametrize("seed", range(20))
def test_the_search_finds_what_brute_force_does_along_a_chain(seed):
    """Each part passes on no more than it can serve, and so shields the next."""
    rng = np.random.default_rng(seed)
    demand, work, has = rng.uniform(2, 9), rng.uniform(0.5, 1.2, 3), rng.integers(1, 200, 3).astype(float)

    def trial(sizes):
        strain = np.minimum.accumulate([demand, *(sizes / work)[:-1]]) * work / sizes
        return Verdict(strain, strain > 1)

    alone = np.eye(3, dtype=bool)
    bounds = Bounds(has=has, least=np.ones(3), most=np.full(3, 1e4), rivals=alone, follows=np.full(3, -1))
    sizes = trim(trial, trial, settle(trial, bisect(trial, has, has > 0, bounds), bounds), bounds)
    choices = itertools.product(range(1, 12), repeat=3)
    assert tuple(sizes) == next(each for each in choices if (trial(np.array(each)).strain <= 1).all())


def test_a_floor_that_would_jam_a_queue_is_kept_larger_and_no_other():
    """Two floors hold 100 people each. Under 150 m², the first sends the queue a rush."""

    def trial(sizes):
        strain = np.array([2 if sizes[1] < 150 else 0.5, *(100 / sizes[1:])])
        return Verdict(strain, strain > 1, np.array([0, 9 if sizes[1] < 150 else 1, 1]))

    roomy, is_floor = np.array([4.0, 900, 900]), np.arange(3) > 0
    floors = Floors(
        is_floor=is_floor, is_queue=~is_floor, roomy=roomy, walkways=np.ones((3, 3)), is_kept=roomy < 0
    )
    servers, jamming, other = fit_floors(trial, roomy, floors)[0]
    assert (servers, 150 <= jamming < 220, 100 <= other < 110) == (4, True, True)


def test_a_part_that_fails_first_does_not_shield_the_next():
    capacities = np.array([0.8, 1.7, 9.0])

    def strain_at(growth, larger):
        sizes = capacities * larger
        return np.minimum.accumulate([growth, *sizes[:-1]]) / sizes

    found = first_failures(strain_at, rungs(0.5, 3, 1.12), np.zeros(3, bool))
    assert found.tolist() == pytest.approx([0.8, 1.7, np.inf], rel=0.01)
