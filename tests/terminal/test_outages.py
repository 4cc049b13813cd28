"""Gaps and zeros in counts: unknown where a counter was out, and empty where a checkpoint was closed."""

import datetime as dt

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.terminal.synthetic import day
from tests.terminal.two_checkpoints import DAILY, FLIGHTS, TIME, counts, emptied, forecast, moved
from wayworks import InputError, terminal
from wayworks.terminal.calibration import checkpoint_shares
from wayworks.terminal.observations import read_counts
from wayworks.terminal.report.backtest import _daily

COUNTS = counts()
SOUTH = pl.col("checkpoint") == "South"
HOUR = TIME.dt.hour()
EMPTY = {"blank": None, "zero": 0}


def since(number, hour=0):
    return TIME.ge(day(number, hour))


def noon_shares(table, weekday=0):
    shares = checkpoint_shares(read_counts(table))
    return dict(zip(shares.names, shares.by_weekday[weekday, 12], strict=True))


def unknown_hours(table):
    return int(np.isnan(read_counts(table).hours()[:, 4:21]).sum())


@pytest.mark.parametrize("days", [2, 12])
@pytest.mark.parametrize("form", ["blank", "zero", "missing", "wide"])
def test_a_counter_that_is_out_changes_neither_the_forecast_nor_the_shares(form, days):
    out = SOUTH & since(28 - days)
    table = COUNTS.filter(~out) if form == "missing" else emptied(COUNTS, out, EMPTY.get(form))
    table = table.pivot("checkpoint", index="time") if form == "wide" else table
    summary = forecast(table).summary
    assert summary["passengers"] == pytest.approx(DAILY, rel=0.03)
    assert noon_shares(table) == pytest.approx({"North": 0.5, "South": 0.5}, abs=0.03)
    assert f'"South" for {17 * days} hours' in summary["counts"]["notes"][0]
    assert read_counts(table).rows.filter(pl.col("place") == "South")["start"].max() < day(28 - days)


def test_a_whole_file_needs_no_remark():
    assert forecast(COUNTS).summary["counts"]["notes"] == []


def test_the_other_checkpoints_still_inform_the_fit():
    busier = COUNTS.with_columns((pl.col("passengers") * (1 - 0.3 * since(24))).round())
    result = forecast(emptied(busier, SOUTH & since(23), None))
    assert result.summary["passengers"] == pytest.approx(0.7 * DAILY, rel=0.06)


def test_a_counter_that_is_out_this_morning_does_not_empty_the_day():
    result = forecast(emptied(COUNTS, SOUTH & since(27, 6), None), as_of=day(27, 12))
    assert result.summary["passengers"] == pytest.approx(DAILY, rel=0.03)


def test_a_counter_may_fail_on_the_only_day():
    table = emptied(COUNTS.filter(since(27)), SOUTH & since(27, 10), None)
    assert forecast(table).summary["passengers"] == pytest.approx(DAILY, rel=0.06)


def test_a_counter_that_came_late_does_not_double_the_trend():
    assert forecast(COUNTS.filter(~SOUTH | since(25))).summary["passengers"] == pytest.approx(DAILY, rel=0.03)


@pytest.mark.parametrize("form", EMPTY)
@pytest.mark.parametrize("when", [since(26), since(15), TIME.is_between(day(20, 9), day(20, 11))])
def test_a_checkpoint_was_closed_if_the_others_took_up_its_passengers(form, when):
    table = emptied(moved(COUNTS, when), SOUTH & when, EMPTY[form])
    assert unknown_hours(table) == 0
    assert forecast(table).summary["passengers"] == pytest.approx(DAILY, rel=0.03)


def test_a_checkpoint_that_closed_with_its_flights_is_out_of_use():
    departure = pl.col("departure")
    fewer = FLIGHTS.filter((departure < day(16)) | (departure.dt.minute() == 0))
    summary = forecast(COUNTS.filter(~(SOUTH & since(16))), fewer).summary
    assert summary["counts"]["checkpoints"] == ["North"]
    assert summary["passengers"] == pytest.approx(DAILY / 2, rel=0.05)


@pytest.mark.parametrize("when", [HOUR >= 14, HOUR == 12, TIME.dt.weekday() == 7])
def test_a_checkpoint_is_closed_when_it_is_regularly_shut(when):
    assert unknown_hours(COUNTS.filter(~(SOUTH & when))) == 0


def test_a_small_checkpoint_that_often_takes_days_off_is_closed_on_them():
    extra = COUNTS.filter(SOUTH, TIME.dt.day() % 3 == 0, HOUR < 9).with_columns(checkpoint=pl.lit("Extra"))
    assert unknown_hours(pl.concat([COUNTS, extra])) == 0


def test_a_name_that_is_misspelt_once_adds_no_passengers():
    slip = pl.when(SOUTH & TIME.eq(day(26, 9))).then(pl.lit("Suoth")).otherwise("checkpoint")
    found = read_counts(COUNTS.with_columns(checkpoint=slip))
    assert np.nansum(found.estimated) == pytest.approx(COUNTS["passengers"].sum())


@pytest.mark.parametrize("mean", [0.5, 2, 5])
def test_rows_left_out_because_nobody_came_are_zeros(mean):
    table = counts(minutes=5)
    table = table.with_columns(passengers=2 * np.random.default_rng(0).poisson(mean / 2, table.height))
    found = read_counts(table.filter(pl.col("passengers") > 0))
    assert np.nanmean(found.estimated[:, 4 * 12 : 21 * 12]) == pytest.approx(2 * mean, rel=0.04)


