"""Fitting, against logs from an independent simulation and against what a queue must do."""

import datetime as dt
import pickle
import tomllib
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.terminal.queue_logs import Truth, simulate_log
from benchmarks.terminal.waits import score_hall
from tests.terminal.waits.logs import EVERYTHING, MIDNIGHT, fitted_terminal, hourly
from wayworks import InputError, terminal
from wayworks.common.files import Upload
from wayworks.terminal import example

HUB = Path(example.TERMINAL).with_name("hub.toml")
TWO_CLASSES = {"citizen": 35.0, "visitor": 80.0}


@pytest.fixture(scope="module")
def log():
    return simulate_log(Truth(days=9, delay_min=3))


@pytest.fixture(scope="module")
def result(log):
    return terminal.calibrate(log)


def value(result, key):
    return result.fitted.filter(pl.col("class").is_null(), key=key).row(0, named=True)


@pytest.mark.parametrize(
    "truth",
    [
        Truth(days=7, period_min=10, service_s={"all": 22.0}),
        Truth(days=14, service_s=TWO_CLASSES),
        Truth(days=21, flights=True, load=0.7, delay_min=5),
    ],
)
def test_known_service_times_and_delays_come_back(truth):
    result = terminal.calibrate(simulate_log(truth))
    found = result.fitted.filter(key="service_s")["value"][-len(truth.service_s) :]
    assert found.to_list() == pytest.approx(list(truth.service_s.values()), rel=0.05)
    assert value(result, "delay_min")["value"] == pytest.approx(truth.delay_min, abs=1)


def test_slow_days_come_back_and_leave_the_service_time_alone():
    result = terminal.calibrate(simulate_log(Truth(day_spread=0.1, delay_min=4)))
    assert value(result, "day_spread")["value"] == pytest.approx(0.1, abs=0.03)
    assert value(result, "service_s")["value"] == pytest.approx(40, rel=0.05)


def test_a_log_with_no_queue_keeps_the_prior_and_says_so():
    result = terminal.calibrate(simulate_log(Truth(days=3, load=0.3, delay_min=3, service_s={"all": 20.0})))
    assert (value(result, "service_s")["source"], result.terminal.security.facilities[0].service_s) == (
        "prior",
        24,
    )
    assert value(result, "day_spread")["source"] == "prior"
    assert value(result, "delay_min")["value"] == pytest.approx(3, abs=0.1)
    assert "The log does not tell the service time" in str(result)


def test_a_prior_that_the_log_rules_out_becomes_a_bound():
    result = terminal.calibrate(hourly([900] * 12, 4, 1.0))
    assert value(result, "service_s")["source"] == "at most"
    assert value(result, "service_s")["value"] < 16.5  # four servers just keep up at 16
    assert result.waits["wait_mean_min"].max() < 2


def test_held_out_days_are_scored_beside_the_baselines(log, result):
    assert result.held_out["time"].dt.date().unique().len() == 3
    past = log.filter(pl.col("time") < result.held_out["time"].min())
    mean_min = np.average(past["wait"], weights=past["passengers"])
    error_min = np.average(
        abs(result.held_out["measured_min"] - mean_min), weights=result.held_out["passengers"]
    )
    errors = dict(result.scores.select("method", "error_min").rows())
    assert errors["the mean wait"] == pytest.approx(error_min, abs=0.02)
    assert errors["calibrated"] < 0.5 * min(errors["the mean at that hour"], errors["before calibration"])


def test_blank_rows_are_predicted_and_never_touch_the_fit(log, result):
    ahead = log.tail(16).with_columns(pl.col("time") + pl.duration(days=1), pl.col("servers") - 1, wait=None)
    longer = terminal.calibrate(pl.concat([log, ahead]))
    assert longer.terminal.fitted == result.terminal.fitted
    waits = longer.waits.tail(16)
    assert longer.waits.height == log.height + 16
    assert waits["measured_min"].is_null().all()
    assert waits["wait_mean_min"].mean() > log.tail(16)["wait"].mean()


def test_the_written_file_is_the_model_that_predicted(log, result):
    written = Upload("terminal.toml", result.terminal_toml.encode())
    again = terminal.calibrate(log.with_columns(wait=None), terminal=written)
    assert again.waits.drop("measured_min").equals(result.waits.drop("measured_min"))
    assert again.terminal_toml == result.terminal_toml


def test_neither_threads_nor_the_pickling_of_a_cluster_change_anything(log, result, monkeypatch):
    def as_if_far(work, jobs, workers):
        return (pickle.loads(pickle.dumps(work(pickle.loads(pickle.dumps(job))))) for job in jobs)

    monkeypatch.setattr("wayworks.terminal.workflow.calibrate.run.parallel_map", as_if_far)
    alone = terminal.calibrate(log)
    assert (alone.terminal_toml, alone.summary) == (result.terminal_toml, result.summary)


