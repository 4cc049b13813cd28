"""What `[[fitted]]` does in the engine, and that `calibrate` predicts the same."""

import numpy as np
import polars as pl
import pytest

from benchmarks.terminal.queue_logs import Truth, simulate_log
from benchmarks.terminal.waits import engine_against_fit
from tests.terminal.builders import DATE, flights, rig
from tests.terminal.waits.logs import EVERYTHING, fitted_terminal
from wayworks import InputError, terminal
from wayworks.terminal.engine import simulate
from wayworks.terminal.layout import list_places
from wayworks.terminal.metrics.statistics import band_of_waits

SCHEDULE = flights(*(f"{9 + n // 6:02}:{n % 6}0" for n in range(24)), passengers=150)
T = np.linspace(0, 50, 501)


def crowds(people, seeds, kind=0, **keys):
    """All reach security's 12 lanes at once. Their mean wait, and how long all take, in minutes."""
    ready = rig(fitted_terminal(**keys), flights("23:00"), interval_min=1)
    parties = ready.singles(np.full(people, ready.clock_s(19)), kind=kind)
    ready.day.plan.flights["departs_s"][0] = ready.clock_s(19.5)  # so that nobody lingers
    for seed in seeds:
        outcome = simulate(ready.model, ready.day, parties, seed=seed)
        served = np.flatnonzero(outcome.served[:, 0])
        yield outcome.waited_s[:, 0].sum() / 60 / people, served[-1] - served[0] + 1


def crowd(people, **keys):
    return next(crowds(people, [None], **keys))


def test_a_fixed_delay_adds_to_the_wait_and_takes_no_capacity():
    (plain_min, plain_length), (wait_min, length) = crowd(1200), crowd(1200, delay_min=7)
    assert (wait_min, length) == (pytest.approx(plain_min + 7, abs=0.01), plain_length)
    visitors, _ = crowd(1200, kind=1, delay_min=7, delay_by_class={"visitor": 2})
    assert visitors == pytest.approx(plain_min + 14, abs=0.01)


@pytest.mark.parametrize(
    ("keys", "length_min"),
    [
        ({}, 50),
        ({"service_by_class": {"citizen": 0.5}}, 25),
        ({"usual_servers": 6, "server_power": 0.5}, 50 * 2**0.5),
        ({"speed_up": 1}, np.interp(50, 3 * T - 120 * np.log(1 + T / 60), T)),  # integrates 1 + 2t / (t + 60)
    ],
)
def test_a_crowd_clears_when_theory_says(keys, length_min):
    assert crowd(1200, **keys)[1] == pytest.approx(length_min, rel=0.04, abs=1.5)


def test_capacity_is_what_the_engine_passes():
    keys = {"usual_servers": 6, "server_power": 0.5, "service_by_class": {"citizen": 0.8, "visitor": 0.8}}
    place = list_places(fitted_terminal(delay_min=3, delay_by_class={"visitor": 2}, **keys))[0]
    assert place.capacity_per_min(12) == pytest.approx(1200 / crowd(1200, **keys)[1], rel=0.04)
    assert place.delay_min() == pytest.approx(3 * (0.6 + 0.4 * 2))
    assert (np.diff(place.capacity_per_min(np.arange(100))) > 0).all()


def test_runs_spread_as_the_file_says_and_keep_the_mean():
    waits = np.array([wait for wait, _ in crowds(1, range(60), delay_min=10, day_spread=0.3)])
    assert (waits.mean(), np.log(waits).std()) == (pytest.approx(10, rel=0.1), pytest.approx(0.3, rel=0.25))


def test_forecast_gives_the_waits_and_bands_that_calibrate_predicts():
    fitted = fitted_terminal(**EVERYTHING)
    roster = pl.DataFrame({"start": ["00:00", "09:00"], "end": ["09:00", "24:00"], "lanes": [5, 8]})
    forecast = terminal.forecast(SCHEDULE, terminal=fitted, lanes=roster, runs=100, date=DATE)
    queue = forecast.checkpoints.filter(pl.col("arrivals") > 0)
    log = queue.select(
        "time", passengers="arrivals", lanes=5 + 3 * (pl.col("time").dt.hour() >= 9), wait=None
    )
    predicted, busy = terminal.calibrate(log, terminal=fitted).waits, queue["arrivals"] > 50
    assert queue["wait_mean_min"].max() > 25
    for column in ("wait_mean_min", "wait_mean_p10_min", "wait_mean_p90_min"):
        ours, engine = (each.filter(busy)[column].to_numpy() for each in (predicted, queue))
        assert np.abs(ours - engine).mean() < 0.1 * engine.mean(), column


def test_forecast_gives_the_fitted_waits_of_flights():
    result = terminal.calibrate(simulate_log(Truth(flights=True, load=0.6, delay_min=5, days=7)))
    day = pl.DataFrame({"hour": range(8, 16), "passengers": 600, "flights": 3, "servers": [9, 12] * 4})
    engine, predicted = engine_against_fit(result, day, days=28)
    assert engine == pytest.approx(predicted, rel=0.1)


def test_a_wait_s_band_is_over_the_runs_in_which_anyone_came():
    random = np.random.default_rng(0)
    arrived, waits = random.poisson([0, 0.1, 1, 50], (40, 4)), 10 + random.random((40, 4))
    low, high = band_of_waits(waits * arrived, arrived, around=np.array([0, 10.5, 10.5, 10.5]))
    assert (low[0], high[0]) == (0, 0)
    for column in (2, 3):
        expected = np.quantile(waits[arrived[:, column] > 0, column], [0.1, 0.9], method="hazen")
        assert (low[column], high[column]) == pytest.approx(expected)


def test_a_plan_allows_for_the_fixed_delay_and_the_slow_class():
    def lane_hours(**keys):
        plan = terminal.plan(SCHEDULE, terminal=fitted_terminal(**keys), runs=10, date=DATE)
        return plan.summary["lane_hours"]

    assert lane_hours(delay_min=10, service_by_class={"visitor": 1.5}) > 1.2 * lane_hours()


def test_findings_say_whether_rates_are_assumed_or_fitted():
    fitted = fitted_terminal(delay_min=2)
    plain, measured = (
        terminal.forecast(SCHEDULE, terminal=each, runs=2, date=DATE)
        for each in (fitted.model_copy(update={"fitted": ()}), fitted)
    )
    assert "Waits rest on assumed service rates" in str(plain)
    assert "Waits at Security are fitted to measurements. Those for immigration rest on" in str(measured)
    assert any("a fixed 2.0 minutes" in each for each in measured.summary["assumptions"]["Terminal"])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"place": "Securty"}, 'Did you mean "Security"'),
        ({"process": "immigration"}, 'no facility with a queue "Security"'),
        ({"service_by_class": {"crew": 2}}, 'no class "crew"'),
        ({"server_power": 0.5}, "needs usual_servers"),
        ({"delay_by_hour": [[1] * 24] * 2}, "one row of 24 factors, or seven"),
    ],
)
def test_an_entry_that_could_not_take_effect_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        fitted_terminal(**keys)