def test_a_checkpoint_without_any_count_is_a_question_and_one_with_only_zeros_is_named():
    blank = emptied(COUNTS, SOUTH, None)
    for table in (blank, blank.pivot("checkpoint", index="time")):
        with pytest.raises(InputError, match='"South" has no count at all'):
            read_counts(table)
    assert '"South"' in forecast(emptied(COUNTS, SOUTH, 0)).summary["counts"]["notes"][0]


def test_the_word_closed_is_believed():
    table = emptied(COUNTS.cast({"passengers": pl.String}), SOUTH & since(26), pl.lit("closed"))
    assert unknown_hours(table) == 0
    assert read_counts(table).rows.height == COUNTS.height


def test_a_checkpoint_renamed_on_a_quiet_last_day_is_not_counted_twice():
    table = COUNTS.with_columns(
        checkpoint=pl.when(SOUTH & since(27)).then(pl.lit("New")).otherwise("checkpoint"),
        passengers=pl.col("passengers") // (1 + since(27)),
    )
    assert unknown_hours(table) == 0
    assert noon_shares(table) == pytest.approx({"North": 0.5, "New": 0.5}, abs=0.05)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([10, 60]), st.floats(0.01, 0.15))
def test_random_blanks_leave_what_is_known_true(seed, minutes, share):
    whole = counts(minutes=minutes)
    blank = pl.Series(np.random.default_rng(seed).random(whole.height) < share)
    truth, found = read_counts(whole), read_counts(emptied(whole, blank, None))
    known = ~np.isnan(found.estimated)
    assert found.estimated[known].sum() == pytest.approx(truth.slots[known].sum(), rel=0.01)
    assert (np.abs(found.slots - truth.slots) > 1e-3).mean() < 0.01
    assert found.rows.height == (~blank).sum()


@pytest.mark.parametrize("until", [28, 31])
def test_zeros_for_hours_still_to_come_are_not_counts(until):
    table = emptied(counts(days=until), since(27, 11), 0)
    tomorrow, today = forecast(table).summary, forecast(table, as_of="15:00").summary
    assert (tomorrow["date"], today["date"]) == (f"{day(28):%F}", f"{day(27):%F}")
    assert (tomorrow["passengers"], today["passengers"]) == pytest.approx((DAILY, DAILY), rel=0.03)
    assert today["counts"]["until"] == f"{day(27):%F} 11:00"
    assert "not yet in" in today["counts"]["notes"][0]


def test_zeros_at_night_are_counts():
    night = COUNTS.filter(HOUR < 7).with_columns(
        TIME + dt.timedelta(hours=17), passengers=pl.lit(0, pl.Int64)
    )
    found = read_counts(pl.concat([COUNTS, night]))
    assert (found.rows.height, found.left_out) == (COUNTS.height + night.height, ())
    assert forecast(pl.concat([COUNTS, night])).summary["date"] == f"{day(28):%F}"


@pytest.mark.parametrize("missing", [HOUR == 12, HOUR >= 12])
def test_hours_that_are_never_counted_are_unknown_if_the_flights_say_that_they_are_busy(missing):
    result = forecast(counts(minutes=10).filter(~missing), interval=10)
    flow = result.security.filter(HOUR.is_between(11, 13))["passengers"]
    assert flow.to_list() == pytest.approx([50] * 18, rel=0.35)


def test_a_gap_between_two_banks_of_flights_is_empty():
    banks = FLIGHTS.filter(~pl.col("departure").dt.hour().is_between(11, 16))
    demand = forecast(COUNTS.filter(~HOUR.is_between(10, 14)), banks).demand["passengers"]
    assert demand[11:14].sum() < 15


def test_a_backtest_scores_no_hour_with_an_unknown_checkpoint():
    result = terminal.backtest(FLIGHTS, counts=emptied(COUNTS, SOUTH & since(24), None), history=21)
    assert result.forecasts.filter(pl.col("actual") > 0)["time"].max() < day(24)
    assert '"South"' in result.summary["notes"][0]
    assert _daily(result)["actual"].to_list() == pytest.approx([DAILY] * 3, rel=0.05)


def test_guangzhous_missing_noon_is_unknown(real_data):
    folder = real_data / "airports" / "CAN"
    whole = pl.read_csv(folder / "security.csv", try_parse_dates=True)
    utc = {"timezone": "Asia/Shanghai", "columns": {"departure_utc": "scheduled_flt_time"}}
    result = forecast(whole.filter(HOUR != 12), folder / "flights.csv", interval=10, **utc)
    assert result.security.filter(HOUR.is_between(11, 13))["passengers"].is_between(400, 800).all()


def test_washingtons_old_checkpoints_are_closed_from_the_day_that_they_were_replaced(real_data):
    whole = read_counts(real_data / "airports" / "DCA" / "security.csv")
    first_day = whole.between(dt.datetime(2021, 9, 15), dt.datetime(2021, 11, 10))
    assert checkpoint_shares(first_day).names == ["Concourse A", "North Checkpoint", "South Checkpoint"]
    assert np.nansum(first_day.estimated[-1]) == pytest.approx(15182, rel=0.01)