def test_overload_gives_the_wait_of_a_deterministic_queue():
    """At twice the capacity for an hour, the last waits an hour. Those who come next wait what is left."""
    waits = terminal.calibrate(
        hourly([2400, 60, 60], 10), terminal=fitted_terminal(), facility="Security"
    ).waits
    assert waits["wait_mean_min"].to_list() == pytest.approx([30, 31.5, 0], abs=1.5)


def test_those_who_come_before_opening_wait_for_it():
    waits = terminal.calibrate(
        hourly([60, 60], [0, 10]), terminal=fitted_terminal(), facility="Security"
    ).waits
    assert waits["wait_mean_min"][0] == pytest.approx(31.5, abs=2)


@settings(max_examples=20)
@given(
    st.lists(st.tuples(st.integers(0, 1500), st.integers(0, 15), st.integers(0, 15)), min_size=2, max_size=8),
    st.sampled_from(["Security", "Immigration"]),
)
def test_fewer_servers_never_shorten_a_wait(hours, place):
    people, fewer, more = np.array(hours).T
    fitted = fitted_terminal(place, **EVERYTHING, log_lag_min=30)
    short, long = (
        terminal.calibrate(hourly(people, each, flights=2), terminal=fitted, facility=place).waits.select(
            "^wait.*$"
        )
        for each in (fewer + more, fewer)
    )
    assert (long.to_numpy() >= short.to_numpy()).all()


def test_the_users_file_keeps_all_but_what_was_fitted(log, tmp_path):
    result = terminal.calibrate(log, terminal=HUB, facility="entry booths")
    before, after = HUB.read_text().splitlines(), result.terminal_toml.splitlines()
    (changed,) = [line for line in before if line not in after]
    assert "Entry booths" in changed
    assert result.terminal.process("booths").facilities[0].service_s == pytest.approx(40, rel=0.05)
    again = terminal.calibrate(log, terminal=result.save(tmp_path) / "terminal.toml", facility="entry booths")
    assert len(tomllib.loads(again.terminal_toml)["fitted"]) == 1
    with pytest.raises(InputError, match="one of this command's inputs"):
        again.save(tmp_path)


@pytest.mark.parametrize("given", [example.TERMINAL, terminal.Terminal.load(example.TERMINAL)])
def test_a_file_of_format_1_is_fitted_too(log, given):
    name = terminal.Terminal.of(given).checkpoint_names[1]
    result = terminal.calibrate(log.with_columns(checkpoint=pl.lit(name.upper())), terminal=given)
    first, second = result.terminal.security.facilities
    assert (first.service_s, second.service_s) == (3600 / 195, pytest.approx(40, rel=0.05))
    assert [each.place for each in result.terminal.fitted] == [name]


@pytest.mark.parametrize("sizes", [[60, 90, 150, 110, 220], [90]])
def test_rushes_off_aircraft_are_taken_neither_for_slow_service_nor_for_a_delay(sizes):
    """The log is the engine's own, in 10-minute periods with no count of flights."""
    lands = [MIDNIGHT + dt.timedelta(minutes=37 * n) for n in range(9, 150)]
    schedule = pl.DataFrame({"arrival": lands, "passengers": np.resize(sizes, len(lands))})
    roster = pl.DataFrame({"start": ["00:00"], "end": ["24:00"], "place": "Immigration", "servers": 9})
    truth = fitted_terminal("Immigration")
    queue = terminal.forecast(schedule, terminal=truth, servers=roster, runs=1, days=4).processes
    log = queue.filter(place="Immigration").select("time", "place", "arrivals", "open", "wait_mean_min")
    assert value(terminal.calibrate(log, terminal=truth), "service_s")["value"] == pytest.approx(50, rel=0.2)


def test_an_unclear_facility_is_a_question(log):
    with pytest.raises(InputError, match="not clear which facility") as caught:
        terminal.calibrate(log, terminal=HUB)
    assert "Entry booths" in caught.value.choices[0].values


def test_names_stay_text_in_the_report_and_the_file(log):
    name = '<script>"x"\\'
    result = terminal.calibrate(log.head(20).with_columns(place=pl.lit(name)))
    assert result.terminal.fitted[0].place == name
    assert name not in result.report()


@pytest.mark.slow
@pytest.mark.usefixtures("real_data")
def test_a_real_hall_is_predicted_better_than_by_its_hours():
    scores = score_hall("SEA")
    assert scores["error"] < 0.85 * scores["hour_mean"]
    assert 74 <= scores["band"] <= 86
    assert (scores["least_halved"] >= 1.4, scores["shortened"]) == (True, 0)
